//! Bringing saved files into a running world.

use hecs::Entity;

use super::Instance;
use super::template::{Template, join};
use crate::value::Entries;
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
        let errors = [
            self.maps.refresh(&self.files),
            self.sheets.refresh(&self.files),
            self.tables.files.refresh(&self.files),
        ];
        errors.into_iter().flatten().for_each(|error| self.fault(error));
        #[cfg(feature = "draw")]
        self.art.refresh(&self.files).into_iter().for_each(|error| self.fault(error));
        self.reload_scripts();

        // Any template may hold any other, and one that has not changed changes nothing.
        let old = std::mem::take(&mut self.templates.ready);
        let errors = Vec::from_iter(old.keys().filter_map(|path| self.template(path).err()));
        errors.into_iter().for_each(|error| self.fault(error));
        for (path, template) in &old {
            self.templates.ready.entry(path.clone()).or_insert_with(|| template.clone());
        }
        for root in self.oldest_first::<&Instance>(|meta| !meta.is_doomed) {
            let Some(mut instance) = self.get::<Instance>(root).map(|instance| Instance::clone(&instance))
            else {
                continue;
            };
            if let Some((old, new)) =
                old.get(&instance.path).zip(self.templates.ready.get(&instance.path).cloned())
            {
                let outcome = self.update(&mut instance, old, &new);
                self.fault_of(root, outcome);
                self.ecs.insert_one(root, instance).ok();
            }
        }
        self.settle_reloaded_scripts();
        self.settle();
        Ok(true)
    }

    fn update(&mut self, instance: &mut Instance, old: &Template, new: &Template) -> Result<()> {
        let (before, added) =
            (instance.clone(), self.add_members(instance, new, |path| !old.parts.contains_key(path))?);
        self.fill(instance, new, &added)?;
        added.iter().for_each(|&(_, entity)| self.changed(entity));
        let own = |instance: &Instance, template, entries: &Entries| -> Entries {
            entries.iter().map(|(name, value)| (name.clone(), instance.own(template, value))).collect()
        };
        let mut outcome = self.follow(
            Singletons.into(),
            &own(&before, old, &old.singletons),
            &own(instance, new, &new.singletons),
            &|_| false,
        );
        for (path, was) in &old.parts {
            let entity: Option<Entity> = instance.member(path).filter(|&entity| self.contains(entity));
            match (new.parts.get(path), entity) {
                (Some(is), Some(entity)) => {
                    // With a dot at its end, it asks of all that is inside.
                    let is_pinned = |field: &str| {
                        let field = join(path, field);
                        instance
                            .pinned
                            .iter()
                            .any(|pin| *pin == field || field.ends_with('.') && pin.starts_with(&field))
                    };
                    let (from, to) = (own(&before, old, &was.components), own(instance, new, &is.components));
                    outcome = outcome.and(self.follow(entity.into(), &from, &to, &is_pinned));
                    if self.get::<Meta>(entity).is_some_and(|meta| meta.own_state() == was.state) {
                        self.set_state(entity, is.state)?;
                    }
                    self.changed(entity);
                }
                (Some(_), None) => {}
                (None, _) => {
                    instance.members.remove(path);
                    entity.map(|entity| self.despawn(entity));
                }
            }
        }
        outcome
    }

    fn follow(
        &mut self,
        holder: Holder,
        old: &Entries,
        new: &Entries,
        is_pinned: &impl Fn(&str) -> bool,
    ) -> Result<()> {
        for name in old.keys().chain(new.keys().filter(|name| !old.contains_key(*name))) {
            let (registered, was, is) = (self.registry.require(name)?.1, old.get(name), new.get(name));
            match (self.read(holder, &registered)?, was, is) {
                _ if was == is => {}
                (None, None, Some(is)) => self.write(holder, name, is)?,
                (None, ..) => {}
                (Some(_), _, None)
                    if name != "transform" && !is_pinned(name) && !is_pinned(&format!("{name}.")) =>
                {
                    self.remove_component(holder, name)?;
                }
                (Some(mut live), ..) => {
                    let default = registered.default()?;
                    live.follow(was.unwrap_or(&default), is.unwrap_or(&default), name, is_pinned);
                    self.write(holder, name, &live)?;
                }
            }
        }
        Ok(())
    }
}
