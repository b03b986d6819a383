//! Reaching components by name.

use hecs::Entity;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::World;
use super::entities::gone;
use crate::registry::{Field, Registered};
use crate::{Component, Error, Result, Value};

/// Stands for the singletons, where a method takes an entity's fields or theirs.
#[derive(Clone, Copy, Debug)]
pub struct Singletons;

/// An [`Entity`] or the [`Singletons`].
#[derive(Clone, Copy, Debug)]
pub struct Holder(pub(crate) Option<Entity>);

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
    pub(crate) fn store(&self, holder: Holder) -> (&hecs::World, Entity) {
        holder.0.map_or((&self.singletons.0, self.singletons.1), |entity| (&self.ecs, entity))
    }

    pub(crate) fn store_mut(&mut self, holder: Holder) -> (&mut hecs::World, Entity) {
        match holder.0 {
            Some(entity) => (&mut self.ecs, entity),
            None => (&mut self.singletons.0, self.singletons.1),
        }
    }

    /// The names of the registered components that it has.
    pub fn components(&self, holder: impl Into<Holder>) -> Vec<&str> {
        self.registered_on(holder.into()).map(|registered| registered.name.as_str()).collect()
    }

    /// In the order of their names.
    pub(crate) fn registered_on(&self, holder: Holder) -> impl Iterator<Item = &Registered> {
        let (ecs, entity) = self.store(holder);
        let types = ecs.entity(entity).into_iter().flat_map(|it| it.component_types());
        let mut found =
            smallvec::SmallVec::<[_; 8]>::from_iter(types.filter_map(|id| self.registry.of_type(id)));
        found.sort_unstable_by_key(|registered| &registered.name);
        found.into_iter()
    }

    /// Reads a component, or a part of one such as `transform.position.x`, as any type that fits, or as a [`Value`].
    pub fn field<T: DeserializeOwned>(&self, holder: impl Into<Holder>, path: &str) -> Result<T> {
        Ok(self.value(holder.into(), path)?.decode().map_err(|mistake| mistake.within(path))?)
    }

    /// Replaces a component or a part of one. A component that it lacks is added. A refused value changes nothing.
    ///
    /// Setting a part leaves the rest alone, also the fields that serde skips.
    pub fn set_field(&mut self, holder: impl Into<Holder>, path: &str, value: impl Serialize) -> Result<()> {
        self.set_value(holder.into(), path, &Value::new(value)?)
    }

    /// Shows the way to a part that serde can only make anew: one in an `Option` or an enum, or any of a type with
    /// `flatten`, `from` or its own `Deserialize`. Its fields are then set in place too.
    ///
    /// ```
    /// # use patchlight_world::*;
    /// # use serde::{Deserialize, Serialize};
    /// #[derive(Default, Serialize, Deserialize)]
    /// struct Shield { charge: f32, #[serde(skip)] hits: u32 }
    ///
    /// #[derive(Default, Serialize, Deserialize)]
    /// struct Ship { shield: Option<Shield> }
    ///
    /// # let mut world = World::new(&Files::new());
    /// world.register::<Ship>("ship")?;
    /// world.register_part("ship.shield", |ship: &mut Ship| ship.shield.as_mut())?;
    ///
    /// let ship = world.spawn((Ship { shield: Some(Shield { charge: 1.0, hits: 3 }) },));
    /// world.set_field(ship, "ship.shield.charge", 0.5)?;
    /// assert_eq!(world.get::<Ship>(ship).and_then(|ship| Some(ship.shield.as_ref()?.hits)), Some(3));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// A flattened part has the path of the struct that holds it.
    pub fn register_part<T: Component, Part: Component>(
        &mut self,
        path: &str,
        reach: fn(&mut T) -> Option<&mut Part>,
    ) -> Result<()> {
        self.registry.add_accessor(path, move |whole, _| reach(whole))
    }

    /// As [`register_part`](Self::register_part), for each entry of the map at `path`:
    /// `world.register_entries("bag.items", |bag: &mut Bag, key| bag.items.get_mut(key))`.
    pub fn register_entries<T: Component, Part: Component>(
        &mut self,
        path: &str,
        reach: for<'a> fn(&'a mut T, &str) -> Option<&'a mut Part>,
    ) -> Result<()> {
        self.registry.add_accessor(&format!("{path}.*"), reach)
    }

    /// Takes a component away by its name, and says whether it was there.
    pub fn remove_component(&mut self, holder: impl Into<Holder>, name: &str) -> Result<bool> {
        let &Registered { type_id, remove, .. } = &**self.registry.require(name)?;
        Ok(match holder.into().0 {
            Some(entity) => self.remove_with(entity, type_id, remove),
            None => remove(&mut self.singletons.0, self.singletons.1),
        })
    }

    pub(crate) fn value(&self, holder: Holder, path: &str) -> Result<Value> {
        self.read_field(holder, &*self.registry.field(path)?)
    }

    pub(crate) fn set_value(&mut self, holder: Holder, path: &str, value: &Value) -> Result<()> {
        self.write_field(holder, &*self.registry.field(path)?, value)
    }

    #[inline]
    fn refuse_lent(&self, holder: Holder, registered: &Registered) -> Result<()> {
        match holder.0.is_some_and(|entity| self.entities.lent.contains(&(entity, registered.type_id))) {
            true => {
                Err(Error::new("a behaviour is out of the world while its callback runs; use its `self`"))
            }
            false => Ok(()),
        }
    }

    /// A whole component, if it has that.
    pub(crate) fn read(&self, holder: Holder, registered: &Registered) -> Result<Option<Value>> {
        let (ecs, entity) = self.store(holder);
        if !ecs.contains(entity) {
            return Err(gone(entity));
        }
        self.refuse_lent(holder, registered)?;
        let value = (registered.pick)(ecs, entity, &[]).transpose()?;
        self.count_read(|| value.as_ref().map_or(0, Value::size));
        Ok(value)
    }

    /// For a field of structs that holds a number, a flag or a vector, this allocates nothing.
    #[inline]
    pub(crate) fn read_field(&self, holder: Holder, field: &Field) -> Result<Value> {
        let ((ecs, entity), (outer, _)) = (self.store(holder), field.split());
        self.refuse_lent(holder, &field.component)?;
        let Some(part) = (field.component.pick)(ecs, entity, outer).transpose()? else {
            return self.read_from_whole(holder, field);
        };
        self.count_read(|| part.size());
        field.within(part)
    }

    #[cold]
    fn read_from_whole(&self, holder: Holder, field: &Field) -> Result<Value> {
        let whole = match (self.read(holder, &field.component)?, holder.0) {
            (Some(whole), _) => whole,
            (None, Some(entity)) => {
                return Err(Error::new(format!(
                    "{} has no `{}`",
                    self.describe(entity),
                    field.component.name
                )));
            }
            (None, None) => field.component.default.clone(),
        };
        whole.require(field.rest()).map_err(|error| field.blame(&error))
    }

    /// As [`read_field`](Self::read_field), this allocates nothing for most fields.
    #[inline]
    pub(crate) fn write_field(&mut self, holder: Holder, field: &Field, value: &Value) -> Result<()> {
        self.write_field_quietly(holder, field, value)?;
        if let Some(entity) = holder.0 {
            let systems = self.enrol(entity, field.component.type_id);
            if systems != 0 {
                self.tell_changed(entity, systems);
                self.reap();
            }
        }
        Ok(())
    }

    /// The caller says when the entity has [changed](Self::changed).
    #[inline]
    pub(crate) fn write_field_quietly(&mut self, holder: Holder, field: &Field, value: &Value) -> Result<()> {
        self.refuse_lent(holder, &field.component)?;
        let (ecs, entity) = self.store_mut(holder);
        let by_accessor = field.setters.iter().find_map(|set| set(ecs, entity, value));
        match by_accessor.map(Ok).or_else(|| (field.component.set)(ecs, entity, field, value)) {
            Some(Ok([before, after])) => {
                self.count_read(|| before);
                self.count_written(|| after);
                Ok(())
            }
            Some(Err(error)) => Err(error),
            None => self.write_into_whole(holder, field, value),
        }
    }

    /// For a whole component, for one that is not there yet, and for a field that cannot be reached by itself.
    #[cold]
    fn write_into_whole(&mut self, holder: Holder, field: &Field, value: &Value) -> Result<()> {
        let (registered, present) = (&*field.component, self.read(holder, &field.component)?);
        if field.rest().is_empty() {
            return self.write(holder, registered, &registered.completed(value)?);
        }
        let whole = registered.with_field(present.as_ref().unwrap_or(&registered.default), field, value)?;
        self.update(holder, registered, &whole)
    }

    /// Adds or replaces a component. The caller says when the entity has [changed](Self::changed).
    pub(crate) fn write(&mut self, holder: Holder, registered: &Registered, whole: &Value) -> Result<()> {
        self.count_written(|| whole.size());
        let (ecs, entity) = self.store_mut(holder);
        (registered.write)(ecs, entity, whole).map_err(|mistake| mistake.within(&registered.name))?;
        holder.0.map(|entity| self.enrol(entity, registered.type_id));
        Ok(())
    }

    /// The same for a value that is known to fit. A component that is there keeps the fields that serde skips.
    pub(crate) fn update(&mut self, holder: Holder, registered: &Registered, whole: &Value) -> Result<()> {
        let (ecs, entity) = self.store_mut(holder);
        match (registered.overwrite)(ecs, entity, whole) {
            Some(outcome) => {
                self.count_written(|| whole.size());
                Ok(outcome.map_err(|mistake| mistake.within(&registered.name))?)
            }
            None => self.write(holder, registered, whole),
        }
    }
}
