use std::f32::consts::{FRAC_PI_4, PI};

use glam::{Mat3, Mat4, Quat, Vec2, Vec3, Vec4, vec2, vec4};

use super::Ray;
use crate::ParamValue;

/// Where a [`SceneView`](super::SceneView) looks from. The world is right-handed with y up, as in glTF.
///
/// A new camera stands at `(0, 0, 5)`, looks along -z, and sees from 0.1 to 1000 units away. Its width follows from
/// the shape of the target.
///
/// ```
/// # use patchlight_render::{*, glam::*};
/// let camera = Camera3d::perspective(0.8).look_at([0.0, 4.0, 4.0], [1.0, 0.0, 0.0]);
/// let ground = camera.ray([320.0, 180.0], [640.0, 360.0]).on_plane(Vec3::ZERO, Vec3::Y);
/// assert!(ground.is_some_and(|point| point.distance(Vec3::X) < 1e-4));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera3d {
    position: Vec3,
    rotation: Quat,
    lens: Lens,
    near: f32,
    far: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Lens {
    Perspective { angle: f32 },
    Orthographic { height: f32 },
}

/// A perspective camera that sees 45 degrees.
impl Default for Camera3d {
    fn default() -> Self {
        Self::perspective(FRAC_PI_4)
    }
}

impl Camera3d {
    /// Sees `angle` radians from the bottom of the picture to the top.
    pub fn perspective(angle: f32) -> Self {
        let (position, lens) = (5.0 * Vec3::Z, Lens::Perspective { angle });
        Self { position, rotation: Quat::IDENTITY, lens, near: 0.1, far: 1000.0 }
    }

    /// Sees `height` units from the bottom of the picture to the top, at any distance.
    pub fn orthographic(height: f32) -> Self {
        Self { lens: Lens::Orthographic { height }, ..Self::default() }
    }

    /// Stands at `eye` and faces `target`, upright. If it looks straight down, -z is at the top.
    #[must_use]
    pub fn look_at(self, eye: impl Into<Vec3>, target: impl Into<Vec3>) -> Self {
        let position = eye.into();
        let back = (position - target.into()).normalize_or(-self.forward());
        let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
        self.pose(position, Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back)))
    }

    /// Stands at `position`, turned by `rotation` from looking along -z.
    #[must_use]
    pub fn pose(self, position: impl Into<Vec3>, rotation: Quat) -> Self {
        Self { position: position.into(), rotation: rotation.normalize(), ..self }
    }

    /// Sets the nearest and the farthest distance that it sees. With perspective, `far` may be infinite.
    #[must_use]
    pub fn clip(self, near: f32, far: f32) -> Self {
        Self { near, far, ..self }
    }

    /// Where it stands.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// How it is turned from looking along -z.
    pub fn rotation(&self) -> Quat {
        self.rotation
    }

    /// Which way it looks.
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// From the world to the camera's own space, in which x is right, y is up and z is behind it.
    pub fn view_matrix(&self) -> Mat4 {
        Mat4::from_quat(self.rotation.conjugate()) * Mat4::from_translation(-self.position)
    }

    /// From the camera's space to clip space, for a width over a height. Depth runs from 0, near, to 1, far.
    pub fn projection_matrix(&self, aspect: f32) -> Mat4 {
        let zoom = self.half_height().recip();
        let (z_axis, w_axis) = match self.lens {
            Lens::Perspective { .. } => {
                let depth = (self.near / self.far - 1.0).recip();
                (vec4(0.0, 0.0, depth, -1.0), vec4(0.0, 0.0, depth * self.near, 0.0))
            }
            Lens::Orthographic { .. } => {
                let depth = (self.near - self.far).recip();
                (vec4(0.0, 0.0, depth, 0.0), vec4(0.0, 0.0, depth * self.near, 1.0))
            }
        };
        Mat4::from_cols(zoom / aspect * Vec4::X, zoom * Vec4::Y, z_axis, w_axis)
    }

    /// The camera as a [parameter](ParamValue::camera) of your own shader, for a target this many times as wide as high.
    pub fn param(&self, aspect: f32) -> ParamValue {
        ParamValue::camera(self.view_matrix(), self.projection_matrix(aspect))
    }

    /// The ray through a point of a picture of this size, measured from the top left. It starts on the near plane.
    pub fn ray(&self, point: impl Into<Vec2>, size: impl Into<Vec2>) -> Ray {
        let size = size.into();
        let aside = (2.0 * point.into() - size) / size.y * vec2(1.0, -1.0) * self.half_height();
        let (start, direction) = match self.lens {
            Lens::Perspective { .. } => (self.near * aside.extend(-1.0), aside.extend(-1.0)),
            Lens::Orthographic { .. } => (aside.extend(-self.near), Vec3::NEG_Z),
        };
        Ray::new(self.position + self.rotation * start, self.rotation * direction)
    }

    /// Where a point of the world falls on a picture of this size, unless it is behind the near plane.
    pub fn world_to_screen(&self, point: impl Into<Vec3>, size: impl Into<Vec2>) -> Option<Vec2> {
        let size = size.into();
        let clip = self.projection_matrix(size.x / size.y) * (self.view_matrix() * point.into().extend(1.0));
        (clip.z >= 0.0).then(|| (vec2(clip.x, -clip.y) / clip.w + 1.0) * size / 2.0)
    }

    /// With perspective, at a distance of 1.
    fn half_height(&self) -> f32 {
        match self.lens {
            Lens::Perspective { angle } => (angle / 2.0).tan(),
            Lens::Orthographic { height } => height / 2.0,
        }
    }

    /// What a surface is seen from: a point, or a direction if `w` is 0.
    pub(super) fn eye(&self) -> Vec4 {
        match self.lens {
            Lens::Perspective { .. } => self.position.extend(1.0),
            Lens::Orthographic { .. } => (-self.forward()).extend(0.0),
        }
    }

    pub(super) fn check(&self) -> Result<(), String> {
        let Self { position, rotation, lens, near, far } = *self;
        Err(match lens {
            Lens::Perspective { angle } if !(angle > 0.0 && angle < PI) => {
                format!("its camera's angle is {angle}, and must be in radians, between 0 and pi")
            }
            Lens::Perspective { .. } if !(near > 0.0 && far > near) => {
                format!("its camera sees from {near} to {far}, and needs 0 < near < far")
            }
            Lens::Orthographic { height } if !(height > 0.0 && height.is_finite()) => {
                format!("its camera's height is {height}, and must be above 0")
            }
            Lens::Orthographic { .. } if !(far > near && (far - near).is_finite()) => {
                format!("its camera sees from {near} to {far}, and needs a finite range with near < far")
            }
            _ if !(position.is_finite() && rotation.is_finite()) => {
                format!("its camera is at {position} and turned by {rotation}, which must be finite")
            }
            _ => return Ok(()),
        })
    }
}
