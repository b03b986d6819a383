//! The Lua state, and the way from it back to the world.

use std::sync::Arc;

use hecs::Entity;
use mlua::chunk::ChunkMode;
use mlua::{FromLuaMulti, Function, HookTriggers, Lua, LuaOptions, RegistryKey, StdLib, Table, VmState, ffi};

use super::coroutine::{Coroutine, STRIDE};

use super::errors::{caught, is_lack_of_memory, placed, plain, raise};
use super::heap::Watcher;
use super::limits::Limit;
use super::local::{Loan, Local};
use super::meter::{AccountId, Interrupted, Meter};
use super::quick::RecentFields;
use super::save::Names;
use super::tasks::Role;
use super::weak::{Collector, hide_mode_key};
use super::{ScriptLimits, Scripts, globals, library, metatables, methods, pairs, timers};
use crate::{Result, World};

pub(super) struct Vm {
    pub lua: Lua,
    pub kit: Arc<Kit>,
    _watcher: Watcher,
}

/// Why Lua code has not come to its end.
pub(super) struct Failure {
    pub error: mlua::Error,
    /// The limit that it has reached, if it had the limits to itself.
    pub limit: Option<Limit>,
}

impl From<mlua::Error> for Box<Failure> {
    fn from(error: mlua::Error) -> Self {
        Box::new(Failure { error, limit: None })
    }
}

/// What functions inside Lua need. It does not keep Lua alive.
pub(super) struct Kit {
    pub globals: Table,
    pub methods: Table,
    pub game: Table,
    pub scene: Table,
    /// The metatables of an entity with no script, of a vector, of a timer, and of the globals of a script that loads.
    pub plain: Table,
    pub vector: Table,
    pub timer: Table,
    pub loading: Table,
    /// Gives the metatables of a script's entities and of its globals.
    pub finish_loading: Function,
    /// As keys, all those metatables, which no script and no save can get or replace.
    pub private: Table,
    /// Has to be told of each other metatable that a table is given.
    pub note: Function,
    /// From an entity's table to its bits, to its age, and from its bits to its table. All are weak.
    pub ids: Table,
    pub ages: Table,
    pub scopes: Table,
    /// The tables of living entities.
    pub kept: Table,
    /// These call a callback with the table of an event or a contact, which they make of their arguments.
    pub hear_event: RegistryKey,
    #[cfg_attr(not(feature = "physics"), expect(dead_code, reason = "only physics makes contacts"))]
    pub hear_contact: RegistryKey,
    /// Lua's library of that name, which no script has.
    pub debug: Table,
    /// The prelude's functions that a wait can be in, by their names, and the other way round.
    pub resumable: Table,
    pub names: Names,
    pub meter: Arc<Meter>,
    pub world: Loan,
    /// The entities whose tasks are running now, inside each other.
    pub current: Local<Vec<(Entity, Role)>>,
    /// Coroutines that have returned, for the next callbacks to run in.
    pub spare: Local<Vec<Coroutine>>,
    /// Whether a top level runs, for the quick functions, which have no time to ask the world.
    pub is_loading: Local<bool>,
    pub fields: Local<RecentFields>,
    /// That of a quick function, on its way to mlua.
    pub panic: Local<Option<Box<dyn std::any::Any + Send>>>,
    /// Where `pairs` sorts.
    pub ranks: Local<Vec<u32>>,
    pub timer_keys: timers::Keys,
}

/// Runs one of our own Lua files.
pub(super) fn run_own<T: FromLuaMulti>(lua: &Lua, code: &str, host: &Table) -> mlua::Result<T> {
    lua.load(code).set_name("=prelude").set_mode(ChunkMode::Text).call(host)
}

/// What the prelude is given.
fn host_table(lua: &Lua, meter: &Arc<Meter>) -> mlua::Result<Table> {
    let (host, meter) = (lua.create_table()?, Arc::clone(meter));
    host.set("mode", hide_mode_key(lua)?)?;
    host.set("caught", lua.create_function(move |lua, error| caught(lua, &meter, error))?)?;
    host.set("placed", lua.create_function(placed)?)?;
    // Our own code pays for its lists as it fills them, so it gets these functions before they are wrapped.
    for name in ["table", "string"] {
        let library: Table = lua.globals().get(name)?;
        host.set(name, lua.create_table_from(library.pairs::<String, Function>().flatten())?)?;
    }
    // SAFETY: This is Lua's own function. The library can break memory safety in the hands of a script, and none gets it.
    #[expect(unsafe_code, reason = "saves need the upvalues of functions")]
    let open_debug = unsafe { lua.create_c_function(ffi::luaopen_debug) }?;
    host.set("debug", open_debug.call::<Table>(())?).map(|()| host)
}

impl Vm {
    /// The world's own, which is made when it is first needed.
    pub fn of(world: &mut World) -> Result<Arc<Self>> {
        let scripts = Scripts::of_mut(world);
        if let Some(vm) = &scripts.vm {
            return Ok(Arc::clone(vm));
        }
        Ok(Arc::clone(scripts.vm.insert(Arc::new(Self::new(scripts.limits).map_err(plain)?))))
    }

    fn new(limits: ScriptLimits) -> mlua::Result<Self> {
        let libraries = StdLib::COROUTINE | StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8;
        let lua = Lua::new_with(libraries, LuaOptions::new())?;
        let watcher = Watcher::new(&lua)?;
        let meter = Arc::new(Meter::new(Arc::clone(&watcher.heap)));
        let host = host_table(&lua, &meter)?;
        library::install(&lua, &meter)?;
        let made: Table = run_own(&lua, include_str!("prelude.lua"), &host)?;
        let globals: Table = made.get("globals")?;
        let kit = Arc::new(Kit {
            game: globals.get("game")?,
            scene: globals.get("scene")?,
            globals,
            methods: host.get("methods")?,
            plain: made.get("plain")?,
            vector: made.get("vector")?,
            timer: lua.create_table()?,
            loading: made.get("loading")?,
            finish_loading: made.get("finish_loading")?,
            private: made.get("private")?,
            note: made.get("note")?,
            ids: host.get("ids")?,
            ages: made.get("ages")?,
            scopes: made.get("scopes")?,
            kept: lua.create_table()?,
            hear_event: made.get("hear_event")?,
            hear_contact: made.get("hear_contact")?,
            debug: host.get("debug")?,
            resumable: made.get("resumable")?,
            names: Names::new(made.get("names")?, made.get("named")?),
            meter: Arc::clone(&meter),
            world: Loan::default(),
            current: Local::default(),
            spare: Local::default(),
            is_loading: Local::default(),
            fields: Local::default(),
            panic: Local::default(),
            ranks: Local::default(),
            timer_keys: timers::Keys::new(&lua)?,
        });
        for metatable in
            [&kit.plain, &kit.vector, &kit.timer, &kit.loading].into_iter().chain(&kit.scene.metatable())
        {
            kit.private.raw_set(metatable, true)?;
        }
        let vm = Self { lua, kit, _watcher: watcher };
        globals::install(&vm, &host)?;
        methods::install(&vm)?;
        #[cfg(feature = "physics")]
        super::physics::install(&vm)?;
        pairs::install(&vm)?;
        metatables::install(&vm, &made.get("familiar")?)?;
        timers::install(&vm, &host)?;
        super::save::name_built_ins(&vm, &made.get("iterators")?)?;
        let collector = Collector::new(&vm.lua, &host)?;
        meter.collector.get_or_init(|| collector);
        meter.set_limits(limits);

        let metatables: Table = host.get("metatables")?;
        vm.lua.set_global_hook(HookTriggers::new().every_nth_instruction(STRIDE), move |lua, running| {
            // Those of our own Lua are no part of a script's instructions, and count only as its steps.
            let is_ours = running.source().source.as_deref() == Some("=prelude");
            let (instructions, steps) = if is_ours { (0, STRIDE.into()) } else { (STRIDE.into(), 0) };
            meter.charge(lua, instructions, steps).map(|()| VmState::Continue).inspect_err(|_| {
                // An error from here would run a `__close` that was slipped in, with no hook to stop it.
                metatables.for_each(|metatable: Table, _: i64| metatable.raw_set("__close", mlua::Nil)).ok();
            })
        })?;
        Ok(vm)
    }

    /// Runs Lua code, which can reach `world` meanwhile.
    ///
    /// With an account, it has the limits to itself. With none, it is a part of the code that is running already.
    #[inline]
    pub fn run<T>(
        &self,
        world: &mut World,
        account: Option<AccountId>,
        code: impl FnOnce() -> Result<T, Box<mlua::Error>>,
    ) -> Result<T, Box<Failure>> {
        const DEEPEST: u32 = 24;
        if world.entities.depth > DEEPEST {
            let message = format!("callbacks run inside each other {DEEPEST} deep at most");
            return Err(raise(&self.lua, message).into());
        }
        let (lua, meter) = (&self.lua, &self.kit.meter);
        let interrupted = account.map(|account| meter.begin(lua, account));
        let outcome = match meter.verdict() {
            Some(verdict) => Err(verdict),
            None => world.calling(|world| self.kit.world.lend(world, code)),
        };
        match outcome {
            Ok(made) if meter.try_charge(0, 0) => {
                interrupted.map(|interrupted| meter.end(interrupted));
                Ok(made)
            }
            outcome => self.judge(world, interrupted, outcome),
        }
    }

    /// Ends a run that has failed, or that may have reached a limit.
    #[cold]
    fn judge<T>(
        &self,
        world: &mut World,
        interrupted: Option<Interrupted>,
        outcome: Result<T, Box<mlua::Error>>,
    ) -> Result<T, Box<Failure>> {
        let (lua, meter) = (&self.lua, &self.kit.meter);
        let outcome = match (meter.charge(lua, 0, 0), outcome) {
            (Err(verdict), _) => Err(verdict),
            (_, Err(error)) if is_lack_of_memory(&error) => Err(meter.exceed(lua, Limit::Variables)),
            (_, outcome) => outcome.map_err(|error| *error),
        };
        let posted = meter.first_posted();
        let limit = interrupted.and_then(|interrupted| meter.end(interrupted));
        if let Some(posted) = posted.filter(|_| limit.is_some()) {
            // Delivering a flood would only pass the trouble on to those who listen.
            posted.withdraw_later(world);
        }
        outcome.map_err(|error| Box::new(Failure { error, limit }))
    }
}

impl Kit {
    /// For a function that Lua has called.
    pub fn with_world<T>(&self, work: impl FnOnce(&mut World) -> T) -> mlua::Result<T> {
        self.world.with(work).ok_or_else(|| mlua::Error::runtime("no world is at hand"))
    }

    /// The entity whose callback runs.
    pub fn caller(&self) -> Option<(Entity, Role)> {
        self.current.borrow().last().copied()
    }
}
