use glam::{Vec2, Vec3};

use super::Bounds;

/// Half a line, as from [`Camera3d::ray`](super::Camera3d::ray).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub(super) origin: Vec3,
    pub(super) direction: Vec3,
}

/// Where a [`Ray`] meets a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// From the ray's origin, in world units.
    pub distance: f32,
    /// In the world.
    pub point: Vec3,
    /// The triangle's own normal in the world, on the side that the ray came from.
    pub normal: Vec3,
    /// Its position among the mesh's [triangles](super::Mesh::triangles).
    pub triangle: usize,
    /// The mesh's own `uv` there, before a material's tiling and shift: `[0, 0]` is the top left of a map.
    pub uv: Vec2,
}

impl Ray {
    /// The direction may have any length. With none, the ray hits nothing.
    pub fn new(origin: impl Into<Vec3>, direction: impl Into<Vec3>) -> Self {
        Self { origin: origin.into(), direction: direction.into().normalize_or_zero() }
    }

    /// Where it starts.
    pub fn origin(self) -> Vec3 {
        self.origin
    }

    /// Which way it goes, with a length of 1.
    pub fn direction(self) -> Vec3 {
        self.direction
    }

    /// The point that far along it.
    pub fn at(self, distance: f32) -> Vec3 {
        self.origin + distance * self.direction
    }

    /// Where it crosses the endless plane through `point`, as for a click on the ground.
    pub fn on_plane(self, point: impl Into<Vec3>, normal: impl Into<Vec3>) -> Option<Vec3> {
        let normal = normal.into();
        let distance = (point.into() - self.origin).dot(normal) / self.direction.dot(normal);
        (distance >= 0.0 && distance.is_finite()).then(|| self.at(distance))
    }

    pub(super) fn reaches(self, bounds: Bounds, within: f32) -> bool {
        // The margin keeps rounding from losing a flat box, or a ray along a side.
        let margin = 1e-5 * (bounds.size().max_element() + (bounds.center() - self.origin).length());
        let low = (bounds.min() - margin - self.origin) / self.direction;
        let high = (bounds.max() + margin - self.origin) / self.direction;
        low.min(high).max_element().max(0.0) <= low.max(high).min_element().min(within)
    }

    /// The distance and the weights of `b` and `c`, by Möller and Trumbore's test. A triangle's front is where it runs anticlockwise.
    pub(super) fn meets(self, [a, b, c]: [Vec3; 3], from_behind: bool) -> Option<(f32, Vec2)> {
        // Neighbours overlap by this share, so that no ray slips between them.
        const SEAM: f32 = 1e-5;
        let (first, second, offset) = (b - a, c - a, self.origin - a);
        let (across, along) = (self.direction.cross(second), offset.cross(first));
        let facing = first.dot(across);
        let [u, v, distance] =
            [offset.dot(across), self.direction.dot(along), second.dot(along)].map(|part| part / facing);
        let is_inside = u >= -SEAM && v >= -SEAM && u + v <= 1.0 + SEAM;
        (is_inside && distance >= 0.0 && (facing > 0.0 || from_behind)).then_some((distance, Vec2::new(u, v)))
    }
}
