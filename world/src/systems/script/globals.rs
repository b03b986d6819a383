//! The functions that every script has.

use std::io::Write;
use std::sync::Arc;

use glam::Vec2;
use hecs::Entity;
use mlua::{Function, Lua, MultiValue, Table};
use serde::Serialize;
use tracing::subscriber::NoSubscriber;

use super::coroutine::Argument;
use super::errors::{caller, raise};
use super::limits::steps;
use super::quick::{Given, Reply};
use super::tasks::{self, Call};
use super::vm::{Kit, Vm};
use super::{Scripts, costs, timers};
use crate::value::{Entries, Kind};
use crate::{ActionState, Cue, Error, Event, Link, Player, Result, Singletons, Value, World};

pub(super) fn install(vm: &Vm, host: &Table) -> mlua::Result<()> {
    vm.add((host, "random"), |world, _, ()| Ok(world.random()))?;
    vm.add((&vm.kit.globals.get("math")?, "randomseed"), |world, _, (seed,): (i64,)| {
        world.set_seed(seed as u64);
        Ok(())
    })?;
    entities(vm)?;
    #[cfg(not(feature = "physics"))]
    without_physics(vm)?;
    input(vm)?;
    quick_ways(vm)?;
    logging(vm)?;
    super::module::install(vm, host)?;

    let kit = Arc::clone(&vm.kit);
    let start = vm.lua.create_function(move |lua, (function, arguments)| {
        start_task(&kit, lua, None, function, arguments)
    })?;
    vm.kit.globals.raw_set("start", start)?;
    let kit = Arc::clone(&vm.kit);
    let start = vm.lua.create_function(move |lua, (owner, function, arguments)| {
        let owner: Link = kit
            .value(&owner)
            .ok()
            .and_then(|it| it.to().ok())
            .ok_or_else(|| raise(lua, "call it with a colon, as `self:start(..)`"))?;
        start_task(&kit, lua, owner.get(), function, arguments)
    })?;
    vm.kit.methods.raw_set("start", start)
}

/// With no owner, it belongs to the entity whose callback runs. What `run` starts ends with `run` at a reload.
fn start_task(
    kit: &Kit,
    lua: &Lua,
    owner: Option<Entity>,
    function: Function,
    arguments: MultiValue,
) -> mlua::Result<()> {
    kit.with_world(|world| {
        let (vm, owner) = timers::owner_of_new_task(world, lua, "`start`", owner)?;
        if Scripts::of(world).running.get(&owner.entity).is_some_and(|running| running.module.is_some()) {
            let function = mlua::Value::Function(function);
            tasks::begin(world, &vm, owner, &Call::new(&[Argument::Value(&function)], &arguments.into_vec()));
        }
        kit.meter.charge(lua, 100, steps::HOST_CALL)
    })?
}

fn entities(vm: &Vm) -> mlua::Result<()> {
    let global = |name| (&vm.kit.globals, name);
    vm.add(
        global("spawn"),
        |world, caller, (path, at, overrides): (String, Option<Vec2>, Option<Value>)| {
            let path = costs::script_path(world, caller, &path)?;
            let at = at.map(Value::new).transpose()?.map(|at| ("transform.position".into(), at));
            let overrides = overrides.as_ref().map(Value::table).transpose()?.into_iter().flatten();
            let overrides = overrides.map(|(field, value)| (field.into(), value.clone().confined()));
            costs::spawn(world, caller, &path, at.into_iter().chain(overrides).collect()).map(Link::from)
        },
    )?;
    vm.add(global("load_scene"), |world, caller, (path,): (String,)| {
        let path = costs::script_path(world, caller, &path)?;
        world.read_scene(&path)?;
        // Each scene would end the one before at once, so only the last is loaded.
        if Scripts::of_mut(world).next_scene.replace(path).is_none() {
            world.defer(|world| match Scripts::of_mut(world).next_scene.take() {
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
    vm.add(global("emit"), |world, caller, (name, data): (String, Value)| {
        world.events.post(Event { data, source: caller.entity(), ..Event::new(&name) })
    })?;
    vm.add(global("singleton"), |world, _, (path,): (String,)| world.value(Singletons.into(), &path))?;
    vm.add(global("set_singleton"), |world, caller, (path, value): (String, Value)| {
        costs::set(world, caller, None, &path, value)
    })?;
    vm.add(global("time"), |world, _, ()| Ok(world.time()))?;
    vm.add_pure(global("rows"), |world, caller, (path,): (String,)| {
        let path = costs::script_path(world, caller, &path)?;
        // A script that keeps the rows has to run again when they change.
        Scripts::of(world).loading.as_ref().map(|loading| loading.files.open(&path));
        let table = world.table::<Value>(path.as_str())?;
        Ok(Entries::from_iter(table.iter().map(|(name, row)| (name.into(), row.clone()))))
    })?;
    vm.add(global("play"), |world, caller, (path, options): (String, Option<Cue>)| {
        let path = costs::script_path(world, caller, &path)?;
        let (options, cue) = (options.unwrap_or_default(), world.play(path.as_str()));
        (cue.gain, cue.speed, cue.at) = (options.gain, options.speed, options.at);
        cue.params = options.params;
        Ok(())
    })
}

#[cfg(not(feature = "physics"))]
fn without_physics(vm: &Vm) -> mlua::Result<()> {
    let globals = ["ray", "sweep", "overlapping"].map(|name| (&vm.kit.globals, name));
    let methods = ["velocity", "set_velocity", "apply_impulse"].map(|name| (&vm.kit.methods, name));
    globals.into_iter().chain(methods).try_for_each(|(table, name)| {
        let why = format!("`{name}` needs the cargo feature `physics`");
        table.raw_set(name, vm.lua.create_function(move |lua, ()| Err::<(), _>(raise(lua, &why)))?)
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

fn quick_ways(vm: &Vm) -> mlua::Result<()> {
    fn action(world: &World, given: &Given<'_>) -> Option<ActionState> {
        let player = match given.count {
            1 => None,
            2 => Some(Player::new(given.plain(2)?.decode().ok()?)?),
            _ => return None,
        };
        world.action(given.text(1)?, player).ok()
    }
    let global = |name| (&vm.kit.globals, name);
    vm.add_quick(global("held"), |world, given| Some(Reply::Flag(action(world, given)?.held)))?;
    vm.add_quick(global("pressed"), |world, given| Some(Reply::Flag(action(world, given)?.pressed)))?;
    vm.add_quick(global("released"), |world, given| Some(Reply::Flag(action(world, given)?.released)))?;
    vm.add_quick(global("axis"), |world, given| Some(Reply::Number(action(world, given)?.axis.into())))?;
    vm.add_quick(global("direction"), |world, given| Some(action(world, given)?.vector.into()))?;
    vm.add_quick(global("time"), |world, given| (given.count == 0).then(|| Reply::Number(world.time())))?;
    vm.add_quick(global("find"), |world, given| {
        Some(world.find(given.text(1).filter(|_| given.count == 1)?).map_or(Reply::Nil, Reply::Entity))
    })?;
    vm.add_quick(global("singleton"), |world, given| {
        let read =
            |world: &mut World, field: &_| Reply::of(&world.read_field(Singletons.into(), field).ok()?);
        (given.count == 1).then(|| given.with_field(world, 1, read))?
    })?;
    vm.add_quick((&vm.kit.globals.get("math")?, "random"), |world, given| {
        let whole = |index| match given.plain(index)?.kind {
            Kind::Whole(whole) => i32::try_from(whole).ok().map(i64::from),
            _ => None,
        };
        let (low, high) = match given.count {
            0 => return Some(Reply::Number(world.random())),
            1 => (1, whole(1)?),
            _ => (whole(1)?, whole(2)?),
        };
        (low <= high).then(|| Reply::Whole(low + (world.random() * (high + 1 - low) as f64) as i64))
    })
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
