//! The words of layout.

use patchlight_render::glam::{BVec2, Vec2};

/// The ways in which something moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Along {
    /// Not at all.
    Neither,
    /// Left and right.
    X,
    /// Up and down.
    Y,
    /// All four ways.
    Both,
}

impl Along {
    pub(crate) fn mask(self) -> BVec2 {
        BVec2::new(matches!(self, Self::X | Self::Both), matches!(self, Self::Y | Self::Both))
    }
}

/// A width, a height, or a track of a grid. A number converts into a fixed one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Size {
    /// As its content needs, or stretched across a parent that stretches its children, as a column does.
    #[default]
    Auto,
    /// As its content needs.
    Fit,
    /// A share, by this weight, of the room that the others leave. Across its parent, all of that.
    Grow(f32),
    /// So many logical pixels.
    Fixed(f32),
    /// So many hundredths of the inside of its parent.
    Percent(f32),
}

impl Size {
    /// [`Size::Grow`] with the usual weight.
    pub const GROW: Self = Self::Grow(1.0);

    pub(crate) fn sane(self) -> Self {
        match self {
            Self::Grow(weight) => Self::Grow(length(weight)),
            Self::Fixed(pixels) => Self::Fixed(length(pixels)),
            Self::Percent(percent) => Self::Percent(length(percent)),
            other => other,
        }
    }
}

impl From<f32> for Size {
    fn from(pixels: f32) -> Self {
        Self::Fixed(pixels)
    }
}

/// Where children go in the room that they leave.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// At the left or the top.
    #[default]
    Start,
    /// In the middle.
    Center,
    /// At the right or the bottom.
    End,
    /// Across: each is stretched. Along: the room goes between them.
    Spread,
}

/// A side of an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Over its top edge.
    Above,
    /// Under its bottom edge.
    Below,
    /// Before its left edge.
    Left,
    /// After its right edge.
    Right,
}

/// A length for each side. It converts from one for all, `[horizontal, vertical]` and `[left, top, right, bottom]`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sides {
    pub(crate) start: Vec2,
    pub(crate) end: Vec2,
}

impl From<[f32; 4]> for Sides {
    fn from(sides: [f32; 4]) -> Self {
        let [left, top, right, bottom] = sides.map(length);
        Self { start: Vec2::new(left, top), end: Vec2::new(right, bottom) }
    }
}

impl From<[f32; 2]> for Sides {
    fn from([horizontal, vertical]: [f32; 2]) -> Self {
        [horizontal, vertical, horizontal, vertical].into()
    }
}

impl From<f32> for Sides {
    fn from(all: f32) -> Self {
        [all; 4].into()
    }
}

/// A point of a box, in shares of its size. It converts from any pair of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anchor(pub(crate) Vec2);

macro_rules! anchors {
    ($($name:ident = $x:literal, $y:literal;)*) => {
        impl Anchor {
            $(
                #[doc = concat!("`[", $x, ", ", $y, "]`.")]
                pub const $name: Self = Self(Vec2::new($x, $y));
            )*
        }
    };
}

anchors! {
    TOP_LEFT = 0.0, 0.0;
    TOP = 0.5, 0.0;
    TOP_RIGHT = 1.0, 0.0;
    LEFT = 0.0, 0.5;
    CENTER = 0.5, 0.5;
    RIGHT = 1.0, 0.5;
    BOTTOM_LEFT = 0.0, 1.0;
    BOTTOM = 0.5, 1.0;
    BOTTOM_RIGHT = 1.0, 1.0;
}

impl From<[f32; 2]> for Anchor {
    fn from(shares: [f32; 2]) -> Self {
        Self(shares.map(distance).into())
    }
}

/// Larger numbers are cut to this, so that sums of them stay finite.
const LARGEST: f32 = 1e7;

/// Any number, made fit for layout.
pub(crate) fn distance(number: f32) -> f32 {
    if number.is_nan() { 0.0 } else { number.clamp(-LARGEST, LARGEST) }
}

pub(crate) fn length(number: f32) -> f32 {
    distance(number).max(0.0)
}
