mod cube;
mod strip;

use std::path::Path;
use std::sync::Arc;

use glam::Vec3;
use patchlight_files::{Error, Files};

use crate::renderable::param::Contents;
use crate::{ParamValue, Result};

/// A colour look-up table, for a [`Grade`](crate::Grade). It takes and gives sRGB. Clones share the table.
#[derive(Clone, Debug)]
pub struct Lut {
    curves: Axes,
    cube: Axes,
    /// The entries of the curves, and then those of the cube.
    pub(super) table: Arc<Contents>,
}

/// How many entries there are along each axis, and which colours the first and the last stand for.
#[derive(Clone, Copy, Debug)]
struct Axes {
    size: u32,
    low: Vec3,
    high: Vec3,
}

impl Axes {
    const NONE: Self = Self { size: 0, low: Vec3::ZERO, high: Vec3::ONE };
}

impl Lut {
    /// The most entries along a side of the cube.
    pub const SIDE_LIMIT: u32 = 129;

    /// Reads a `.cube` file, with a 3D table, a 1D one or both, or else a PNG strip.
    ///
    /// A strip is a row or a column of N squares of N by N pixels. In each, red grows to the right and green
    /// downwards; blue grows from square to square.
    pub fn load(files: &Files, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = files.read(path)?;
        Ok(match image::guess_format(&bytes) {
            Ok(image::ImageFormat::Png) => strip::read(&bytes).map_err(|why| Error::in_file(path, why))?,
            Ok(image::ImageFormat::Jpeg) => {
                Err(Error::in_file(path, "JPEG distorts a table; save it as PNG"))?
            }
            _ => cube::read(&files.read_text(path)?)?,
        })
    }

    /// Tabulates a function from sRGB to sRGB, at 2 to [`Lut::SIDE_LIMIT`] points along each side.
    pub fn from_fn(side: u32, mut grade: impl FnMut(Vec3) -> Vec3) -> Self {
        let side = side.clamp(2, Self::SIDE_LIMIT);
        Self::tabulate(side, |at| grade(at.as_vec3() / (side - 1) as f32))
    }

    fn tabulate(side: u32, entry: impl FnMut(glam::UVec3) -> Vec3) -> Self {
        let places =
            (0..side.pow(3)).map(|index| glam::uvec3(index, index / side, index / side / side) % side);
        let table = Contents::new(places.map(entry)).into();
        Self { curves: Axes::NONE, cube: Axes { size: side, ..Axes::NONE }, table }
    }

    pub(crate) fn bytes(&self) -> u64 {
        size_of_val(self.table.words.as_slice()) as u64
    }

    pub(super) fn params(&self) -> [(&'static str, ParamValue); 6] {
        [
            ("curves_low", self.curves.low.into()),
            ("curves", self.curves.size.into()),
            ("curves_high", self.curves.high.into()),
            ("cube", self.cube.size.into()),
            ("cube_low", self.cube.low.into()),
            ("cube_high", self.cube.high.into()),
        ]
    }
}
