mod decode;
mod mipmaps;
mod premultiply;
mod radiance;
mod upright;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use glam::{UVec2, Vec2};
use patchlight_files::Files;

use self::decode::Meaning;
pub(crate) use self::decode::{Header, check_pixels, limits, picture, read_picture};
pub(crate) use self::premultiply::premultiply;
use crate::renderable::fresh_stamp;
use crate::{Result, TargetFormat};

/// A picture to draw with. Clones share the pixels.
///
/// Making one needs no GPU. It is uploaded when it is first drawn, and freed there once every clone is gone.
#[derive(Clone)]
pub struct Texture {
    pub(crate) texels: Arc<Texels>,
    pub(crate) pixelated: bool,
    pub(crate) mipmapped: bool,
    /// The same for all textures that one upload can serve.
    pub(crate) stamp: u64,
    /// The stamp that it had before its pixels were first changed.
    pub(crate) lineage: u64,
    /// Whether a canvas keeps it in the atlas.
    pub(crate) is_packed: bool,
    size: Vec2,
}

/// Linear, premultiplied colour or plain numbers, ready to upload.
pub(crate) struct Texels {
    /// What errors call it.
    pub label: String,
    pub size: UVec2,
    pub format: TargetFormat,
    pub bytes: Vec<u8>,
}

impl Texels {
    /// Whether they are plain numbers, which colours are never stored as.
    pub fn is_data(&self) -> bool {
        matches!(self.format, TargetFormat::Rgba8Unorm | TargetFormat::Rgba32Float)
    }
}

impl Texture {
    /// The most pixels that a picture may have: 8192 by 8192. A larger file is refused before it is decoded.
    pub const PIXEL_LIMIT: u64 = 1 << 26;

    /// The longest side of a texture that shares an atlas page with others.
    const LONGEST_PACKED: u32 = 256;

    /// The bits in which a stamp changes with mipmaps, so that all clones that get them share one upload.
    /// No fresh stamp has the high one. The low one keeps the two apart among a canvas's recent textures.
    const MIPMAPPED_STAMP: u64 = 1 << 63 | 1 << 7;

    /// Reads a PNG, JPEG or WebP file, as sRGB whatever its gamma chunk or colour profile says, or a Radiance HDR
    /// file, whose light may be brighter than white.
    ///
    /// In a browser, all but PNG need a cargo feature: `jpeg`, `webp` or `hdr`. `patchlight pack` sets those for you.
    pub fn load(files: &Files, path: impl AsRef<Path>) -> Result<Self> {
        Self::read(files, path.as_ref(), Meaning::Color)
    }

    /// Reads a picture that holds numbers and no colours, such as noise, a flow map or a normal map.
    ///
    /// A shader finds each part as it is stored, from 0 to 1: sRGB is not decoded, and alpha multiplies nothing.
    /// A 16-bit file keeps all its bits as [32-bit floats](TargetFormat::Rgba32Float), which not every GPU can filter.
    pub fn load_data(files: &Files, path: impl AsRef<Path>) -> Result<Self> {
        Self::read(files, path.as_ref(), Meaning::Data)
    }

    fn read(files: &Files, path: &Path, meaning: Meaning) -> Result<Self> {
        let texels = decode::file(format!("`{}`", path.display()), &read_picture(files, path)?, meaning);
        Ok(Self::new(texels.map_err(|message| patchlight_files::Error::in_file(path, message))?))
    }

    /// Takes rows from the top down, with four bytes a pixel: sRGB red, green and blue, and straight alpha.
    pub fn from_pixels(width: u32, height: u32, rgba: &[u8]) -> Result<Self> {
        Self::from_bytes(UVec2::new(width, height), rgba, Meaning::Color)
    }

    /// The same for four numbers a pixel, which a shader finds as it does those of [`load_data`](Self::load_data).
    pub fn from_data(width: u32, height: u32, rgba: &[u8]) -> Result<Self> {
        Self::from_bytes(UVec2::new(width, height), rgba, Meaning::Data)
    }

    fn from_bytes(size: UVec2, rgba: &[u8], meaning: Meaning) -> Result<Self> {
        check_pixels(size.x, size.y, rgba)?;
        Ok(Self::new(decode::eight_bits("a texture made from pixels".into(), size, rgba.to_vec(), meaning)))
    }

    /// One transparent pixel.
    pub(crate) fn blank() -> Self {
        Self::new(decode::eight_bits("a blank texture".into(), UVec2::ONE, vec![0; 4], Meaning::Color))
    }

    fn new(texels: Texels) -> Self {
        let is_packed = texels.size.max_element() <= Self::LONGEST_PACKED
            && texels.format == TargetFormat::Rgba8UnormSrgb;
        let (stamp, size, texels) = (fresh_stamp(), texels.size.as_vec2(), Arc::new(texels));
        Self { texels, pixelated: false, mipmapped: false, stamp, lineage: stamp, is_packed, size }
    }

    /// Keeps the pixels square and hard when the texture is stretched, instead of blending them.
    #[must_use]
    pub fn pixelated(self) -> Self {
        Self { pixelated: true, ..self }
    }

    /// Blends its pixels when it is stretched, as it does unless it is [pixelated](Self::pixelated).
    #[must_use]
    pub fn smooth(self) -> Self {
        Self { pixelated: false, ..self }
    }

    /// Adds ever smaller copies, averaged as light, so that it does not shimmer when it is drawn small.
    #[must_use]
    pub fn mipmapped(self) -> Self {
        let change = if self.mipmapped { 0 } else { Self::MIPMAPPED_STAMP };
        let (stamp, lineage) = (self.stamp ^ change, self.lineage ^ change);
        Self { mipmapped: true, is_packed: false, stamp, lineage, ..self }
    }

    /// Replaces all its pixels, which are given as to [`from_pixels`](Self::from_pixels). Data stays data.
    ///
    /// Earlier clones keep the old pixels. Once they are gone, their place on the GPU is used again.
    pub fn set_pixels(&mut self, rgba: &[u8]) -> Result<()> {
        let meaning = if self.texels.is_data() { Meaning::Data } else { Meaning::Color };
        let new = Self::from_bytes(self.texels.size, rgba, meaning)?;
        (self.texels, self.stamp, self.is_packed) = (new.texels, new.stamp, new.is_packed && !self.mipmapped);
        Ok(())
    }

    /// The width and height in pixels.
    #[inline]
    pub fn size(&self) -> Vec2 {
        self.size
    }
}

/// Textures are equal if one is a clone of the other, and neither has changed since.
impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        (self.stamp, self.pixelated, self.mipmapped) == (other.stamp, other.pixelated, other.mipmapped)
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Texture").field(&self.texels.label).field(&self.texels.size).finish()
    }
}
