use glam::{Vec3, Vec4};

use super::Bounds;
use super::bounds::Frustum;
use crate::Color;

/// A lamp or a sun. Its strength is the [brightness](Color::brightness) of its colour.
///
/// A white light makes a matt white surface white where it falls straight on it: at any distance if it is
/// directional, and 1 unit away if it is a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// A position, or the way to the light if `w` is 0.
    place: Vec4,
    color: Vec3,
    range: Option<f32>,
}

impl Light {
    /// The most lights that one view applies. It keeps the directional ones, then the nearest of those that reach it.
    pub const LIMIT: usize = 128;

    /// Light from far away, which travels along `direction`.
    pub fn directional(direction: impl Into<Vec3>, color: Color) -> Self {
        Self { place: (-direction.into().normalize()).extend(0.0), color: amount(color), range: None }
    }

    /// Light from one point, which fades with the square of the distance.
    pub fn point(position: impl Into<Vec3>, color: Color) -> Self {
        Self { place: position.into().extend(1.0), color: amount(color), range: None }
    }

    /// Fades a point light smoothly to nothing at this distance. The default is where it falls to 1/256.
    #[must_use]
    pub fn range(self, range: f32) -> Self {
        Self { range: Some(range), ..self }
    }

    /// The way to it, if it is directional and has one.
    pub(super) fn bearing(&self) -> Option<Vec3> {
        (self.place.w == 0.0 && self.place.is_finite()).then(|| self.place.truncate())
    }

    fn reach(&self) -> f32 {
        self.range.unwrap_or_else(|| 16.0 * self.color.max_element().sqrt()).clamp(0.0, 1e18)
    }

    pub(super) fn reaches(&self, frustum: &Frustum) -> bool {
        let is_seen = || {
            self.reach() > 0.0
                && frustum.touches(Bounds::around(self.place.truncate(), Vec3::splat(self.reach())))
        };
        self.place.is_finite() && (self.place.w == 0.0 || is_seen())
    }

    /// Lowest for the light that matters most.
    pub(super) fn rank(&self, eye: Vec3) -> f32 {
        if self.place.w == 0.0 { -1.0 } else { self.place.truncate().distance_squared(eye) }
    }

    /// As `Light` in the shader.
    pub(super) fn pack(&self) -> [Vec4; 2] {
        let fade = if self.place.w == 0.0 { 0.0 } else { self.reach().powi(-2).min(f32::MAX) };
        [self.place, self.color.extend(fade)]
    }
}

/// The light in a colour, with nothing in it that could turn a picture into NaN.
pub(super) fn amount(color: Color) -> Vec3 {
    Vec4::from(color.to_array()).truncate().map(|part| if part > 0.0 { part.min(1e9) } else { 0.0 })
}
