//! Textures and glyphs, packed into the layers of one texture so that one draw can show any of them.
//!
//! A picture stays where it is while anything holds its [`Spot`]. The rest are evicted before the atlas grows.

mod large;

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Weak;

use etagere::{AllocId, Allocation, AtlasAllocator, size2};
use foldhash::HashMap;
use glam::{UVec2, UVec3, Vec2};

use crate::gpu::Gpu;
use crate::text::GlyphKey;
use crate::texture::Texels;
use crate::{Error, ErrorKind, Result, Texture};

/// What nothing holds is freed at the second check that finds it so.
const FRAMES_BETWEEN_CHECKS: u32 = 128;
/// 256 pages of the least size.
const MOST_PIXELS: u32 = 1 << 28;

pub(crate) struct Atlas {
    /// There is none until something is packed.
    view: Option<wgpu::TextureView>,
    blank: wgpu::TextureView,
    format: wgpu::TextureFormat,
    /// Of each page. It is a power of two, so that the centre of every texel has exact coordinates.
    side: u32,
    pages: Vec<AtlasAllocator>,
    entries: HashMap<Key, Entry>,
    frames: u32,
    /// Changes when the texture is replaced by an empty one. Earlier spots are places in the old one.
    pub generation: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Texture(u64),
    Glyph(GlyphKey),
}

struct Entry {
    spot: Rc<Spot>,
    /// One for each mip level. An empty picture takes none.
    rooms: Vec<Room>,
    /// Those of a large texture. It is costly to pack again, so it stays for as long as the game has them.
    texels: Weak<Texels>,
    is_idle: bool,
}

impl Entry {
    fn is_shown(&self) -> bool {
        Rc::strong_count(&self.spot) > 1
    }

    fn is_wanted(&self) -> bool {
        self.is_shown() || self.texels.strong_count() > 0
    }
}

#[derive(Clone, Copy)]
struct Room {
    /// Its `z` is the page.
    corner: UVec3,
    id: AllocId,
}

/// A picture to pack: four bytes a pixel, with sRGB colour. No side is longer than [`Atlas::SIDE`].
#[derive(Default)]
pub(crate) struct Tile<'a> {
    pub size: UVec2,
    pub bytes: Cow<'a, [u8]>,
    /// From a glyph's origin to the corner of its picture.
    pub offset: Vec2,
    /// Only its alpha counts.
    pub is_mask: bool,
}

/// Where a [`Tile`] is.
pub(crate) struct Spot {
    /// Its `z` is the page.
    pub corner: UVec3,
    pub size: UVec2,
    pub offset: Vec2,
    pub is_mask: bool,
    /// The corner and the size of each mip level after the first.
    pub smaller: Vec<(UVec3, UVec2)>,
}

impl Atlas {
    /// The least side of a page.
    pub const SIDE: u32 = 1024;

    /// One for each format, which has four bytes a pixel.
    pub fn empty<const N: usize>(gpu: &Gpu, formats: [wgpu::TextureFormat; N]) -> [Self; N] {
        let blank = layers(gpu, formats[0], 1, 1);
        formats.map(|format| {
            let (blank, (pages, entries)) = (blank.clone(), Default::default());
            Self { view: None, blank, format, side: Self::SIDE, pages, entries, frames: 0, generation: 0 }
        })
    }

    pub fn view(&self) -> &wgpu::TextureView {
        self.view.as_ref().unwrap_or(&self.blank)
    }

    pub fn texture(&mut self, gpu: &Gpu, texture: &Texture) -> Result<Rc<Spot>> {
        let tile =
            || Tile { size: texture.texels.size, bytes: (&texture.texels.bytes).into(), ..Tile::default() };
        self.find(gpu, Key::Texture(texture.stamp), tile)
    }

    pub fn glyph(
        &mut self,
        gpu: &Gpu,
        key: GlyphKey,
        draw: impl FnOnce() -> Tile<'static>,
    ) -> Result<Rc<Spot>> {
        self.find(gpu, Key::Glyph(key), draw)
    }

    fn find<'a>(&mut self, gpu: &Gpu, key: Key, make: impl FnOnce() -> Tile<'a>) -> Result<Rc<Spot>> {
        if let Some(spot) = self.known(key) {
            return Ok(spot);
        }
        let Tile { size, bytes, offset, is_mask } = make();
        let rooms = if size.min_element() > 0 { self.make_room(gpu, size)? } else { Vec::new() };
        rooms.iter().for_each(|room| gpu.write_pixels(self.view().texture(), 0, room.corner, size, &bytes));
        let corner = rooms.first().map_or(UVec3::ZERO, |room| room.corner);
        Ok(self.insert(key, Spot { corner, size, offset, is_mask, smaller: Vec::new() }, rooms, Weak::new()))
    }

    fn known(&mut self, key: Key) -> Option<Rc<Spot>> {
        let entry = self.entries.get_mut(&key)?;
        entry.is_idle = false;
        Some(entry.spot.clone())
    }

    fn insert(&mut self, key: Key, spot: Spot, rooms: Vec<Room>, texels: Weak<Texels>) -> Rc<Spot> {
        let spot = Rc::new(spot);
        self.entries.insert(key, Entry { spot: spot.clone(), rooms, texels, is_idle: false });
        spot
    }

    fn make_room(&mut self, gpu: &Gpu, size: UVec2) -> Result<Vec<Room>> {
        if let Some(rooms) = self.allocate_or_evict(&[size]) {
            return Ok(rooms);
        }
        let (count, most) = ((2 * self.pages.len() as u32).max(1), most_pages(gpu, self.side));
        if count <= most {
            self.grow(gpu, self.side, count)?;
        }
        allocate(&mut self.pages, &[size]).ok_or_else(|| {
            let message = format!("the small textures and glyphs of one frame overflow {most} atlas pages");
            Error::new(ErrorKind::Limit, message)
        })
    }

    fn allocate_or_evict(&mut self, sizes: &[UVec2]) -> Option<Vec<Room>> {
        allocate(&mut self.pages, sizes).or_else(|| {
            self.evict(|entry| !entry.is_wanted());
            allocate(&mut self.pages, sizes)
        })
    }

    fn evict(&mut self, mut goes: impl FnMut(&mut Entry) -> bool) {
        for (_, entry) in self.entries.extract_if(|_, entry| goes(entry)) {
            free(&mut self.pages, &entry.rooms);
        }
    }

    fn grow(&mut self, gpu: &Gpu, side: u32, count: u32) -> Result<()> {
        let view = gpu.guard("a larger atlas", || Ok(layers(gpu, self.format, side, count)))?;
        self.replace(Some(view), side, count);
        Ok(())
    }

    fn replace(&mut self, view: Option<wgpu::TextureView>, side: u32, count: u32) {
        self.view = view;
        self.side = side;
        self.pages = (0..count).map(|_| empty_page(side)).collect();
        self.entries = HashMap::default();
        self.generation += 1;
    }

    /// Called once a frame. An atlas that is nearly empty, or whose pages are larger than any picture needs, is
    /// dropped, and grows again to what is in use.
    pub fn sweep(&mut self) {
        self.frames = (self.frames + 1) % FRAMES_BETWEEN_CHECKS;
        if self.frames > 0 || self.view.is_none() {
            return;
        }
        self.evict(|entry| !entry.is_wanted() && std::mem::replace(&mut entry.is_idle, true));
        let used = self.pages.iter().filter(|page| !page.is_empty()).count();
        let longest = self.entries.values().map(|it| it.spot.size.max_element()).fold(Self::SIDE, u32::max);
        if used <= self.pages.len() / 8 || longest.next_power_of_two() < self.side {
            self.replace(None, Self::SIDE, 0);
        }
    }
}

fn most_pages(gpu: &Gpu, side: u32) -> u32 {
    gpu.limits.max_texture_array_layers.min(MOST_PIXELS / (side * side))
}

fn empty_page(side: u32) -> AtlasAllocator {
    AtlasAllocator::new(size2(side as i32, side as i32))
}

/// Finds room for all of the sizes, or takes none.
fn allocate(pages: &mut [AtlasAllocator], sizes: &[UVec2]) -> Option<Vec<Room>> {
    let mut rooms = Vec::with_capacity(sizes.len());
    for size in sizes {
        let room = (0..).zip(&mut *pages).find_map(|(index, page)| {
            let Allocation { id, rectangle } = page.allocate(size2(size.x as i32, size.y as i32))?;
            Some(Room { corner: UVec3::new(rectangle.min.x as u32, rectangle.min.y as u32, index), id })
        });
        let Some(room) = room else {
            free(pages, &rooms);
            return None;
        };
        rooms.push(room);
    }
    Some(rooms)
}

fn free(pages: &mut [AtlasAllocator], rooms: &[Room]) {
    for room in rooms {
        pages[room.corner.z as usize].deallocate(room.id);
    }
}

fn layers(gpu: &Gpu, format: wgpu::TextureFormat, side: u32, count: u32) -> wgpu::TextureView {
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    let texture = gpu.texture_with(UVec2::splat(side), format, usage, |texture| {
        (texture.size.depth_or_array_layers, texture.texture_binding_view_dimension) = (count, dimension);
    });
    texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
}
