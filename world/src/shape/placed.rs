use std::fmt;

use glam::Vec2;
use rapier2d::math::Pose;
use rapier2d::parry::query::Ray;
use rapier2d::parry::shape::{Shape as Solid, SharedShape};

use super::solid::{self, is_sane, ours, theirs};
use super::{Shape, meeting};

/// A [`Shape`] with a position and a rotation. Clones share the shape, so keep one to move a polygon cheaply.
#[derive(Clone)]
pub struct Placed {
    solid: Option<SharedShape>,
    pose: Pose,
}

/// How two shapes overlap.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Overlap {
    /// The unit vector along which the first shape leaves the second soonest.
    pub normal: Vec2,
    /// How far it has to go. For a concave polygon, that is out of the part that it is deepest in.
    pub depth: f32,
    /// One point, or two where edges meet, halfway between the two surfaces.
    pub contacts: Vec<Vec2>,
}

/// Where a ray or a moving shape first meets something.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The share of the way that it got, from 0 to 1.
    pub fraction: f32,
    /// Where they touch.
    pub point: Vec2,
    /// The unit vector out of what it met. It is zero for a ray that starts inside.
    pub normal: Vec2,
}

impl Placed {
    pub(super) fn new(shape: &Shape) -> Self {
        Self { solid: solid::build(shape).ok(), pose: Pose::IDENTITY }
    }

    /// The same shape at another position.
    #[must_use]
    pub fn at(&self, position: impl Into<Vec2>) -> Self {
        Self { pose: Pose::from_parts(theirs(position.into()), self.pose.rotation), ..self.clone() }
    }

    /// The same shape at another rotation, clockwise around its position.
    #[must_use]
    pub fn rotated(&self, radians: f32) -> Self {
        Self { pose: solid::pose(self.position(), radians), ..self.clone() }
    }

    /// Where its origin is.
    pub fn position(&self) -> Vec2 {
        ours(self.pose.translation)
    }

    /// The top left and bottom right of the upright box around it.
    pub fn bounds(&self) -> [Vec2; 2] {
        let bounds = self.solid().map(|(solid, pose)| solid.compute_aabb(pose));
        bounds.map_or([self.position(); 2], |bounds| [ours(bounds.mins), ours(bounds.maxs)])
    }

    /// Whether a point is in it or on its edge.
    pub fn contains(&self, point: impl Into<Vec2>) -> bool {
        let point = point.into();
        is_sane(point) && self.solid().is_some_and(|(solid, pose)| solid.contains_point(pose, theirs(point)))
    }

    /// How it overlaps or touches another, if it does.
    pub fn overlap(&self, other: &Self) -> Option<Overlap> {
        meeting::overlap(self.solid()?, other.solid()?)
    }

    /// Where it first meets another when it moves by `motion`. If they overlap already, that is at once, unless it moves away.
    pub fn sweep(&self, motion: impl Into<Vec2>, other: &Self) -> Option<Hit> {
        meeting::sweep(self.solid()?, Some(motion.into()).filter(|motion| is_sane(*motion))?, other.solid()?)
    }

    /// Where the line from one point to another first meets it.
    pub fn ray(&self, from: impl Into<Vec2>, to: impl Into<Vec2>) -> Option<Hit> {
        let ((solid, pose), ray) = (self.solid()?, Hit::ray(from.into(), to.into())?);
        let hit = solid.cast_ray_and_get_normal(pose, &ray, 1.0, true)?;
        Some(Hit::along(&ray, hit.time_of_impact, ours(hit.normal)))
    }

    pub(crate) fn solid(&self) -> Option<(&dyn Solid, &Pose)> {
        let is_placed = is_sane(self.position()) && self.pose.rotation.re.is_finite();
        Some((&**self.solid.as_ref().filter(|_| is_placed)?, &self.pose))
    }
}

impl Hit {
    pub(crate) fn ray(from: Vec2, to: Vec2) -> Option<Ray> {
        (is_sane(from) && is_sane(to) && from != to).then(|| Ray::new(theirs(from), theirs(to - from)))
    }

    pub(crate) fn along(ray: &Ray, fraction: f32, normal: Vec2) -> Self {
        let normal = if fraction > 0.0 { normal.normalize_or_zero() } else { Vec2::ZERO };
        Self { fraction, point: ours(ray.point_at(fraction)), normal }
    }
}

impl fmt::Debug for Placed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Placed").field("bounds", &self.bounds()).finish_non_exhaustive()
    }
}
