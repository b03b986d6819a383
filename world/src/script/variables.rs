//! The variables of scripts, from Rust and in saves.

use mlua::Table;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::convert::Purpose;
use super::errors::plain;
use super::vm::Vm;
use crate::value::Kind;
use crate::world::gone;
use crate::{Error, Result, Scope, Value, World};

/// Among an entity's saved variables, it says that `init` has run, and lists what the script exported.
const BEGUN: &str = "@begun";

impl Vm {
    fn known(&self, scope: Scope) -> Option<Table> {
        match scope {
            Scope::Game => Some(self.kit.game.clone()),
            Scope::Scene => Some(self.kit.scene.clone()),
            Scope::Entity(entity) => self.kit.known_scope(entity),
        }
    }

    fn table(&self, world: &World, scope: Scope) -> Result<Table> {
        match scope {
            Scope::Game => Ok(self.kit.game.clone()),
            Scope::Scene => Ok(self.kit.scene.clone()),
            Scope::Entity(entity) if world.contains(entity) => {
                self.kit.scope(&self.lua, world, entity).map_err(plain)
            }
            Scope::Entity(entity) => Err(gone(entity)),
        }
    }
}

impl World {
    /// Reads a variable of a scope, or of the next wider one that has it. Ask for an `Option` if it may be `nil`.
    pub fn variable<T: DeserializeOwned>(&self, scope: impl Into<Scope>, name: &str) -> Result<T> {
        Ok(self.lookup(scope.into(), name)?.decode().map_err(|mistake| mistake.within(name))?)
    }

    fn lookup(&self, scope: Scope, name: &str) -> Result<Value> {
        let Some(vm) = &self.scripts.vm else { return Ok(Value::default()) };
        let wider = [Scope::Scene, Scope::Game].into_iter().filter(|_| scope != Scope::Game);
        let tables = [scope].into_iter().chain(wider).filter_map(|scope| vm.known(scope));
        let found =
            tables.filter_map(|table| table.raw_get::<mlua::Value>(name).ok()).find(|value| !value.is_nil());
        vm.kit.value(&found.unwrap_or_default()).map_err(|why| Error::new(format!("`{name}`: {why}")))
    }

    #[cfg(feature = "draw")]
    pub(crate) fn watched_variable(&self, entity: hecs::Entity, name: &str) -> Result<Value> {
        self.lookup(entity.into(), name)
    }

    /// Sets a variable of a scope.
    pub fn set_variable(&mut self, scope: impl Into<Scope>, name: &str, value: impl Serialize) -> Result<()> {
        let vm = self.vm()?;
        vm.kit
            .fill(
                &vm.lua,
                self,
                &vm.table(self, scope.into())?,
                &[(name.into(), Value::new(value)?)].into(),
                Purpose::Passing,
            )
            .map_err(plain)
    }

    pub(crate) fn clear_scene_scope(&mut self) {
        self.scripts.vm.as_ref().map(|vm| vm.kit.scene.clear());
    }

    /// Nothing, if there is nothing to save.
    pub(crate) fn saved_scope(&self, scope: Scope) -> Result<Value> {
        let Some((vm, table)) = self.scripts.vm.as_ref().and_then(|vm| Some((vm, vm.known(scope)?))) else {
            return Ok(Value::default());
        };
        let mut entries =
            vm.kit.saved_entries(&table).map_err(|why| Error::new(format!("the variable {why}")))?;
        if let Scope::Entity(entity) = scope {
            let running = self.scripts.running.get(&entity).filter(|it| it.has_begun);
            let exported = running.map(|it| it.fields.keys().cloned().collect()).or(self
                .scripts
                .resumed
                .get(&entity)
                .cloned());
            entries.extend(exported.map(Value::new).transpose()?.map(|names| (BEGUN.into(), names)));
        }
        Ok(if entries.is_empty() { Value::default() } else { Kind::Table(entries).into() })
    }

    pub(crate) fn check_scope(&self, saved: &Value) -> Result<()> {
        if saved.is_nothing() { Ok(()) } else { saved.table().map(drop) }
    }

    pub(crate) fn restore_scope(&mut self, scope: Scope, saved: &Value) -> Result<()> {
        self.scripts.vm.as_ref().and_then(|vm| vm.known(scope)).map(|table| table.clear());
        let Some(mut entries) = saved.entries().cloned() else { return Ok(()) };
        if let (Scope::Entity(entity), Some(exported)) = (scope, entries.remove(BEGUN)) {
            self.scripts.resumed.insert(entity, exported.to().unwrap_or_default());
        }
        let vm = self.vm()?;
        vm.kit.fill(&vm.lua, self, &vm.table(self, scope)?, &entries, Purpose::Saving).map_err(plain)
    }
}
