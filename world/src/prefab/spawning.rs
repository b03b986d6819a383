//! From a prefab to entities.

use std::sync::Arc;

use hecs::Entity;
use smallvec::SmallVec;

use super::plan::Source;
use super::{Given, Membership, Prefab};
use crate::world::gone;
use crate::{Error, Meta, Result, Singletons, World};

impl World {
    /// No prefab or save makes a world larger than this.
    pub(crate) const MOST_ENTITIES: usize = 1_000_000;

    pub(super) fn instantiate(
        &mut self,
        prefab: Arc<Prefab>,
        parent: Option<Entity>,
        overrides: &mut SmallVec<[Given; 1]>,
    ) -> Result<Entity> {
        let instance = self.instances.add(Arc::clone(&prefab));
        let filled = self.fill_instance(instance, &prefab, parent, overrides);
        let root = self.instances[instance].member(0);
        match (&filled, root) {
            (Ok(()), _) => self.announce_members(instance),
            (Err(_), Some(root)) => _ = self.despawn(root),
            (Err(_), None) => {}
        }
        self.instances.leave(instance);
        filled.map(|()| root.unwrap_or(Entity::DANGLING)).map_err(|error| prefab.blame(error))
    }

    fn fill_instance(
        &mut self,
        instance: Membership,
        prefab: &Prefab,
        parent: Option<Entity>,
        overrides: &mut SmallVec<[Given; 1]>,
    ) -> Result<()> {
        if self.len() + prefab.len() > Self::MOST_ENTITIES {
            return Err(Error::new(format!("a world has {} entities at most", Self::MOST_ENTITIES)));
        } else if let Some(lost) = parent.filter(|&parent| !self.contains(parent)) {
            return Err(gone(lost));
        }
        for (part, above) in (0..).zip(&prefab.parents) {
            let parent = above.map_or(parent, |above| self.instances[instance].member(above as usize));
            self.spawn_member(Membership { part, ..instance }, prefab, parent)?;
        }
        if !prefab.targets.is_empty() {
            (0..prefab.len() as u32)
                .try_for_each(|part| self.link_member(Membership { part, ..instance }, prefab))?;
        }
        for Given { part, field, value } in overrides.drain(..) {
            let entity = self.instances[instance].member(part as usize).unwrap_or(Entity::DANGLING);
            self.write_field_quietly(entity.into(), &field, &value)?;
            self.instances[instance].pinned.push((part, field));
        }
        for (name, value) in &prefab.template.singletons {
            let (registered, value) =
                (Arc::clone(self.registry.require(name)?), self.instances[instance].own(value));
            self.write(Singletons.into(), &registered, &value)?;
        }
        Ok(())
    }

    /// Makes the entity of one part, but for the components that have [links](Self::link_member).
    pub(crate) fn spawn_member(
        &mut self,
        membership: Membership,
        prefab: &Prefab,
        parent: Option<Entity>,
    ) -> Result<Entity> {
        let (part, mut systems) = (&prefab.template.parts[membership.part as usize], 0);
        for (ingredient, value) in prefab.recipe(membership.part as usize, &self.registry)? {
            self.count_written(|| value.size());
            systems |= self.systems.interest(ingredient.component.type_id).owners;
            let builder = &mut self.entities.builder;
            match &ingredient.source {
                Source::Copied(prototype) => prototype.copy_to(builder),
                Source::Read => {
                    (ingredient.component.build)(builder, value).inspect_err(|_| builder.clear())?
                }
                Source::Linked => {}
            }
        }
        let mut meta = Meta::default();
        meta.name = part.name.clone();
        meta.parent = parent;
        meta.own_state = part.state;
        meta.systems = systems;
        meta.membership = Some(membership);
        let entity = self.spawn_built(meta);
        self.instances.join(membership, entity);
        Ok(entity)
    }

    pub(crate) fn link_member(&mut self, membership: Membership, prefab: &Prefab) -> Result<()> {
        let Some(entity) = self.instances[membership].member(membership.part as usize) else { return Ok(()) };
        for (ingredient, value) in prefab.recipe(membership.part as usize, &self.registry)? {
            if let Source::Linked = ingredient.source {
                self.write(entity.into(), &ingredient.component, &self.instances[membership].own(value))?;
            }
        }
        Ok(())
    }

    fn announce_members(&mut self, instance: Membership) {
        for part in 0..self.instances[instance].members.len() {
            if let Some(entity) = self.instances[instance].member(part) {
                self.changed(entity);
            }
        }
    }
}
