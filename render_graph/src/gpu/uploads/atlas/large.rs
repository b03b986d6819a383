//! Packs large textures, on pages that are as large as the largest of them.
//!
//! Each mip level is a picture of its own. So textures of any sizes can share a page, and none bleeds into another.

use std::rc::Rc;
use std::sync::Arc;

use glam::{UVec2, Vec2};

use super::{Atlas, Key, Spot, allocate, empty_page, most_pages};
use crate::gpu::Gpu;
use crate::{Result, Texture};

/// A page of this side takes 64 MB.
const LONGEST_SIDE: u32 = 4096;

impl Atlas {
    /// Whether a page could be made for a picture of this size.
    pub fn can_hold(gpu: &Gpu, size: UVec2) -> bool {
        size.max_element().next_power_of_two() <= LONGEST_SIDE.min(gpu.limits.max_texture_dimension_2d)
    }

    pub fn holds(&self, texture: &Texture) -> bool {
        self.entries.contains_key(&Key::Texture(texture.stamp))
    }

    /// Gives the spot of each of some different textures, or none for those that overflow the largest atlas.
    ///
    /// They have four bytes a pixel, and sizes that it [can hold](Self::can_hold). It grows at most once.
    pub fn large_textures(&mut self, gpu: &Gpu, textures: &[&Texture]) -> Result<Vec<Option<Rc<Spot>>>> {
        let spots = self.pack(gpu, textures);
        if spots.iter().all(Option::is_some) {
            return Ok(spots);
        }
        let longest = textures.iter().map(|it| it.texels.size.max_element()).fold(self.side, u32::max);
        let side = longest.next_power_of_two();
        // Half as much again leaves room for what is not shown just now, and makes growing rare.
        let roomier = (3 * self.pages.len() as u32).div_ceil(2 * (side / self.side).pow(2));
        let most = most_pages(gpu, side);
        let count = pages_needed(side, textures, most).max(roomier).min(most);
        if (side, count) == (self.side, self.pages.len() as u32) {
            self.evict(|entry| !entry.is_shown());
        } else {
            self.grow(gpu, side, count)?;
        }
        Ok(self.pack(gpu, textures))
    }

    fn pack(&mut self, gpu: &Gpu, textures: &[&Texture]) -> Vec<Option<Rc<Spot>>> {
        let find =
            |texture: &&Texture| self.known(Key::Texture(texture.stamp)).or_else(|| self.add(gpu, texture));
        textures.iter().map(find).collect()
    }

    fn add(&mut self, gpu: &Gpu, texture: &Texture) -> Option<Rc<Spot>> {
        let (texels, sizes) = (&texture.texels, level_sizes(texture));
        let rooms = self.allocate_or_evict(&sizes)?;
        let smaller = if texture.mipmapped { texels.smaller_levels() } else { Vec::new() };
        let levels = [&texels.bytes].into_iter().chain(smaller.iter().map(|level| &level.1));
        let mut places = Vec::from_iter(rooms.iter().map(|room| room.corner).zip(sizes));
        for (&(corner, size), bytes) in places.iter().zip(levels) {
            gpu.write_pixels(self.view().texture(), 0, corner, size, bytes);
        }
        let (corner, size) = places.remove(0);
        let spot = Spot { corner, size, offset: Vec2::ZERO, is_mask: false, smaller: places };
        Some(self.insert(Key::Texture(texture.stamp), spot, rooms, Arc::downgrade(texels)))
    }
}

fn level_sizes(texture: &Texture) -> Vec<UVec2> {
    let size = texture.texels.size;
    let last = if texture.mipmapped { size.max_element().ilog2() } else { 0 };
    (0..=last).map(|level| (size >> level).max(UVec2::ONE)).collect()
}

/// Tries the packing with no pixels.
fn pages_needed(side: u32, textures: &[&Texture], most: u32) -> u32 {
    let mut pages = Vec::new();
    for size in textures.iter().flat_map(|texture| level_sizes(texture)) {
        while allocate(&mut pages, &[size]).is_none() && pages.len() < most as usize {
            pages.push(empty_page(side));
        }
    }
    pages.len() as u32
}
