//! The methods that every entity has in a script.

use glam::Vec2;
use hecs::Entity;

use super::vm::Vm;
use crate::world::gone;
use crate::{Ease, EntityState, Error, Event, Keyframe, Link, Machine, Result, Track, Value, World};

fn entity(link: Link) -> Entity {
    link.get().unwrap_or(Entity::DANGLING)
}

fn velocity(world: &mut World, of: Link) -> Result<&mut Vec2> {
    match world.velocity_mut(entity(of)).is_some() {
        true => world.velocity_mut(entity(of)).ok_or_else(|| gone(entity(of))),
        false => Err(Error::new(format!("{} has no body", world.describe(entity(of))))),
    }
}

pub(super) fn install(vm: &Vm) -> mlua::Result<()> {
    let method = |name| (&vm.kit.methods, name);
    vm.add(method("get"), |world, _, (me, path): (Link, String)| world.value(entity(me).into(), &path))?;
    vm.add(method("set"), |world, _, (me, path, value): (Link, String, Value)| {
        world.set_value(entity(me).into(), &path, value.confined())
    })?;
    vm.add(method("has"), |world, _, (me, name): (Link, String)| {
        Ok((world.registry.require(&name)?.1.has)(&world.ecs, entity(me)))
    })?;
    vm.add(method("remove"), |world, _, (me, name): (Link, String)| {
        world.remove_component(entity(me), &name)
    })?;

    vm.add(method("exists"), |world, _, (me,): (Link,)| Ok(world.contains(entity(me))))?;
    vm.add(method("despawn"), |world, _, (me,): (Link,)| Ok(world.despawn(entity(me))))?;
    vm.add(method("name"), |world, _, (me,): (Link,)| Ok(world.name(entity(me))))?;
    vm.add(method("parent"), |world, _, (me,): (Link,)| Ok(Link::from(world.parent(entity(me)))))?;
    vm.add(method("set_parent"), |world, _, (me, parent): (Link, Link)| {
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
    vm.add(method("send"), |world, _, (to, name, data): (Link, String, Value)| {
        world.events.post(Event {
            data,
            source: world.scripts.current.last().map(|it| it.0),
            target: to.get(),
            ..Event::new(&name)
        })
    })?;

    vm.add(method("position"), |world, _, (me,): (Link,)| {
        Ok(world.global(entity(me)).ok_or_else(|| gone(entity(me)))?.position)
    })?;
    vm.add(method("teleport"), |world, _, (me, to): (Link, Vec2)| world.teleport(entity(me), to))?;
    vm.add(method("velocity"), |world, _, (me,): (Link,)| velocity(world, me).copied())?;
    vm.add(method("set_velocity"), |world, _, (me, to): (Link, Vec2)| {
        velocity(world, me).map(|velocity| *velocity = to)
    })?;
    vm.add(method("apply_impulse"), |world, _, (me, impulse): (Link, Vec2)| {
        world.apply_impulse(entity(me), impulse)
    })?;

    vm.add(
        method("animate"),
        |world, _, (me, field, value, time, ease): (Link, String, Value, f32, Option<Ease>)| {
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
    })
}
