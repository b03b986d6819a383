//! A script's file, run once for all the entities that have it.

use std::collections::BTreeMap;
use std::sync::Arc;

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, Table, Value as LuaValue};
use patchlight_files::{Files, nearest, suggestion};

use super::convert::Taking;
use super::errors::raise;
use super::host::Caller;
use super::limits::Limit;
use super::meter::AccountId;
use super::vm::{Failure, Vm};
use crate::value::{Entries, Kind, size_of_entries};
use crate::{Error, FilePath, Result, Script, Value, World, cache};

const CALLBACKS: [&str; 6] = ["init", "run", "tick", "on_contact", "on_event", "on_exit"];

pub(super) struct Module {
    pub account: AccountId,
    pub globals: Table,
    /// The metatable of its entities.
    pub class: Table,
    pub exports: Entries,
    pub exports_size: usize,
    pub init: Option<Function>,
    pub run: Option<Function>,
    pub tick: Option<Function>,
    pub on_contact: Option<Function>,
    pub on_event: Option<Function>,
    pub on_exit: Option<Function>,
}

/// A module whose top level is running.
pub(super) struct Loading {
    pub files: Files,
    globals: Table,
    exports: Entries,
    /// The size of all that `export` has been given.
    exported: usize,
    /// What each file has returned. One that still runs has not.
    included: BTreeMap<FilePath, Option<LuaValue>>,
}

impl Module {
    /// Its exports, with the values that a component gives them.
    pub fn fields(&self, given: &Entries) -> Result<Entries> {
        let mut fields = self.exports.clone();
        fields.extend(self.overrides(given)?);
        Ok(fields)
    }

    /// The values that a component gives, each checked against its default.
    fn overrides(&self, given: &Entries) -> Result<Entries> {
        let mut fields = Entries::new();
        for (name, value) in given {
            let unknown = || {
                value
                    .error(format!("the script exports no `{name}`{}", suggestion(name, self.exports.keys())))
            };
            let default = self.exports.get(name).ok_or_else(unknown)?;
            let value = match (&default.kind, &value.kind) {
                (Kind::Vector(_), _) => {
                    Value::new(value.decode::<glam::Vec2>().map_err(|it| it.within(name))?)?
                }
                (Kind::Flag(false), Kind::Link(_))
                | (Kind::List(_) | Kind::Table(_), Kind::List(_) | Kind::Table(_)) => value.clone(),
                (_, Kind::Nothing) => default.clone(),
                _ if default.sort() == value.sort() => value.clone(),
                _ => {
                    return Err(value.error(format!(
                        "`{name}`: expected {}, found {}",
                        default.sort(),
                        value.sort()
                    )));
                }
            };
            fields.insert(name.clone(), value);
        }
        Ok(fields)
    }
}

pub(super) fn install(vm: &Vm) -> mlua::Result<()> {
    let too_late = |lua: &Lua, name: &str| raise(lua, format!("`{name}` works only at a script's top level"));
    let kit = Arc::clone(&vm.kit);
    let export = vm.lua.create_function(move |lua, fields: Table| {
        let mut taking = Taking::during_call(&kit, lua);
        let fields = taking.entries(&fields);
        kit.meter.charge(lua, 0, taking.steps())?;
        let fields = fields.map_err(|why| raise(lua, why))?;
        if let Some(name) =
            fields.keys().find(|name| kit.methods.contains_key(name.as_str()).unwrap_or(false))
        {
            return Err(raise(
                lua,
                format!("every entity has a method `{name}`; export the field under another name"),
            ));
        }
        kit.with_world(|world| {
            let loading = world.scripts.loading.as_mut().ok_or_else(|| too_late(lua, "export"))?;
            loading.exported += size_of_entries(&fields);
            if loading.exported > world.scripts.limits.memory {
                return Err(kit.meter.exceed(lua, Limit::Holdings));
            }
            loading.exports.extend(fields);
            Ok(())
        })?
    })?;
    vm.kit.globals.raw_set("export", export)?;

    let kit = Arc::clone(&vm.kit);
    let include = vm.lua.create_function(move |lua, written: String| {
        let path = kit.with_world(|world| world.script_path(Caller(lua, &kit.meter), &written))?;
        kit.meter.charge(lua, 0, written.len() as u64)?;
        let path = path.map_err(|error| raise(lua, error))?;
        let known =
            kit.with_world(|world| Some(world.scripts.loading.as_ref()?.included.get(&path).cloned()))?;
        match known.ok_or_else(|| too_late(lua, "include"))? {
            Some(returned) => returned.ok_or_else(|| raise(lua, format!("`{path}` includes itself"))),
            None => {
                let returned: LuaValue = kit.with_world(|world| world.compile(lua, &path))??.call(())?;
                kit.with_world(|world| {
                    world.scripts.loading.as_mut().map(|it| it.included.insert(path, Some(returned.clone())))
                })?;
                Ok(returned)
            }
        }
    })?;
    vm.kit.globals.raw_set("include", include)
}

impl World {
    pub(super) fn module(&mut self, path: &FilePath) -> Result<Arc<Module>> {
        if !self.scripts.modules.contains_key(path) {
            let loaded = self.load_module(path);
            self.scripts.modules.insert(path.clone(), loaded);
        }
        self.scripts.modules[path].1.clone()
    }

    pub(super) fn load_module(&mut self, path: &FilePath) -> (Files, Result<Arc<Module>>) {
        cache::read(&self.files.clone(), |files| {
            let vm = self.vm()?;
            let made = self.run_top_level(&vm, files, path).map_err(|Failure { error, limit }| {
                if limit == Some(Limit::Variables) {
                    vm.kit.meter.recover_memory(&vm.lua);
                }
                self.locate(&error, None)
            });
            made.map(Arc::new).map_err(|error| match error.path() {
                None if !error.message().starts_with(path.as_str()) => {
                    Error::in_file(path.as_str(), error.message())
                }
                _ => error,
            })
        })
    }

    /// It has the limits to itself, also when another script's `spawn` is the first to need it.
    fn run_top_level(&mut self, vm: &Vm, files: &Files, path: &FilePath) -> Result<Module, Failure> {
        let (account, globals) = (self.scripts.accounts.insert_full(path.clone()).0, vm.lua.create_table()?);
        vm.kit.meter.open(account);
        globals.set_metatable(Some(vm.kit.module.clone()))?;
        let loading = Loading {
            files: files.clone(),
            globals: globals.clone(),
            exports: Entries::new(),
            exported: 0,
            included: BTreeMap::new(),
        };
        self.scripts.loading = Some(loading);
        let class = vm.run(self, Some(account), || {
            vm.kit.with_world(|world| world.compile(&vm.lua, path))??.call::<()>(())?;
            vm.kit.class.call(&globals)
        });
        globals.set_metatable(Some(vm.kit.loaded.clone()))?;
        let exports = self.scripts.loading.take().map(|loading| loading.exports).unwrap_or_default();
        let [init, run, tick, on_contact, on_event, on_exit] =
            CALLBACKS.map(|name| globals.raw_get::<Function>(name).ok());
        let exports_size = size_of_entries(&exports);
        Ok(Module {
            account,
            class: class?,
            globals,
            exports,
            exports_size,
            init,
            run,
            tick,
            on_contact,
            on_event,
            on_exit,
        })
    }

    fn compile(&mut self, lua: &Lua, path: &FilePath) -> mlua::Result<Function> {
        let loading = self.scripts.loading.as_mut().ok_or_else(|| raise(lua, "no script is being loaded"))?;
        if !path.has_extension("lua") {
            return Err(raise(lua, format!("a script's name ends in .lua, and `{path}` does not")));
        }
        let text = loading.files.read_text(path).map_err(|error| raise(lua, error))?;
        loading.included.insert(path.clone(), None);
        self.scripts.sources.insert(path.clone(), text.clone());
        let chunk = lua.load(text.as_str()).set_name(format!("@{path}")).set_mode(ChunkMode::Text);
        chunk.set_environment(loading.globals.clone()).into_function()
    }

    fn module_of(&mut self, script: &Value) -> Result<Arc<Module>> {
        self.module(&script.to::<Script>()?.path)
    }

    /// A script that cannot be read gets the benefit of the doubt.
    pub(crate) fn exports(&mut self, script: &Value, name: &str) -> bool {
        self.module_of(script).map_or(true, |module| module.exports.contains_key(name))
    }

    /// A script that cannot be read stops only itself, when it starts.
    pub(crate) fn check_script(&mut self, script: &Value, written: &Value) -> Result<()> {
        match self.module_of(script) {
            Ok(module) => {
                written.get("fields").map_or(Ok(()), |fields| module.overrides(fields.table()?).map(drop))
            }
            Err(error) if self.templates.checking.is_some() => Err(written.blame(error)),
            Err(_) => Ok(()),
        }
    }

    pub(crate) fn check_script_file(&mut self, path: &FilePath) -> Result<()> {
        let module = self.module(path)?;
        let mut names =
            Vec::from_iter(module.globals.pairs::<String, Function>().flatten().map(|(name, _)| name));
        names.sort();
        for name in names.iter().filter(|name| !CALLBACKS.contains(&name.as_str())) {
            let meant = match name.as_str() {
                "update" | "on_tick" | "on_update" => Some("tick"),
                "on_init" | "ready" => Some("init"),
                name => CALLBACKS[3..].iter().copied().find(|meant| {
                    name == &meant[3..]
                        || name.strip_prefix("on_").is_some_and(|rest| nearest(rest, [&meant[3..]]).is_some())
                }),
            };
            if let Some(meant) = meant.filter(|meant| !names.iter().any(|name| name == meant)) {
                self.warn(Error::in_file(
                    path.as_str(),
                    format!("`{name}` is not a callback; did you mean `{meant}`?"),
                ));
            }
        }
        Ok(())
    }
}
