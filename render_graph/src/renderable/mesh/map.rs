//! Pictures as materials take them. The material says whether one is colour or data, so their bytes stay as they were given.

use std::fmt;
use std::hash::BuildHasher;
use std::path::Path;
use std::sync::Arc;

use glam::UVec2;
use patchlight_files::Files;

use crate::color::encode;
use crate::renderable::fresh_stamp;
use crate::texture::{check_pixels, picture, read_picture};
use crate::{Result, Texture};

/// A picture for a [`Material`](super::Material): colours, normals or other data. Clones share the pixels.
///
/// It repeats and has mipmaps. The material reads it as sRGB if it gives a colour, and as plain numbers otherwise.
#[derive(Clone)]
pub struct MaterialMap {
    pub(super) texels: MapTexels,
    pub(super) sampling: Sampling,
}

/// What a [`MaterialMap`] shows beyond its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// Itself again.
    #[default]
    Repeat,
    /// Itself, mirrored every other time.
    Mirror,
    /// The pixels of the edge.
    Clamp,
}

#[derive(Clone)]
pub(super) enum MapTexels {
    Own(Arc<Raster>),
    /// With a hash of its name, which stands in for a stamp.
    Target(Arc<str>, u64),
}

pub(super) struct Raster {
    pub stamp: u64,
    /// What errors call it.
    pub label: String,
    pub size: UVec2,
    pub rgba: Vec<u8>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Sampling {
    pub wrap: [Wrap; 2],
    pub nearest_when_larger: bool,
    pub nearest_when_smaller: bool,
    pub nearest_level: bool,
    pub first_level_only: bool,
    pub second_uvs: bool,
}

impl MaterialMap {
    /// Reads a PNG, JPEG or WebP file, at 8 bits for each part.
    pub fn load(files: &Files, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let map = Self::decode(format!("`{}`", path.display()), &read_picture(files, path)?);
        Ok(map.map_err(|message| patchlight_files::Error::in_file(path, message))?)
    }

    /// Takes rows from the top down, with four bytes a pixel. Alpha is straight.
    pub fn from_pixels(width: u32, height: u32, rgba: &[u8]) -> Result<Self> {
        let size = check_pixels(width, height, rgba)?;
        Ok(Self::new("a map made from pixels".into(), size, rgba.to_vec()))
    }

    /// Copies a texture's colours or data, at 8 bits. Make it once and clone it, since each copy is uploaded.
    pub fn from_texture(texture: &Texture) -> Self {
        let texels = &*texture.texels;
        let straighten = |index| {
            let light = texels.light(index);
            let [red, green, blue, _] = (light / light.w.max(1e-6)).to_array().map(encode);
            let parts = if texels.is_data() { light.to_array() } else { [red, green, blue, light.w] };
            parts.map(|part| (255.0 * part).round() as u8)
        };
        let rgba = (0..texels.size.element_product() as usize).flat_map(straighten).collect();
        let map = Self::new(texels.label.clone(), texels.size, rgba);
        if texture.pixelated { map.pixelated() } else { map }
    }

    /// Shows a target, as it is in each frame. Every view of the scene must [read](super::SceneView::reads) it.
    ///
    /// It has no mipmaps, does not repeat, and cuts no holes in a shadow.
    ///
    /// ```
    /// # use patchlight_render::*;
    /// let mut frame = Frame::new();
    /// frame.add(Canvas::new("ui").size(640, 480));
    /// let scene = frame.add(Scene3d::new("scene"));
    /// frame.add(SceneView::new("view", "scene").reads("ui"));
    /// let screen = Material::new(Color::BLACK).emissive(Color::WHITE).emissive_map(&MaterialMap::target("ui"));
    /// frame[scene].add(Object::new(&Mesh::plane(4.0, 3.0), &screen));
    /// ```
    pub fn target(name: &str) -> Self {
        // No stamp has the highest bit.
        let hash = foldhash::quality::FixedState::default().hash_one(name) | 1 << 63;
        let sampling = Sampling { wrap: [Wrap::Clamp; 2], ..Sampling::default() };
        Self { texels: MapTexels::Target(name.into(), hash), sampling }
    }

    /// Keeps the pixels square and hard when it is seen from close by.
    #[must_use]
    pub fn pixelated(mut self) -> Self {
        self.sampling.nearest_when_larger = true;
        self
    }

    /// Sets what lies beyond its sides, and beyond its top and bottom.
    #[must_use]
    pub fn wrap(mut self, across: Wrap, down: Wrap) -> Self {
        self.sampling.wrap = [across, down];
        self
    }

    fn new(label: String, size: UVec2, rgba: Vec<u8>) -> Self {
        let raster = Arc::new(Raster { stamp: fresh_stamp(), label, size, rgba });
        Self { texels: MapTexels::Own(raster), sampling: Sampling::default() }
    }

    pub(super) fn stamp(&self) -> u64 {
        match &self.texels {
            MapTexels::Own(raster) => raster.stamp,
            MapTexels::Target(_, hash) => *hash,
        }
    }

    pub(super) fn target_name(&self) -> Option<&Arc<str>> {
        match &self.texels {
            MapTexels::Own(_) => None,
            MapTexels::Target(name, _) => Some(name),
        }
    }

    pub(super) fn decode(label: String, bytes: &[u8]) -> Result<Self, String> {
        let (size, rgba) = picture(bytes)?;
        Ok(Self::new(label, size, rgba))
    }
}

impl fmt::Debug for MaterialMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.texels {
            MapTexels::Own(raster) => {
                f.debug_tuple("MaterialMap").field(&raster.label).field(&raster.size).finish()
            }
            MapTexels::Target(name, _) => write!(f, "MaterialMap::target({name:?})"),
        }
    }
}
