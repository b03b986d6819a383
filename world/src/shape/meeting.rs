//! How two of the engine's shapes meet.

use glam::Vec2;
use rapier2d::math::{Pose, Vector};
use rapier2d::parry::bounding_volume::Aabb;
use rapier2d::parry::query::details::contact_support_map_support_map;
use rapier2d::parry::query::{
    ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher, QueryDispatcher, ShapeCastOptions,
    cast_shapes,
};
use rapier2d::parry::shape::{Polyline, PolylineFlags, Segment, Shape as Solid};

use super::solid::{ours, theirs};
use super::{Hit, Overlap};

/// Visits the convex pieces of a shape that may be in an area.
fn each_piece((whole, pose): (&dyn Solid, &Pose), area: &Aabb, visit: &mut dyn FnMut((&dyn Solid, &Pose))) {
    let area = area.transform_by(&pose.inverse());
    if let Some(compound) = whole.as_compound() {
        for (part, shape) in compound.bvh().intersect_aabb(&area).map(|it| &compound.shapes()[it as usize]) {
            visit((&**shape, &(*pose * *part)));
        }
    } else if let Some(outline) = whole.as_polyline() {
        outline.bvh().intersect_aabb(&area).for_each(|index| visit((&outline.segment(index), pose)));
    } else {
        visit((whole, pose));
    }
}

/// The deepest overlap of any two pieces.
pub(crate) fn overlap(one: (&dyn Solid, &Pose), other: (&dyn Solid, &Pose)) -> Option<Overlap> {
    let mut deepest: Option<Overlap> = None;
    each_piece(one, &other.0.compute_aabb(other.1), &mut |one| {
        each_piece(other, &one.0.compute_aabb(one.1), &mut |other| {
            let both = deepest.take().into_iter().chain(convex_overlap(one, other, 0.0));
            deepest = both.max_by(|a, b| a.depth.total_cmp(&b.depth));
        });
    });
    deepest
}

/// With a `margin`, shapes that are so far apart give an overlap with a negative depth.
pub(crate) fn convex_overlap(
    one: (&dyn Solid, &Pose),
    other: (&dyn Solid, &Pose),
    margin: f32,
) -> Option<Overlap> {
    let found = manifold(one, other, margin)?;
    // A circle whose centre is on an edge has no way to that edge, so it is asked from just outside.
    let from_outside = |circle: (&dyn Solid, &Pose), other: (&dyn Solid, &Pose)| {
        let radius = circle.0.as_ball().filter(|_| other.0.as_ball().is_none())?.radius;
        ((found.depth - radius).abs() <= 1e-5 * radius).then_some(())?;
        let center = other.1.inv_mul(circle.1).translation;
        let way = center - other.0.mass_properties(1.0).local_com;
        let way = other.0.as_segment().map_or(way + 0.01 * way.perp(), |it| (it.b - it.a).perp());
        let outside = Pose::from_translation(center + 0.02 * way.normalize_or(Vector::X));
        let normal = manifold((circle.0, &outside), (other.0, &Pose::IDENTITY), 1.0)?.normal;
        Some(ours(other.1.rotation * theirs(normal)))
    };
    let normal = from_outside(one, other).or_else(|| Some(-from_outside(other, one)?));
    Some(Overlap { normal: normal.unwrap_or(found.normal), ..found })
}

fn manifold(one: (&dyn Solid, &Pose), other: (&dyn Solid, &Pose), margin: f32) -> Option<Overlap> {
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
    let (first, second) = (*one.1, *other.1);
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
const SWEEP: ShapeCastOptions = ShapeCastOptions {
    max_time_of_impact: 1.0,
    target_distance: 0.0,
    stop_at_penetration: false,
    compute_impact_geometry_on_penetration: true,
};

/// The first hit of any two pieces.
pub(crate) fn sweep(mover: (&dyn Solid, &Pose), motion: Vec2, other: (&dyn Solid, &Pose)) -> Option<Hit> {
    let mut first: Option<Hit> = None;
    each_piece(mover, &mover.0.compute_aabb(mover.1), &mut |mover| {
        each_piece(other, &swept(mover, motion), &mut |other| {
            let hit = convex_sweep(mover, motion, other).map(|hit| {
                // The search stops short of the true normal of a round side, which bounces would add up.
                let there = moved(mover.1, motion * hit.fraction);
                let is_round =
                    [mover.0, other.0].iter().any(|it| it.as_ball().is_some() || it.as_capsule().is_some());
                let exact = is_round.then(|| convex_overlap((mover.0, &there), other, 0.1)).flatten();
                Hit { normal: exact.map_or(hit.normal, |exact| exact.normal), ..hit }
            });
            let both = first.into_iter().chain(hit.filter(|hit| hit.normal.dot(motion) < 0.0));
            first = both.min_by(|a, b| a.fraction.total_cmp(&b.fraction));
        });
    });
    first
}

pub(crate) fn moved(pose: &Pose, motion: Vec2) -> Pose {
    Pose::from_parts(pose.translation + theirs(motion), pose.rotation)
}

pub(crate) fn swept((solid, pose): (&dyn Solid, &Pose), motion: Vec2) -> Aabb {
    solid.compute_swept_aabb(pose, &moved(pose, motion))
}

pub(crate) fn convex_sweep(
    mover: (&dyn Solid, &Pose),
    motion: Vec2,
    other: (&dyn Solid, &Pose),
) -> Option<Hit> {
    let hit = cast_shapes(other.1, Vector::ZERO, other.0, mover.1, theirs(motion), mover.0, SWEEP).ok()??;
    Some(Hit {
        fraction: hit.time_of_impact,
        point: ours(*other.1 * hit.witness1),
        normal: ours(other.1.rotation * hit.normal1),
    })
}
