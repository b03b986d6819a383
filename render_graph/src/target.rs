//! What a target holds, which is its class in the graph.

use glam::UVec2;
use patchlight_graph::{Class, PortType, Value};

pub(crate) const PICTURE: PortType = PortType::new("a picture");
pub(crate) const BUFFER: PortType = PortType::new("a buffer");
pub(crate) const NUMBERS: PortType = PortType::new("numbers");
/// What a multisampled pass draws on before it is resolved. Nothing can read it.
pub(crate) const SAMPLES: PortType = PortType::new("samples");
/// Depth that a pass tests against and does not change. Readers see the depth that it was taken from.
pub(crate) const TESTED: PortType = PortType::new("tested depth");

macro_rules! formats {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// How a target stores its pixels. Colour is linear and premultiplied.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum TargetFormat {
            $($(#[$doc])* $name,)*
        }

        impl TargetFormat {
            /// In the order of declaration.
            pub(crate) const NAMED: &[(&str, Self)] = &[$((stringify!($name), Self::$name),)*];

            pub(crate) fn to_wgpu(self) -> wgpu::TextureFormat {
                match self {
                    $(Self::$name => wgpu::TextureFormat::$name,)*
                }
            }
        }
    };
}

formats! {
    /// Half floats, which can be negative or brighter than white.
    #[default]
    Rgba16Float,
    /// 8 bits from 0 to 1, spaced to suit the eye.
    Rgba8UnormSrgb,
    /// 8 bits from 0 to 1, evenly spaced.
    Rgba8Unorm,
    /// Whole floats, for data. They cannot be blended or read by `linear_sampler`.
    Rgba32Float,
    /// Two half floats.
    Rg16Float,
    /// One half float.
    R16Float,
    /// One whole float. It cannot be blended or read by `linear_sampler`.
    R32Float,
    /// 8 bits from 0 to 1, as for a mask.
    R8Unorm,
    /// Depth, from 0 at the near plane to 1 at the far one. A shader finds it in red, but not by `linear_sampler`.
    Depth32Float,
}

impl TargetFormat {
    /// That of a picture in a plan. One that is loaded or imported has the default here, whatever it is.
    pub(crate) fn of(value: Value<'_>) -> Option<Self> {
        Holding::of(value.class()).layout().map(|layout| layout.format)
    }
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

/// All that two pictures must have in common to take turns in one texture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Layout {
    pub size: Size,
    pub format: TargetFormat,
    pub multisampled: bool,
    /// Whether a compute shader can write it.
    pub storage: bool,
}

/// A picture, or a buffer of some bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Holding {
    Picture(Layout),
    Buffer(u64),
}

impl Layout {
    /// In each pixel of a multisampled target.
    pub const SAMPLES: u32 = 4;

    pub const FRAME: Self = Self {
        size: Size::Scaled(1.0),
        format: TargetFormat::Rgba16Float,
        multisampled: false,
        storage: false,
    };

    /// The parts of a class, for a target that takes some of them from another.
    pub const SIZE_BITS: u64 = (1 << 49) - 1;
    pub const FORMAT_BITS: u64 = 0x3f << 49;
    pub const STORAGE_BIT: u64 = 1 << 55;
    const MULTISAMPLED_BIT: u64 = 1 << 56;
    const FIXED_BIT: u64 = 1 << 48;

    pub fn class(self) -> Class {
        let size = match self.size {
            Size::Scaled(scale) => u64::from(scale.to_bits()),
            Size::Fixed(size) => Self::FIXED_BIT | u64::from(size.x) << 24 | u64::from(size.y),
        };
        let flags = (u64::from(self.storage) * Self::STORAGE_BIT)
            | (u64::from(self.multisampled) * Self::MULTISAMPLED_BIT);
        Class(flags | (self.format as u64) << 49 | size)
    }
}

impl Holding {
    const BUFFER_BIT: u64 = 1 << 63;

    pub fn class(self) -> Class {
        match self {
            Self::Picture(layout) => layout.class(),
            Self::Buffer(bytes) => Class(Self::BUFFER_BIT | bytes),
        }
    }

    pub fn of(Class(class): Class) -> Self {
        if class & Self::BUFFER_BIT != 0 {
            return Self::Buffer(class & !Self::BUFFER_BIT);
        }
        Self::Picture(Layout {
            size: match class & Layout::FIXED_BIT {
                0 => Size::Scaled(f32::from_bits(class as u32)),
                _ => Size::Fixed(UVec2::new((class >> 24) as u32, class as u32) & Size::LONGEST),
            },
            format: TargetFormat::NAMED[((class & Layout::FORMAT_BITS) >> 49) as usize].1,
            multisampled: class & Layout::MULTISAMPLED_BIT != 0,
            storage: class & Layout::STORAGE_BIT != 0,
        })
    }

    /// The memory that it takes in a frame of this size.
    pub fn bytes(self, frame: UVec2) -> u64 {
        match self {
            Self::Picture(Layout { size, format, multisampled, .. }) => {
                let samples = if multisampled { Layout::SAMPLES } else { 1 };
                let pixel = format.to_wgpu().block_copy_size(None).unwrap_or(4) * samples;
                size.in_pixels(frame).as_u64vec2().element_product().saturating_mul(pixel.into())
            }
            Self::Buffer(bytes) => bytes,
        }
    }

    pub fn layout(self) -> Option<Layout> {
        if let Self::Picture(layout) = self { Some(layout) } else { None }
    }
}
