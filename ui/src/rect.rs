use patchlight_render::glam::Vec2;

/// A rectangle in the UI's logical pixels, with y down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Rect {
    /// From its top left corner and its size.
    pub fn new(corner: impl Into<Vec2>, size: impl Into<Vec2>) -> Self {
        let min = corner.into();
        Self { min, max: min + size.into() }
    }

    /// The width and the height.
    pub fn size(&self) -> Vec2 {
        self.max - self.min
    }

    /// The middle.
    pub fn center(&self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    /// The point at shares of its size, from `[0, 0]` at the top left to `[1, 1]`.
    pub fn at(&self, shares: impl Into<Vec2>) -> Vec2 {
        self.min + shares.into() * self.size()
    }

    /// Whether a point is in it. The right and bottom edges are not.
    pub fn contains(&self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }

    /// Whether it has no area.
    pub fn is_empty(&self) -> bool {
        !self.min.cmplt(self.max).all()
    }

    /// Larger by this much on every side, or smaller if that is negative.
    #[must_use]
    pub fn grown(&self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// Moved.
    #[must_use]
    pub fn shifted(&self, by: impl Into<Vec2>) -> Self {
        let by = by.into();
        Self { min: self.min + by, max: self.max + by }
    }

    /// What it has in common with another.
    #[must_use]
    pub fn overlap(&self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// With each edge on the nearest of the screen's pixels, so that neighbours still meet.
    pub(crate) fn snapped(&self, scale: f32) -> Self {
        Self { min: snap(self.min, scale), max: snap(self.max, scale) }
    }
}

/// The bias keeps an edge that is halfway from going both ways by the last bit of a sum.
pub(crate) fn snap(point: Vec2, scale: f32) -> Vec2 {
    (point * scale + 0.501).floor() / scale
}
