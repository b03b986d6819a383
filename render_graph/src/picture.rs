use std::path::Path;
use std::{fmt, io};

use glam::UVec2;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use crate::Result;

/// A finished frame in memory: 8-bit sRGB with straight alpha.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    pub(crate) size: UVec2,
    pub(crate) rgba: Vec<u8>,
}

impl Picture {
    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.size.x
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.size.y
    }

    /// Rows from the top down, with four bytes a pixel and no padding.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }

    /// The red, green, blue and alpha of one pixel, unless it lies outside.
    pub fn pixel(&self, x: u32, y: u32) -> Option<[u8; 4]> {
        let inside = x < self.width() && y < self.height();
        inside.then(|| self.rgba.as_chunks().0[y as usize * self.width() as usize + x as usize])
    }

    /// Writes a PNG file. If that fails, what was at `path` stays as it was.
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(patchlight_files::save(path, |file| {
            PngEncoder::new(file)
                .write_image(&self.rgba, self.width(), self.height(), ExtendedColorType::Rgba8)
                .map_err(io::Error::other)
        })?)
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Picture({}x{})", self.width(), self.height())
    }
}
