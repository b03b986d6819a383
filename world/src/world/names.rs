//! Finding entities by name.

use std::collections::VecDeque;
use std::sync::Arc;

use hecs::Entity;
use indexmap::IndexMap;
use smol_str::SmolStr;

use super::hierarchy::STEPS;
use super::{Meta, World, gone};
use crate::Result;

/// One pointer wide, since every entity has one, and shared by the instances of a prefab.
#[derive(Clone, Debug, Default)]
pub(crate) struct Name(Option<Arc<SmolStr>>);

impl Name {
    pub fn as_str(&self) -> &str {
        self.0.as_deref().map_or("", SmolStr::as_str)
    }
}

impl From<&str> for Name {
    fn from(name: &str) -> Self {
        Self((!name.is_empty()).then(|| Arc::new(name.into())))
    }
}

#[derive(Default)]
pub(super) struct Names {
    bearers: IndexMap<SmolStr, Bearers, foldhash::fast::RandomState>,
    /// The index of the one that was last added to, since entities are often spawned in crowds.
    recent: usize,
}

/// The entities of one name with their ages, oldest first. One that has lost the name stays as `None` for a while, so
/// that the others need not move up.
#[derive(Default)]
pub(super) struct Bearers {
    all: VecDeque<(u64, Option<Entity>)>,
    count: usize,
}

impl Bearers {
    fn search(&self, serial: u64) -> Result<usize, usize> {
        match (self.all.front(), self.all.back()) {
            (Some(oldest), _) if oldest.0 == serial => Ok(0),
            (_, Some(newest)) if newest.0 < serial => Err(self.all.len()),
            _ => self.all.binary_search_by_key(&serial, |bearer| bearer.0),
        }
    }

    pub fn add(&mut self, serial: u64, entity: Entity) {
        match self.search(serial) {
            Ok(index) => self.all[index].1 = Some(entity),
            Err(index) if index == self.all.len() => self.all.push_back((serial, Some(entity))),
            Err(index) => self.all.insert(index, (serial, Some(entity))),
        }
        self.count += 1;
    }

    fn iter(&self) -> impl Iterator<Item = Entity> {
        self.all.iter().filter_map(|bearer| bearer.1)
    }
}

impl Names {
    /// Those of a name, to add one to. The empty name has none.
    pub fn place_for(&mut self, name: &Name) -> Option<&mut Bearers> {
        let name = name.0.as_deref()?;
        if self.bearers.get_index(self.recent).is_none_or(|(recent, _)| recent != name) {
            let entry = self.bearers.entry(name.clone());
            self.recent = entry.index();
            entry.or_default();
        }
        Some(&mut self.bearers[self.recent])
    }

    pub fn remove(&mut self, name: &str, serial: u64) {
        let Some(bearers) = self.bearers.get_mut(name) else { return };
        let Ok(index) = bearers.search(serial) else { return };
        bearers.all[index].1 = None;
        bearers.count -= 1;
        while bearers.all.pop_front_if(|oldest| oldest.1.is_none()).is_some() {}
        if bearers.count == 0 {
            self.bearers.swap_remove(name);
        } else if bearers.all.len() > 2 * bearers.count {
            bearers.all.retain(|bearer| bearer.1.is_some());
        }
    }
}

impl World {
    /// Its name. That of one that is gone is empty.
    pub fn name(&self, entity: Entity) -> String {
        self.get::<Meta>(entity).map(|meta| meta.name().into()).unwrap_or_default()
    }

    /// Names it, for [`find`](Self::find).
    pub fn set_name(&mut self, entity: Entity, name: &str) -> Result<()> {
        let meta = self.ecs.query_one_mut::<&mut Meta>(entity).map_err(|_| gone(entity))?;
        self.entities.names.remove(std::mem::replace(&mut meta.name, name.into()).as_str(), meta.serial);
        if let Some(bearers) = self.entities.names.place_for(&meta.name) {
            bearers.add(meta.serial, entity);
        }
        Ok(())
    }

    /// The oldest entity of a name. `door/hinge` is the child `hinge` of a `door`.
    pub fn find(&self, path: &str) -> Option<Entity> {
        self.find_all(path).next()
    }

    /// All that have a name or a path, oldest first.
    pub fn find_all(&self, path: &str) -> impl Iterator<Item = Entity> {
        let (first, rest) = path.split_once('/').unwrap_or((path, ""));
        let bearers = self.entities.names.bearers.get(first).into_iter().flat_map(Bearers::iter);
        bearers.filter_map(move |entity| self.child(entity, rest))
    }

    /// The entity at a path of names under another.
    pub fn child(&self, entity: Entity, path: &str) -> Option<Entity> {
        let mut names = path.split('/').filter(|name| !name.is_empty());
        self.count_steps(STEPS);
        names
            .try_fold(entity, |above, name| self.child_named(above, name))
            .filter(|&found| self.contains(found))
    }

    /// It looks through the children or through the bearers of the name, whichever are fewer.
    fn child_named(&self, parent: Entity, name: &str) -> Option<Entity> {
        let (above, bearers) = (self.get::<Meta>(parent)?, self.entities.names.bearers.get(name)?);
        let children = above.children.as_deref()?;
        let slot_of = |child: Entity| {
            self.count_steps(STEPS);
            let meta = self.get::<Meta>(child)?;
            (meta.parent == Some(parent) && meta.name() == name && !meta.is_doomed)
                .then_some((meta.slot, child))
        };
        let found = match bearers.count < children.len() / 4 {
            true => bearers.iter().filter_map(slot_of).min(),
            false => children.iter().find_map(slot_of),
        };
        found.map(|(_, child)| child)
    }

    /// What errors call it.
    pub(crate) fn describe(&self, entity: Entity) -> String {
        match self.name(entity).as_str() {
            "" => format!("entity {entity:?}"),
            name => format!("entity `{name}`"),
        }
    }
}
