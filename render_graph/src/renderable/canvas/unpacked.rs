//! Where the pictures go that the atlas of small ones does not take.
//!
//! Such a picture is bound by itself, which costs no more memory, but starts a draw call wherever the sprites change
//! from one to another. When that happens often, the pictures go into the atlas of large ones,
//! and their normal maps too, or into that of data.

use std::cmp::Reverse;
use std::rc::Rc;

use foldhash::HashMap;

use super::quad::Quad;
use super::sheet::{Picture, Sheet, Slot};
use crate::gpu::{Atlas, Gpu, Spot, Uploads};
use crate::{Result, TargetFormat, Texture};

/// Up to this many draw calls are not worth an atlas.
const FEW_SWITCHES: u32 = 8;

/// A picture and its normal map, which are always in the same kind of place.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Pair {
    pub picture: Picture,
    pub normals: Option<u64>,
}

#[derive(Default)]
pub(super) struct Unpacked {
    /// Each different one.
    pub pairs: Vec<Pair>,
    /// For each pair, whether it is bound by itself.
    is_bound: Vec<bool>,
    pair_of_slot: Vec<Option<usize>>,
    /// By the stamps of the textures that have moved to an atlas, which leaves them in place while they are held.
    spots: HashMap<u64, Rc<Spot>>,
}

impl Unpacked {
    pub fn place(gpu: &Gpu, uploads: &mut Uploads, sheet: &Sheet) -> Result<Self> {
        let mut unpacked = Self::list(sheet);
        let movable = Vec::from_iter(unpacked.pairs.iter().map(|pair| pair.movable_textures(gpu, sheet)));
        // What has moved stays, so that a canvas near the threshold does not have its textures twice.
        let has_moved =
            |own: &[&Texture]| !own.is_empty() && own.iter().all(|texture| uploads.has_moved(texture));
        unpacked.is_bound = movable.iter().map(|own| !has_moved(own)).collect();
        if unpacked.bound().count() > 1 && unpacked.bound().any(|pair| !movable[pair].is_empty()) {
            unpacked.move_busy(&sheet.content.quads, &movable);
        }

        let moved = movable.iter().zip(&unpacked.is_bound).filter(|(_, is_bound)| !**is_bound);
        let mut textures = Vec::from_iter(moved.flat_map(|(own, _)| own.iter().copied()));
        // The tallest first pack best.
        textures.sort_by_key(|texture| (Reverse(texture.texels.size.y), texture.stamp));
        textures.dedup_by_key(|texture| texture.stamp);
        unpacked.spots = uploads.move_to_atlases(gpu, &textures)?;
        for (is_bound, own) in unpacked.is_bound.iter_mut().zip(&movable) {
            *is_bound |= own.iter().any(|texture| !unpacked.spots.contains_key(&texture.stamp));
        }
        Ok(unpacked)
    }

    fn list(sheet: &Sheet) -> Self {
        let (mut pairs, mut indices) = (Vec::new(), HashMap::default());
        let pair_of_slot = Vec::from_iter(sheet.content.slots.iter().map(|slot| match slot {
            Slot::Look(look) if !look.is_packed => {
                let pair = Pair { picture: look.picture, normals: look.normals };
                Some(*indices.entry(pair).or_insert_with(|| {
                    pairs.push(pair);
                    pairs.len() - 1
                }))
            }
            _ => None,
        }));
        Self { pairs, pair_of_slot, ..Self::default() }
    }

    /// Stops binding the pairs that cause many draw calls.
    fn move_busy(&mut self, quads: &[Quad], movable: &[Vec<&Texture>]) {
        let (mut switches, mut last) = (vec![0_u32; self.pairs.len()], None);
        for pair in quads.iter().filter_map(|quad| self.bound_for(quad)) {
            switches[pair] += u32::from(last.replace(pair) != Some(pair));
        }
        if switches.iter().sum::<u32>() <= FEW_SWITCHES {
            return;
        }
        for ((is_bound, own), switches) in self.is_bound.iter_mut().zip(movable).zip(switches) {
            // A backdrop costs one draw call, and would make every page as large as itself.
            let is_huge = own.iter().any(|texture| texture.texels.size.max_element() > Atlas::SIDE);
            *is_bound &= own.is_empty() || switches <= u32::from(is_huge);
        }
    }

    /// The pairs that are bound by themselves.
    pub fn bound(&self) -> impl Iterator<Item = usize> {
        (0..self.pairs.len()).filter(|&pair| self.is_bound[pair])
    }

    /// The pair that has to be bound for a quad.
    #[inline]
    pub fn bound_for(&self, quad: &Quad) -> Option<usize> {
        if quad.flags & Quad::UNPACKED == 0 {
            return None;
        }
        self.pair_of_slot[quad.slot() as usize].filter(|&pair| self.is_bound[pair])
    }

    /// Whether the pictures of a slot are in the atlas of large ones.
    pub fn is_in_atlas(&self, slot: usize) -> bool {
        self.pair_of_slot[slot].is_some_and(|pair| !self.is_bound[pair])
    }

    /// Each with its texture's stamp.
    pub fn spots(&self) -> impl Iterator<Item = (u64, &Rc<Spot>)> {
        self.spots.iter().map(|(&stamp, spot)| (stamp, spot))
    }
}

impl Pair {
    /// Its textures if all of them could go into an atlas, and otherwise none.
    fn movable_textures<'a>(&self, gpu: &Gpu, sheet: &'a Sheet) -> Vec<&'a Texture> {
        let Picture::Texture(stamp) = self.picture else { return Vec::new() };
        let (picture, normals) = (&sheet.textures[&stamp], self.normals.map(|stamp| &sheet.textures[&stamp]));
        let own = Vec::from_iter([picture].into_iter().chain(normals));
        let fits = |texture: &&Texture| {
            matches!(texture.texels.format, TargetFormat::Rgba8UnormSrgb | TargetFormat::Rgba8Unorm)
                && Atlas::can_hold(gpu, texture.texels.size)
        };
        // The shader looks in the atlas of data only for a normal map.
        if !picture.texels.is_data() && own.iter().all(fits) { own } else { Vec::new() }
    }
}
