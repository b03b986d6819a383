//! Asking what is where.

use std::sync::Arc;

use glam::Vec2;
use hecs::Entity;
use rapier2d::prelude::{Collider, ColliderHandle, QueryFilter, QueryPipeline};

use super::one_way::is_one_way;
use super::simulation::{Simulation, Tag};
use crate::shape::meeting;
use crate::shape::solid::{is_sane, ours};
use crate::{Hit, Placed, Shape, World};

/// Which colliders a query sees. The default is all but triggers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ColliderFilter {
    groups: Vec<String>,
    except: Vec<Entity>,
    sees_triggers: bool,
    skips_one_way: bool,
}

impl ColliderFilter {
    /// All but triggers.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only those in this group, or in another that is given so.
    #[must_use]
    pub fn group(mut self, group: &str) -> Self {
        self.groups.push(group.into());
        self
    }

    /// None of this entity's.
    #[must_use]
    pub fn except(mut self, entity: Entity) -> Self {
        self.except.push(entity);
        self
    }

    /// Triggers too.
    #[must_use]
    pub fn triggers(self) -> Self {
        Self { sees_triggers: true, ..self }
    }

    /// No one-way platforms.
    #[must_use]
    pub fn no_one_way(self) -> Self {
        Self { skips_one_way: true, ..self }
    }
}

/// A collider that a query found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Found {
    /// Its entity, or that of the map.
    pub entity: Entity,
    tag: Arc<Tag>,
}

impl Found {
    /// The collider's name.
    pub fn collider(&self) -> &str {
        &self.tag.name
    }
}

impl World {
    /// The first collider on the line from one point to another.
    pub fn ray(
        &self,
        from: impl Into<Vec2>,
        to: impl Into<Vec2>,
        filter: &ColliderFilter,
    ) -> Option<(Found, Hit)> {
        let ray = Hit::ray(from.into(), to.into())?;
        let (handle, hit) = ask(self, filter, |all| all.cast_ray_and_get_normal(&ray, 1.0, true))?;
        Some((found(self, handle)?, Hit::along(&ray, hit.time_of_impact, ours(hit.normal))))
    }

    /// The first collider that a shape meets when it moves by `motion`.
    pub fn sweep(
        &self,
        shape: &Placed,
        motion: impl Into<Vec2>,
        filter: &ColliderFilter,
    ) -> Option<(Found, Hit)> {
        let ((solid, pose), motion) =
            (shape.solid()?, Some(motion.into()).filter(|motion| is_sane(*motion))?);
        let (handle, hit) = ask(self, filter, |all| {
            let near = all.intersect_aabb_conservative(meeting::swept((solid, pose), motion));
            near.filter_map(|(handle, it)| {
                Some((handle, meeting::sweep((solid, pose), motion, (it.shape(), it.position()))?))
            })
            .min_by(|a, b| a.1.fraction.total_cmp(&b.1.fraction))
        })?;
        Some((found(self, handle)?, hit))
    }

    /// All colliders in an area, which can be any shape or a point.
    pub fn overlapping(&self, area: &Placed, filter: &ColliderFilter) -> Vec<Found> {
        let Some((solid, pose)) = area.solid() else { return Vec::new() };
        let mut handles = ask(self, filter, |all| {
            let near = all.intersect_aabb_conservative(solid.compute_aabb(pose));
            let met =
                near.filter(|(_, it)| meeting::intersects(it.shape(), &it.position().inv_mul(pose), solid));
            Vec::from_iter(met.map(|(handle, _)| handle))
        });
        handles.sort_by_key(|handle| handle.into_raw_parts());
        handles.into_iter().filter_map(|handle| found(self, handle)).collect()
    }

    /// All colliders at a point.
    pub fn at_point(&self, point: impl Into<Vec2>, filter: &ColliderFilter) -> Vec<Found> {
        self.overlapping(&Shape::Point.at(point), filter)
    }
}

fn ask<T>(world: &World, filter: &ColliderFilter, question: impl FnOnce(&QueryPipeline<'_>) -> T) -> T {
    let simulation = world.systems.get::<Simulation>();
    let groups = if filter.groups.is_empty() { u32::MAX } else { simulation.known_bits(&filter.groups) };
    let is_seen = |handle: ColliderHandle, collider: &Collider| {
        world.count_steps(100);
        (filter.sees_triggers || !collider.is_sensor())
            && !(filter.skips_one_way && is_one_way(collider))
            && collider.collision_groups().memberships.bits() & groups != 0
            && simulation.tag(handle).is_some_and(|tag| !filter.except.contains(&tag.entity))
    };
    question(&simulation.engine.query_pipeline_with_filter(QueryFilter::new().predicate(&is_seen)))
}

fn found(world: &World, handle: ColliderHandle) -> Option<Found> {
    world.systems.get::<Simulation>().tag(handle).map(|tag| Found { entity: tag.entity, tag: tag.clone() })
}
