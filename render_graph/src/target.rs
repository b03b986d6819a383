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
    /// Whole floats, for data. They cannot be blended, and not every device lets `linear_sampler` read them.
    Rgba32Float,
    /// Two half floats.
    Rg16Float,
    /// One half float.
    R16Float,
    /// One whole float, of which the same holds.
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

    /// A scale of 0, which a size has until it is taken from another, stays so.
    fn times(self, scale: f32) -> Self {
        match self {
            Self::Scaled(0.0) => self,
            Self::Scaled(own) => Self::Scaled((own * scale).clamp(f32::MIN_POSITIVE, f32::MAX)),
            Self::Fixed(own) => {
                Self::Fixed(Self::Scaled(scale).in_pixels(own).min(UVec2::splat(Self::LONGEST)))
            }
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
    /// The most mip levels. A small picture has room for fewer.
    pub levels: u32,
    /// Whether its pass draws the smaller levels. Otherwise they are averaged.
    pub is_reduced: bool,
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

    /// More than any size has room for.
    pub const MOST_LEVELS: u32 = 32;

    pub const FRAME: Self = Self {
        size: Size::Scaled(1.0),
        format: TargetFormat::Rgba16Float,
        multisampled: false,
        storage: false,
        levels: 1,
        is_reduced: false,
    };

    /// The parts of a class, for a target that takes some of them from another.
    pub const SIZE_BITS: u64 = (1 << 49) - 1;
    pub const FORMAT_BITS: u64 = 0x3f << 49;
    pub const STORAGE_BIT: u64 = 1 << 55;
    pub const MIP_BITS: u64 = Self::LEVEL_BITS | Self::REDUCED_BIT;
    const MULTISAMPLED_BIT: u64 = 1 << 56;
    const LEVEL_BITS: u64 = 0x1f << 57;
    const REDUCED_BIT: u64 = 1 << 62;
    const FIXED_BIT: u64 = 1 << 48;

    pub fn class(self) -> Class {
        let size = match self.size {
            Size::Scaled(scale) => u64::from(scale.to_bits()),
            Size::Fixed(size) => Self::FIXED_BIT | u64::from(size.x) << 24 | u64::from(size.y),
        };
        let flags = (u64::from(self.storage) * Self::STORAGE_BIT)
            | (u64::from(self.multisampled) * Self::MULTISAMPLED_BIT)
            | (u64::from(self.is_reduced) * Self::REDUCED_BIT);
        Class(flags | u64::from(self.levels - 1) << 57 | (self.format as u64) << 49 | size)
    }

    /// A picture's class with its size multiplied, by a scale that is given as the bits of an `f32`.
    pub fn scaled_class(class: Class, scale: u64) -> Class {
        let scaled = |own: Self| Self { size: own.size.times(f32::from_bits(scale as u32)), ..own }.class();
        Holding::of(class).layout().map_or(Class(0), scaled)
    }

    /// The size of each mip level, in a frame of this size.
    pub fn level_sizes(self, frame: UVec2) -> impl ExactSizeIterator<Item = UVec2> {
        let size = self.size.in_pixels(frame);
        (0..self.levels.min(size.max_element().max(1).ilog2() + 1)).map(move |level| level_size(size, level))
    }
}

/// Each level has half the size of the one before, rounded down.
pub(crate) fn level_size(first: UVec2, level: u32) -> UVec2 {
    (first >> level).max(UVec2::ONE)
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
            levels: ((class & Layout::LEVEL_BITS) >> 57) as u32 + 1,
            is_reduced: class & Layout::REDUCED_BIT != 0,
        })
    }

    /// The memory that it takes in a frame of this size.
    pub fn bytes(self, frame: UVec2) -> u64 {
        match self {
            Self::Picture(layout @ Layout { format, multisampled, .. }) => {
                let samples = if multisampled { Layout::SAMPLES } else { 1 };
                let pixel = format.to_wgpu().block_copy_size(None).unwrap_or(4) * samples;
                let pixels = layout.level_sizes(frame).map(|size| size.as_u64vec2().element_product());
                pixels.fold(0, u64::saturating_add).saturating_mul(pixel.into())
            }
            Self::Buffer(bytes) => bytes,
        }
    }

    pub fn layout(self) -> Option<Layout> {
        if let Self::Picture(layout) = self { Some(layout) } else { None }
    }
}
