//! The functions that every script has.

use std::io::Write;
use std::sync::Arc;

use glam::Vec2;
use hecs::Entity;
use mlua::{Function, Lua, MultiValue, Table};
use serde::{Deserialize, Serialize};
use tracing::subscriber::NoSubscriber;

use super::errors::{caller, raise};
use super::limits::steps;
use super::tasks::Role;
use super::vm::{Kit, Vm};
use crate::value::Entries;
use crate::{
    ActionState, ColliderFilter, Cue, Error, Event, Found, Hit, Link, Player, Result, Shape, Singletons,
    Value, World,
};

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

pub(super) fn install(vm: &Vm, host: &Table) -> mlua::Result<()> {
    vm.add((host, "random"), |world, _, ()| Ok(world.random()))?;
    vm.add((&vm.kit.globals.get("math")?, "randomseed"), |world, _, (seed,): (i64,)| {
        world.set_seed(seed as u64);
        Ok(())
    })?;
    entities(vm)?;
    physics(vm)?;
    input(vm)?;
    logging(vm)?;
    super::module::install(vm)?;

    let kit = Arc::clone(&vm.kit);
    let start = vm.lua.create_function(move |lua, (function, arguments)| {
        start_task(&kit, lua, None, &function, arguments)
    })?;
    vm.kit.globals.raw_set("start", start)?;
    let kit = Arc::clone(&vm.kit);
    let start = vm.lua.create_function(move |lua, (owner, function, arguments)| {
        let owner: Link = kit
            .value(&owner)
            .ok()
            .and_then(|it| it.to().ok())
            .ok_or_else(|| raise(lua, "call it with a colon, as `self:start(..)`"))?;
        start_task(&kit, lua, owner.get(), &function, arguments)
    })?;
    vm.kit.methods.raw_set("start", start)
}

/// With no owner, it belongs to the entity whose callback runs. What `run` starts ends with `run` at a reload.
fn start_task(
    kit: &Kit,
    lua: &Lua,
    owner: Option<Entity>,
    function: &Function,
    arguments: MultiValue,
) -> mlua::Result<()> {
    kit.with_world(|world| {
        let current = world.scripts.current.last().copied().filter(|_| world.scripts.loading.is_none());
        let (caller, role) = current.ok_or_else(|| raise(lua, "`start` works only inside a callback"))?;
        let owner = owner.unwrap_or(caller);
        if !world.scripts.running.contains_key(&owner) {
            return Err(raise(lua, format!("`start`: {} has no script", world.describe(owner))));
        }
        let role = if (owner, role) == (caller, Role::Run) { Role::Run } else { Role::Other };
        world.begin_task(owner, role, function, arguments);
        kit.meter.charge(lua, 100, steps::HOST_CALL)
    })?
}

fn entities(vm: &Vm) -> mlua::Result<()> {
    let global = |name| (&vm.kit.globals, name);
    vm.add(
        global("spawn"),
        |world, caller, (path, at, overrides): (String, Option<Vec2>, Option<Value>)| {
            let path = world.script_path(caller, &path)?;
            let at = at.map(Value::new).transpose()?.map(|at| ("transform.position".into(), at));
            let overrides = overrides.as_ref().map(Value::table).transpose()?.into_iter().flatten();
            let overrides = overrides.map(|(field, value)| (field.clone(), value.clone().confined()));
            world.spawn_for_script(caller, &path, at.into_iter().chain(overrides).collect()).map(Link::from)
        },
    )?;
    vm.add(global("load_scene"), |world, caller, (path,): (String,)| {
        let path = world.script_path(caller, &path)?;
        world.template(&path)?;
        // Each scene would end the one before at once, so only the last is loaded.
        if world.scripts.next_scene.replace(path).is_none() {
            world.defer(|world| match world.scripts.next_scene.take() {
                Some(path) => world.load_scene(path.as_str()).map(drop),
                None => Ok(()),
            });
        }
        Ok(())
    })?;
    vm.add(global("find"), |world, _, (path,): (String,)| Ok(Link::from(world.find(&path))))?;
    vm.add(global("find_all"), |world, _, (path,): (String,)| {
        Ok(Vec::from_iter(world.find_all(&path).map(Link::from)))
    })?;
    vm.add(global("emit"), |world, _, (name, data): (String, Value)| {
        world.events.post(Event {
            data,
            source: world.scripts.current.last().map(|it| it.0),
            ..Event::new(&name)
        })
    })?;
    vm.add(global("singleton"), |world, _, (path,): (String,)| world.value(Singletons.into(), &path))?;
    vm.add(global("set_singleton"), |world, caller, (path, value): (String, Value)| {
        world.set_for_script(caller, None, &path, value)
    })?;
    vm.add(global("time"), |world, _, ()| Ok(world.time()))?;
    vm.add_pure(global("rows"), |world, caller, (path,): (String,)| {
        let path = world.script_path(caller, &path)?;
        // A script that keeps the rows has to run again when they change.
        world.scripts.loading.as_ref().map(|loading| loading.files.open(&path));
        let table = world.table::<Value>(path.as_str())?;
        Ok(Entries::from_iter(table.iter().map(|(name, row)| (name.into(), row.clone()))))
    })?;
    vm.add(global("play"), |world, caller, (path, options): (String, Option<Cue>)| {
        let path = world.script_path(caller, &path)?;
        let (options, cue) = (options.unwrap_or_default(), world.play(path.as_str()));
        (cue.gain, cue.speed, cue.at) = (options.gain, options.speed, options.at);
        cue.params = options.params;
        Ok(())
    })
}

fn physics(vm: &Vm) -> mlua::Result<()> {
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

fn input(vm: &Vm) -> mlua::Result<()> {
    fn add<R: Serialize + 'static>(vm: &Vm, name: &str, read: fn(ActionState) -> R) -> mlua::Result<()> {
        vm.add(
            (&vm.kit.globals, name),
            move |world: &mut World, _, (action, player): (String, Option<usize>)| -> Result<R> {
                let player = player.map(|number| {
                    Player::new(number).ok_or_else(|| Error::new(format!("there is no player {number}")))
                });
                world.action(&action, player.transpose()?).map(read)
            },
        )
    }
    vm.add((&vm.kit.globals, "pointer"), |world, _, ()| Ok(world.pointer()))?;
    add(vm, "held", |action| action.held)?;
    add(vm, "pressed", |action| action.pressed)?;
    add(vm, "released", |action| action.released)?;
    add(vm, "axis", |action| action.axis)?;
    add(vm, "direction", |action| action.vector)
}

/// With no logger, as in a bare `World`, lines go to standard error.
fn logging(vm: &Vm) -> mlua::Result<()> {
    /// By default, a game shows only the warnings of a target that is not its own or Patchlight's.
    const TARGET: &str = "patchlight::lua";
    for (name, is_warning) in [("print", false), ("warn", true)] {
        let kit = Arc::clone(&vm.kit);
        let log = vm.lua.create_function(move |lua, parts: MultiValue| {
            kit.meter.charge(lua, 1000, steps::LOG_LINE)?;
            let mut words = Vec::new();
            for part in &parts {
                let word = match part {
                    mlua::Value::String(text) => text.to_string_lossy(),
                    other => other.to_string()?,
                };
                kit.meter.charge(lua, 1 + word.len() as u64, 16 * word.len() as u64)?;
                words.push(word);
            }
            let (file, number) = caller(lua).unwrap_or_default();
            let line = format!("{file}:{number}: {}", words.join(" "));
            if tracing::dispatcher::get_default(|logger| logger.is::<NoSubscriber>()) {
                writeln!(std::io::stderr(), "{line}").ok();
            } else if is_warning {
                tracing::warn!(target: TARGET, "{line}");
            } else {
                tracing::info!(target: TARGET, "{line}");
            }
            Ok(())
        })?;
        vm.kit.globals.raw_set(name, log)?;
    }
    Ok(())
}
