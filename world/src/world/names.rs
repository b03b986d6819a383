//! Finding entities by name.

use std::collections::VecDeque;

use foldhash::HashMap;
use hecs::Entity;
use smol_str::SmolStr;

use super::hierarchy::STEPS;
use super::{Meta, World, gone};
use crate::Result;

#[derive(Default)]
pub(super) struct Names(HashMap<SmolStr, Bearers>);

/// The entities of one name with their ages, oldest first. One that has lost the name stays as `None` for a while, so
/// that the others need not move up.
#[derive(Default)]
struct Bearers {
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

    fn iter(&self) -> impl Iterator<Item = Entity> {
        self.all.iter().filter_map(|bearer| bearer.1)
    }
}

impl Names {
    pub fn add(&mut self, name: &SmolStr, serial: u64, entity: Entity) {
        if !name.is_empty() {
            let bearers = self.0.entry(name.clone()).or_default();
            match bearers.search(serial) {
                Ok(index) => bearers.all[index].1 = Some(entity),
                Err(index) => bearers.all.insert(index, (serial, Some(entity))),
            }
            bearers.count += 1;
        }
    }

    pub fn remove(&mut self, name: &str, serial: u64) {
        let Some(bearers) = self.0.get_mut(name) else { return };
        let Ok(index) = bearers.search(serial) else { return };
        bearers.all[index].1 = None;
        bearers.count -= 1;
        while bearers.all.pop_front_if(|oldest| oldest.1.is_none()).is_some() {}
        if bearers.count == 0 {
            self.0.remove(name);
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
        self.entities.names.remove(&std::mem::replace(&mut meta.name, name.into()), meta.serial);
        self.entities.names.add(&meta.name, meta.serial, entity);
        Ok(())
    }

    /// The oldest entity of a name. `door/hinge` is the child `hinge` of a `door`.
    pub fn find(&self, path: &str) -> Option<Entity> {
        self.find_all(path).next()
    }

    /// All that have a name or a path, oldest first.
    pub fn find_all(&self, path: &str) -> impl Iterator<Item = Entity> {
        let (first, rest) = path.split_once('/').unwrap_or((path, ""));
        let bearers = self.entities.names.0.get(first).into_iter().flat_map(Bearers::iter);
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
        let (above, bearers) = (self.get::<Meta>(parent)?, self.entities.names.0.get(name)?);
        let children = above.children.as_deref()?;
        let slot_of = |child: Entity| {
            self.count_steps(STEPS);
            let meta = self.get::<Meta>(child)?;
            (meta.parent == Some(parent) && meta.name == name && !meta.is_doomed)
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
