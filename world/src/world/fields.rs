//! Reaching components by name.

use hecs::Entity;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::World;
use super::entities::gone;
use crate::registry::Registered;
use crate::{Error, Result, Value};

/// Stands for the singletons, where a method takes an entity's fields or theirs.
#[derive(Clone, Copy, Debug)]
pub struct Singletons;

/// An [`Entity`] or the [`Singletons`].
#[derive(Clone, Copy, Debug)]
pub struct Holder(Option<Entity>);

impl From<Entity> for Holder {
    fn from(entity: Entity) -> Self {
        Self(Some(entity))
    }
}

impl From<Singletons> for Holder {
    fn from(_: Singletons) -> Self {
        Self(None)
    }
}

impl World {
    fn store(&self, holder: Holder) -> (&hecs::World, Entity) {
        holder.0.map_or((&self.singletons.0, self.singletons.1), |entity| (&self.ecs, entity))
    }

    /// The names of the registered components that it has.
    pub fn components(&self, holder: impl Into<Holder>) -> Vec<&str> {
        let (ecs, entity) = self.store(holder.into());
        self.registry
            .iter()
            .filter(|(_, registered)| (registered.has)(ecs, entity))
            .map(|(name, _)| name)
            .collect()
    }

    /// Reads a component, or a part of one such as `transform.position.x`, as any type that fits, or as a [`Value`].
    pub fn field<T: DeserializeOwned>(&self, holder: impl Into<Holder>, path: &str) -> Result<T> {
        Ok(self.value(holder.into(), path)?.decode().map_err(|mistake| mistake.within(path))?)
    }

    /// Replaces a component or a part of one. A component that it lacks is added. A refused value changes nothing.
    ///
    /// The component is made anew, so what serde skips goes back to its default.
    pub fn set_field(&mut self, holder: impl Into<Holder>, path: &str, value: impl Serialize) -> Result<()> {
        self.set_value(holder.into(), path, Value::new(value)?)
    }

    /// Takes a component away by its name, and says whether it was there.
    pub fn remove_component(&mut self, holder: impl Into<Holder>, name: &str) -> Result<bool> {
        let (_, registered) = self.registry.require(name)?;
        Ok(match holder.into().0 {
            Some(entity) => self.remove_with(entity, registered.type_id, registered.remove),
            None => (registered.remove)(&mut self.singletons.0, self.singletons.1),
        })
    }

    pub(crate) fn read(&self, holder: Holder, registered: &Registered) -> Result<Option<Value>> {
        let (ecs, entity) = self.store(holder);
        if !ecs.contains(entity) {
            return Err(gone(entity));
        }
        if holder.0.is_some_and(|entity| self.behaviours.running.contains(&(entity, registered.type_id))) {
            return Err(Error::new(
                "a behaviour is out of the world while its callback runs; use its `self`",
            ));
        }
        let value = (registered.read)(ecs, entity).transpose()?;
        self.count_read(|| value.as_ref().map_or(0, Value::size));
        Ok(value)
    }

    pub(crate) fn value(&self, holder: Holder, path: &str) -> Result<Value> {
        let (name, rest) = path.split_once('.').unwrap_or((path, ""));
        let (_, registered) = self.registry.require(name)?;
        let whole = match (self.read(holder, &registered)?, holder.0) {
            (Some(whole), _) => whole,
            (None, Some(entity)) => {
                return Err(Error::new(format!("{} has no `{name}`", self.describe(entity))));
            }
            (None, None) => registered.default()?,
        };
        whole.require(rest).map_err(|error| Error::new(format!("`{path}`: {error}")))
    }

    pub(crate) fn set_value(&mut self, holder: Holder, path: &str, value: Value) -> Result<()> {
        let (name, rest) = path.split_once('.').unwrap_or((path, ""));
        let (_, registered) = self.registry.require(name)?;
        let whole = match self.read(holder, &registered)? {
            _ if rest.is_empty() => registered.completed(name, &value)?,
            present => {
                let mut whole = present.map_or_else(|| registered.default(), Ok)?;
                whole.set(rest, value).map_err(|error| Error::new(format!("`{path}`: {error}")))?;
                whole
            }
        };
        self.write(holder, name, &whole)?;
        holder.0.into_iter().for_each(|entity| self.changed(entity));
        Ok(())
    }

    /// The caller says when the entity has [changed](Self::changed).
    pub(crate) fn write(&mut self, holder: Holder, name: &str, whole: &Value) -> Result<()> {
        let (_, registered) = self.registry.require(name)?;
        self.count_written(|| whole.size());
        match holder.0 {
            Some(entity) => registered.write(name, &mut self.ecs, entity, whole),
            None => registered.write(name, &mut self.singletons.0, self.singletons.1, whole),
        }
    }
}
