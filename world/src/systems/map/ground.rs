//! The colliders of maps.

use std::sync::Arc;

use glam::Vec2;
use hecs::Entity;
use rapier2d::parry::shape::{Polyline, PolylineFlags};
use rapier2d::prelude::{RigidBodyBuilder, RigidBodyHandle, SharedShape};

use super::{Maps, Outlines};
use crate::shape::solid::{self, is_sane, theirs};
use crate::systems::physics::{Simulation, seams};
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

pub(super) fn sync_all_ground(world: &mut World) {
    for entity in world.oldest_first::<&Map>(Meta::is_shown) {
        sync_ground(world, entity);
    }
}

pub(super) fn sync_ground(world: &mut World, entity: Entity) {
    if world.ecs.satisfies::<hecs::Or<&Map, &Ground>>(entity) {
        let outcome = try_sync_ground(world, entity);
        world.fault_of(entity, outcome);
    }
}

fn try_sync_ground(world: &mut World, entity: Entity) -> Result<()> {
    let is_shown = world.get::<Meta>(entity).is_some_and(|meta| meta.is_shown());
    let global = world
        .global(entity)
        .filter(|it| is_sane(it.position) && is_sane(it.scale) && it.rotation.is_finite());
    let map = world.get::<Map>(entity).filter(|map| map.solid && is_shown).map(|map| Map::clone(&map));
    let tiles = map
        .as_ref()
        .map(|map| world.systems.get_mut::<Maps>().files.get(&world.files, &map.path).cloned())
        .transpose();
    let wanted = tiles.clone().ok().flatten().zip(map).zip(global);
    if let (Ok(ground), Some(((tiles, map), global))) =
        (world.ecs.query_one_mut::<&mut Ground>(entity), &wanted)
        && Arc::ptr_eq(tiles, &ground.source.0)
        && (map, global.scale) == (&ground.source.1, ground.global.scale)
    {
        if std::mem::replace(&mut ground.global, *global) != *global {
            let pose = solid::pose(global.position, global.rotation);
            world.systems.get_mut::<Simulation>().engine.bodies[ground.handle].set_position(pose, true);
            world.systems.get_mut::<Simulation>().publish(ground.handle);
        }
        return Ok(());
    }
    if let Ok(old) = world.ecs.remove_one::<Ground>(entity) {
        world.systems.get_mut::<Simulation>().engine.remove_body(old.handle);
        world.systems.get_mut::<Maps>().ground_size -= old.source.0.ground_size;
    }
    let Some((source, global)) = wanted else { return tiles.map(drop) };
    let size = source.0.ground_size;
    if world.systems.get_mut::<Maps>().ground_size + size > MOST_CORNERS {
        let message = format!("the collision shapes of a world's maps have {MOST_CORNERS} corners at most");
        return Err(source.0.location.error(message));
    }
    world.count_steps(100 * size);
    let body = RigidBodyBuilder::fixed().pose(solid::pose(global.position, global.rotation));
    let (all, handle) = (
        source.0.outlines(&source.1, global.scale)?,
        world.systems.get_mut::<Simulation>().engine.insert_body(body),
    );
    world.ecs.insert_one(entity, Ground { handle, source, global }).ok();
    world.systems.get_mut::<Maps>().ground_size += size;
    for outlines in all {
        world.count_written(|| {
            CORNER_SIZE * outlines.closed.iter().chain(&outlines.open).map(Vec::len).sum::<usize>()
        });
        for shape in shapes(&outlines)? {
            let simulation = world.systems.get_mut::<Simulation>();
            let builder = simulation.builder(&outlines.material, shape)?.density(0.0);
            simulation.attach(builder, handle, (entity, &outlines.name, &outlines.material));
        }
    }
    let engine = &mut *world.systems.get_mut::<Simulation>().engine;
    seams::mark(engine.bodies[handle].colliders(), &mut engine.colliders);
    world.systems.get_mut::<Simulation>().publish(handle);
    Ok(())
}
