use glam::{Affine2, Mat4, Vec2};

use crate::{Color, ParamValue};

/// Shows a part of a canvas's world in a rectangle of its screen, the viewport.
///
/// ```
/// # use patchlight_render::{*, glam::vec2};
/// let right_half = Camera2d::new([500.0, 500.0], [640.0, 720.0]).corner([640.0, 0.0]).zoom(2.0);
/// assert_eq!(right_half.screen_to_world([980.0, 360.0]), vec2(510.0, 500.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera2d {
    position: Vec2,
    zoom: f32,
    rotation: f32,
    pub(super) corner: Vec2,
    pub(super) size: Vec2,
    pub(super) clear: Color,
}

impl Camera2d {
    /// Shows `position` in the middle of a viewport of `size` logical pixels, such as the window's size.
    pub fn new(position: impl Into<Vec2>, size: impl Into<Vec2>) -> Self {
        let (position, size) = (position.into(), size.into());
        Self { position, zoom: 1.0, rotation: 0.0, corner: Vec2::ZERO, size, clear: Color::TRANSPARENT }
    }

    /// Moves it, to show this point in the middle of its viewport.
    #[must_use]
    pub fn at(self, position: impl Into<Vec2>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// The point in the middle of its viewport.
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// Moves the top left corner of the viewport from that of the screen.
    #[must_use]
    pub fn corner(self, corner: impl Into<Vec2>) -> Self {
        Self { corner: corner.into(), ..self }
    }

    /// Sets how many logical pixels one unit of the world takes. Unless that is above 0, it shows nothing.
    #[must_use]
    pub fn zoom(self, zoom: f32) -> Self {
        Self { zoom: zoom.max(0.0), ..self }
    }

    /// Turns the camera clockwise, so that the world seems to turn the other way.
    #[must_use]
    pub fn rotation(self, radians: f32) -> Self {
        Self { rotation: radians, ..self }
    }

    /// Covers the viewport with a colour before the world is drawn there.
    #[must_use]
    pub fn clear(self, color: Color) -> Self {
        Self { clear: color, ..self }
    }

    /// Where a point of the world is on the screen.
    pub fn world_to_screen(&self, point: impl Into<Vec2>) -> Vec2 {
        self.middle() + self.zoom * Vec2::from_angle(-self.rotation).rotate(point.into() - self.position)
    }

    /// The point of the world that is at a point of the screen.
    pub fn screen_to_world(&self, point: impl Into<Vec2>) -> Vec2 {
        self.position + Vec2::from_angle(self.rotation).rotate(point.into() - self.middle()) / self.zoom
    }

    /// The camera as a [parameter](ParamValue::camera) of your own shader. Its `view` leads from the world to a
    /// screen of this logical size, and its `projection` from there to clip space.
    pub fn param(&self, screen: impl Into<Vec2>) -> ParamValue {
        let (origin, scale) =
            (self.world_to_screen(self.position), 2.0 / screen.into() * Vec2::new(1.0, -1.0));
        let view = Mat4::from_translation(origin.extend(0.0))
            * Mat4::from_rotation_z(-self.rotation)
            * Mat4::from_scale(Vec2::splat(self.zoom).extend(1.0))
            * Mat4::from_translation(-self.position.extend(0.0));
        ParamValue::camera(
            view,
            Mat4::from_translation([-1.0, 1.0, 0.0].into()) * Mat4::from_scale(scale.extend(1.0)),
        )
    }

    /// Whether a point of the screen is in the viewport.
    pub fn contains(&self, point: impl Into<Vec2>) -> bool {
        let point = point.into() - self.corner;
        point.cmpge(Vec2::ZERO).all() && point.cmplt(self.size).all()
    }

    /// From the world to the screen.
    pub(super) fn transform(&self) -> Affine2 {
        let origin = self.world_to_screen(Vec2::ZERO);
        Affine2::from_scale_angle_translation(Vec2::splat(self.zoom), -self.rotation, origin)
    }

    pub(super) fn magnification(&self) -> f32 {
        self.zoom
    }

    fn middle(&self) -> Vec2 {
        self.corner + self.size / 2.0
    }
}
