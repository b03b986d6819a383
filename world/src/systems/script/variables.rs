//! The variables of scripts, from Rust.

use mlua::Table;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Scripts;
use super::errors::plain;
use super::vm::Vm;
use crate::world::gone;
use crate::{Error, Result, Scope, Value, World};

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

pub(super) fn lookup(world: &World, scope: Scope, name: &str) -> Result<Value> {
    let Some(vm) = &Scripts::of(world).vm else { return Ok(Value::default()) };
    let wider = [Scope::Scene, Scope::Game].into_iter().filter(|_| scope != Scope::Game);
    let tables = [scope].into_iter().chain(wider).filter_map(|scope| vm.known(scope));
    let found =
        tables.filter_map(|table| table.raw_get::<mlua::Value>(name).ok()).find(|value| !value.is_nil());
    vm.kit.value(&found.unwrap_or_default()).map_err(|why| Error::new(format!("`{name}`: {why}")))
}

impl World {
    /// Reads a variable of a scope, or of the next wider one that has it. Ask for an `Option` if it may be `nil`.
    pub fn variable<T: DeserializeOwned>(&self, scope: impl Into<Scope>, name: &str) -> Result<T> {
        Ok(lookup(self, scope.into(), name)?.decode().map_err(|mistake| mistake.within(name))?)
    }

    /// Sets a variable of a scope.
    pub fn set_variable(&mut self, scope: impl Into<Scope>, name: &str, value: impl Serialize) -> Result<()> {
        let vm = Vm::of(self)?;
        let table = vm.table(self, scope.into())?;
        vm.kit.fill(&vm.lua, self, &table, [(&name.into(), &Value::new(value)?)]).map_err(plain)
    }
}
