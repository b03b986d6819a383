//! Where entities are in two dimensions.

#[cfg(feature = "draw")]
mod frame;
mod places;

use glam::Vec2;
use serde::{Deserialize, Serialize};

#[cfg(feature = "draw")]
pub(crate) use self::frame::{Ancestry, FramePlaces};
pub(crate) use self::places::{Transforms, surroundings};

/// Where an entity is within its parent. Every entity has one, as the component `transform`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Transform {
    /// In logical pixels, with y down.
    pub position: Vec2,
    /// Clockwise, in radians.
    pub rotation: f32,
    /// A negative factor mirrors. A turned child is never sheared by it.
    pub scale: Vec2,
}

impl Transform {
    /// One that changes nothing.
    pub const IDENTITY: Self = Self { position: Vec2::ZERO, rotation: 0.0, scale: Vec2::ONE };

    /// Upright and at full size.
    pub fn at(position: impl Into<Vec2>) -> Self {
        Self { position: position.into(), ..Self::IDENTITY }
    }

    /// With this rotation.
    #[must_use]
    pub fn rotated(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    /// With this scale.
    #[must_use]
    pub fn scaled(self, scale: impl Into<Vec2>) -> Self {
        Self { scale: scale.into(), ..self }
    }

    /// Where a point of its own space is in the space around it.
    #[inline]
    pub fn apply(&self, point: impl Into<Vec2>) -> Vec2 {
        self.position + turn(self.rotation, point.into() * self.scale)
    }

    /// The point of its own space that is at a point of the space around it.
    pub fn undo(&self, point: impl Into<Vec2>) -> Vec2 {
        turn(-self.rotation, point.into() - self.position) / self.scale
    }

    /// A child's transform in the space around this one.
    #[inline]
    pub(crate) fn then(&self, child: &Self) -> Self {
        let rotation = self.rotation + self.handedness() * child.rotation;
        Self { position: self.apply(child.position), rotation, scale: self.scale * child.scale }
    }

    /// The child's transform that [`then`](Self::then) would turn into `outer`.
    #[cfg(feature = "physics")]
    pub(crate) fn within(&self, outer: &Self) -> Self {
        let rotation = self.handedness() * (outer.rotation - self.rotation);
        Self { position: self.undo(outer.position), rotation, scale: outer.scale / self.scale }
    }

    #[inline]
    pub(crate) fn handedness(&self) -> f32 {
        (self.scale.x * self.scale.y).signum()
    }
}

#[inline]
fn turn(radians: f32, vector: Vec2) -> Vec2 {
    if radians == 0.0 { vector } else { Vec2::from_angle(radians).rotate(vector) }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}
