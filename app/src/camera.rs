use crate::render::Camera2d;
use crate::render::glam::Vec2;

/// A layer's view of its world, through which [`cx.canvas`](crate::Context::canvas) is shown. It follows a resize.
///
/// Until it is moved, it looks at the middle of the screen, so that the world is the screen.
#[derive(Clone, Debug, PartialEq)]
pub struct LayerCamera {
    position: Option<Vec2>,
    zoom: f32,
    rotation: f32,
    /// That of the layer's canvas.
    pub(crate) screen: Vec2,
}

impl LayerCamera {
    pub(crate) fn new(screen: Vec2) -> Self {
        Self { position: None, zoom: 1.0, rotation: 0.0, screen }
    }

    /// Shows this point of the world in the middle of the screen.
    pub fn look_at(&mut self, position: impl Into<Vec2>) {
        self.position = Some(position.into());
    }

    /// Sets how many logical pixels one unit of the world takes.
    pub fn set_zoom(&mut self, zoom: f32) {
        self.zoom = zoom;
    }

    /// Turns it clockwise, so that the world seems to turn the other way.
    pub fn set_rotation(&mut self, radians: f32) {
        self.rotation = radians;
    }

    /// Makes the world the screen again.
    pub fn reset(&mut self) {
        *self = Self::new(self.screen);
    }

    /// The point of the world in the middle of the screen.
    pub fn position(&self) -> Vec2 {
        self.position.unwrap_or(self.screen / 2.0)
    }

    /// It starts at 1.
    pub fn zoom(&self) -> f32 {
        self.zoom
    }

    /// It starts at 0.
    pub fn rotation(&self) -> f32 {
        self.rotation
    }

    /// The camera as it is now, for another canvas or a shader, and to go between the world and the screen.
    pub fn to_camera2d(&self) -> Camera2d {
        Camera2d::new(self.position(), self.screen).zoom(self.zoom).rotation(self.rotation)
    }

    pub(crate) fn is_untouched(&self) -> bool {
        *self == Self::new(self.screen)
    }
}
