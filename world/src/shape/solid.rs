//! Shapes in the form that the collision engine takes, whose types stay private.

use glam::Vec2;
use rapier2d::math::{Pose, Vector};
use rapier2d::parry::bounding_volume::Aabb;
use rapier2d::parry::query::details::contact_support_map_support_map;
use rapier2d::parry::query::{
    ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher, QueryDispatcher, ShapeCastOptions,
    cast_shapes,
};
use rapier2d::parry::shape::{
    Compound, CompoundFlags, Polyline, PolylineFlags, Segment, Shape as Solid, SharedShape, TriMesh,
};

use super::{Hit, Overlap, Shape};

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

/// The deepest overlap. With a `margin`, shapes that are so far apart give one with a negative depth.
pub(crate) fn overlap(one: (&dyn Solid, &Pose), other: (&dyn Solid, &Pose), margin: f32) -> Option<Overlap> {
    let mut manifolds: Vec<ContactManifold<(), ()>> = Vec::new();
    let relative = one.1.inv_mul(other.1);
    DefaultQueryDispatcher
        .contact_manifolds(&relative, one.0, other.0, margin, &mut manifolds, &mut None)
        .ok()?;
    let deepest =
        manifolds.iter().filter_map(|manifold| Some((manifold, manifold.find_deepest_contact()?.dist)));
    let (manifold, distance) =
        deepest.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|found| found.1 <= margin)?;
    // The manifold of two capsules whose spines cross has only their radii for a depth.
    if one
        .0
        .as_capsule()
        .zip(other.0.as_capsule())
        .is_some_and(|(a, b)| -distance > 0.999 * (a.radius + b.radius))
    {
        let deep = contact_support_map_support_map(
            &relative,
            one.0.as_support_map()?,
            other.0.as_support_map()?,
            0.0,
        )?;
        let point = ours(*one.1 * deep.point1).midpoint(ours(*other.1 * deep.point2));
        return Some(Overlap {
            normal: -ours(one.1.rotation * deep.normal1),
            depth: -deep.dist,
            contacts: vec![point],
        });
    }
    let place = |whole: &Pose, part: Option<&Pose>| part.map_or(*whole, |part| *whole * *part);
    let (first, second) = (place(one.1, manifold.subshape_pos1()), place(other.1, manifold.subshape_pos2()));
    let near = manifold.points.iter().filter(|contact| contact.dist <= margin);
    Some(Overlap {
        normal: -ours(first.rotation * manifold.local_n1),
        depth: -distance,
        contacts: near
            .map(|contact| ours(first * contact.local_p1).midpoint(ours(second * contact.local_p2)))
            .collect(),
    })
}

/// Whether `other`, at a pose relative to `one`, meets it. A map's ground is an outline that counts as filled.
pub(crate) fn intersects(one: &dyn Solid, relative: &Pose, other: &dyn Solid) -> bool {
    let meets = |part: &dyn Solid| {
        DefaultQueryDispatcher.intersection_test(relative, part, other).is_ok_and(|it| it.intersecting)
    };
    let Some(outline) = one.as_polyline() else { return meets(one) };
    let area = other.compute_aabb(relative);
    outline.bvh().intersect_aabb(&area).any(|index| meets(&outline.segment(index)))
        || encloses(outline, area.center())
}

/// By the edges above the point. The engine asks only the nearest edge, which is wrong where two corners touch.
pub(crate) fn encloses(outline: &Polyline, point: Vector) -> bool {
    let above = Aabb::new(point.with_y(outline.local_aabb().mins.y.min(point.y)), point);
    let crossed = outline.bvh().intersect_aabb(&above).map(|index| outline.segment(index)).filter(
        |Segment { a, b }| {
            (a.x <= point.x) != (b.x <= point.x)
                && a.y + (b.y - a.y) * (point.x - a.x) / (b.x - a.x) <= point.y
        },
    );
    outline.flags().contains(PolylineFlags::ORIENTED) && crossed.count() % 2 == 1
}

/// Shapes that start out overlapping meet at once, unless they are moving apart.
pub(crate) const SWEEP: ShapeCastOptions = ShapeCastOptions {
    max_time_of_impact: 1.0,
    target_distance: 0.0,
    stop_at_penetration: false,
    compute_impact_geometry_on_penetration: true,
};

pub(crate) fn sweep(mover: (&dyn Solid, &Pose), motion: Vec2, other: (&dyn Solid, &Pose)) -> Option<Hit> {
    let hit = cast_shapes(other.1, Vector::ZERO, other.0, mover.1, theirs(motion), mover.0, SWEEP).ok()??;
    Some(Hit {
        fraction: hit.time_of_impact,
        point: ours(*other.1 * hit.witness1),
        normal: ours(other.1.rotation * hit.normal1),
    })
}
