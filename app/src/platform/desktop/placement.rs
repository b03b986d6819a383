//! The size and the place at which a window fits its screen. All is in SDL's units.

use crate::render::glam::{IVec2, UVec2, Vec2};

/// Where the inside of a window may be: the screen without its task bars, and without the window's own frame.
#[derive(Clone, Copy)]
pub(super) struct Room {
    corner: IVec2,
    size: IVec2,
}

impl Room {
    /// There is none if the system does not know its screen.
    pub fn of(window: &sdl3::video::Window) -> Option<Self> {
        let screen = window.get_display().ok()?.get_usable_bounds().ok()?;
        let (top, left, bottom, right) = window.border_size().unwrap_or_default();
        let (before, after) = (IVec2::new(left.into(), top.into()), IVec2::new(right.into(), bottom.into()));
        let size = UVec2::from(screen.size()).as_ivec2() - before - after;
        (size.min_element() > 1).then_some(Self { corner: IVec2::new(screen.x(), screen.y()) + before, size })
    }

    /// The factor, at most 1, that makes this size fit. It leaves the width whole.
    pub fn zoom_for(self, size: Vec2) -> f32 {
        let most = (self.size.as_vec2() / size).min_element();
        if most >= 1.0 { 1.0 } else { (size.x * most + 0.01).floor().max(1.0) / size.x }
    }

    /// The corner of a window of this size in the middle.
    pub fn center(self, size: UVec2) -> IVec2 {
        self.corner + (self.size - size.as_ivec2()).max(IVec2::ZERO) / 2
    }

    /// The corner nearest to this one at which a window of this size is inside.
    pub fn confine(self, corner: IVec2, size: UVec2) -> IVec2 {
        corner.min(self.corner + self.size - size.as_ivec2()).max(self.corner)
    }
}
