//! Names, parents and states.

use hecs::Entity;
use serde::{Deserialize, Serialize};

use smallvec::SmallVec;

use super::World;
use super::entities::gone;
use crate::{Error, Result, Transform};

/// What a look at one entity costs a script that has asked for it.
const STEPS: usize = 20;

/// How much an entity does. Those under it do no more than it does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EntityState {
    /// It ticks and is drawn.
    #[default]
    Active,
    /// It is drawn, and its body stands still and is solid. Its behaviours, script, waits and animation rest.
    Paused,
    /// As paused, but it is not drawn, and nothing meets its body.
    Hidden,
}

/// What every entity has beside its [`Transform`]. Queries can read it, and the [`World`] changes it.
#[derive(Debug)]
pub struct Meta {
    pub(crate) serial: u64,
    name: String,
    pub(crate) parent: Option<Entity>,
    children: Vec<Entity>,
    own_state: EntityState,
    state: EntityState,
    pub(crate) is_doomed: bool,
    pub(crate) is_kept: bool,
    pub(crate) is_from_save: bool,
}

impl Meta {
    pub(super) fn new(serial: u64) -> Self {
        let (name, children, state) = (String::new(), Vec::new(), EntityState::Active);
        Self {
            serial,
            name,
            parent: None,
            children,
            own_state: state,
            state,
            is_doomed: false,
            is_kept: false,
            is_from_save: false,
        }
    }

    /// Its name, which may be empty, and which others may have too.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The entity that it moves and ends with.
    pub fn parent(&self) -> Option<Entity> {
        self.parent
    }

    /// Those whose parent it is.
    pub fn children(&self) -> &[Entity] {
        &self.children
    }

    /// Its state as it was set.
    pub fn own_state(&self) -> EntityState {
        self.own_state
    }

    /// Its state, given those of the entities above it.
    pub fn state(&self) -> EntityState {
        self.state
    }

    /// Whether it was made by [`World::restore`].
    pub fn is_from_save(&self) -> bool {
        self.is_from_save
    }

    /// Whether it ticks.
    pub fn is_active(&self) -> bool {
        self.state == EntityState::Active && !self.is_doomed
    }

    pub(crate) fn is_shown(&self) -> bool {
        self.state != EntityState::Hidden && !self.is_doomed
    }
}

impl World {
    pub(crate) fn meta_mut(&mut self, entity: Entity) -> Option<&mut Meta> {
        self.get_mut(entity)
    }

    /// Whether the entity is there, and ticks.
    pub fn is_active(&self, entity: Entity) -> bool {
        self.get::<Meta>(entity).is_some_and(|meta| meta.is_active())
    }

    /// Its name. That of one that is gone is empty.
    pub fn name(&self, entity: Entity) -> String {
        self.get::<Meta>(entity).map(|meta| meta.name.clone()).unwrap_or_default()
    }

    /// Names it, for [`find`](Self::find).
    pub fn set_name(&mut self, entity: Entity, name: &str) -> Result<()> {
        let meta = self.meta_mut(entity).ok_or_else(|| gone(entity))?;
        let (serial, old) = (meta.serial, std::mem::replace(&mut meta.name, name.into()));
        if let Some(bearers) = self.names.get_mut(&old) {
            bearers.remove(&serial);
            if bearers.is_empty() {
                self.names.remove(&old);
            }
        }
        if !name.is_empty() {
            self.names.entry(name.into()).or_default().insert(serial, entity);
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
        let bearers = self.names.get(first).into_iter().flat_map(|bearers| bearers.values());
        bearers.filter_map(move |&entity| self.child(entity, rest))
    }

    /// The entity at a path of names under another.
    pub fn child(&self, entity: Entity, path: &str) -> Option<Entity> {
        let found = path.split('/').filter(|name| !name.is_empty()).try_fold(entity, |above, name| {
            let is_it = |child: &Entity| {
                self.count_steps(STEPS);
                self.get::<Meta>(*child).is_some_and(|it| it.name == name && !it.is_doomed)
            };
            self.get::<Meta>(above)?.children.iter().copied().find(is_it)
        });
        self.count_steps(STEPS);
        found.filter(|&found| self.contains(found))
    }

    /// The entity that it moves and ends with.
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.get::<Meta>(entity)?.parent
    }

    /// Puts it under another entity, or under none. It keeps its [`Transform`], which now counts from there.
    pub fn set_parent(&mut self, entity: Entity, parent: impl Into<Option<Entity>>) -> Result<()> {
        let parent = parent.into();
        if let Some(lost) = parent.into_iter().chain([entity]).find(|&entity| !self.contains(entity)) {
            return Err(gone(lost));
        }
        let has_children = self.get::<Meta>(entity).is_some_and(|meta| !meta.children.is_empty());
        let is_above = |parent| has_children && self.ancestors(parent).any(|above| above == entity);
        if parent.is_some_and(|parent| parent == entity || is_above(parent)) {
            return Err(Error::new(format!("{} cannot be put under itself", self.describe(entity))));
        }
        self.leave_parent(entity);
        if let Some(above) = parent.and_then(|parent| self.meta_mut(parent)) {
            above.children.push(entity);
        }
        self.meta_mut(entity).into_iter().for_each(|meta| meta.parent = parent);
        self.pass_state_down(entity);
        self.jumped(entity);
        Ok(())
    }

    fn leave_parent(&mut self, entity: Entity) {
        if let Some(above) = self.parent(entity).and_then(|parent| self.meta_mut(parent)) {
            above
                .children
                .iter()
                .rposition(|&child| child == entity)
                .map(|index| above.children.remove(index));
        }
    }

    pub(super) fn unlist(&mut self, entity: Entity) {
        self.set_name(entity, "").ok();
        self.leave_parent(entity);
    }

    /// Pauses, hides or wakes it, with all that is under it.
    pub fn set_state(&mut self, entity: Entity, state: EntityState) -> Result<()> {
        self.meta_mut(entity).ok_or_else(|| gone(entity))?.own_state = state;
        self.pass_state_down(entity);
        Ok(())
    }

    fn pass_state_down(&mut self, top: Entity) {
        for entity in self.family(top) {
            let above =
                self.parent(entity).and_then(|parent| self.get::<Meta>(parent)).map(|meta| meta.state);
            let Some(meta) = self.meta_mut(entity) else { continue };
            let state = meta.own_state.max(above.unwrap_or_default());
            if std::mem::replace(&mut meta.state, state) != state {
                self.behaviours.shifted.push(entity);
                self.changed(entity);
            }
        }
    }

    /// It and all that is under it, parents first.
    pub(crate) fn family(&self, top: Entity) -> Vec<Entity> {
        let (mut family, mut next) = (vec![top], 0);
        while let Some(meta) = family.get(next).and_then(|&entity| self.get::<Meta>(entity)) {
            family.extend(&meta.children);
            next += 1;
        }
        self.count_steps(5 * STEPS * family.len());
        family
    }

    pub(crate) fn ancestors(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::successors(self.parent(entity), |&above| self.parent(above))
            .inspect(|_| self.count_steps(STEPS))
    }

    /// Where it is in the world, given the entities above it.
    pub fn global(&self, entity: Entity) -> Option<Transform> {
        self.compose(entity, |entity| self.get::<Transform>(entity).map(|local| *local))
    }

    pub(crate) fn compose(
        &self,
        entity: Entity,
        local: impl Fn(Entity) -> Option<Transform>,
    ) -> Option<Transform> {
        if self.parent(entity).is_none() {
            return local(entity);
        }
        let line = SmallVec::<[Entity; 8]>::from_iter([entity].into_iter().chain(self.ancestors(entity)));
        line.into_iter()
            .rev()
            .try_fold(Transform::IDENTITY, |above, entity| Some(above.then(&local(entity)?)))
    }

    /// The space that its [`Transform`] counts from.
    pub(crate) fn surroundings(&self, entity: Entity) -> Transform {
        self.parent(entity).and_then(|parent| self.global(parent)).unwrap_or_default()
    }

    /// What errors call it.
    pub(crate) fn describe(&self, entity: Entity) -> String {
        match self.name(entity).as_str() {
            "" => format!("entity {entity:?}"),
            name => format!("entity `{name}`"),
        }
    }
}
