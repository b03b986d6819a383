//! Components by name.

use std::any::TypeId;
use std::collections::BTreeMap;

use hecs::Entity;
use patchlight_files::suggestion;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::value::{Kind, Mistake};
use crate::{Error, Result, Value};

/// What can be [registered](crate::World::register): any type with `Default` and serde's two traits.
pub trait Component: Default + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Default + Serialize + DeserializeOwned + Send + Sync + 'static> Component for T {}

/// The keys of an entity in a file that are not components.
pub(crate) const RESERVED: [&str; 12] = [
    "kept",
    "kind",
    "format",
    "prefab",
    "entities",
    "singletons",
    "state",
    "name",
    "parent",
    "instance",
    "variables",
    "self",
];

/// All that the kit needs of one type.
#[derive(Clone, Copy)]
pub(crate) struct Registered {
    pub type_id: TypeId,
    default: fn() -> Result<Value>,
    normal: fn(&Value) -> Result<Result<Value>, Mistake>,
    pub has: fn(&hecs::World, Entity) -> bool,
    pub read: fn(&hecs::World, Entity) -> Option<Result<Value>>,
    write: fn(&mut hecs::World, Entity, &Value) -> Result<(), Mistake>,
    pub remove: fn(&mut hecs::World, Entity) -> bool,
}

impl Registered {
    fn of<T: Component>() -> Self {
        Self {
            type_id: TypeId::of::<T>(),
            default: || Value::new(T::default()),
            normal: |value| value.decode::<T>().map(Value::new),
            has: |ecs, entity| ecs.satisfies::<&T>(entity),
            read: |ecs, entity| ecs.get::<&T>(entity).ok().map(|component| Value::new(&*component)),
            write: |ecs, entity, value| {
                let component = value.decode::<T>()?;
                match ecs.query_one_mut::<&mut T>(entity) {
                    Ok(place) => *place = component,
                    Err(_) => ecs.insert_one(entity, component).map_err(Mistake::new)?,
                }
                Ok(())
            },
            remove: |ecs, entity| ecs.remove_one::<T>(entity).is_ok(),
        }
    }

    pub fn default(&self) -> Result<Value> {
        (self.default)()
    }

    /// Lays `over` on `base`, or on the default, and checks the result. `true` stands for no change.
    pub fn overlaid(&self, name: &str, base: Option<Value>, over: &Value) -> Result<Value> {
        let mut value = base.map_or_else(self.default, Ok)?;
        if over.kind != Kind::Flag(true) || self.is_flag() {
            value.merge(over);
        }
        self.normal(name, &value)
    }

    /// A whole value, with the default's fields where it has none.
    pub fn completed(&self, name: &str, value: &Value) -> Result<Value> {
        if value.kind == Kind::Flag(true) && !self.is_flag() {
            return self.default();
        }
        let mut whole = value.clone();
        whole.complete(&self.default()?);
        self.normal(name, &whole)
    }

    /// The value as the type itself would write it.
    pub fn normal(&self, name: &str, value: &Value) -> Result<Value> {
        (self.normal)(value).map_err(|mistake| mistake.within(name))?
    }

    pub fn write(&self, name: &str, ecs: &mut hecs::World, entity: Entity, value: &Value) -> Result<()> {
        Ok((self.write)(ecs, entity, value).map_err(|mistake| mistake.within(name))?)
    }

    /// If so, `true` and `false` are its values, and neither add nor remove it.
    pub fn is_flag(&self) -> bool {
        (self.default)().is_ok_and(|default| matches!(default.kind, Kind::Flag(_)))
    }
}

#[derive(Default)]
pub(crate) struct Registry(BTreeMap<String, Registered>);

impl Registry {
    pub fn add<T: Component>(&mut self, name: &str) -> Result<()> {
        let refuse = |why: &str| Err(Error::new(format!("a component cannot be named `{name}`: {why}")));
        if name.is_empty() || !name.chars().all(|letter| letter.is_alphanumeric() || letter == '_') {
            return refuse("a name has only letters, digits and `_`");
        }
        let new = Registered::of::<T>();
        match self
            .iter()
            .find(|(other, known)| other.eq_ignore_ascii_case(name) || known.type_id == new.type_id)
        {
            _ if RESERVED.contains(&name) => return refuse("files use that key"),
            Some((other, known)) if known.type_id != new.type_id => {
                return refuse(&format!("`{other}` is taken"));
            }
            Some((other, _)) if other != name => {
                return refuse(&format!("its type is registered as `{other}`"));
            }
            _ => {}
        }
        new.normal(name, &new.default()?)?;
        self.0.insert(name.into(), new);
        Ok(())
    }

    /// With its name as it was registered.
    pub fn find(&self, name: &str) -> Option<(&str, Registered)> {
        let found = self
            .0
            .get_key_value(name)
            .or_else(|| self.0.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)));
        found.map(|(name, registered)| (name.as_str(), *registered))
    }

    pub fn require(&self, name: &str) -> Result<(&str, Registered)> {
        self.find(name).ok_or_else(|| {
            let known = self.0.keys().map(String::as_str).chain(["prefab", "entities", "state"]);
            Error::new(format!("no component is registered as `{name}`{}", suggestion(name, known)))
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Registered)> {
        self.0.iter().map(|(name, registered)| (name.as_str(), registered))
    }

    /// Every component that the entity has.
    pub fn read_all(&self, ecs: &hecs::World, entity: Entity) -> Result<Vec<(&str, Value)>> {
        let present =
            self.iter().filter_map(|(name, registered)| Some((name, (registered.read)(ecs, entity)?)));
        present
            .map(|(name, value)| Ok((name, value.map_err(|error| Error::new(format!("`{name}`: {error}")))?)))
            .collect()
    }
}
