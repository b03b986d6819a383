//! From a prefab to entities.

use std::sync::Arc;

use hecs::Entity;
use smallvec::SmallVec;

use super::{Given, Membership, Prefab};
use crate::system::SystemSet;
use crate::world::gone;
use crate::{Error, Meta, Result, Singletons, World};

/// A prefab with more parts than this is a level, and is seldom spawned again.
const SMALL: usize = 256;

impl World {
    /// No prefab or save makes a world larger than this.
    pub(crate) const MOST_ENTITIES: usize = 1_000_000;

    pub(super) fn instantiate(
        &mut self,
        prefab: Arc<Prefab>,
        parent: Option<Entity>,
        overrides: &mut SmallVec<[Given; 1]>,
    ) -> Result<Entity> {
        if self.len() + prefab.len() > Self::MOST_ENTITIES {
            return Err(
                prefab.blame(Error::new(format!("a world has {} entities at most", Self::MOST_ENTITIES)))
            );
        } else if let Some(lost) = parent.filter(|&parent| !self.contains(parent)) {
            return Err(prefab.blame(gone(lost)));
        }
        let instance = self.instances.add(Arc::clone(&prefab));
        let filled = self.fill_instance(instance, &prefab, parent, overrides);
        let root = self.instances[instance].member(0).unwrap_or(Entity::DANGLING);
        match filled {
            Ok(0) => {}
            Ok(_) => self.announce_members(instance),
            Err(_) => _ = self.despawn(root),
        }
        self.instances.leave(instance);
        filled.map(|_| root).map_err(|error| prefab.blame(error))
    }

    /// Gives the systems that own any of its components.
    #[inline]
    fn fill_instance(
        &mut self,
        instance: Membership,
        prefab: &Prefab,
        parent: Option<Entity>,
        overrides: &mut SmallVec<[Given; 1]>,
    ) -> Result<SystemSet> {
        let mut systems = 0;
        for (part, above) in (0..).zip(&prefab.parents) {
            let parent = above.map_or(parent, |above| self.instances[instance].member(above as usize));
            systems |= self.spawn_member(Membership { part, ..instance }, prefab, parent)?.1;
        }
        if !prefab.targets.is_empty() {
            (0..prefab.len() as u32)
                .try_for_each(|part| self.link_member(Membership { part, ..instance }, prefab))?;
        }
        if overrides.len() > 1 {
            overrides.sort_by_key(|given| given.part);
        }
        for Given { part, field, value } in overrides.drain(..) {
            let entity = self.instances[instance].member(part as usize).unwrap_or(Entity::DANGLING);
            self.write_field_quietly(entity.into(), &field, &value)?;
            systems |= self.systems.interest(field.component.type_id).owners;
            self.instances[instance].pinned.push((part, field));
        }
        for stored in prefab.template.singletons.iter() {
            self.write(Singletons.into(), &stored.component, &self.instances[instance].own(&stored.value))?;
        }
        Ok(systems)
    }

    /// Makes the entity of one part, but for the components that have [links](Self::link_member).
    #[inline]
    pub(crate) fn spawn_member(
        &mut self,
        membership: Membership,
        prefab: &Prefab,
        parent: Option<Entity>,
    ) -> Result<(Entity, SystemSet)> {
        let (part, mut systems) = (&prefab.template.parts[membership.part as usize], 0);
        for stored in part.components.iter() {
            self.count_written(|| stored.size);
            systems |= self.systems.interest(stored.component.type_id).owners;
            if !stored.has_links {
                let builder = &mut self.entities.builder;
                stored.build(builder, prefab.len() <= SMALL).inspect_err(|_| builder.clear())?;
            }
        }
        let meta = Meta::of_member(part.name.clone(), parent, part.state, systems, membership);
        let entity = self.spawn_built(meta);
        self.instances.join(membership, entity);
        Ok((entity, systems))
    }

    pub(crate) fn link_member(&mut self, membership: Membership, prefab: &Prefab) -> Result<()> {
        let Some(entity) = self.instances[membership].member(membership.part as usize) else { return Ok(()) };
        for stored in
            prefab.template.parts[membership.part as usize].components.iter().filter(|it| it.has_links)
        {
            self.write(entity.into(), &stored.component, &self.instances[membership].own(&stored.value))?;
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
