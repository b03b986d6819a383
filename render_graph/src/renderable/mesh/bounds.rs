//! Boxes, and the test that culls them.

use glam::{Mat4, Vec3, Vec4};

/// A box whose sides follow the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    min: Vec3,
    max: Vec3,
}

impl Bounds {
    /// The corner with the lowest coordinates.
    pub fn min(self) -> Vec3 {
        self.min
    }

    /// The opposite corner.
    pub fn max(self) -> Vec3 {
        self.max
    }

    /// The middle.
    pub fn center(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// The length of each side.
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    pub(super) fn around(center: Vec3, reach: Vec3) -> Self {
        Self { min: center - reach, max: center + reach }
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The box around this one, once it has been moved.
    pub(super) fn transformed(self, transform: &Mat4) -> Self {
        let half = self.size() / 2.0;
        let reach = transform.x_axis.abs() * half.x
            + transform.y_axis.abs() * half.y
            + transform.z_axis.abs() * half.z;
        Self::around((*transform * self.center().extend(1.0)).truncate(), reach.truncate())
    }
}

/// The six planes around what a matrix shows, facing in.
pub(super) struct Frustum([Vec4; 6]);

impl Frustum {
    pub fn new(to_clip: &Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| to_clip.row(row));
        Self([w + x, w - x, w + y, w - y, z, w - z])
    }

    /// May say yes for a box that lies just outside a corner.
    pub fn touches(&self, bounds: Bounds) -> bool {
        let (center, half) = (bounds.center().extend(1.0), (bounds.size() / 2.0).extend(0.0));
        self.0.iter().all(|plane| plane.dot(center) + plane.abs().dot(half) >= 0.0)
    }
}
