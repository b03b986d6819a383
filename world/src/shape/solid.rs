//! Shapes in the form that the collision engine takes, whose types stay private.

use glam::Vec2;
use rapier2d::math::{Pose, Vector};
use rapier2d::parry::shape::{Compound, CompoundFlags, SharedShape, TriMesh};

use super::Shape;

/// Beyond this, an `f32` cannot tell pixels apart.
pub(crate) const FARTHEST: f32 = 1e7;
const MOST_CORNERS: usize = 1000;

pub(crate) fn theirs(vector: Vec2) -> Vector {
    Vector::new(vector.x, vector.y)
}

pub(crate) fn ours(vector: Vector) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

pub(crate) fn pose(position: Vec2, rotation: f32) -> Pose {
    Pose::new(theirs(position), rotation)
}

pub(crate) fn is_sane(point: Vec2) -> bool {
    point.abs().cmple(Vec2::splat(FARTHEST)).all()
}

pub(crate) fn build(shape: &Shape) -> Result<SharedShape, String> {
    let positive = |size: Vec2| match is_sane(size) && size.min_element() > 0.0 {
        true => Ok(size),
        false => Err(format!("a shape's size must be above 0, and at most {FARTHEST}")),
    };
    Ok(match shape {
        Shape::Point => SharedShape::ball(0.0),
        Shape::Segment(from, to) => {
            positive(Vec2::splat(from.distance(*to)))?;
            SharedShape::segment(theirs(*from), theirs(*to))
        }
        Shape::Circle(radius) => SharedShape::ball(positive(Vec2::splat(*radius))?.x),
        Shape::Box(size) => SharedShape::cuboid(positive(*size)?.x / 2.0, size.y / 2.0),
        Shape::Capsule(size) => match Shape::spine(positive(*size)?) {
            (Vec2::ZERO, radius) => SharedShape::ball(radius),
            (end, radius) => SharedShape::capsule(theirs(-end), theirs(end), radius),
        },
        Shape::Polygon(corners) => {
            let mut parts = convex_parts(corners)?;
            match parts.len() {
                1 => parts.remove(0).1,
                _ => SharedShape::new(Compound::with_flags(parts, CompoundFlags::FIX_INTERNAL_EDGES, None)),
            }
        }
    })
}

/// Twice the area, which is positive if the corners go from the x axis towards the y axis.
pub(crate) fn winding(corners: &[Vec2]) -> f32 {
    corners.windows(2).map(|pair| (pair[0] - corners[0]).perp_dot(pair[1] - corners[0])).sum()
}

pub(crate) fn convex_parts(corners: &[Vec2]) -> Result<Vec<(Pose, SharedShape)>, String> {
    if !(3..=MOST_CORNERS).contains(&corners.len()) || !corners.iter().copied().all(is_sane) {
        return Err(format!("a polygon has 3 to {MOST_CORNERS} corners, within {FARTHEST} of its origin"));
    }
    let mut corners = corners.to_vec();
    let mut index = 0;
    while index < corners.len() && corners.len() > 2 {
        let [before, corner, after] =
            [corners.len() - 1, 0, 1].map(|step| corners[(index + step) % corners.len()]);
        match (corner - before).perp_dot(after - corner) {
            0.0 => drop(corners.remove(index)),
            _ => index += 1,
        }
    }
    if winding(&corners) < 0.0 {
        corners.reverse();
    }
    let mesh = (corners.len() > 2 && !crosses_itself(&corners))
        .then(|| TriMesh::from_polygon(corners.into_iter().map(theirs).collect()));
    let compound = mesh.flatten().and_then(|mesh| Compound::decompose_trimesh(&mesh));
    Ok(compound.ok_or("a polygon must have an area, and may not cross itself")?.shapes().to_vec())
}

fn crosses_itself(corners: &[Vec2]) -> bool {
    let edge = |index: usize| (corners[index], corners[(index + 1) % corners.len()]);
    let parts = |(from, to): (Vec2, Vec2), (one, other): (Vec2, Vec2)| {
        (to - from).perp_dot(one - from) * (to - from).perp_dot(other - from) < 0.0
    };
    (0..corners.len()).any(|a| (0..a).any(|b| parts(edge(a), edge(b)) && parts(edge(b), edge(a))))
}
