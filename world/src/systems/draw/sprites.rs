//! Sprites.

use std::ops::Range;

use glam::{BVec2, Vec2, Vec4, vec2};
use hecs::Entity;
use patchlight_render::{Canvas, Color, Stamp};

use super::Art;
use super::art::PictureId;
use super::order::{Key, Kind};
use crate::systems::transform::FramePlaces;
use crate::{Error, FilePath, Meta, Sprite, Transform, World};

/// What shows of a sprite, in its entity's space.
struct Layout {
    /// None if that is where the entity is.
    middle: Option<Vec2>,
    /// A negative side is mirrored.
    size: Vec2,
}

impl Layout {
    #[inline(always)]
    fn of(sprite: &Sprite, picture: Vec2) -> Self {
        let own = sprite.region.map_or(picture, |[_, _, width, height]| vec2(width, height));
        let is_centered =
            sprite.trim.is_none() & (sprite.origin.to_array().map(f32::to_bits) == [0.5_f32.to_bits(); 2]);
        if is_centered & !(sprite.flip_x | sprite.flip_y) {
            return Self { middle: None, size: sprite.size.unwrap_or(own) };
        }
        let [corner, whole] =
            sprite.trim.map_or([Vec2::ZERO, own], |[x, y, width, height]| [vec2(x, y), vec2(width, height)]);
        let stretch = sprite.size.map_or(Vec2::ONE, |size| size / whole);
        let stretch = Vec2::select(BVec2::new(sprite.flip_x, sprite.flip_y), -stretch, stretch);
        Self {
            middle: (!is_centered).then(|| (corner + own / 2.0 - sprite.origin * whole) * stretch),
            size: own * stretch,
        }
    }
}

type All<'a> = (Entity, &'a Meta, &'a Transform, &'a Sprite);

/// Those in sight in one frame. The lists are kept for their memory.
#[derive(Default)]
pub(super) struct Sprites {
    /// From the back. Each has the index of its stamp.
    pub keys: Vec<Key>,
    /// As they were found.
    stamps: Vec<Stamp>,
    /// Each with the index of the first stamp of a row that has it.
    looks: Vec<(usize, Look)>,
    /// Empty if the stamps are in order. Otherwise, the index of each one's look.
    look_of: Vec<u32>,
    /// The pictures in sight that cannot be read, each with an entity that has it.
    pub faults: Vec<(Entity, Error)>,
}

/// A picture, and whether it is smooth.
#[derive(Clone, Copy, PartialEq)]
struct Look(PictureId, bool);

/// What the last sprite had. The next mostly has the same.
struct Recent<'a> {
    image: &'a FilePath,
    picture: PictureId,
    size: Vec2,
    is_broken: bool,
}

impl<'a> Recent<'a> {
    fn of(world: &World, art: &mut Art, image: &'a FilePath) -> Self {
        let picture = art.find(image).unwrap_or_else(|| load_all(world, art, image));
        Self {
            image,
            picture,
            size: art.size(picture),
            is_broken: matches!(art.textures(picture), Some(Err(_))),
        }
    }
}

/// Asks for every sprite's picture before it waits for one, so that they are decoded side by side.
#[cold]
fn load_all(world: &World, art: &mut Art, wanted: &FilePath) -> PictureId {
    for (meta, sprite) in &mut world.ecs.query::<(&Meta, &Sprite)>() {
        if meta.is_shown() && sprite.visible {
            art.request(&world.files, &sprite.image);
        }
    }
    art.wait();
    art.request(&world.files, wanted)
}

pub(super) fn missing() -> Color {
    Color::hex(0xff00ff)
}

impl Sprites {
    /// Works out those that may show in an area.
    pub fn gather(
        &mut self,
        world: &World,
        art: &mut Art,
        places: &mut FramePlaces<'_>,
        [from, to]: [Vec2; 2],
    ) {
        let (mut keys, mut stamps) = (std::mem::take(&mut self.keys), std::mem::take(&mut self.stamps));
        keys.clear();
        stamps.clear();
        let (none, mut query, bounds) =
            (FilePath::default(), world.ecs.query::<All<'_>>(), Vec4::from((-from, to)));
        let (mut recent, mut is_smooth) = (Recent::of(world, art, &none), false);
        let (mut tint, mut light) = (Vec4::ONE, Color::WHITE);
        self.looks.clear();
        self.looks.push((0, Look(recent.picture, is_smooth)));
        for (entity, meta, local, sprite) in &mut query {
            if !(meta.is_shown() && sprite.visible) {
                continue;
            } else if sprite.image != *recent.image || sprite.smooth != is_smooth {
                recent = Recent::of(world, art, &sprite.image);
                is_smooth = sprite.smooth;
                self.looks.pop_if(|(first, _)| *first == stamps.len());
                self.looks.push((stamps.len(), Look(recent.picture, is_smooth)));
            }
            let (place, layout) = (places.of(entity, meta, local), Layout::of(sprite, recent.size));
            let middle = layout.middle.map_or(place.position, |middle| place.apply(middle));
            let size = layout.size * place.scale;
            // However it is turned, no corner is farther from its middle than half of its two sides.
            let edges = Vec4::from((-middle, middle));
            if !(edges.cmple(bounds).all() || edges.cmple(bounds + size.abs().element_sum() / 2.0).all()) {
                continue;
            }
            // Working out the light takes longer than all else.
            if Vec4::from(sprite.tint.0) != tint {
                tint = sprite.tint.0.into();
                light = sprite.tint.into();
            }
            let color = if recent.is_broken {
                self.blame(art, entity, recent.picture)
            } else {
                light.opacity(sprite.opacity)
            };
            let stamp = Stamp::new(middle, size, place.rotation, color);
            keys.push(Key::new(
                sprite.depth,
                sprite.sort_by_y.then_some(place.position.y),
                meta.serial,
                Kind::Sprite,
                stamps.len(),
            ));
            stamps.push(
                sprite
                    .region
                    .map_or(stamp, |[x, y, width, height]| stamp.region(vec2(x, y), vec2(width, height))),
            );
        }
        self.keys = keys;
        self.stamps = stamps;
        self.sort();
    }

    #[cold]
    fn blame(&mut self, art: &Art, entity: Entity, picture: PictureId) -> Color {
        if let Some(Err(error)) = art.textures(picture)
            && self.faults.iter().rev().take(8).all(|(_, known)| known != error)
        {
            self.faults.push((entity, error.clone()));
        }
        missing()
    }

    fn sort(&mut self) {
        self.look_of.clear();
        if !self.keys.is_sorted() {
            // The stable sort only merges a few long runs, and the other is quicker where there are none.
            let breaks = self.keys.windows(2).filter(|pair| pair[0] > pair[1]).count();
            if breaks < 64 {
                self.keys.sort()
            } else {
                self.keys.sort_unstable()
            }
            let ends = self.looks.iter().skip(1).map(|&(first, _)| first).chain([self.stamps.len()]);
            (0..).zip(ends).for_each(|(look, end)| self.look_of.resize(end, look));
        }
    }

    /// Draws those of these keys.
    pub fn draw(&self, canvas: &mut Canvas, art: &Art, Range { mut start, end }: Range<usize>) {
        while start < end {
            let first = self.keys[start].index();
            // As many as follow each other in both lists, and have one look.
            let (look, count) = match self.look_of.get(first) {
                Some(&look) => {
                    let follows =
                        |&(key, index): &(&Key, usize)| key.index() == index && self.look_of[index] == look;
                    (look as usize, self.keys[start..end].iter().zip(first..).take_while(follows).count())
                }
                None => {
                    let next = self.looks.partition_point(|&(own, _)| own <= first);
                    (next - 1, self.looks.get(next).map_or(end, |&(own, _)| own.min(end)) - start)
                }
            };
            let Look(picture, is_smooth) = self.looks[look].1;
            let texture = art
                .textures(picture)
                .and_then(|it| it.as_ref().ok())
                .map(|both| &both[usize::from(is_smooth)]);
            canvas.stamps(texture, &self.stamps[first..][..count]);
            start += count;
        }
    }
}

/// The top one whose rectangle holds a point, unless that is wholly faded.
pub(super) fn pick(
    world: &World,
    art: &mut Art,
    places: &mut FramePlaces<'_>,
    point: Vec2,
) -> Option<(Key, Entity)> {
    let (none, mut query) = (FilePath::default(), world.ecs.query::<All<'_>>());
    let mut recent = Recent::of(world, art, &none);
    let shown =
        query.iter().filter(|(_, meta, _, sprite)| meta.is_shown() && sprite.visible && sprite.opacity > 0.0);
    let under = shown.filter_map(|(entity, meta, local, sprite)| {
        if sprite.image != *recent.image {
            recent = Recent::of(world, art, &sprite.image);
        }
        let (place, Layout { middle, size, .. }) =
            (places.of(entity, meta, local), Layout::of(sprite, recent.size));
        let key = || {
            Key::new(sprite.depth, sprite.sort_by_y.then_some(place.position.y), meta.serial, Kind::Sprite, 0)
        };
        let middle = middle.unwrap_or_default();
        super::holds(&place, [middle - size.abs() / 2.0, middle + size.abs() / 2.0], point)
            .then(|| (key(), entity))
    });
    under.max()
}
