//! Small textures and glyphs, packed into the layers of one texture so that one draw can show any of them.
//!
//! A picture stays where it is while anything holds its [`Spot`]. The rest are evicted before the atlas grows.

use std::borrow::Cow;
use std::rc::Rc;

use etagere::{AllocId, AtlasAllocator, size2};
use foldhash::HashMap;
use glam::{UVec2, UVec3, Vec2};

use crate::gpu::Gpu;
use crate::text::GlyphKey;
use crate::{Error, ErrorKind, Result, Texture};

/// What nothing holds is freed at the second check that finds it so.
const FRAMES_BETWEEN_CHECKS: u32 = 128;
const MOST_PAGES: u32 = 256;

pub(crate) struct Atlas {
    /// There is none until something is packed.
    view: Option<wgpu::TextureView>,
    blank: wgpu::TextureView,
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
    /// An empty picture takes none.
    room: Option<AllocId>,
    is_idle: bool,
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
}

impl Atlas {
    pub const SIDE: u32 = 1024;

    pub fn new(gpu: &Gpu) -> Self {
        let (blank, entries) = (layers(gpu, 1, 1), HashMap::default());
        Self { view: None, blank, pages: Vec::new(), entries, frames: 0, generation: 0 }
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
        if let Some(entry) = self.entries.get_mut(&key) {
            entry.is_idle = false;
            return Ok(entry.spot.clone());
        }
        let Tile { size, bytes, offset, is_mask } = make();
        let (corner, room) = (size.min_element() > 0).then(|| self.make_room(gpu, size)).transpose()?.unzip();
        corner.iter().for_each(|&corner| gpu.write_pixels(self.view().texture(), 0, corner, size, &bytes));
        let spot = Rc::new(Spot { corner: corner.unwrap_or_default(), size, offset, is_mask });
        self.entries.insert(key, Entry { spot: spot.clone(), room, is_idle: false });
        Ok(spot)
    }

    fn make_room(&mut self, gpu: &Gpu, size: UVec2) -> Result<(UVec3, AllocId)> {
        if let Some(room) = self.allocate(size) {
            return Ok(room);
        }
        self.evict(|entry| Rc::strong_count(&entry.spot) == 1);
        if let Some(room) = self.allocate(size) {
            return Ok(room);
        }
        let (count, most) =
            ((2 * self.pages.len() as u32).max(1), gpu.limits.max_texture_array_layers.min(MOST_PAGES));
        if count <= most {
            let view = gpu.guard("a larger atlas", || Ok(layers(gpu, Self::SIDE, count)))?;
            self.replace(Some(view), count);
        }
        self.allocate(size).ok_or_else(|| {
            let message = format!("the small textures and glyphs of one frame overflow {most} atlas pages");
            Error::new(ErrorKind::Limit, message)
        })
    }

    fn allocate(&mut self, size: UVec2) -> Option<(UVec3, AllocId)> {
        (0..).zip(&mut self.pages).find_map(|(index, page)| {
            let room = page.allocate(size2(size.x as i32, size.y as i32))?;
            Some((UVec3::new(room.rectangle.min.x as u32, room.rectangle.min.y as u32, index), room.id))
        })
    }

    fn evict(&mut self, mut goes: impl FnMut(&mut Entry) -> bool) {
        for (_, entry) in self.entries.extract_if(|_, entry| goes(entry)) {
            entry.room.into_iter().for_each(|room| self.pages[entry.spot.corner.z as usize].deallocate(room));
        }
    }

    fn replace(&mut self, view: Option<wgpu::TextureView>, pages: u32) {
        let page = |_| AtlasAllocator::new(size2(Self::SIDE as i32, Self::SIDE as i32));
        (self.view, self.pages, self.entries) = (view, (0..pages).map(page).collect(), HashMap::default());
        self.generation += 1;
    }

    /// Called once a frame. An atlas that is nearly empty is dropped, and grows again to what is in use.
    pub fn sweep(&mut self) {
        self.frames = (self.frames + 1) % FRAMES_BETWEEN_CHECKS;
        if self.frames > 0 || self.view.is_none() {
            return;
        }
        self.evict(|entry| Rc::strong_count(&entry.spot) == 1 && std::mem::replace(&mut entry.is_idle, true));
        if self.pages.iter().filter(|page| !page.is_empty()).count() <= self.pages.len() / 8 {
            self.replace(None, 0);
        }
    }
}

fn layers(gpu: &Gpu, side: u32, count: u32) -> wgpu::TextureView {
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    let texture =
        gpu.texture_with(UVec2::splat(side), wgpu::TextureFormat::Rgba8UnormSrgb, usage, |texture| {
            (texture.size.depth_or_array_layers, texture.texture_binding_view_dimension) = (count, dimension);
        });
    texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
}
