use glam::{Mat3, Mat4, Quat, Vec2Swizzles, Vec3};

use super::{Bounds, Hit, Material, Mesh, Ray};

/// A mesh with a material, somewhere in the world.
///
/// ```
/// # use patchlight_render::{*, glam::*};
/// let plank = Object::new(&Mesh::cube(1.0), &Material::default()).scaled([4.0, 0.2, 1.0]).at([0.0, 1.0, 0.0]);
/// let hit = plank.cast(Ray::new([1.5, 3.0, 0.0], Vec3::NEG_Y));
/// assert!(hit.is_some_and(|hit| (hit.point.y - 1.1).abs() < 1e-5));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Object {
    /// From the mesh's space to the world. It may stretch, shear or mirror. One that is not finite hides the object.
    pub transform: Mat4,
    /// Its shape.
    pub mesh: Mesh,
    /// Its surface.
    pub material: Material,
    /// Whether it is drawn, casts a shadow and stops the scene's rays.
    pub visible: bool,
    /// Whether shadow maps draw it.
    pub casts_shadow: bool,
}

impl Object {
    /// An object at the origin.
    pub fn new(mesh: &Mesh, material: &Material) -> Self {
        let (mesh, material) = (mesh.clone(), material.clone());
        Self { transform: Mat4::IDENTITY, mesh, material, visible: true, casts_shadow: true }
    }

    /// Puts its origin there.
    #[must_use]
    pub fn at(mut self, position: impl Into<Vec3>) -> Self {
        self.set_position(position);
        self
    }

    /// Turns it where it stands.
    #[must_use]
    pub fn rotated(self, rotation: Quat) -> Self {
        let position = self.position();
        self.transformed(Mat4::from_quat(rotation.normalize())).at(position)
    }

    /// Stretches it along its own axes.
    #[must_use]
    pub fn scaled(self, scale: impl Into<Vec3>) -> Self {
        Self { transform: self.transform * Mat4::from_diagonal(scale.into().extend(1.0)), ..self }
    }

    /// Applies a transform after its own, as a parent would.
    #[must_use]
    pub fn transformed(self, transform: Mat4) -> Self {
        Self { transform: transform * self.transform, ..self }
    }

    /// Leaves it out of shadow maps. Shadows still fall on it, and on a wide floor this makes them sharper.
    #[must_use]
    pub fn shadowless(self) -> Self {
        Self { casts_shadow: false, ..self }
    }

    /// Where its origin is.
    pub fn position(&self) -> Vec3 {
        self.transform.w_axis.truncate()
    }

    /// Moves it, and keeps its rotation and scale.
    pub fn set_position(&mut self, position: impl Into<Vec3>) {
        self.transform.w_axis = position.into().extend(1.0);
    }

    /// A box around it, in the world.
    pub fn bounds(&self) -> Bounds {
        self.mesh.bounds().transformed(&self.transform)
    }

    /// The nearest triangle that a ray meets. Backs count if the material is double-sided, and alpha does not count.
    pub fn cast(&self, ray: Ray) -> Option<Hit> {
        self.cast_within(ray, f32::INFINITY)
    }

    pub(super) fn cast_within(&self, ray: Ray, within: f32) -> Option<Hit> {
        if !self.transform.is_finite() || !ray.reaches(self.bounds(), within) {
            return None;
        }
        // The triangles go to the world, because a transform that flattens has no inverse to bring the ray back.
        let is_mirrored = self.is_mirrored();
        let hits = self.mesh.triangles().enumerate().filter_map(|(triangle, corners)| {
            let [a, b, c] = corners.map(|corner| (self.transform * corner.extend(1.0)).truncate());
            let (distance, weights) =
                ray.meets(if is_mirrored { [a, c, b] } else { [a, b, c] }, self.material.double_sided)?;
            let normal = (b - a).cross(c - a).try_normalize()?;
            let normal = -normal.dot(ray.direction).signum() * normal;
            let uv = self.mesh.uv(triangle, if is_mirrored { weights.yx() } else { weights });
            (distance < within).then(|| Hit { distance, point: ray.at(distance), normal, triangle, uv })
        });
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    pub(super) fn is_mirrored(&self) -> bool {
        Mat3::from_mat4(self.transform).determinant() < 0.0
    }
}
