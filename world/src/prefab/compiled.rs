//! A finished template, made ready to be spawned many times.

use std::sync::Arc;

use indexmap::IndexSet;
use patchlight_files::suggestion;

use super::template::{Template, join, parent_of};
use crate::registry::{Field, Registry};
use crate::{Component, Error, FilePath, Result, Value};

pub(crate) struct Prefab {
    pub path: FilePath,
    pub template: Template,
    /// These two have an entry for each of the template's parts.
    pub parents: Vec<Option<u32>>,
    /// What saves and live edits know a part by: its path, with a map's objects going by their ids, which outlast their names.
    pub ids: IndexSet<String>,
    /// For each of the template's links, the part that it leads to.
    pub targets: Vec<Option<u32>>,
}

impl Prefab {
    pub(super) fn new(path: FilePath, template: Template) -> Self {
        let index_of = |path: &str| template.parts.get_index_of(path).map(|index| index as u32);
        let parents = Vec::from_iter(template.parts.keys().map(|path| index_of(parent_of(path)?)));
        let mut ids = IndexSet::<String>::new();
        for ((path, part), parent) in template.parts.iter().zip(&parents) {
            let own = part.id.as_deref().unwrap_or_else(|| path.rsplit('/').next().unwrap_or_default());
            let mut id =
                join(parent.and_then(|parent| ids.get_index(parent as usize)).map_or("", |it| it), own);
            while ids.contains(&id) {
                id.push('\'');
            }
            ids.insert(id);
        }
        let targets = template.links.iter().map(|path| index_of(path)).collect();
        Self { path, template, parents, ids, targets }
    }

    pub fn len(&self) -> usize {
        self.parents.len()
    }

    /// The part and the field of a path such as `wing/sprite.tint`.
    #[inline]
    pub(super) fn resolve(&self, path: &str, registry: &Registry) -> Result<(u32, Arc<Field>)> {
        let resolved = match path.as_bytes().contains(&b'/').then(|| path.rsplit_once('/')).flatten() {
            None => registry.field(path).map(|field| (0, field)),
            Some((part, field)) => match self.template.parts.get_index_of(part) {
                Some(part) => registry.field(field).map(|field| (part as u32, field)),
                None => Err(Error::new(format!(
                    "no entity is named `{part}`{}",
                    suggestion(part, self.template.parts.keys().skip(1))
                ))),
            },
        };
        resolved.map_err(|error| self.blame(error))
    }

    /// An error with no place is put down to its file.
    pub(super) fn blame(&self, error: Error) -> Error {
        if error.path().is_some() { error } else { Error::in_file(self.path.as_str(), error.message()) }
    }

    /// One component of a part, if it has that.
    pub fn component<T: Component>(&self, part: usize, name: &str) -> Result<Option<T>> {
        self.template.parts[part].components.get(name).map(Value::to).transpose()
    }
}
