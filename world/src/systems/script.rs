//! Behaviours in Lua.

mod callbacks;
mod calls;
mod coming_scene;
mod convert;
mod coroutine;
mod costs;
mod errors;
mod globals;
mod heap;
mod holdings;
mod host;
mod library;
mod lifetime;
mod limits;
mod local;
mod metatables;
mod meter;
mod methods;
mod module;
mod pairs;
mod pattern;
#[cfg(feature = "physics")]
mod physics;
mod quick;
mod save;
mod tasks;
mod tickers;
mod timers;
mod variables;
mod vm;
mod weak;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use hecs::Entity;
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

pub use self::calls::Arguments;
use self::lifetime::Running;
pub use self::limits::ScriptLimits;
#[cfg(feature = "maps")]
pub(crate) use self::module::exports;
use self::module::{Loading, Modules, Sources};
use self::vm::Vm;
use crate::{Event, FilePath, Phase, Result, System, Value, World};

/// Gives an entity a Lua behaviour: the component `script`.
///
/// ```
/// # use patchlight_world::*;
/// const FUSE: &str = "
///     export { seconds = 1 }
///
///     function run(self)
///         wait(self.seconds)
///         emit('boom')
///         self:despawn()
///     end";
///
/// let mut world = World::new(&Files::embedded([("fuse.lua", FUSE)]));
/// let bomb = world.spawn((Script::new("fuse.lua").with("seconds", 0.5)?,));
/// world.tick(0.25);
/// world.tick(0.25);
/// assert!(world.events()[0].name == "boom" && !world.contains(bomb));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Script {
    path: FilePath,
    fields: BTreeMap<String, Value>,
}

impl Script {
    /// One whose exported fields have their defaults.
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self { path: FilePath::of(path), fields: BTreeMap::new() }
    }

    /// With a value for a field that it exports.
    pub fn with(mut self, field: &str, value: impl Serialize) -> Result<Self> {
        self.fields.insert(field.into(), Value::new(value)?);
        Ok(self)
    }

    /// Its `.lua` file.
    pub fn path(&self) -> &FilePath {
        &self.path
    }
}

#[derive(Default)]
pub(crate) struct Scripts {
    /// Made when it is first needed.
    vm: Option<Arc<Vm>>,
    limits: ScriptLimits,
    /// Each script's number is that of its account.
    accounts: IndexSet<FilePath>,
    holdings: holdings::Holdings,
    /// The world's turn in which each script was last given its steps.
    turn: u64,
    /// The scene that a script has asked for last in this tick.
    next_scene: Option<FilePath>,
    /// What top levels have put into the `scene` of one that is being read, or has been and has not begun.
    coming_scene: Option<mlua::Table>,
    /// In the order in which their top levels ran.
    modules: Modules,
    /// For errors to point into.
    sources: Sources,
    loading: Option<Loading>,

    running: HashMap<Entity, Running>,
    /// Those whose component or state may have changed.
    touched: Vec<Entity>,
    tickers: tickers::Tickers,
    /// By age, those that have `on_event`.
    listening: BTreeMap<u64, Entity>,
    waits: tasks::Waits,
    /// The files and lines of the waits that a save has cut, from its restore until its scripts start.
    cut_waits: BTreeSet<save::CutWait>,
}

impl Scripts {
    #[inline]
    fn of(world: &World) -> &Self {
        world.systems.get()
    }

    #[inline]
    fn of_mut(world: &mut World) -> &mut Self {
        world.systems.get_mut()
    }
}

impl System for Scripts {
    const NAME: &str = "scripts";

    fn install(world: &mut World) -> Result<()> {
        world.registry.checks.files.push(("lua", module::check_file));
        world.registry.checks.parts.push(module::check_part);
        world.registry.add_built_in::<Script>("script", Some(module::check_component))?;
        #[cfg(feature = "physics")]
        physics::listen(world);
        world.own::<Self, Script>()
    }

    fn tick(world: &mut World, _: Phase, delta: f32) -> Result<()> {
        callbacks::tick(world, delta);
        Ok(())
    }

    fn settle(world: &mut World) -> bool {
        let (turn, ticks, scripts) = (world.clock.turns, world.ticks(), Self::of_mut(world));
        if std::mem::replace(&mut scripts.turn, turn) != turn {
            scripts.holdings.follow_tick(ticks);
            if let Some(vm) = &scripts.vm {
                vm.kit.meter.renew(&vm.lua);
            }
        }
        lifetime::settle(world)
    }

    fn changed(world: &mut World, entity: Entity) -> Result<()> {
        lifetime::touch(world, entity);
        Ok(())
    }

    fn ending(world: &mut World, entity: Entity) {
        lifetime::leave(world, entity);
    }

    fn freed(world: &mut World, entity: Entity) {
        lifetime::release(world, entity);
    }

    fn event(world: &mut World, event: &Event) -> Result<()> {
        callbacks::hear_event(world, event);
        Ok(())
    }

    fn clear(world: &mut World) {
        coming_scene::begin(world).ok();
    }

    fn reload(world: &mut World) -> Result<()> {
        lifetime::reload(world);
        Ok(())
    }

    fn reloaded(world: &mut World) {
        lifetime::settle_reloaded(world);
    }

    fn save(world: &World) -> Result<Value> {
        save::save(world)
    }

    fn check_save(world: &mut World, saved: &Value) -> Result<()> {
        save::check(world, saved)
    }

    fn restore(world: &mut World, saved: &Value) -> Result<()> {
        save::restore(world, saved)
    }
}
