//! The size and format of a target, which together are its class in the graph.

use glam::UVec2;
use patchlight_graph::{Class, PortType};

pub(crate) const PICTURE: PortType = PortType::new("a picture");
pub(crate) const NUMBERS: PortType = PortType::new("numbers");

/// How a target stores its linear, premultiplied colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TargetFormat {
    /// Half floats, which can be negative or brighter than white.
    #[default]
    Rgba16Float,
    /// 8 bits from 0 to 1, spaced to suit the eye.
    Rgba8UnormSrgb,
    /// 8 bits from 0 to 1, evenly spaced.
    Rgba8Unorm,
}

impl TargetFormat {
    /// In the order of declaration.
    pub(crate) const NAMED: [(&str, Self); 3] = [
        ("Rgba16Float", Self::Rgba16Float),
        ("Rgba8UnormSrgb", Self::Rgba8UnormSrgb),
        ("Rgba8Unorm", Self::Rgba8Unorm),
    ];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Size {
    /// A multiple of the frame's size.
    Scaled(f32),
    Fixed(UVec2),
}

impl Size {
    /// The longest side that a class can hold. No GPU comes near it.
    pub const LONGEST: u32 = (1 << 24) - 1;

    pub fn check(self) -> Result<Self, String> {
        match self {
            Self::Scaled(scale) if !(scale > 0.0 && scale.is_finite()) => {
                Err(format!("a scale must be above 0, and this is {scale}"))
            }
            Self::Fixed(size) if size.min_element() == 0 || size.max_element() > Self::LONGEST => {
                Err(format!("a side has 1 to {} pixels, and this is {}x{}", Self::LONGEST, size.x, size.y))
            }
            _ => Ok(self),
        }
    }

    pub fn in_pixels(self, frame: UVec2) -> UVec2 {
        match self {
            // An `f32` holds 0.1 as slightly more, which must not round a tenth of 100 up to 11.
            Self::Scaled(scale) => {
                let scale = f64::from(scale) * (1.0 - f64::from(f32::EPSILON));
                (frame.as_dvec2() * scale).ceil().as_uvec2().max(UVec2::ONE)
            }
            Self::Fixed(size) => size,
        }
    }
}

/// All that two targets must have in common to take turns in one texture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Layout {
    pub size: Size,
    pub format: TargetFormat,
}

impl Layout {
    pub const FRAME: Self = Self { size: Size::Scaled(1.0), format: TargetFormat::Rgba16Float };
    const FIXED: u64 = 1 << 48;

    /// Never the default class, so that an output of that class is widened to the one that it continues.
    pub fn class(self) -> Class {
        let size = match self.size {
            Size::Scaled(scale) => u64::from(scale.to_bits()),
            Size::Fixed(size) => Self::FIXED | u64::from(size.x) << 24 | u64::from(size.y),
        };
        Class((self.format as u64) << 49 | size)
    }

    pub fn of(Class(class): Class) -> Self {
        let size = match class & Self::FIXED {
            0 => Size::Scaled(f32::from_bits(class as u32)),
            _ => Size::Fixed(UVec2::new((class >> 24) as u32, class as u32) & Size::LONGEST),
        };
        Self { size, format: TargetFormat::NAMED[(class >> 49) as usize].1 }
    }
}
