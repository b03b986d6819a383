//! What scripts have of physics: velocities, queries and contacts.

use glam::Vec2;
use hecs::Entity;
use mlua::Value as LuaValue;
use serde::{Deserialize, Serialize};

use super::Scripts;
use super::callbacks::Callback;
use super::methods::entity;
use super::quick::Reply;
use super::tasks::Role;
use super::vm::Vm;
use crate::systems::physics::{self, Listener, velocity_mut};
use crate::{ColliderFilter, Contact, ContactPhase, Error, Found, Hit, Link, Result, Shape, World};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Seen {
    groups: Vec<String>,
    except: Link,
    triggers: bool,
}

impl Seen {
    fn filter(this: Option<Self>) -> ColliderFilter {
        let Self { groups, except, triggers } = this.unwrap_or_default();
        let filter = groups.iter().fold(ColliderFilter::new(), |filter, group| filter.group(group));
        let filter = except.get().into_iter().fold(filter, ColliderFilter::except);
        if triggers { filter.triggers() } else { filter }
    }
}

#[derive(Serialize)]
struct Met {
    entity: Link,
    collider: String,
    point: Vec2,
    normal: Vec2,
    fraction: f32,
}

impl Met {
    fn new((found, Hit { point, normal, fraction }): (Found, Hit)) -> Self {
        Self { entity: found.entity.into(), collider: found.collider().into(), point, normal, fraction }
    }
}

fn velocity(world: &mut World, of: Link) -> Result<&mut Vec2> {
    if velocity_mut(world, entity(of)).is_none() {
        return Err(Error::new(format!("{} has no body", world.describe(entity(of)))));
    }
    Ok(velocity_mut(world, entity(of)).expect("it has just been found"))
}

pub(super) fn install(vm: &Vm) -> mlua::Result<()> {
    let method = |name| (&vm.kit.methods, name);
    vm.add(method("velocity"), |world, _, (me,): (Link,)| velocity(world, me).copied())?;
    vm.add(method("set_velocity"), |world, _, (me, to): (Link, Vec2)| {
        velocity(world, me).map(|velocity| *velocity = to)
    })?;
    vm.add(method("apply_impulse"), |world, _, (me, impulse): (Link, Vec2)| {
        world.apply_impulse(entity(me), impulse)
    })?;
    vm.add_quick(method("velocity"), |world, given| {
        Some((*velocity_mut(world, given.entity(1).filter(|_| given.count == 1)?)?).into())
    })?;
    vm.add_quick(method("set_velocity"), |world, given| {
        let to = given.plain(2).filter(|_| given.count == 2)?.decode().ok()?;
        *velocity_mut(world, given.entity(1)?)? = to;
        Some(Reply::Nil)
    })?;
    queries(vm)
}

fn queries(vm: &Vm) -> mlua::Result<()> {
    let global = |name| (&vm.kit.globals, name);
    vm.add(global("ray"), |world, _, (from, to, seen): (Vec2, Vec2, _)| {
        Ok(world.ray(from, to, &Seen::filter(seen)).map(Met::new))
    })?;
    vm.add(global("sweep"), |world, _, (shape, at, motion, seen): (Shape, Vec2, Vec2, _)| {
        Ok(world.sweep(&shape.at(at), motion, &Seen::filter(seen)).map(Met::new))
    })?;
    vm.add(global("overlapping"), |world, _, (shape, at, seen): (Shape, Vec2, _)| {
        let found = world.overlapping(&shape.at(at), &Seen::filter(seen));
        Ok(Vec::from_iter(indexmap::IndexSet::<Link>::from_iter(
            found.iter().map(|found| found.entity.into()),
        )))
    })
}

pub(super) fn listen(world: &mut World) {
    let is_there = |world: &World| !Scripts::of(world).running.is_empty();
    physics::listen(world, Listener { is_there, wants: wants_contacts, hear: hear_contact });
}

fn wants_contacts(world: &World, entity: Entity) -> bool {
    Callback::find(world, entity, Role::Other, |module| &module.on_contact).is_some()
}

fn hear_contact(world: &mut World, contact: &Contact) {
    let callback = Callback::find(world, contact.entity, Role::Other, |module| &module.on_contact);
    let Some(callback) = callback.filter(|_| world.is_active(contact.entity)) else { return };
    let Some(vm) = Scripts::of(world).vm.clone() else { return };
    let phase = match contact.phase {
        ContactPhase::Start => "start",
        ContactPhase::Continue => "continue",
        ContactPhase::End => "end",
    };
    let numbers = [contact.normal.x, contact.normal.y, contact.point.x, contact.point.y];
    let text = |text: &str| vm.lua.create_string(text).map(LuaValue::String);
    callback.relay(world, &vm, (&vm.kit.hear_contact, &numbers), |world| {
        Ok([
            text(phase)?,
            vm.kit.link(&vm.lua, world, Some(contact.other))?,
            text(contact.collider())?,
            text(contact.other_collider())?,
            LuaValue::Boolean(contact.is_trigger()),
        ])
    });
}
