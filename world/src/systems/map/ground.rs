//! The colliders of maps.

use std::sync::Arc;

use glam::Vec2;
use hecs::Entity;
use rapier2d::parry::shape::{Polyline, PolylineFlags};
use rapier2d::prelude::{RigidBodyBuilder, RigidBodyHandle, SharedShape};

use super::seams;
use crate::map::Outlines;
use crate::shape::solid::{self, is_sane, theirs};
use crate::{Error, Map, Meta, Result, TileMap, Transform, World};

/// For all maps of a world together, as a prefab can hold one map many times.
const MOST_CORNERS: usize = 1 << 23;
/// What the engine keeps for each.
const CORNER_SIZE: usize = 128;

/// A map's body, and what it was built from.
struct Ground {
    handle: RigidBodyHandle,
    source: (Arc<TileMap>, Map),
    global: Transform,
}

impl World {
    pub(super) fn sync_all_ground(&mut self) {
        for entity in self.oldest_first::<&Map>(Meta::is_shown) {
            self.sync_ground(entity);
        }
    }

    pub(crate) fn sync_ground(&mut self, entity: Entity) {
        if self.ecs.satisfies::<hecs::Or<&Map, &Ground>>(entity) {
            let outcome = self.try_sync_ground(entity);
            self.fault_of(entity, outcome);
        }
    }

    fn try_sync_ground(&mut self, entity: Entity) -> Result<()> {
        let is_shown = self.get::<Meta>(entity).is_some_and(|meta| meta.is_shown());
        let global = self
            .global(entity)
            .filter(|it| is_sane(it.position) && is_sane(it.scale) && it.rotation.is_finite());
        let map = self.get::<Map>(entity).filter(|map| map.solid && is_shown).map(|map| Map::clone(&map));
        let tiles = map.as_ref().map(|map| self.maps.get(&self.files, &map.path).cloned()).transpose();
        let wanted = tiles.clone().ok().flatten().zip(map).zip(global);
        if let (Ok(ground), Some(((tiles, map), global))) =
            (self.ecs.query_one_mut::<&mut Ground>(entity), &wanted)
            && Arc::ptr_eq(tiles, &ground.source.0)
            && (map, global.scale) == (&ground.source.1, ground.global.scale)
        {
            if std::mem::replace(&mut ground.global, *global) != *global {
                let pose = solid::pose(global.position, global.rotation);
                self.simulation.engine.bodies[ground.handle].set_position(pose, true);
                self.simulation.publish(ground.handle);
            }
            return Ok(());
        }
        if let Ok(old) = self.ecs.remove_one::<Ground>(entity) {
            self.simulation.engine.remove_body(old.handle);
            self.simulation.ground_size -= old.source.0.ground_size;
        }
        let Some((source, global)) = wanted else { return tiles.map(drop) };
        let size = source.0.ground_size;
        if self.simulation.ground_size + size > MOST_CORNERS {
            let message =
                format!("the collision shapes of a world's maps have {MOST_CORNERS} corners at most");
            return Err(source.0.location.error(message));
        }
        self.count_steps(100 * size);
        let body = RigidBodyBuilder::fixed().pose(solid::pose(global.position, global.rotation));
        let (all, handle) =
            (source.0.outlines(&source.1, global.scale)?, self.simulation.engine.insert_body(body));
        self.ecs.insert_one(entity, Ground { handle, source, global }).ok();
        self.simulation.ground_size += size;
        for outlines in all {
            self.count_written(|| {
                CORNER_SIZE * outlines.closed.iter().chain(&outlines.open).map(Vec::len).sum::<usize>()
            });
            for shape in shapes(&outlines)? {
                let builder = self.simulation.builder(&outlines.material, shape)?.density(0.0);
                self.simulation.attach(builder, handle, (entity, &outlines.name, &outlines.material));
            }
        }
        let engine = &mut *self.simulation.engine;
        seams::mark(engine.bodies[handle].colliders(), &mut engine.colliders);
        self.simulation.publish(handle);
        Ok(())
    }
}

/// Solid ground is its outline, which has no inner edges to catch on. A trigger is filled.
fn shapes(outlines: &Outlines) -> Result<Vec<SharedShape>> {
    let mut shapes = Vec::from_iter(polyline(&outlines.open, PolylineFlags::empty()));
    if outlines.material.one_way && !outlines.material.trigger {
        // Each of a stack keeps its own top.
        shapes.extend(polyline(&outlines.closed, PolylineFlags::ORIENTED));
    } else if !outlines.material.trigger {
        shapes.extend(polyline(&outlines.merged(), PolylineFlags::ORIENTED));
    } else if !outlines.closed.is_empty() {
        let parts = outlines.closed.iter().map(|corners| solid::convex_parts(corners));
        let parts = parts
            .collect::<Result<Vec<_>, _>>()
            .map_err(|why| Error::new(format!("`{}`: {why}", outlines.name)))?;
        shapes.push(SharedShape::compound(parts.concat()));
    }
    Ok(shapes)
}

fn polyline(lines: &[Vec<Vec2>], flags: PolylineFlags) -> Option<SharedShape> {
    let (mut points, mut edges) = (Vec::new(), Vec::new());
    for line in lines {
        let first = points.len() as u32;
        points.extend(line.iter().copied().map(theirs));
        edges.extend((first + 1..points.len() as u32).map(|end| [end - 1, end]));
        edges.extend(flags.contains(PolylineFlags::ORIENTED).then(|| [points.len() as u32 - 1, first]));
    }
    edges.retain(|[from, to]| points[*from as usize] != points[*to as usize]);
    (!edges.is_empty()).then(|| SharedShape::new(Polyline::with_flags(points, Some(edges), flags)))
}
