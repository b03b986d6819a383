//! A script's file, run once for all the entities that have it.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, RegistryKey, Table, Value as LuaValue};
use patchlight_files::{Files, Text, nearest, suggestion};

use super::convert::Taking;
use super::errors::{locate, raise};
use super::host::Caller;
use super::limits::Limit;
use super::meter::AccountId;
use super::save::{Before, Snapshot};
use super::vm::{Failure, Vm};
use super::{Script, Scripts, coming_scene, costs};
use crate::prefab::Prefab;
use crate::value::{Entries, Kind};
use crate::{Error, FilePath, Result, Value, World, cache};

/// The text of each file.
pub(super) type Sources = BTreeMap<FilePath, Text>;

pub(super) type Modules = IndexMap<FilePath, (Files, Result<Arc<Module>>)>;

/// The path of a script with no code, which holds the timers of an entity that has no other.
pub(super) const EMPTY: &str = "(timers)";

const CALLBACKS: [&str; 6] = ["init", "run", "tick", "on_contact", "on_event", "on_exit"];

pub(super) struct Module {
    pub account: AccountId,
    pub globals: Table,
    /// The metatable of its entities.
    pub class: Table,
    pub exports: Arc<Entries>,
    pub exports_size: usize,
    /// Its own file, and those that it includes.
    pub sources: Sources,
    pub snapshot: Snapshot,
    pub init: Option<RegistryKey>,
    pub run: Option<RegistryKey>,
    pub tick: Option<RegistryKey>,
    #[cfg_attr(not(feature = "physics"), expect(dead_code, reason = "only physics makes contacts"))]
    pub on_contact: Option<RegistryKey>,
    pub on_event: Option<RegistryKey>,
    pub on_exit: Option<RegistryKey>,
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
    sources: Sources,
    /// What each file's own code is, for its top-level locals.
    chunks: Vec<Function>,
    before: Before,
}

impl Module {
    /// Its exports, with the values that a component gives them.
    pub fn fields(&self, given: &Entries) -> Result<Arc<Entries>> {
        let mut fields = Arc::clone(&self.exports);
        if !given.is_empty() {
            Arc::make_mut(&mut fields).extend(self.overrides(given)?);
        }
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

pub(super) fn install(vm: &Vm, host: &Table) -> mlua::Result<()> {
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
            let scripts = Scripts::of_mut(world);
            let loading = scripts.loading.as_mut().ok_or_else(|| too_late(lua, "export"))?;
            loading.exported += Value::size_of_entries(&fields);
            if loading.exported > scripts.limits.memory {
                return Err(kit.meter.exceed(lua, Limit::Holdings));
            }
            loading.exports.extend(fields);
            Ok(())
        })?
    })?;
    vm.kit.globals.raw_set("export", export)?;

    let kit = Arc::clone(&vm.kit);
    let include = vm.lua.create_function(move |lua, written: String| {
        let path = kit.with_world(|world| costs::script_path(world, Caller(lua, &kit), &written))?;
        kit.meter.charge(lua, 0, written.len() as u64)?;
        let path = path.map_err(|error| raise(lua, error))?;
        let known =
            kit.with_world(|world| Some(Scripts::of(world).loading.as_ref()?.included.get(&path).cloned()))?;
        match known.ok_or_else(|| too_late(lua, "include"))? {
            Some(returned) => returned.ok_or_else(|| raise(lua, format!("`{path}` includes itself"))),
            None => {
                let returned: LuaValue = kit.with_world(|world| compile(world, lua, &path))??.call(())?;
                kit.with_world(|world| {
                    Scripts::of_mut(world)
                        .loading
                        .as_mut()
                        .map(|it| it.included.insert(path, Some(returned.clone())))
                })?;
                Ok(returned)
            }
        }
    })?;
    vm.kit.globals.raw_set("include", include)?;

    let kit = Arc::clone(&vm.kit);
    let reach_shared = vm.lua.create_function(move |_, ()| {
        kit.with_world(|world| match &mut Scripts::of_mut(world).loading {
            Some(loading) => loading.before.add_game(&kit, &loading.chunks),
            None => Ok(()),
        })?
    })?;
    host.set("reach_shared", reach_shared)
}

/// It is loaded when it is first asked for.
pub(super) fn get(world: &mut World, path: &FilePath) -> Result<Arc<Module>> {
    if let Some((_, module)) = Scripts::of(world).modules.get(path) {
        return module.clone();
    }
    let (files, module) = load(world, path, None);
    Scripts::of_mut(world).modules.insert(path.clone(), (files, module.clone()));
    module
}

/// Runs a script's top level. What is among `known` is not read again.
pub(super) fn load(
    world: &mut World,
    path: &FilePath,
    known: Option<&Sources>,
) -> (Files, Result<Arc<Module>>) {
    cache::read(&world.files().clone(), |files| {
        let vm = Vm::of(world)?;
        coming_scene::swap(world, &vm)?;
        let made = run_top_level(world, &vm, files, path, known.cloned().unwrap_or_default());
        coming_scene::swap(world, &vm)?;
        made.map(Arc::new).map_err(|failure| {
            if failure.limit == Some(Limit::Variables) {
                vm.kit.meter.recover_memory(&vm.lua);
            }
            match locate(&Scripts::of(world).sources, &failure.error, None) {
                error if error.path().is_some() || error.message().starts_with(path.as_str()) => error,
                error => Error::in_file(path.as_str(), error.message()),
            }
        })
    })
}

/// It has the limits to itself, also when another script's `spawn` is the first to need it.
fn run_top_level(
    world: &mut World,
    vm: &Vm,
    files: &Files,
    path: &FilePath,
    sources: Sources,
) -> Result<Module, Box<Failure>> {
    let (lua, kit, scripts) = (&vm.lua, &vm.kit, Scripts::of_mut(world));
    let (account, globals) = (scripts.accounts.insert_full(path.clone()).0, lua.create_table()?);
    kit.meter.open(account);
    globals.set_metatable(Some(kit.loading.clone()))?;
    scripts.loading = Some(Loading {
        files: files.clone(),
        globals: globals.clone(),
        exports: Entries::new(),
        exported: 0,
        included: BTreeMap::new(),
        sources,
        chunks: Vec::new(),
        before: Before::new(lua, kit)?,
    });
    *kit.is_loading.borrow() = true;
    let metatables = vm.run(world, Some(account), || {
        if path.as_str() != EMPTY {
            kit.with_world(|world| compile(world, lua, path))??.call::<()>(())?;
        }
        Ok(kit.finish_loading.call::<(Table, Table)>(&globals)?)
    });
    *kit.is_loading.borrow() = false;
    let scripts = Scripts::of_mut(world);
    let Loading { exports, sources, chunks, before, .. } =
        scripts.loading.take().expect("it was put there above");
    let (class, of_globals) = metatables?;
    kit.private.raw_set(&class, true)?;
    kit.private.raw_set(&of_globals, true)?;
    globals.set_metatable(Some(of_globals))?;
    let earlier = scripts.modules.get(path).and_then(|(_, module)| Some(&module.as_ref().ok()?.snapshot));
    let snapshot = kit.meter.unlimited(|| Snapshot::take(vm, path, &globals, &chunks, before, earlier))?;
    let [init, run, tick, on_contact, on_event, on_exit] = CALLBACKS.map(|name| {
        let function = globals.raw_get::<Function>(name).ok();
        function.map(|function| lua.create_registry_value(function)).transpose()
    });
    Ok(Module {
        account,
        class,
        globals,
        exports_size: Value::size_of_entries(&exports),
        exports: Arc::new(exports),
        sources,
        snapshot,
        init: init?,
        run: run?,
        tick: tick?,
        on_contact: on_contact?,
        on_event: on_event?,
        on_exit: on_exit?,
    })
}

fn compile(world: &mut World, lua: &Lua, path: &FilePath) -> mlua::Result<Function> {
    let scripts = Scripts::of_mut(world);
    let loading = scripts.loading.as_mut().ok_or_else(|| raise(lua, "no script is being loaded"))?;
    if !path.has_extension("lua") {
        return Err(raise(lua, format!("a script's name ends in .lua, and `{path}` does not")));
    }
    let text = match loading.sources.get(path) {
        Some(text) => text.clone(),
        None => loading.files.read_text(path).map_err(|error| raise(lua, error))?,
    };
    loading.included.insert(path.clone(), None);
    loading.sources.insert(path.clone(), text.clone());
    scripts.sources.insert(path.clone(), text.clone());
    let chunk = lua.load(text.as_str()).set_name(format!("@{path}")).set_mode(ChunkMode::Text);
    let chunk = chunk.set_environment(loading.globals.clone()).into_function()?;
    loading.chunks.push(chunk.clone());
    Ok(chunk)
}

fn of_component(world: &mut World, script: &Value) -> Result<Arc<Module>> {
    get(world, &script.to::<Script>()?.path)
}

/// A script that cannot be read gets the benefit of the doubt.
#[cfg(feature = "maps")]
pub(crate) fn exports(world: &mut World, script: &Value, name: &str) -> bool {
    of_component(world, script).map_or(true, |module| module.exports.contains_key(name))
}

/// A script that cannot be read stops only itself, when it starts.
pub(super) fn check_component(world: &mut World, script: &Value, written: &Value) -> Result<()> {
    match of_component(world, script) {
        Ok(module) => {
            written.get("fields").map_or(Ok(()), |fields| module.overrides(fields.table()?).map(drop))
        }
        Err(error) if world.templates.checking.is_some() => Err(written.blame(error)),
        Err(_) => Ok(()),
    }
}

pub(super) fn check_part(world: &mut World, prefab: &Prefab, part: usize) -> Result<()> {
    let Some(script) = prefab.template.parts[part].components.get("script") else { return Ok(()) };
    check_component(world, script, script)?;
    check_file(world, &script.require("path")?.to()?)
}

pub(super) fn check_file(world: &mut World, path: &FilePath) -> Result<()> {
    let module = get(world, path)?;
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
            world.warn(Error::in_file(
                path.as_str(),
                format!("`{name}` is not a callback; did you mean `{meant}`?"),
            ));
        }
    }
    Ok(())
}
