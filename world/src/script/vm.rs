//! The Lua state, and the way from it back to the world.

use std::sync::{Arc, Mutex};

use mlua::chunk::ChunkMode;
use mlua::{
    AnyUserData, Function, HookTriggers, Lua, LuaOptions, MultiValue, StdLib, Table, Thread,
    Value as LuaValue, VmState,
};

use super::errors::{NO_MEMORY, caller, caught, is_lack_of_memory, placed, plain, raise};
use super::heap::Watcher;
use super::limits::Limit;
use super::meter::{AccountId, Meter, lock};
use super::{ScriptLimits, globals, library, methods};
use crate::{Result, World};

/// How often the limits are looked at, in instructions. It is prime, so that it falls in step with few loops.
const STRIDE: u32 = 251;

pub(super) struct Vm {
    pub lua: Lua,
    pub kit: Arc<Kit>,
    _watcher: Watcher,
}

pub(super) enum Progress {
    Returned(LuaValue),
    /// For these seconds, or for the event of this name.
    Waits(LuaValue),
}

/// Why Lua code has not come to its end.
pub(super) struct Failure {
    pub error: mlua::Error,
    /// The limit that it has reached, if it had the limits to itself.
    pub limit: Option<Limit>,
}

impl From<mlua::Error> for Failure {
    fn from(error: mlua::Error) -> Self {
        Self { error, limit: None }
    }
}

/// What functions inside Lua need. It does not keep Lua alive.
pub(super) struct Kit {
    pub globals: Table,
    pub methods: Table,
    pub game: Table,
    pub scene: Table,
    /// Makes the metatable for the entities of one script.
    pub class: Function,
    /// Lua's own `xpcall`, and a handler that gives an error with its place: see [`Kit::protect`].
    xpcall: Function,
    place_error: Function,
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
    /// Those that scripts have set, as keys.
    metatables: Table,
    pub meter: Arc<Meter>,
    world: Mutex<Option<AnyUserData>>,
}

impl Vm {
    fn new() -> mlua::Result<Self> {
        let libraries = StdLib::COROUTINE | StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8;
        let lua = Lua::new_with(libraries, LuaOptions::new())?;
        let watcher = Watcher::new(&lua)?;
        let meter = Arc::new(Meter::new(Arc::clone(&watcher.heap)));
        let (host, own) = (lua.create_table()?, Arc::clone(&meter));
        host.set("caught", lua.create_function(move |lua, error| caught(lua, &own, error))?)?;
        let place =
            |lua: &Lua, ()| Ok(caller(lua).map(|(file, line)| format!("{file}:{line}:")).unwrap_or_default());
        host.set("place", lua.create_function(place)?)?;
        host.set("placed", lua.create_function(placed)?)?;
        // The prelude pays for its own lists as it fills them, so it gets these functions before they are wrapped.
        host.set(
            "table",
            lua.create_table_from(
                lua.globals().get::<Table>("table")?.pairs::<String, Function>().flatten(),
            )?,
        )?;
        library::install(&lua, &meter)?;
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
            xpcall: made.get("xpcall")?,
            place_error: made.get("place_error")?,
            plain: made.get("plain")?,
            vector: made.get("vector")?,
            module: made.get("module")?,
            loaded: made.get("loaded")?,
            ids: made.get("ids")?,
            scopes: made.get("scopes")?,
            kept: lua.create_table()?,
            metatables: metatables.clone(),
            meter: Arc::clone(&meter),
            world: Mutex::default(),
        });
        lua.set_global_hook(HookTriggers::new().every_nth_instruction(STRIDE), move |lua, running| {
            // Those of our own Lua are no part of a script's instructions, and count only as its steps.
            let is_ours = running.source().source.as_deref() == Some("=prelude");
            let (instructions, steps) = if is_ours { (0, STRIDE.into()) } else { (STRIDE.into(), 0) };
            meter.charge(lua, instructions, steps).map(|()| VmState::Continue).inspect_err(|_| {
                // An error from here would run a `__close` that was slipped in, with no hook to stop it.
                metatables.for_each(|metatable: Table, _: bool| metatable.raw_set("__close", mlua::Nil)).ok();
            })
        })?;
        let vm = Self { lua, kit, _watcher: watcher };
        globals::install(&vm, &host)?;
        methods::install(&vm)?;
        Ok(vm)
    }

    /// Runs Lua code, which can reach `world` meanwhile.
    ///
    /// With an account, it has the limits to itself. With none, it is a part of the code that is running already.
    pub fn run<T>(
        &self,
        world: &mut World,
        account: Option<AccountId>,
        code: impl FnOnce() -> mlua::Result<T>,
    ) -> Result<T, Failure> {
        const DEEPEST: u32 = 24;
        if world.depth > DEEPEST {
            let message = format!("callbacks run inside each other {DEEPEST} deep at most");
            return Err(raise(&self.lua, message).into());
        }
        let (lua, meter, posted) = (&self.lua, &self.kit.meter, world.posted());
        let interrupted = account.map(|account| meter.begin(lua, account, world.scripts.limits));
        let outcome = meter.verdict().map_or(Ok(()), Err).and_then(|()| {
            world.calling(|world| {
                lua.scope(|scope| {
                    let outer = lock(&self.kit.world).replace(scope.create_any_userdata_ref_mut(world)?);
                    let outcome = code();
                    *lock(&self.kit.world) = outer;
                    outcome
                })
            })
        });
        let outcome = match (meter.charge(lua, 0, 0), outcome) {
            (Err(verdict), _) => Err(verdict),
            (_, Err(error)) if is_lack_of_memory(&error) => Err(meter.exceed(lua, Limit::Variables)),
            (_, outcome) => outcome,
        };
        let limit = interrupted.and_then(|interrupted| meter.end(interrupted));
        if limit.is_some() {
            // Delivering a flood would only pass the trouble on to those who listen.
            world.withdraw_since(posted);
        }
        if limit == Some(Limit::Time) {
            self.kit.strengthen_weak_keys().ok();
        }
        outcome.map_err(|error| Failure { error, limit })
    }
}

impl Kit {
    /// Lua's collector takes quadratic time over a chain of entries in a table with weak keys, and cannot be interrupted.
    /// That may be what has used up a callback's time, and it would stall every later collection too.
    fn strengthen_weak_keys(&self) -> mlua::Result<()> {
        self.metatables.for_each(|metatable: Table, _: bool| {
            let mode = metatable.raw_get::<LuaValue>("__mode")?;
            let has_weak_values = mode.as_string().is_some_and(|mode| mode.as_bytes().contains(&b'v'));
            if has_weak_values { Ok(()) } else { metatable.raw_set("__mode", mlua::Nil) }
        })
    }

    /// Gives the function for a coroutine to run in place of `function`, and changes the arguments to suit.
    ///
    /// mlua clears the stack of a coroutine that has failed. That would run the `__close` of its variables where no
    /// error can be caught, and abort the process. So no coroutine fails: its function runs inside `xpcall`.
    pub fn protect(&self, function: &Function, arguments: &mut MultiValue) -> Function {
        arguments.push_front(LuaValue::Function(self.place_error.clone()));
        arguments.push_front(LuaValue::Function(function.clone()));
        self.xpcall.clone()
    }

    /// Runs such a coroutine until it waits or ends.
    pub fn resume(thread: &Thread, arguments: MultiValue) -> mlua::Result<Progress> {
        let (error, place) = match thread.resume(arguments)? {
            (yielded, _) if !thread.is_finished() => return Ok(Progress::Waits(yielded)),
            (LuaValue::Boolean(true), returned) => return Ok(Progress::Returned(returned)),
            (_, LuaValue::Table(placed)) => (placed.raw_get(1)?, placed.raw_get(2)?),
            (_, unplaced) => (unplaced, String::new()),
        };
        let message = match error {
            LuaValue::Error(error) => return Err(*error),
            LuaValue::String(text) if text == NO_MEMORY => {
                return Err(mlua::Error::MemoryError(NO_MEMORY.into()));
            }
            LuaValue::String(text) => text.to_string_lossy(),
            other => other.to_string()?,
        };
        Err(mlua::Error::runtime(format!("{message}\nstack traceback:\n{place}")))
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

    /// Gives each script its steps for a tick.
    pub(crate) fn renew_script_limits(&mut self) {
        self.scripts.holdings.follow_tick(self.ticks);
        if let Some(vm) = &self.scripts.vm {
            vm.kit.meter.renew();
        }
    }
}
