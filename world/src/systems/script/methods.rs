//! The methods that every entity has in a script.

use std::any::TypeId;
use std::slice;

use glam::Vec2;
use hecs::Entity;

use super::costs;
use super::holdings::Slot;
use super::quick::Reply;
use super::vm::Vm;
use crate::value::{Kind, Vector};
use crate::world::gone;
use crate::{
    Ease, EntityState, Error, Event, Keyframe, Link, Machine, Meta, Result, Track, Transform, Value, World,
};

pub(super) fn entity(link: Link) -> Entity {
    link.get().unwrap_or(Entity::DANGLING)
}

/// Physics and `position` take a step for each entity above one, in every tick from then on.
fn refuse_deep_nesting(world: &World, child: Entity, parent: Option<Entity>) -> Result<()> {
    const DEEPEST: usize = 1000;
    let Some(parent) = parent else { return Ok(()) };
    let (mut depth, mut level) = (1 + world.ancestors(parent).count(), vec![child]);
    while !level.is_empty() {
        depth += 1;
        if depth > DEEPEST {
            return Err(Error::new(format!("a script nests entities {DEEPEST} deep at most")));
        }
        let metas = level.iter().filter_map(|&entity| world.get::<Meta>(entity));
        level = metas.flat_map(|meta| meta.children().to_vec()).collect();
        world.count_steps(20 * level.len());
    }
    Ok(())
}

pub(super) fn install(vm: &Vm) -> mlua::Result<()> {
    let method = |name| (&vm.kit.methods, name);
    vm.add(method("get"), |world, _, (me, path): (Link, String)| world.value(entity(me).into(), &path))?;
    vm.add(method("set"), |world, caller, (me, path, value): (Link, String, Value)| {
        costs::set(world, caller, Some(entity(me)), &path, value)
    })?;
    vm.add(method("has"), |world, _, (me, name): (Link, String)| {
        Ok((world.registry.require(&name)?.has)(&world.ecs, entity(me)))
    })?;
    vm.add(method("remove"), |world, caller, (me, name): (Link, String)| {
        costs::remove(world, caller, entity(me), &name)
    })?;

    vm.add(method("exists"), |world, _, (me,): (Link,)| Ok(world.contains(entity(me))))?;
    vm.add(method("despawn"), |world, _, (me,): (Link,)| Ok(world.despawn(entity(me))))?;
    vm.add(method("name"), |world, _, (me,): (Link,)| Ok(world.name(entity(me))))?;
    vm.add(method("parent"), |world, _, (me,): (Link,)| Ok(Link::from(world.parent(entity(me)))))?;
    vm.add(method("set_parent"), |world, _, (me, parent): (Link, Link)| {
        refuse_deep_nesting(world, entity(me), parent.get())?;
        world.set_parent(entity(me), parent.get())
    })?;
    vm.add(method("child"), |world, _, (me, path): (Link, String)| {
        Ok(Link::from(world.child(entity(me), &path)))
    })?;
    vm.add(method("set_state"), |world, _, (me, state): (Link, EntityState)| {
        world.set_state(entity(me), state)
    })?;
    vm.add(method("keep"), |world, _, (me, is_kept): (Link, Option<bool>)| {
        world.set_kept(entity(me), is_kept != Some(false))
    })?;
    vm.add(method("send"), |world, caller, (to, name, data): (Link, String, Value)| {
        world.events.post(Event { data, source: caller.entity(), target: to.get(), ..Event::new(&name) })
    })?;

    vm.add(method("position"), |world, _, (me,): (Link,)| {
        Ok(world.global(entity(me)).ok_or_else(|| gone(entity(me)))?.position)
    })?;
    vm.add(method("teleport"), |world, _, (me, to): (Link, Vec2)| world.teleport(entity(me), to))?;

    vm.add(
        method("animate"),
        |world, caller, (me, field, value, time, ease): (Link, String, Value, f32, Option<Ease>)| {
            // A track keeps its key and the field's first value, each as written and in the field's own form.
            let values = value.size() + world.value(entity(me).into(), &field)?.size();
            let slot = Slot::new(Some(entity(me)), ("track", &field));
            costs::hold(world, caller, slot, size_of::<Track>() + 2 * (field.len() + values))?;
            let mut track = Track::new(&field);
            track.keys.push(Keyframe { time, value, ease: ease.unwrap_or_default() });
            world.animate(entity(me), track)
        },
    )?;
    vm.add(method("enter"), |world, _, (me, state): (Link, String)| world.enter(entity(me), &state))?;
    vm.add(method("exit"), |world, _, (me, state): (Link, String)| world.exit(entity(me), &state))?;
    vm.add(method("is"), |world, _, (me, state): (Link, String)| {
        let machine = world.get::<Machine>(entity(me));
        let machine =
            machine.ok_or_else(|| Error::new(format!("{} has no `machine`", world.describe(entity(me)))))?;
        machine.state(&state).map(|_| machine.is(&state))
    })?;
    quick_ways(vm)
}

/// These are the fields that scripts use most, and by their type they cost a fraction of what serde takes.
#[inline]
fn transform_part<'w>(world: &'w mut World, entity: Entity, path: &[u8]) -> Option<&'w mut [f32]> {
    let path = path.strip_prefix(b"transform.")?;
    let Transform { position, rotation, scale } = world.get_mut(entity)?;
    Some(match path {
        b"position" => position.as_mut(),
        b"position.x" => slice::from_mut(&mut position.x),
        b"position.y" => slice::from_mut(&mut position.y),
        b"rotation" => slice::from_mut(rotation),
        b"scale" => scale.as_mut(),
        _ => return None,
    })
}

fn quick_ways(vm: &Vm) -> mlua::Result<()> {
    let method = |name| (&vm.kit.methods, name);
    vm.add_quick(method("get"), |world, given| {
        let me = given.entity(1).filter(|_| given.count == 2)?;
        if let Some(part) = transform_part(world, me, given.short_bytes(2)?) {
            return Some(match *part {
                [x, y] => Reply::Vector([x.into(), y.into()]),
                _ => Reply::Number(part[0].into()),
            });
        }
        given.with_field(world, 2, |world, field| Reply::of(&world.read_field(me.into(), field).ok()?))
    })?;
    vm.add_quick(method("set"), |world, given| {
        let (me, value) = (given.entity(1).filter(|_| given.count == 3)?, given.plain(3)?);
        if let Some(part) = transform_part(world, me, given.short_bytes(2)?) {
            match (part, &value.kind) {
                ([x, y], Kind::Vector(Vector::Two(to))) => [*x, *y] = to.map(|number| number as f32),
                ([number], _) => *number = value.as_number()? as f32,
                _ => return None,
            }
            let observers = world.enrol(me, TypeId::of::<Transform>());
            world.tell_changed(me, observers);
            return Some(Reply::Nil);
        }
        // Any other field may make its component grow, which the script has to pay for.
        given.with_field(world, 2, |world, field| {
            field.is_plain().then(|| world.write_field(me.into(), field, &value))?.ok().map(|()| Reply::Nil)
        })
    })?;
    vm.add_quick(method("has"), |world, given| {
        let has = world.registry.find(given.text(2).filter(|_| given.count == 2)?)?.has;
        Some(Reply::Flag(has(&world.ecs, given.entity(1)?)))
    })?;
    vm.add_quick(method("exists"), |world, given| {
        Some(Reply::Flag(world.contains(given.entity(1).filter(|_| given.count == 1)?)))
    })?;
    vm.add_quick(method("position"), |world, given| {
        Some(world.global(given.entity(1).filter(|_| given.count == 1)?)?.position.into())
    })?;
    vm.add_quick(method("is"), |world, given| {
        let (machine, state) =
            (world.get::<Machine>(given.entity(1)?)?, given.text(2).filter(|_| given.count == 2)?);
        machine.state(state).ok().map(|_| Reply::Flag(machine.is(state)))
    })
}
