mod decode;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use glam::{UVec2, Vec2};
use patchlight_files::Files;

use crate::{Error, Result, TargetFormat};

/// A picture to draw with. Clones share the pixels.
///
/// Making one needs no GPU. It is uploaded when it is first drawn, and freed there once every clone is gone.
#[derive(Clone)]
pub struct Texture {
    pub(crate) texels: Arc<Texels>,
    pub(crate) pixelated: bool,
}

/// Linear, premultiplied colour, ready to upload.
pub(crate) struct Texels {
    /// What errors call it.
    pub label: String,
    pub size: UVec2,
    pub format: TargetFormat,
    pub bytes: Vec<u8>,
}

impl Texture {
    /// The most pixels that a picture may have: 8192 by 8192. A larger file is refused before it is decoded.
    pub const PIXEL_LIMIT: u64 = 1 << 26;

    /// Reads a PNG or JPEG file, as sRGB whatever its gamma chunk or colour profile says.
    pub fn load(files: &Files, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let texels = decode::file(format!("`{}`", path.display()), &files.read(path)?);
        Ok(Self::new(texels.map_err(|message| patchlight_files::Error::in_file(path, message))?))
    }

    /// Takes rows from the top down, with four bytes a pixel: sRGB red, green and blue, and straight alpha.
    pub fn from_pixels(width: u32, height: u32, rgba: &[u8]) -> Result<Self> {
        let size = UVec2::new(width, height);
        decode::check_size(size).map_err(Error::invalid)?;
        let (needed, given) = (4 * size.element_product() as usize, rgba.len());
        if needed != given {
            return Err(Error::invalid(format!("{width}x{height} pixels take {needed} bytes, not {given}")));
        }
        Ok(Self::new(decode::eight_bits("a texture made from pixels".into(), size, rgba.to_vec())))
    }

    /// One transparent pixel.
    pub(crate) fn blank() -> Self {
        Self::new(decode::eight_bits("a blank texture".into(), UVec2::ONE, vec![0; 4]))
    }

    fn new(texels: Texels) -> Self {
        Self { texels: Arc::new(texels), pixelated: false }
    }

    /// Keeps the pixels square and hard when the texture is stretched, instead of blending them.
    #[must_use]
    pub fn pixelated(self) -> Self {
        Self { pixelated: true, ..self }
    }

    /// The width and height in pixels.
    pub fn size(&self) -> Vec2 {
        self.texels.size.as_vec2()
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.texels, &other.texels) && self.pixelated == other.pixelated
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Texture").field(&self.texels.label).field(&self.texels.size).finish()
    }
}
