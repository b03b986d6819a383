//! Behaviours in Lua.

mod calls;
mod convert;
mod costs;
mod errors;
mod globals;
mod heap;
mod holdings;
mod host;
mod library;
mod lifetime;
mod limits;
mod meter;
mod methods;
mod module;
mod pattern;
mod tasks;
mod variables;
mod vm;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use hecs::Entity;
use patchlight_files::{Files, Text};
use serde::{Deserialize, Serialize};

pub use self::calls::Arguments;
use self::lifetime::Running;
pub use self::limits::ScriptLimits;
use self::module::{Loading, Module};
use self::vm::Vm;
use crate::{FilePath, Result, Value};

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
    accounts: indexmap::IndexSet<FilePath>,
    holdings: holdings::Holdings,
    /// Only while a script calls a built-in function.
    tally: Option<costs::Tally>,
    /// The scene that a script has asked for last in this tick.
    next_scene: Option<FilePath>,
    modules: BTreeMap<FilePath, (Files, Result<Arc<Module>>)>,
    /// The text of each file, for errors to point into.
    sources: BTreeMap<FilePath, Text>,
    loading: Option<Loading>,

    running: HashMap<Entity, Running>,
    /// Those whose component or state may have changed.
    touched: Vec<Entity>,
    /// Those from a save, whose `init` has run in an earlier life.
    /// Each has the names that its script exported then.
    resumed: HashMap<Entity, Vec<String>>,
    /// Those whose tasks are running now, inside each other.
    current: Vec<(Entity, tasks::Role)>,
    /// By age, those that have `tick`, and those that have `on_event`. Scripts that only wait cost a tick nothing.
    ticking: BTreeMap<u64, Entity>,
    listening: BTreeMap<u64, Entity>,
    /// The bits of a time, which sort as the times do, and the number of a wait. Entries can be out of date.
    timers: BinaryHeap<Reverse<(u64, u64, Entity)>>,
    /// How many were left when those were last taken out.
    live_timers: usize,
    /// For an event's name, the numbers of the waits for it.
    awaited: HashMap<String, BTreeMap<u64, Entity>>,
    waits: u64,
    /// A coroutine that has ended, for the next callback to run in.
    spare: Option<mlua::Thread>,
}
