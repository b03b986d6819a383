//! Shapes, and what they say of each other. None of this needs a world.

pub(crate) mod meeting;
mod placed;
pub(crate) mod solid;

use std::f32::consts::{PI, TAU};

use glam::{Vec2, vec2};
use serde::{Deserialize, Deserializer, Serialize, de};

pub use self::placed::{Hit, Overlap, Placed};
use crate::{Error, Result};

/// A shape around the origin. Files write it as `{ box = [16, 24] }`, `{ circle = 8 }` and so on.
///
/// ```
/// # use patchlight_world::{Shape, glam::vec2};
/// let paddle = Shape::Box(vec2(10.0, 60.0)).at([100.0, 0.0]);
/// let ball = Shape::Circle(5.0).at([0.0, 0.0]);
///
/// let hit = ball.sweep([180.0, 0.0], &paddle).unwrap();
/// assert!((hit.fraction - 0.5).abs() < 1e-4 && hit.normal.abs_diff_eq(vec2(-1.0, 0.0), 1e-3));
/// assert_eq!(ball.at([92.0, 0.0]).overlap(&paddle).unwrap().depth, 2.0);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Shape {
    /// The origin.
    Point,
    /// A line between two points.
    Segment(Vec2, Vec2),
    /// By its radius.
    Circle(f32),
    /// By its width and height.
    Box(Vec2),
    /// By its width and height. Its shorter sides are half circles.
    Capsule(Vec2),
    /// By 3 to 1,000 corners, either way round. It may be concave, but may not cross itself.
    Polygon(Vec<Vec2>),
}

impl Shape {
    /// Puts it somewhere, to be tested against others. One that fails its [check](Self::check) meets nothing.
    pub fn at(&self, position: impl Into<Vec2>) -> Placed {
        Placed::new(self).at(position)
    }

    /// Says what is wrong with it, such as a size that is not above zero.
    pub fn check(&self) -> Result<()> {
        solid::build(self).map(drop).map_err(Error::new)
    }

    /// Its corners, with curves made of short lines.
    pub fn outline(&self) -> Vec<Vec2> {
        const STEPS: u8 = 12;
        match self {
            Self::Point => vec![Vec2::ZERO],
            Self::Segment(from, to) => vec![*from, *to],
            Self::Circle(radius) => Self::ellipse(Vec2::splat(2.0 * radius)),
            Self::Box(size) => {
                [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|(x, y)| size * vec2(x, y)).into()
            }
            Self::Capsule(size) => {
                let (end, radius) = Self::spine(*size);
                let start = if size.x > size.y { -PI / 2.0 } else { 0.0 };
                let arc =
                    |step| end + radius * Vec2::from_angle(start + PI * f32::from(step) / f32::from(STEPS));
                (0..=STEPS).map(arc).chain((0..=STEPS).map(|step| -arc(step))).collect()
            }
            Self::Polygon(corners) => corners.clone(),
        }
    }

    pub(crate) fn ellipse(size: Vec2) -> Vec<Vec2> {
        const STEPS: u8 = 24;
        (0..STEPS)
            .map(|step| size / 2.0 * Vec2::from_angle(TAU * f32::from(step) / f32::from(STEPS)))
            .collect()
    }

    /// The centre of one end of a capsule, and its radius.
    fn spine(size: Vec2) -> (Vec2, f32) {
        ((size - size.min_element()) / 2.0, size.min_element() / 2.0)
    }

    /// A circle stays round, and follows the larger factor.
    pub(crate) fn scaled(&self, scale: Vec2) -> Self {
        match self {
            Self::Point => Self::Point,
            Self::Segment(from, to) => Self::Segment(from * scale, to * scale),
            Self::Circle(radius) => Self::Circle(radius * scale.abs().max_element()),
            Self::Box(size) => Self::Box(size * scale.abs()),
            Self::Capsule(size) => Self::Capsule(size * scale.abs()),
            Self::Polygon(corners) => Self::Polygon(corners.iter().map(|corner| corner * scale).collect()),
        }
    }
}

/// Reads a shape whose numbers are not checked yet.
#[derive(Deserialize)]
#[serde(remote = "Shape", rename = "Shape", rename_all = "snake_case")]
enum Unchecked {
    Point,
    Segment(Vec2, Vec2),
    Circle(f32),
    Box(Vec2),
    Capsule(Vec2),
    Polygon(Vec<Vec2>),
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let shape = Unchecked::deserialize(deserializer)?;
        shape.check().map(|()| shape).map_err(de::Error::custom)
    }
}
