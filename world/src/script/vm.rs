//! The Lua state, its limits, and the way from it back to the world.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use mlua::chunk::ChunkMode;
use mlua::{AnyUserData, Function, HookTriggers, Lua, LuaOptions, StdLib, Table, VmState};

use super::{ScriptLimits, globals, methods};
use crate::{Error, Result, World};

/// How often the limits are looked at, in instructions.
const STRIDE: u32 = 1000;

pub(super) struct Vm {
    pub lua: Lua,
    pub kit: Arc<Kit>,
}

/// What functions inside Lua need. It does not keep Lua alive.
pub(super) struct Kit {
    pub globals: Table,
    pub methods: Table,
    pub game: Table,
    pub scene: Table,
    /// Makes the metatable for the entities of one script.
    pub class: Function,
    /// The metatables of an entity with no script, of a vector, and of a script's globals.
    pub plain: Table,
    pub vector: Table,
    pub module: Table,
    /// That of its globals once its top level has run.
    pub loaded: Table,
    /// From an entity's table to its bits, and back. Both are weak.
    pub ids: Table,
    pub scopes: Table,
    /// The tables of living entities.
    pub kept: Table,
    meter: Arc<Meter>,
    world: Mutex<Option<AnyUserData>>,
}

#[derive(Default)]
struct Meter(Mutex<Allowance>);

#[derive(Default)]
struct Allowance {
    limits: ScriptLimits,
    used: u64,
    start: Option<Instant>,
    /// Above the limit, while what a stopped script has left is still there.
    tolerated: usize,
    /// The limit that has been reached.
    spent: Option<Spent>,
    /// The error for that, which no later one replaces.
    verdict: Option<mlua::Error>,
}

#[derive(Clone, Copy, PartialEq)]
enum Spent {
    Instructions,
    Time,
    Memory,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Meter {
    fn charge(&self, lua: &Lua, instructions: u64) -> mlua::Result<()> {
        let mut allowance = lock(&self.0);
        let (limits, most) = (allowance.limits, allowance.limits.memory.max(allowance.tolerated));
        allowance.used += instructions;
        if allowance.used > limits.instructions {
            allowance.spent = Some(Spent::Instructions);
        } else if allowance.start.is_some_and(|start| start.elapsed() > limits.time) {
            allowance.spent = Some(Spent::Time);
        } else if lua.used_memory() > most && lua.gc_collect().is_ok() && lua.used_memory() > most {
            allowance.spent = Some(Spent::Memory);
        }
        let Some(spent) = allowance.spent else { return Ok(()) };
        Err(allowance.verdict.get_or_insert_with(|| raise(lua, spent.describe(limits))).clone())
    }
}

impl Spent {
    fn describe(self, limits: ScriptLimits) -> String {
        match self {
            Self::Instructions => format!(
                "the script ran {} instructions without waiting; is this loop endless?",
                limits.instructions
            ),
            Self::Time => {
                format!("the script ran for {:?} without waiting; is this loop endless?", limits.time)
            }
            Self::Memory => format!("the scripts have used up their {} KiB of memory", limits.memory >> 10),
        }
    }
}

/// The file and line of the innermost call that is in a script.
pub(super) fn caller(lua: &Lua) -> Option<(String, usize)> {
    let frame = |level| {
        lua.inspect_stack(level, |frame| {
            Some((frame.source().source?.strip_prefix('@')?.to_owned(), frame.current_line()?))
        })
    };
    (0..).map_while(frame).flatten().next()
}

/// An error at that line.
pub(super) fn raise(lua: &Lua, message: impl std::fmt::Display) -> mlua::Error {
    mlua::Error::runtime(
        caller(lua).map_or_else(|| message.to_string(), |(file, line)| format!("{file}:{line}: {message}")),
    )
}

impl Vm {
    fn new() -> mlua::Result<Self> {
        let libraries = StdLib::COROUTINE | StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8;
        let (lua, meter) = (Lua::new_with(libraries, LuaOptions::new())?, Arc::new(Meter::default()));
        let (host, own) = (lua.create_table()?, Arc::clone(&meter));
        host.set("is_spent", lua.create_function(move |_, ()| Ok(lock(&own.0).spent.is_some()))?)?;
        let metatables = lua.create_table()?;
        host.set("metatables", &metatables)?;
        let prelude = lua.load(include_str!("prelude.lua")).set_name("=prelude").set_mode(ChunkMode::Text);
        let made: Table = prelude.call(&host)?;
        let globals: Table = made.get("globals")?;
        let kit = Arc::new(Kit {
            game: globals.get("game")?,
            scene: globals.get("scene")?,
            globals,
            methods: made.get("methods")?,
            class: made.get("class")?,
            plain: made.get("plain")?,
            vector: made.get("vector")?,
            module: made.get("module")?,
            loaded: made.get("loaded")?,
            ids: made.get("ids")?,
            scopes: made.get("scopes")?,
            kept: lua.create_table()?,
            meter: Arc::clone(&meter),
            world: Mutex::default(),
        });
        lua.set_global_hook(HookTriggers::new().every_nth_instruction(STRIDE), move |lua, _| {
            meter.charge(lua, STRIDE.into()).map(|()| VmState::Continue).inspect_err(|_| {
                // An error from here would run a `__close` that was slipped in, with no hook to stop it.
                metatables.for_each(|metatable: Table, _: bool| metatable.raw_set("__close", mlua::Nil)).ok();
            })
        })?;
        let vm = Self { lua, kit };
        globals::install(&vm, &host)?;
        methods::install(&vm)?;
        Ok(vm)
    }

    /// Runs Lua code, which can reach `world` meanwhile. The outermost such call has the limits to itself.
    pub fn run<T>(&self, world: &mut World, code: impl FnOnce() -> mlua::Result<T>) -> mlua::Result<T> {
        const DEEPEST: u32 = 24;
        if world.depth > DEEPEST {
            return Err(raise(&self.lua, format!("callbacks run inside each other {DEEPEST} deep at most")));
        }
        let is_outermost = lock(&self.kit.world).is_none();
        if is_outermost {
            let mut allowance = lock(&self.kit.meter.0);
            (allowance.limits, allowance.used, allowance.spent) = (world.scripts.limits, 0, None);
            (allowance.start, allowance.verdict) = (Some(Instant::now()), None);
            // This one stops a single huge allocation. The rest is found where the line is known.
            self.lua.set_memory_limit(allowance.limits.memory.max(allowance.tolerated).saturating_mul(2))?;
        }
        let outcome = world.calling(|world| {
            self.lua.scope(|scope| {
                let outer = lock(&self.kit.world).replace(scope.create_any_userdata_ref_mut(world)?);
                let outcome = code();
                *lock(&self.kit.world) = outer;
                outcome
            })
        });
        let outcome = outcome.map_err(|error| lock(&self.kit.meter.0).verdict.clone().unwrap_or(error));
        outcome.and_then(|outcome| self.kit.charge(&self.lua, 0).map(|()| outcome))
    }

    pub fn is_out_of_memory(&self) -> bool {
        lock(&self.kit.meter.0).spent == Some(Spent::Memory)
    }

    /// Keeps the next script from being blamed for what the last has left behind.
    pub fn recover_memory(&self) {
        self.lua.gc_collect().ok();
        let (used, mut allowance) = (self.lua.used_memory(), lock(&self.kit.meter.0));
        let limit = allowance.limits.memory;
        allowance.tolerated = (used + limit / 8).min(limit.saturating_mul(4));
    }

    /// What an error says, without Lua's wrappings, and Lua's list of calls.
    pub fn unwrap_error(&self, error: &mlua::Error) -> (String, String) {
        match error {
            mlua::Error::CallbackError { cause, traceback } => {
                (self.unwrap_error(cause).0, traceback.clone())
            }
            mlua::Error::RuntimeError(text) | mlua::Error::SyntaxError { message: text, .. } => {
                let (message, calls) = text.split_once("\nstack traceback:").unwrap_or((text, ""));
                (message.replace("C stack overflow", "code and calls nest 200 deep at most"), calls.into())
            }
            mlua::Error::MemoryError(_) => {
                let mut allowance = lock(&self.kit.meter.0);
                (allowance.spent.insert(Spent::Memory).describe(allowance.limits), String::new())
            }
            other => (other.to_string(), String::new()),
        }
    }
}

impl Kit {
    pub fn charge(&self, lua: &Lua, instructions: u64) -> mlua::Result<()> {
        self.meter.charge(lua, instructions)
    }

    /// For a function that Lua has called.
    pub fn with_world<T>(&self, work: impl FnOnce(&mut World) -> T) -> mlua::Result<T> {
        let world = lock(&self.world).clone();
        world.ok_or_else(|| mlua::Error::runtime("no world is at hand"))?.borrow_mut_scoped(work)
    }
}

impl World {
    pub(super) fn vm(&mut self) -> Result<Arc<Vm>> {
        if let Some(vm) = &self.scripts.vm {
            return Ok(Arc::clone(vm));
        }
        Ok(Arc::clone(self.scripts.vm.insert(Arc::new(Vm::new().map_err(plain)?))))
    }

    /// Changes what scripts may use.
    pub fn set_script_limits(&mut self, limits: ScriptLimits) {
        self.scripts.limits = limits;
    }

    /// An error of Lua's at its file and line, or else at the start of the function that was called.
    pub(super) fn locate(&self, vm: &Vm, error: &mlua::Error, called: Option<&Function>) -> Error {
        let (message, calls) = vm.unwrap_error(error);
        let place = |file: &str, line: usize| {
            // Lua cuts the start off a long name.
            let is_it = |path: &str| file.strip_prefix("...").map_or(path == file, |end| path.ends_with(end));
            let text = self.scripts.sources.iter().find(|(path, _)| is_it(path.as_str()))?.1;
            let start: usize =
                text.as_str().split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
            let rest = &text.as_str()[start..];
            Some(text.locate(start + rest.len() - rest.trim_start_matches([' ', '\t']).len()))
        };
        let split = |text: &str| {
            text.match_indices(':').find_map(|(colon, _)| {
                let (line, rest) = text[colon + 1..].split_once(':')?;
                Some((place(text[..colon].trim(), line.parse().ok()?)?, rest.trim().to_owned()))
            })
        };
        if let Some((location, message)) = split(&message) {
            return location.error(message);
        }
        let message = message
            .strip_prefix("prelude:")
            .and_then(|rest| rest.split_once(": "))
            .map_or(&*message, |rest| rest.1);
        let start =
            called.map(Function::info).and_then(|it| place(it.source?.strip_prefix('@')?, it.line_defined?));
        let location = calls.lines().find_map(split).map(|found| found.0).or(start);
        location.map_or_else(|| Error::new(message), |location| location.error(message))
    }
}

pub(super) fn plain(error: mlua::Error) -> Error {
    match error {
        mlua::Error::RuntimeError(message) => Error::new(message),
        other => Error::new(other.to_string()),
    }
}
