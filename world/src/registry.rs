//! Components by name.

mod accessor;
mod field;
mod fitting;
mod registered;

use std::any::TypeId;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use patchlight_files::suggestion;
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::accessor::Accessor;
pub(crate) use self::field::Field;
pub(crate) use self::registered::{Prototype, Registered};
use crate::check::Checks;
use crate::{Error, Result};

/// What can be [registered](crate::World::register): any type with `Default` and serde's two traits.
pub trait Component: Default + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Default + Serialize + DeserializeOwned + Send + Sync + 'static> Component for T {}

/// The keys of an entity in a file that are not components.
const RESERVED: [&str; 12] = [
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

#[derive(Default)]
pub(crate) struct Registry {
    by_name: BTreeMap<String, Arc<Registered>>,
    by_type: HashMap<TypeId, Arc<Registered>>,
    /// By their components, the deepest first.
    accessors: HashMap<TypeId, Vec<Accessor>>,
    /// The paths that have been resolved lately.
    fields: RefCell<HashMap<Box<str>, Arc<Field>>>,
    /// The components and file extensions of the cargo features that are off, each with its feature.
    pub left_out: Vec<(&'static str, &'static str)>,
    pub checks: Checks,
}

impl Registry {
    pub fn add<T: Component>(&mut self, name: &str, adjust: impl FnOnce(&mut Registered)) -> Result<()> {
        let refuse = |why: &str| Err(Error::new(format!("a component cannot be named `{name}`: {why}")));
        if name.is_empty() || !name.chars().all(|letter| letter.is_alphanumeric() || letter == '_') {
            return refuse("a name has only letters, digits and `_`");
        }
        match (self.find(name), self.of_type(TypeId::of::<T>())) {
            _ if RESERVED.contains(&name) => return refuse("files use that key"),
            (Some(other), _) if other.type_id != TypeId::of::<T>() => {
                return refuse(&format!("`{}` is taken", other.name));
            }
            (_, Some(own)) if own.name != name => {
                return refuse(&format!("its type is registered as `{}`", own.name));
            }
            (_, Some(_)) => return Ok(()),
            _ => {}
        }
        let mut new = Registered::of::<T>(name)?;
        adjust(&mut new);
        let new = Arc::new(new);
        self.by_type.insert(new.type_id, Arc::clone(&new));
        self.by_name.insert(name.into(), new);
        Ok(())
    }

    /// One of the kit's own: see [`Registered::copy`].
    pub fn add_built_in<T: Component + Clone + PartialEq>(
        &mut self,
        name: &str,
        check: Option<registered::Check>,
    ) -> Result<()> {
        self.add::<T>(name, |registered| {
            registered.copy = Some(|value| Ok(Box::new(value.decode::<T>()?)));
            registered.check = check;
        })
    }

    /// `path` starts with the name of `T`.
    pub fn add_accessor<T: Component, Part: Component>(
        &mut self,
        path: &str,
        reach: impl for<'a> Fn(&'a mut T, &str) -> Option<&'a mut Part> + Copy + Send + Sync + 'static,
    ) -> Result<()> {
        let mut keys = path.split('.');
        let component = self.require(keys.next().unwrap_or_default())?;
        if component.type_id != TypeId::of::<T>() {
            let given = std::any::type_name::<T>();
            return Err(Error::new(format!(
                "the accessor of `{path}` takes a `{given}`, which `{}` is not",
                component.name
            )));
        }
        let accessors = self.accessors.entry(TypeId::of::<T>()).or_default();
        accessors.push(Accessor::new(keys.map(String::from).collect(), reach)?);
        accessors.sort_by_key(|accessor| std::cmp::Reverse(accessor.depth()));
        self.fields.get_mut().clear();
        Ok(())
    }

    /// In any letter case.
    pub fn find(&self, name: &str) -> Option<&Arc<Registered>> {
        self.by_name.get(name).or_else(|| self.iter().find(|known| known.name.eq_ignore_ascii_case(name)))
    }

    pub fn of_type(&self, id: TypeId) -> Option<&Registered> {
        self.by_type.get(&id).map(|registered| &**registered)
    }

    pub fn require(&self, name: &str) -> Result<&Arc<Registered>> {
        self.find(name).ok_or_else(|| {
            self.lacks_feature(name).unwrap_or_else(|| {
                Error::new(format!("no component is registered as `{name}`{}", suggestion(name, self.keys())))
            })
        })
    }

    /// What an entity in a prefab can have.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(String::as_str).chain(["prefab", "entities", "state"])
    }

    pub fn lacks_feature(&self, what: &str) -> Option<Error> {
        let (_, feature) = self.left_out.iter().find(|(name, _)| name.eq_ignore_ascii_case(what))?;
        Some(Error::new(format!("`{what}` needs the feature `{feature}` of patchlight-world")))
    }

    /// In the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<Registered>> {
        self.by_name.values()
    }

    /// Resolves a path such as `transform.position.x`. Asking again is one look-up.
    pub fn field(&self, path: &str) -> Result<Arc<Field>> {
        /// A script can make up any number of paths, of any length.
        const REMEMBERED: usize = 4096;
        const LONGEST: usize = 256;
        if let Some(known) = self.fields.borrow().get(path) {
            return Ok(Arc::clone(known));
        }
        let name = path.split('.').next().unwrap_or_default();
        let mut field = Field::new(self.require(name)?, path);
        if let Some(accessors) = self.accessors.get(&field.component.type_id).filter(|_| !field.is_direct()) {
            field.setters = accessors.iter().filter_map(|accessor| accessor.setter(field.rest())).collect();
        }
        let (field, mut fields) = (Arc::new(field), self.fields.borrow_mut());
        if fields.len() == REMEMBERED {
            fields.clear();
        }
        if path.len() <= LONGEST {
            fields.insert(path.into(), Arc::clone(&field));
        }
        Ok(field)
    }
}
