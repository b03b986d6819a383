//! Parents, and the states that pass down from them.

use hecs::Entity;
use smallvec::{SmallVec, smallvec};

use super::children::Children;
use super::{EntityState, Meta, World, gone};
use crate::{Error, Result};

/// What a look at one entity costs a script that has asked for it.
pub(super) const STEPS: usize = 20;

impl World {
    #[inline]
    pub(crate) fn meta_mut(&mut self, entity: Entity) -> Option<&mut Meta> {
        self.get_mut(entity)
    }

    /// Whether the entity is there, and ticks.
    pub fn is_active(&self, entity: Entity) -> bool {
        self.get::<Meta>(entity).is_some_and(|meta| meta.is_active())
    }

    /// The entity that it moves and ends with.
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.get::<Meta>(entity)?.parent
    }

    /// Puts it under another entity, or under none. It keeps its transform, which now counts from there.
    pub fn set_parent(&mut self, entity: Entity, parent: impl Into<Option<Entity>>) -> Result<()> {
        let parent = parent.into();
        if let Some(lost) = parent.into_iter().chain([entity]).find(|&entity| !self.contains(entity)) {
            return Err(gone(lost));
        }
        let has_children = self.meta_mut(entity).is_some_and(|meta| meta.has_children());
        let is_above = |parent| has_children && self.ancestors(parent).any(|above| above == entity);
        if parent.is_some_and(|parent| parent == entity || is_above(parent)) {
            return Err(Error::new(format!("{} cannot be put under itself", self.describe(entity))));
        }
        self.move_under(entity, parent);
        self.pass_state_down(entity);
        self.each_system(|world, hooks| {
            (hooks.reparented)(world, entity);
            Ok(())
        });
        Ok(())
    }

    /// Makes it its parent's last child. It checks nothing, and tells nobody.
    pub(crate) fn move_under(&mut self, entity: Entity, parent: Option<Entity>) {
        let Some(meta) = self.meta_mut(entity) else { return };
        if let (Some(old), slot) = (std::mem::replace(&mut meta.parent, parent), meta.slot) {
            self.take_child(old, slot);
        }
        let above = parent.and_then(|parent| self.meta_mut(parent));
        let slot = above.map(|above| above.children.get_or_insert_default().push(entity));
        if let Some((slot, meta)) = slot.zip(self.meta_mut(entity)) {
            meta.slot = slot;
        }
    }

    pub(super) fn take_child(&mut self, parent: Entity, slot: u32) {
        let Some(above) = self.meta_mut(parent) else { return };
        let Some(children) = &mut above.children else { return };
        children.remove(slot);
        if let Some(old) = above.children.take_if(|children| children.len() == 0 || children.is_sparse()) {
            let mut new = Children::default();
            for child in old.iter() {
                let slot = new.push(child);
                if let Some(meta) = self.meta_mut(child) {
                    meta.slot = slot;
                }
            }
            if let Some(above) = self.meta_mut(parent).filter(|_| new.len() > 0) {
                above.children = Some(new.into());
            }
        }
    }

    /// Pauses, hides or wakes it, with all that is under it.
    pub fn set_state(&mut self, entity: Entity, state: EntityState) -> Result<()> {
        self.meta_mut(entity).ok_or_else(|| gone(entity))?.own_state = state;
        self.pass_state_down(entity);
        Ok(())
    }

    /// What lies under an entity whose state stays is left alone.
    fn pass_state_down(&mut self, top: Entity) {
        let (mut waiting, mut next): (SmallVec<[Entity; 8]>, _) = (smallvec![top], 0);
        while let Some(&entity) = waiting.get(next) {
            next += 1;
            if self.inherit_state(entity) {
                waiting.extend(
                    self.meta_mut(entity)
                        .into_iter()
                        .flat_map(|meta| &meta.children)
                        .flat_map(|it| it.iter()),
                );
                self.changed(entity);
            }
        }
        self.count_steps(5 * STEPS * next);
    }

    /// Works out its state from its parent's, and says whether that has changed it.
    pub(crate) fn inherit_state(&mut self, entity: Entity) -> bool {
        let parent = self.meta_mut(entity).and_then(|meta| meta.parent);
        let above =
            parent.and_then(|parent| self.meta_mut(parent)).map(|meta| meta.state).unwrap_or_default();
        self.meta_mut(entity).is_some_and(|meta| {
            let state = meta.own_state.max(above);
            std::mem::replace(&mut meta.state, state) != state
        })
    }

    /// It and all that is under it, parents first.
    pub(crate) fn family(&self, top: Entity) -> SmallVec<[Entity; 8]> {
        let (mut family, mut next): (SmallVec<_>, _) = (smallvec![top], 0);
        while let Some(meta) = family.get(next).and_then(|&entity| self.get::<Meta>(entity)) {
            family.extend(meta.children.iter().flat_map(|children| children.iter()));
            next += 1;
        }
        self.count_steps(5 * STEPS * family.len());
        family
    }

    pub(crate) fn ancestors(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::successors(self.parent(entity), |&above| self.parent(above))
            .inspect(|_| self.count_steps(STEPS))
    }
}
