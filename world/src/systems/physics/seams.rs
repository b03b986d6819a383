//! Where two materials of a map's ground meet, each has edges and corners that the whole ground has not.

use rapier2d::parry::query::PointQuery;
use rapier2d::parry::shape::{Polyline, PolylineFlags};
use rapier2d::prelude::{Collider, ColliderHandle, ColliderSet, ContactModificationContext, Vector};

use super::one_way::is_one_way;
use crate::shape::meeting::encloses;

fn solid_outline(collider: &Collider) -> Option<&Polyline> {
    collider
        .shape()
        .as_polyline()
        .filter(|it| it.flags().contains(PolylineFlags::ORIENTED) && !is_one_way(collider))
}

/// The other outlines that stop whatever this one stops.
fn neighbours<'a>(
    own: &'a Collider,
    all: &'a [ColliderHandle],
    colliders: &'a ColliderSet,
) -> impl Iterator<Item = &'a Polyline> {
    let others = all.iter().map(|&handle| &colliders[handle]).filter(move |other| !std::ptr::eq(*other, own));
    others.filter(|other| other.collision_groups() == own.collision_groups()).filter_map(solid_outline)
}

/// Has [`smooth`] called for those of a map's colliders that need it.
#[cfg(feature = "maps")]
pub(crate) fn mark(all: &[ColliderHandle], colliders: &mut ColliderSet) {
    for &handle in all {
        let own = &colliders[handle];
        if solid_outline(own).is_some() && neighbours(own, all, colliders).next().is_some() {
            colliders[handle].set_active_hooks(rapier2d::prelude::ActiveHooks::MODIFY_SOLVER_CONTACTS);
        }
    }
}

/// Drops a contact with an edge that a neighbour covers, or with a corner past which a neighbour goes on.
pub(super) fn smooth(cx: &mut ContactModificationContext, unit: f32) {
    let is_false = |handle: ColliderHandle, is_first: bool| {
        let (own, manifold) = (&cx.colliders[handle], cx.rigid()?.manifold);
        let (outline, contact) = (solid_outline(own)?, manifold.find_deepest_contact()?);
        let (edge, point, normal) = match is_first {
            true => (outline.segment(manifold.subshape1), contact.local_p1, manifold.local_n1),
            false => (outline.segment(manifold.subshape2), contact.local_p2, manifold.local_n2),
        };
        let (along, hair) = ((edge.b - edge.a).normalize_or_zero(), unit / 320.0);
        let (out, point) = (-along.perp(), edge.project_local_point(point, true).point);
        let all = cx.bodies[own.parent()?].colliders();
        let is_ground = |point: Vector| neighbours(own, all, cx.colliders).any(|it| encloses(it, point));
        let (on_edge, lean) = (point.move_towards(edge.a.midpoint(edge.b), 4.0 * hair), normal.dot(along));
        Some(
            is_ground(on_edge + out * hair)
                || (lean.abs() > 1e-3 && is_ground(point + along * (4.0 * hair).copysign(lean) - out * hair)),
        )
    };
    if is_false(cx.collider1, true).or_else(|| is_false(cx.collider2, false)) == Some(true)
        && let Some(manifold) = cx.rigid_mut()
    {
        manifold.solver_contacts.clear();
    }
}
