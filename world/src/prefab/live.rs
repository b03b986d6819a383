//! Bringing saved files into a running world.

use std::sync::Arc;

use foldhash::HashSet;
use hecs::Entity;

use super::{Components, Instance, Membership, Prefab};
use crate::{Holder, Meta, Result, Singletons, World, cache};

impl World {
    /// Reads again what has changed on disk, and says whether anything had. A wrong file is a
    /// [fault](Self::take_faults), and its last good version stays.
    ///
    /// Instances follow their prefabs, but for the fields that they override or that have changed since they were spawned.
    pub fn reload(&mut self) -> Result<bool> {
        self.refuse_in_callback("reload")?;
        let stale = self.files.stale();
        if stale.is_empty() {
            return Ok(false);
        }
        cache::note(&self.files, stale);
        self.tables.files.refresh(&self.files).into_iter().for_each(|error| self.fault(error));
        self.each_system(|world, hooks| (hooks.reload)(world));

        // Any template may hold any other, and one that has not changed changes nothing.
        self.templates.spelled.clear();
        let mut old = Vec::from_iter(std::mem::take(&mut self.templates.ready));
        old.sort_by(|one, other| one.0.cmp(&other.0));
        let errors = Vec::from_iter(old.iter().filter_map(|(path, _)| self.template(path).err()));
        errors.into_iter().for_each(|error| self.fault(error));
        for (path, prefab) in old {
            self.templates.ready.entry(path).or_insert(prefab);
        }
        let mut seen = HashSet::default();
        for entity in self.entities() {
            let membership = self.meta_mut(entity).and_then(|meta| meta.membership);
            if let Some(membership) = membership.filter(|it| seen.insert(it.instance)) {
                self.instances.hold(membership);
                let outcome = self.follow_prefab(membership);
                self.fault_of(entity, outcome);
                self.instances.leave(membership);
            }
        }
        self.each_system(|world, hooks| {
            (hooks.reloaded)(world);
            Ok(())
        });
        self.settle();
        Ok(true)
    }

    fn follow_prefab(&mut self, instance: Membership) -> Result<()> {
        let old = Arc::clone(&self.instances[instance].prefab);
        let Some(new) = self.templates.ready.get(&old.path).filter(|new| !Arc::ptr_eq(new, &old)).cloned()
        else {
            return Ok(());
        };
        let own =
            |instance: &Instance, components: &Components| components.relinked(|value| instance.own(value));
        let before = self.instances[instance].clone();
        let lost = self.renumber(instance, &before, &new);
        let mut outcome = self.add_new_parts(instance, &old, &new);
        if before.member(0).is_some_and(|root| self.contains(root)) {
            let to = own(&self.instances[instance], &new.template.singletons);
            outcome = outcome.and(self.follow(
                Singletons.into(),
                &own(&before, &old.template.singletons),
                &to,
                &|_, _| false,
            ));
        }
        let after = self.instances[instance].clone();
        for (part, id) in new.ids.iter().enumerate() {
            let entity = after.member(part).filter(|&entity| self.contains(entity));
            let Some((entity, was)) = entity.zip(old.ids.get_index_of(id)) else { continue };
            let (was, is) = (&old.template.parts[was], &new.template.parts[part]);
            let (from, to) = (own(&before, &was.components), own(&after, &is.components));
            let is_pinned = |path: &str, or_holds| after.is_pinned(part, path, or_holds);
            outcome = outcome.and(self.follow(entity.into(), &from, &to, &is_pinned));
            if self
                .get::<Meta>(entity)
                .is_some_and(|meta| meta.name() == was.name.as_str() && is.name.as_str() != was.name.as_str())
            {
                self.set_name(entity, is.name.as_str())?;
            }
            if self.get::<Meta>(entity).is_some_and(|meta| meta.own_state() == was.state) {
                self.set_state(entity, is.state)?;
            }
            self.changed(entity);
        }
        for entity in lost {
            self.despawn(entity);
        }
        outcome
    }

    /// Makes it an instance of `new`, and gives the entities that have no part in that.
    fn renumber(&mut self, instance: Membership, before: &Instance, new: &Arc<Prefab>) -> Vec<Entity> {
        let part_of = |old: usize| new.ids.get_index_of(&before.prefab.ids[old]).map(|part| part as u32);
        let own = &mut self.instances[instance];
        own.prefab = Arc::clone(new);
        own.members = new.ids.iter().map(|id| before.member(before.prefab.ids.get_index_of(id)?)).collect();
        own.pinned.retain_mut(|pin| part_of(pin.0 as usize).map(|part| pin.0 = part).is_some());
        own.pinned.sort_by_key(|pin| pin.0);
        let mut lost = Vec::new();
        for (old, entity) in before.members.iter().enumerate() {
            let Some((entity, meta)) = entity.and_then(|it| Some((it, self.meta_mut(it)?))) else { continue };
            meta.membership = part_of(old).map(|part| Membership { part, ..instance });
            if meta.membership.is_none() {
                self.instances.leave(instance);
                lost.push(entity);
            }
        }
        lost
    }

    /// Spawns each part that the old prefab did not have, unless the one above it is gone.
    fn add_new_parts(&mut self, instance: Membership, old: &Prefab, new: &Prefab) -> Result<()> {
        let mut added = Vec::new();
        for ((part, id), above) in (0..).zip(&new.ids).zip(&new.parents) {
            let parent = above.and_then(|above| self.instances[instance].member(above as usize));
            if !old.ids.contains(id) && parent.is_some_and(|parent| self.contains(parent)) {
                let membership = Membership { part, ..instance };
                added.push((membership, self.spawn_member(membership, new, parent)?.0));
            }
        }
        added.iter().try_for_each(|&(membership, _)| self.link_member(membership, new))?;
        added.into_iter().for_each(|(_, entity)| self.changed(entity));
        Ok(())
    }

    fn follow(
        &mut self,
        holder: Holder,
        old: &Components,
        new: &Components,
        is_pinned: &impl Fn(&str, bool) -> bool,
    ) -> Result<()> {
        for stored in old.iter().chain(new.iter().filter(|it| old.get(&it.component.name).is_none())) {
            let (registered, name) = (&stored.component, &stored.component.name);
            let (was, is) = (old.get(name), new.get(name));
            if was == is {
                continue;
            }
            match (self.read(holder, registered)?, was, is) {
                (None, None, Some(is)) => self.write(holder, registered, is)?,
                (None, ..) => {}
                (Some(_), _, None) if !self.is_universal(registered.type_id) && !is_pinned(name, true) => {
                    self.remove_component(holder, name)?;
                }
                (Some(mut live), ..) => {
                    let default = &registered.default;
                    live.follow(was.unwrap_or(default), is.unwrap_or(default), name, &|path| {
                        is_pinned(path, false)
                    });
                    self.update(holder, registered, &registered.normal(&live)?)?;
                }
            }
        }
        Ok(())
    }
}
