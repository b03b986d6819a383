//! What has been drawn on a canvas since its last frame, in a form that goes to the GPU as it is.
//!
//! A quad names its picture by a slot, and each pass looks up where the few slots are on its own GPU.

use std::collections::hash_map::Entry;
use std::fmt;

use foldhash::HashMap;
use glam::Vec2;

use super::CanvasMaterial;
use super::quad::Quad;
use super::trim::Trim;
use crate::renderable::fresh_stamp;
use crate::text::Glyph;
use crate::{Blend, Source, Texture};

const RECENT: usize = 256;
const NO_TEXTURE: (u64, u32) = (u64::MAX, 0);
/// How far back a material is looked for. One that is missed costs only a copy.
const MATERIALS_SEARCHED: usize = 8;

/// What a run of quads has in common.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct State {
    pub depth: f32,
    pub material: Option<u32>,
    /// Where the values of the material's parameters start.
    pub values: u32,
    pub clip: Option<u32>,
    pub audience: Audience,
    /// Never `Add`, which a quad does by itself.
    pub blend: Blend,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Audience {
    /// One bit for each that sees it.
    Cameras(u64),
    Screen,
}

impl State {
    const PLAIN: Self = Self {
        depth: 0.0,
        material: None,
        values: 0,
        clip: None,
        audience: Audience::Cameras(u64::MAX),
        blend: Blend::Normal,
    };
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Slot {
    Look(Look),
    /// With the bits of its size. A view that does not see it has no picture of it made.
    Glyph(Glyph, u32, Audience),
}

/// The pictures of a sprite. Textures go by their stamps.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Look {
    pub picture: Picture,
    pub normals: Option<u64>,
    /// Of a nine-slice: left, top, right and bottom.
    pub borders: [u16; 4],
    pub is_packed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Picture {
    Texture(u64),
    Read(usize),
}

impl Look {
    pub fn plain(picture: Picture, is_packed: bool) -> Self {
        Self { picture, normals: None, borders: [0; 4], is_packed }
    }
}

/// All that decides the picture. It holds no texture, so keeping it for a frame keeps nothing alive.
#[derive(Clone, Default)]
pub(super) struct Content {
    pub quads: Vec<Quad>,
    /// Each with its first quad.
    runs: Vec<(usize, State)>,
    pub slots: Vec<Slot>,
    pub points: Vec<Vec2>,
    pub trims: Vec<Trim>,
    /// The least and the greatest corner of each.
    pub clips: Vec<[Vec2; 2]>,
    /// The parameters of materials, as each mark found them.
    pub values: Vec<[u32; 4]>,
    material_identities: Vec<u64>,
}

impl Content {
    pub fn runs(&self) -> impl Iterator<Item = (std::ops::Range<usize>, State)> {
        let ends = self.runs.iter().skip(1).map(|run| run.0).chain([self.quads.len()]);
        self.runs.iter().zip(ends).map(|(&(start, state), end)| (start..end, state))
    }

    /// Whether any quad may need to know its clip or its values.
    pub fn has_lookups(&self) -> bool {
        !self.clips.is_empty() || !self.values.is_empty()
    }

    /// Stops at the first difference.
    fn is_same(&self, other: &Self) -> bool {
        bytemuck::cast_slice::<_, u8>(&self.quads) == bytemuck::cast_slice::<_, u8>(&other.quads)
            && bytemuck::cast_slice::<_, u8>(&self.trims) == bytemuck::cast_slice::<_, u8>(&other.trims)
            && (&self.runs, &self.slots, &self.points) == (&other.runs, &other.slots, &other.points)
            && (&self.clips, &self.material_identities) == (&other.clips, &other.material_identities)
            && self.values == other.values
    }
}

/// The content of the frame before. A clone has none, so that an edit of the frame copies no quads.
#[derive(Default)]
struct Before(Option<Content>);

impl Clone for Before {
    fn clone(&self) -> Self {
        Self(None)
    }
}

#[derive(Clone)]
pub(super) struct Sheet {
    pub content: Content,
    /// Once it is sealed: the same as in the frame before, exactly if the content is.
    pub stamp: u64,
    pub textures: HashMap<u64, Texture>,
    /// Only their code and their textures count.
    pub materials: Vec<CanvasMaterial>,
    /// The first one, which the next draw returns.
    pub mistake: Option<String>,
    before: Before,
    scope: State,
    /// The last run has the scope's state, so the next quad can join it unasked.
    is_open: bool,
    has_depth: bool,
    slot_of: HashMap<Slot, u32>,
    /// A texture's stamp and its plain slot, by the stamp's last bits. It spares most sprites the hashing.
    recent: Box<[(u64, u32); RECENT]>,
    /// For each [hint](Glyph::hint), the slot that a glyph with it last had. It may be another's by now.
    recent_glyphs: Box<[u32; RECENT]>,
    unsorted: Vec<Quad>,
}

impl Sheet {
    pub fn new() -> Self {
        Self {
            content: Content::default(),
            stamp: fresh_stamp(),
            textures: HashMap::default(),
            materials: Vec::new(),
            mistake: None,
            before: Before::default(),
            scope: State::PLAIN,
            is_open: false,
            has_depth: false,
            slot_of: HashMap::default(),
            recent: Box::new([NO_TEXTURE; RECENT]),
            recent_glyphs: Box::new([0; RECENT]),
            unsorted: Vec::new(),
        }
    }

    pub fn scope(&self) -> State {
        self.scope
    }

    pub fn set_scope(&mut self, scope: State) {
        (self.scope, self.is_open) = (scope, false);
    }

    /// Returns the quad's index.
    #[inline]
    pub fn push(&mut self, quad: Quad) -> usize {
        if !self.is_open {
            self.open();
        }
        let index = self.content.quads.len();
        self.content.quads.push(quad);
        index
    }

    /// For quads that all have the first one's slot.
    #[inline]
    pub fn extend(&mut self, mut quads: impl Iterator<Item = Quad>) {
        if let Some(first) = quads.next() {
            self.push(first);
            self.content.quads.extend(quads);
        }
    }

    fn open(&mut self) {
        if self.content.runs.last().is_none_or(|run| run.1 != self.scope) {
            self.content.runs.push((self.content.quads.len(), self.scope));
        }
        self.is_open = true;
    }

    /// Changes the state of the last mark, which is all the quads from `first` on.
    pub fn restyle(&mut self, first: usize, change: impl FnOnce(&mut State)) {
        let Content { quads, runs, .. } = &mut self.content;
        let Some(&(start, mut state)) = runs.last().filter(|_| first < quads.len()) else { return };
        change(&mut state);
        runs.truncate(runs.len() - usize::from(start == first));
        if runs.last().is_none_or(|run| run.1 != state) {
            runs.push((first, state));
        }
        (self.is_open, self.has_depth) = (false, self.has_depth || state.depth != 0.0);
    }

    #[inline]
    pub fn texture_slot(&mut self, texture: &Texture) -> u32 {
        match self.recent[texture.stamp as usize % RECENT] {
            (stamp, slot) if stamp == texture.stamp => slot,
            _ => self.meet(texture),
        }
    }

    #[cold]
    fn meet(&mut self, texture: &Texture) -> u32 {
        let look = Look::plain(Picture::Texture(texture.stamp), texture.is_packed);
        let slot = self.slot(Slot::Look(look), Some(texture));
        self.recent[texture.stamp as usize % RECENT] = (texture.stamp, slot);
        slot
    }

    /// `texture` is the one that the slot names and that the sheet may not hold yet.
    pub fn slot(&mut self, slot: Slot, texture: Option<&Texture>) -> u32 {
        match self.slot_of.entry(slot) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(place) => {
                self.textures.extend(texture.map(|texture| (texture.stamp, texture.clone())));
                self.content.slots.push(slot);
                *place.insert(self.content.slots.len() as u32 - 1)
            }
        }
    }

    #[inline]
    pub fn glyph_slot(&mut self, glyph: Glyph, size: f32) -> u32 {
        let (slot, hint) = (Slot::Glyph(glyph, size.to_bits(), self.scope.audience), glyph.hint() % RECENT);
        if self.content.slots.get(self.recent_glyphs[hint] as usize) != Some(&slot) {
            self.recent_glyphs[hint] = self.slot(slot, None);
        }
        self.recent_glyphs[hint]
    }

    /// The trim of a quad. If it has none yet, `make` gives one from its `detail`.
    pub fn trim(&mut self, quad: usize, make: impl FnOnce([u32; 2]) -> Trim) -> &mut Trim {
        let (quad, trims) = (&mut self.content.quads[quad], &mut self.content.trims);
        if quad.flags & Quad::TRIMMED == 0 {
            trims.push(make(quad.detail));
            (quad.detail[0], quad.flags) = (trims.len() as u32 - 1, quad.flags | Quad::TRIMMED);
        }
        &mut trims[quad.detail[0] as usize]
    }

    /// Adds a rectangle, less what lies outside the scope's.
    pub fn clip(&mut self, corner: Vec2, size: Vec2) -> u32 {
        let far = corner + size;
        let own = if far.is_nan() { [Vec2::ZERO; 2] } else { [corner.min(far), corner.max(far)] };
        let clips = &mut self.content.clips;
        let outer = self.scope.clip.and_then(|outer| clips.get(outer as usize).copied()).unwrap_or(own);
        clips.push([own[0].max(outer[0]), own[1].min(outer[1])]);
        clips.len() as u32 - 1
    }

    /// Adds a material's values, unless they are the last ones again, and returns where they start.
    pub fn values(&mut self, material: &CanvasMaterial) -> u32 {
        let values = &mut self.content.values;
        let start = values.len();
        material.append_values(values);
        let (earlier, own) = values.split_at(start);
        let (is_repeated, count) = (earlier.ends_with(own), own.len());
        if is_repeated {
            values.truncate(start);
        }
        (values.len() - count) as u32
    }

    pub fn material(&mut self, material: &CanvasMaterial) -> u32 {
        let mut lately = self.materials.iter().enumerate().rev().take(MATERIALS_SEARCHED);
        if let Some((index, _)) = lately.find(|(_, known)| known.identity().eq(material.identity())) {
            return index as u32;
        }
        self.content.material_identities.extend(material.identity());
        self.materials.push(material.clone());
        self.materials.len() as u32 - 1
    }

    /// Puts the quads in their final order and in as few runs as can be, and stamps them.
    pub fn seal(&mut self) {
        if self.has_depth {
            self.sort();
        }
        self.content.runs.dedup_by(|(_, next), (_, run)| State { depth: run.depth, ..*next } == *run);
        if !self.before.0.as_ref().is_some_and(|before| before.is_same(&self.content)) {
            self.stamp = fresh_stamp();
        }
    }

    fn sort(&mut self) {
        let runs: Vec<_> = self.content.runs().collect();
        let mut order: Vec<(f32, u32)> = runs.iter().map(|run| run.1.depth).zip(0..).collect();
        order.sort_by(|one, other| one.0.total_cmp(&other.0));
        std::mem::swap(&mut self.content.quads, &mut self.unsorted);
        self.content.runs.clear();
        for (quads, state) in order.into_iter().map(|(_, run)| runs[run as usize].clone()) {
            self.content.runs.push((self.content.quads.len(), state));
            self.content.quads.extend_from_slice(&self.unsorted[quads]);
        }
        self.unsorted.clear();
    }

    /// Starts the next frame, in the memory of the one before this.
    pub fn turn(&mut self) {
        std::mem::swap(&mut self.content, self.before.0.get_or_insert_default());
        self.empty();
    }

    /// Takes another sheet's content, and still compares it with its own frame before.
    pub fn refill(&mut self, other: &Self) {
        *self = Self { stamp: self.stamp, before: std::mem::take(&mut self.before), ..other.clone() };
    }

    /// Makes the next seal give a new stamp.
    pub fn forget_before(&mut self) {
        self.before.0 = None;
    }

    /// It changes with anything that is added.
    pub fn extent(&self) -> [usize; 5] {
        let Content { quads, slots, points, clips, .. } = &self.content;
        [quads.len(), slots.len(), points.len(), clips.len(), self.materials.len()]
    }

    /// Keeps each sprite of a target with that target, as the canvas's list of them changes.
    pub fn follow_reads(&mut self, old: &[Source], new: &[Source]) {
        for slot in &mut self.content.slots {
            if let Slot::Look(Look { picture: Picture::Read(index), .. }) = slot
                && let Some(read) = old.get(*index)
            {
                *index = new.iter().position(|other| other == read).unwrap_or_else(|| {
                    self.mistake.get_or_insert(format!("it draws `{}`, which it no longer reads", read.name));
                    0
                });
            }
        }
        self.slot_of = self.content.slots.iter().copied().zip(0..).collect();
    }

    pub fn empty(&mut self) {
        let Content { quads, runs, slots, points, trims, clips, values, material_identities } =
            &mut self.content;
        trims.clear();
        quads.clear();
        runs.clear();
        slots.clear();
        points.clear();
        clips.clear();
        values.clear();
        material_identities.clear();
        if !self.textures.is_empty() {
            self.recent.fill(NO_TEXTURE);
        }
        self.textures.clear();
        self.materials.clear();
        self.slot_of.clear();
        (self.mistake, self.scope, self.is_open, self.has_depth) = (None, State::PLAIN, false, false);
    }
}

impl fmt::Debug for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sheet").field("quads", &self.content.quads.len()).finish_non_exhaustive()
    }
}
