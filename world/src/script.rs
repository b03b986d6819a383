//! Behaviours in Lua.

mod calls;
mod convert;
mod globals;
mod host;
mod lifetime;
mod methods;
mod module;
mod tasks;
mod variables;
mod vm;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use foldhash::HashMap;
use hecs::Entity;
use patchlight_files::{Files, Text};
use serde::{Deserialize, Serialize};

pub use self::calls::Arguments;
use self::lifetime::Running;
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

/// What scripts may use. One that goes beyond is stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScriptLimits {
    /// Lua instructions from a callback's start or its waking to its end or its next wait. The default is 5 million.
    pub instructions: u64,
    /// The time for the same, which ends a loop of few but slow instructions. The default is 5 seconds.
    pub time: Duration,
    /// Bytes for all scripts of the world together. The default is 128 MiB.
    pub memory: usize,
}

impl Default for ScriptLimits {
    fn default() -> Self {
        Self { instructions: 5_000_000, time: Duration::from_secs(5), memory: 128 << 20 }
    }
}

#[derive(Default)]
pub(crate) struct Scripts {
    /// Made when it is first needed.
    vm: Option<Arc<Vm>>,
    limits: ScriptLimits,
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
    /// For an event's name, the numbers of the waits for it.
    awaited: HashMap<String, BTreeMap<u64, Entity>>,
    waits: u64,
    /// A coroutine that has ended, for the next callback to run in.
    spare: Option<mlua::Thread>,
}
