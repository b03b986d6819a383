//! The convex pieces around a character, counted from where it starts, so that a far place is as exact as a near one.

use glam::Vec2;
use hecs::Entity;
use rapier2d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier2d::parry::shape::{PolylineFlags, Segment};
use rapier2d::prelude::{
    Collider, ColliderHandle, InteractionGroups, Pose, RigidBodyHandle, SharedShape, Vector,
};

use crate::shape::meeting;
use crate::shape::solid::{ours, theirs};
use crate::systems::physics::history::{Motion, Past};
use crate::systems::physics::one_way::is_one_way;
use crate::systems::physics::simulation::Simulation;
use crate::{Hit, Overlap};

pub(super) struct Nearby {
    own: Vec<(SharedShape, Pose, InteractionGroups, ColliderHandle)>,
    pieces: Vec<Piece>,
}

pub(super) struct Piece {
    shape: SharedShape,
    pose: Pose,
    groups: InteractionGroups,
    pub entity: Entity,
    pub handle: ColliderHandle,
    pub is_dynamic: bool,
    pub is_fixed: bool,
    pub velocity: Vec2,
    /// The way up, if it is a one-way platform.
    pub one_way: Option<Vec2>,
    /// For an edge of a map's ground, the way out of it, and whether the character starts under that ground.
    outward: Option<(Vec2, bool)>,
}

impl Nearby {
    pub fn gather(
        simulation: &Simulation,
        past: &Past,
        handle: RigidBodyHandle,
        reach: f32,
        is_own: impl Fn(Entity) -> bool,
    ) -> Self {
        let (engine, mut nearby) = (&simulation.engine, Self { own: Vec::new(), pieces: Vec::new() });
        let (body, mut area) = (&engine.bodies[handle], Aabb::new_invalid());
        let shift = Pose::from_translation(-body.translation());
        for (own, collider) in
            body.colliders().iter().map(|&own| (own, &engine.colliders[own])).filter(|own| !own.1.is_sensor())
        {
            area.merge(&collider.compute_aabb().loosened(reach));
            let pose = Pose::from_parts(Vector::ZERO, *body.rotation())
                * collider.position_wrt_parent().copied().unwrap_or_default();
            nearby.own.push((collider.shared_shape().clone(), pose, collider.collision_groups(), own));
        }
        if nearby.own.is_empty() {
            return nearby;
        }
        let all = engine.query_pipeline();
        let moved = Vec::from_iter(
            colliders_in(past, simulation).filter(|(_, it)| it.compute_aabb().intersects(&area)),
        );
        let has_stayed = |(_, it): &(_, &Collider)| it.parent().is_none_or(|body| !past.contains_key(&body));
        let mut others = Vec::from_iter(all.intersect_aabb_conservative(area).filter(has_stayed));
        others.extend(moved.iter().map(|(handle, collider)| (*handle, collider)));
        // The tree's order has a history, which a prediction lacks.
        others.sort_by_key(|(handle, _)| handle.into_raw_parts());
        for (other, collider) in
            others.into_iter().filter(|(_, it)| !it.is_sensor() && it.parent() != Some(handle))
        {
            let Some((tag, rigid)) = simulation
                .tag(other)
                .filter(|tag| !is_own(tag.entity))
                .zip(collider.parent().map(|it| &engine.bodies[it]))
            else {
                continue;
            };
            let one_way = is_one_way(collider).then(|| ours(collider.rotation() * -Vector::Y));
            let motion =
                collider.parent().and_then(|it| past.get(&it).copied()).unwrap_or_else(|| Motion::of(rigid));
            let (groups, velocity) =
                (collider.collision_groups(), ours(motion.velocity_at(body.translation())));
            let (entity, is_dynamic) = (tag.entity, rigid.is_dynamic());
            split(collider, &area, &shift, |shape, pose, outward| {
                nearby.pieces.push(Piece {
                    shape,
                    pose,
                    groups,
                    entity,
                    handle: other,
                    is_dynamic,
                    is_fixed: rigid.is_fixed(),
                    velocity,
                    one_way,
                    outward,
                });
            });
        }
        nearby
    }

    fn pairs(&self, position: Vec2) -> impl Iterator<Item = (ColliderHandle, &SharedShape, Pose, &Piece)> {
        self.own.iter().flat_map(move |(shape, pose, groups, own)| {
            let pose = meeting::moved(pose, position);
            self.pieces
                .iter()
                .filter(|piece| groups.test(piece.groups))
                .map(move |piece| (*own, shape, pose, piece))
        })
    }

    /// How far the character reaches from its origin in a direction.
    pub fn extent(&self, way: Vec2) -> f32 {
        let ends = self
            .own
            .iter()
            .filter_map(|(shape, pose, ..)| Some(shape.as_support_map()?.support_point(pose, theirs(way))));
        ends.map(|end| ours(end).dot(way)).fold(0.0, f32::max)
    }

    /// The normal of the first face on a line.
    pub fn face(&self, from: Vec2, to: Vec2) -> Option<Vec2> {
        let ray = Hit::ray(from, to)?;
        let hits =
            self.pieces.iter().filter_map(|it| it.shape.cast_ray_and_get_normal(&it.pose, &ray, 1.0, true));
        let first = hits.min_by(|a, b| a.time_of_impact.total_cmp(&b.time_of_impact))?;
        Some(Hit::along(&ray, first.time_of_impact, ours(first.normal)).normal)
    }

    /// The first piece in the way, of those that `counts`.
    pub fn cast(
        &self,
        position: Vec2,
        motion: Vec2,
        counts: impl Fn(&Piece, &Hit) -> bool,
    ) -> Option<(&Piece, Hit)> {
        let facing =
            self.pairs(position).filter(|(.., it)| it.outward.is_none_or(|(out, _)| out.dot(motion) < 0.0));
        let hits = facing.filter_map(|(_, shape, pose, piece)| {
            Some((piece, meeting::convex_sweep((&**shape, &pose), motion, (&*piece.shape, &piece.pose))?))
        });
        let ahead = hits
            .filter(|(piece, hit)| hit.normal.dot(motion) < -1e-4 * motion.length() && counts(piece, hit));
        ahead.min_by(|a, b| a.1.fraction.total_cmp(&b.1.fraction))
    }

    /// Every piece that is nearer than `margin`, with the character's collider that it is near to.
    pub fn touching(
        &self,
        position: Vec2,
        margin: f32,
    ) -> impl Iterator<Item = (&Piece, Overlap, ColliderHandle)> {
        self.pairs(position).filter_map(move |(collider, shape, pose, piece)| {
            let mut overlap =
                meeting::convex_overlap((&**shape, &pose), (&*piece.shape, &piece.pose), margin)?;
            if let Some((outward, is_buried)) =
                piece.outward.filter(|(out, _)| out.dot(overlap.normal) < -0.5)
            {
                let (segment, own) =
                    (piece.shape.as_segment().filter(|_| is_buried)?, shape.as_support_map()?);
                overlap.depth = ours(segment.a - own.support_point(&pose, theirs(-outward))).dot(outward);
                overlap.normal = outward;
            }
            Some((piece, overlap, collider))
        })
    }
}

fn split(
    collider: &Collider,
    area: &Aabb,
    shift: &Pose,
    mut add: impl FnMut(SharedShape, Pose, Option<(Vec2, bool)>),
) {
    let (pose, local_area) =
        (*shift * *collider.position(), area.transform_by(&collider.position().inverse()));
    if let Some(polyline) = collider.shape().as_polyline() {
        let is_ground = polyline.flags().contains(PolylineFlags::ORIENTED);
        let is_buried = meeting::encloses(polyline, local_area.center());
        let mut near = Vec::from_iter(polyline.bvh().intersect_aabb(&local_area));
        near.sort_unstable();
        for whole in near.into_iter().map(|index| polyline.segment(index)) {
            let (from, to) = (pose * whole.a, pose * whole.b);
            let along = (to - from).normalize_or_zero();
            let (middle, radius) = ((*shift * area.center() - from).dot(along), area.half_extents().length());
            let cut = |end: Vector, at: f32| {
                if at > 0.0 && at < from.distance(to) { from + along * at } else { end }
            };
            let segment = Segment::new(cut(from, middle - radius), cut(to, middle + radius));
            add(
                SharedShape::new(segment),
                Pose::IDENTITY,
                is_ground.then(|| (-ours(along).perp(), is_buried)),
            );
        }
    } else if let Some(compound) = collider.shape().as_compound() {
        compound.shapes().iter().for_each(|(part, shape)| add(shape.clone(), pose * *part, None));
    } else {
        add(collider.shared_shape().clone(), pose, None);
    }
}

/// Copies of the colliders of bodies, where those were.
fn colliders_in(past: &Past, simulation: &Simulation) -> impl Iterator<Item = (ColliderHandle, Collider)> {
    let engine = &simulation.engine;
    past.iter().flat_map(move |(&body, motion)| {
        engine.bodies.get(body).into_iter().flat_map(|body| body.colliders()).map(move |&handle| {
            let mut collider = engine.colliders[handle].clone();
            collider.set_position(motion.pose * collider.position_wrt_parent().copied().unwrap_or_default());
            (handle, collider)
        })
    })
}
