//! Starting, pausing, reloading and ending an entity's script.

use std::sync::Arc;

use hecs::Entity;
use mlua::Value as LuaValue;

use super::convert::Purpose;
use super::costs::SMALL;
use super::errors::plain;
use super::holdings::Slot;
use super::module::Module;
use super::tasks::{Role, Task};
use crate::value::{Entries, Kind};
use crate::{Error, Meta, Result, Script, Value, World};

pub(super) struct Running {
    script: Script,
    /// None while it is stopped.
    pub module: Option<Arc<Module>>,
    serial: u64,
    /// The exported fields as they were last given.
    pub fields: Entries,
    pub tasks: Vec<Task>,
    /// Whether `init` has been called, and has not failed.
    pub has_begun: bool,
    /// Whether it has yet to start, which it does when its entity is active.
    is_due: bool,
    pub paused_at: Option<f64>,
}

impl World {
    pub(crate) fn has_scripts(&self) -> bool {
        !self.scripts.running.is_empty()
    }

    pub(crate) fn touch_script(&mut self, entity: Entity) {
        let (scripts, script) = (&mut self.scripts, self.ecs.get::<&Script>(entity).ok());
        let is_active = self.ecs.get::<&Meta>(entity).is_ok_and(|meta| meta.is_active());
        let is_settled = match scripts.running.get(&entity) {
            Some(running) => {
                script.as_deref() == Some(&running.script) && running.paused_at.is_none() == is_active
            }
            None => script.is_none(),
        };
        if !is_settled && scripts.touched.last() != Some(&entity) {
            scripts.touched.push(entity);
        }
    }

    pub(crate) fn settle_scripts(&mut self) -> bool {
        let mut touched = std::mem::take(&mut self.scripts.touched);
        touched.sort_by_cached_key(|&entity| self.get::<Meta>(entity).map(|meta| meta.serial));
        touched.dedup();
        // All have their fields and functions before any starts, so that one's `init` can use another.
        touched.iter().for_each(|&entity| self.prepare_script(entity, true));
        touched.iter().for_each(|&entity| self.begin_script(entity));
        !touched.is_empty()
    }

    /// A field that a prefab gives anew does not replace what the script has made of it.
    pub(crate) fn settle_reloaded_scripts(&mut self) {
        self.scripts.touched.clone().into_iter().for_each(|entity| self.prepare_script(entity, false));
    }

    /// All of a start but the callbacks.
    pub(super) fn prepare_script(&mut self, entity: Entity, insists: bool) {
        self.try_prepare(entity, insists).unwrap_or_else(|error| self.stop_script(entity, error));
    }

    fn try_prepare(&mut self, entity: Entity, insists: bool) -> Result<()> {
        let Some(serial) = self.get::<Meta>(entity).filter(|meta| !meta.is_doomed).map(|meta| meta.serial)
        else {
            return Ok(());
        };
        let script = self.get::<Script>(entity).map(|script| Script::clone(&script));
        if self
            .scripts
            .running
            .get(&entity)
            .is_some_and(|running| Some(&running.script.path) != script.as_ref().map(|it| &it.path))
        {
            self.leave_script(entity);
        }
        let Some(script) = script else { return Ok(()) };
        let (resumed, is_new) =
            (self.scripts.resumed.remove(&entity), !self.scripts.running.contains_key(&entity));
        let running = self.scripts.running.entry(entity).or_insert_with(|| Running {
            script: Script::default(),
            module: None,
            serial,
            // As nothing, they neither fill a variable that is gone nor replace one.
            fields: resumed.iter().flatten().map(|name| (name.clone(), Value::default())).collect(),
            tasks: Vec::new(),
            has_begun: resumed.is_some(),
            is_due: true,
            paused_at: None,
        });
        let has_changed = std::mem::replace(&mut running.script, script.clone()) != script;
        self.follow_pause(entity);
        if is_new || has_changed { self.equip(entity, insists && !is_new) } else { Ok(()) }
    }

    /// Gives it its script's functions and fields. With `insists`, a field that was given anew replaces what the script made of it.
    fn equip(&mut self, entity: Entity, insists: bool) -> Result<()> {
        let Some(script) = self.scripts.running.get(&entity).map(|running| running.script.clone()) else {
            return Ok(());
        };
        let (vm, module) = (self.vm()?, self.module(&script.path)?);
        self.hold_exports(entity, &module).map_err(|why| Error::in_file(script.path.as_str(), why))?;
        let (fields, scope) =
            (module.fields(&script.fields)?, vm.kit.scope(&vm.lua, self, entity).map_err(plain)?);
        let Some(running) = self.scripts.running.get_mut(&entity) else { return Ok(()) };
        let (old, serial) = (std::mem::replace(&mut running.fields, fields.clone()), running.serial);
        running.is_due |= running.module.replace(Arc::clone(&module)).is_none();
        for (set, callback) in
            [(&mut self.scripts.ticking, &module.tick), (&mut self.scripts.listening, &module.on_event)]
        {
            if callback.is_some() {
                set.insert(serial, entity)
            } else {
                set.remove(&serial)
            };
        }
        scope.set_metatable(Some(module.class.clone())).map_err(plain)?;
        let is_taken = |name: &str, value| {
            let present = scope.raw_get::<LuaValue>(name).unwrap_or_default();
            match old.get(name) {
                Some(was) if was.is_nothing() => false,
                Some(was) => {
                    was != value && (insists || vm.kit.value(&present).is_ok_and(|present| present == *was))
                }
                None => present.is_nil(),
            }
        };
        let taken = fields
            .iter()
            .filter(|(name, value)| is_taken(name, *value))
            .map(|(name, value)| (name.clone(), value.clone()));
        let fill = || vm.kit.fill(&vm.lua, self, &scope, &taken.collect(), Purpose::Passing);
        vm.kit.meter.on_behalf_of(module.account, fill).map_err(plain)
    }

    /// Each entity has its own copy of what its script exports.
    fn hold_exports(&mut self, entity: Entity, module: &Module) -> Result<(), String> {
        if module.exports_size > SMALL {
            self.count_steps(module.exports_size);
            let (holdings, limits) = (&mut self.scripts.holdings, &self.scripts.limits);
            let slot = Slot::new(Some(entity), "exports");
            let growth = module.exports_size.saturating_sub(holdings.bytes_in(slot));
            holdings.admit(module.account, growth, limits).map_err(|limit| limit.describe(limits))?;
            holdings.keep(module.account, slot, module.exports_size);
        }
        Ok(())
    }

    fn begin_script(&mut self, entity: Entity) {
        let Some(module) = self.active_module(entity) else { return };
        let Some(running) = self.scripts.running.get_mut(&entity).filter(|running| running.is_due) else {
            return;
        };
        running.is_due = false;
        if !std::mem::replace(&mut running.has_begun, true) {
            self.callback(entity, Role::Init, module.init.as_ref(), None);
        }
        self.begin_run(entity);
    }

    /// Unless `init` still waits.
    pub(super) fn begin_run(&mut self, entity: Entity) {
        let running = self
            .scripts
            .running
            .get(&entity)
            .filter(|it| it.tasks.iter().all(|task| task.role != Role::Init));
        let module = running.and_then(|running| running.module.clone());
        self.callback(entity, Role::Run, module.as_ref().and_then(|module| module.run.as_ref()), None);
    }

    /// The module of a script that can be called now.
    pub(super) fn active_module(&self, entity: Entity) -> Option<Arc<Module>> {
        self.scripts.running.get(&entity).filter(|_| self.is_active(entity))?.module.clone()
    }

    pub(super) fn stop_script(&mut self, entity: Entity, error: Error) {
        self.drop_tasks(entity, |_| true);
        self.scripts.running.get_mut(&entity).into_iter().for_each(|running| running.module = None);
        self.fault_of(entity, Err(error));
    }

    fn leave_script(&mut self, entity: Entity) {
        let module = self
            .scripts
            .running
            .get(&entity)
            .filter(|running| running.has_begun)
            .and_then(|it| it.module.clone());
        let reason = Value::from(Kind::Text(if self.is_clearing() { "cleared" } else { "removed" }.into()));
        self.callback(
            entity,
            Role::Exit,
            module.as_ref().and_then(|module| module.on_exit.as_ref()),
            Some(&reason),
        );
        self.drop_tasks(entity, |_| true);
        if let Some((running, vm)) = self.scripts.running.remove(&entity).zip(self.scripts.vm.as_ref()) {
            self.scripts.ticking.remove(&running.serial);
            self.scripts.listening.remove(&running.serial);
            vm.kit.known_scope(entity).map(|scope| scope.set_metatable(Some(vm.kit.plain.clone())));
        }
    }

    pub(crate) fn end_script(&mut self, entity: Entity) {
        self.leave_script(entity);
        self.scripts.resumed.remove(&entity);
    }

    /// Its table lasts for as long as a script holds it.
    pub(crate) fn release_scope(&mut self, entity: Entity) {
        self.scripts.holdings.release(entity);
        self.scripts.vm.as_ref().map(|vm| vm.kit.kept.raw_set(entity.to_bits().get() as i64, LuaValue::Nil));
    }

    /// Entities keep their variables. `run` starts again, and other waits end in the old code.
    pub(crate) fn reload_scripts(&mut self) {
        let stale = self.scripts.modules.iter().filter(|(_, (files, _))| !files.stale().is_empty());
        for path in Vec::from_iter(stale.map(|(path, _)| path.clone())) {
            let (files, mut module) = self.load_module(&path);
            let is_good = module.is_ok();
            if let Err(error) = &module {
                self.fault(error.clone());
                module = self.module(&path).or(module);
            }
            self.scripts.modules.insert(path.clone(), (files, module));
            // One that has stopped may have done so in a function of this script.
            for entity in self.oldest_first::<&Script>(|_| is_good) {
                if let Some(running) = self
                    .scripts
                    .running
                    .get_mut(&entity)
                    .filter(|running| running.script.path == path || running.module.is_none())
                {
                    running.is_due = true;
                    self.drop_tasks(entity, |role| matches!(role, Role::Run | Role::Tick));
                    self.scripts.touched.push(entity);
                    self.equip(entity, false).unwrap_or_else(|error| self.stop_script(entity, error));
                }
            }
        }
    }
}
