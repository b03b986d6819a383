//! The components of one part of a prefab. Each is shared with the nested prefab that it is from, until it is overridden.

use std::sync::{Arc, OnceLock};

use hecs::{Entity, EntityBuilder};

use crate::registry::{Prototype, Registered};
use crate::{Result, Value};

/// In the order of their names.
#[derive(Clone, Default)]
pub(crate) struct Components(Vec<Arc<Stored>>);

/// One whole component, as its type would write it.
pub(crate) struct Stored {
    pub component: Arc<Registered>,
    pub value: Value,
    /// If so, it has to wait until the entities that it links to are there.
    pub has_links: bool,
    pub size: usize,
    /// These two are worked out when they are first of use.
    prototype: OnceLock<Option<Prototype>>,
    exact: OnceLock<Result<Value>>,
}

impl Components {
    fn search(&self, name: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|stored| stored.component.name.as_str().cmp(name))
    }

    pub fn stored(&self, name: &str) -> Option<&Arc<Stored>> {
        self.search(name).ok().map(|index| &self.0[index])
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.stored(name).map(|stored| &stored.value)
    }

    pub fn insert(&mut self, component: &Arc<Registered>, value: Value) {
        let new = Arc::new(Stored {
            component: Arc::clone(component),
            has_links: value.has_links(),
            size: Value::KEY_SIZE + component.name.len() + value.size(),
            value,
            prototype: OnceLock::new(),
            exact: OnceLock::new(),
        });
        match self.search(&component.name) {
            Ok(index) => self.0[index] = new,
            Err(index) => self.0.insert(index, new),
        }
    }

    pub fn remove(&mut self, name: &str) {
        self.search(name).map(|index| self.0.remove(index)).ok();
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Arc<Stored>> {
        self.0.iter()
    }

    /// About how many bytes they take, with what they share.
    pub fn size(&self) -> usize {
        self.iter().map(|stored| stored.size).sum::<usize>()
            + if self.0.is_empty() { 0 } else { Value::TABLE_SIZE }
    }

    /// A copy with other links.
    pub fn relinked(&self, relink: impl Fn(&Value) -> Value) -> Self {
        let mut copy = self.clone();
        for stored in self.iter().filter(|stored| stored.has_links) {
            copy.insert(&stored.component, relink(&stored.value));
        }
        copy
    }
}

impl Stored {
    /// One that only a part of a large scene has is needed once, and is not worth keeping.
    #[inline]
    fn prototype(self: &Arc<Self>, is_worth_it: bool) -> Option<&Prototype> {
        match self.prototype.get() {
            Some(known) => known.as_ref(),
            None if is_worth_it || Arc::strong_count(self) > 2 => {
                self.prototype.get_or_init(|| self.component.prototype(&self.value)).as_ref()
            }
            None => None,
        }
    }

    #[inline]
    pub fn build(self: &Arc<Self>, builder: &mut EntityBuilder, is_spawned_often: bool) -> Result<()> {
        let value = match self.prototype(is_spawned_often) {
            Some(Prototype::Copied(original)) => {
                original.copy_to(builder);
                return Ok(());
            }
            Some(Prototype::Read(compact)) => compact,
            None => &self.value,
        };
        Ok((self.component.build)(builder, value)?)
    }

    /// Whether an entity's is known to be just as this would make it.
    pub fn is_untouched(self: &Arc<Self>, ecs: &hecs::World, entity: Entity) -> bool {
        !self.has_links
            && matches!(self.prototype(false), Some(Prototype::Copied(original)) if original.equals(ecs, entity))
    }

    /// As a save has it. It is only right if it has no links.
    pub fn exact(&self) -> Result<&Value> {
        self.exact.get_or_init(|| self.component.exact(&self.value)).as_ref().map_err(Clone::clone)
    }
}
