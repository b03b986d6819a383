//! From what a save says of one entity's components to the steps that bring them about.

use std::sync::Arc;

use patchlight_files::{self as files, Entry};

use super::MEBIBYTES;
use super::plan::{Plan, Step, Steps};
use crate::prefab::{Components, Stored};
use crate::registry::{Field, Registered};
use crate::value::Kind;
use crate::{Error, Result, Value, World};

/// What an entity's prefab gives it, and what turns the links there into the plan's.
#[derive(Clone, Copy)]
pub(super) struct Base<'a> {
    pub components: &'a Components,
    pub relink: &'a dyn Fn(&Value) -> Value,
    /// Whether a component that is not given starts as its default, as a singleton does.
    pub has_defaults: bool,
}

impl Plan {
    /// A component that the game has lost is dropped.
    fn component(&mut self, world: &World, name: &str, place: &files::Location) -> Option<Arc<Registered>> {
        let found = world.registry.require(name).cloned();
        if let Err(error) = &found
            && !world.may_be_the_games(name)
        {
            self.lose(place.error(format!("{}\n  what the save has of it is dropped", error.message())));
        }
        found.ok()
    }

    fn put(
        &mut self,
        component: Arc<Registered>,
        whole: Value,
        given: usize,
        losses: Vec<Error>,
    ) -> Result<Step> {
        losses.into_iter().for_each(|loss| self.lose(loss));
        self.filled_in += whole.size().saturating_sub(given);
        if self.filled_in > MEBIBYTES << 20 {
            return Err(Error::new(format!(
                "the fields that a save leaves out take {MEBIBYTES} MiB of memory at most"
            )));
        }
        Ok(Step::Put(component, whole))
    }

    /// One that is given whole.
    pub(super) fn add(
        &mut self,
        world: &World,
        entry: &Entry,
        is_exact: bool,
        steps: &mut Steps,
    ) -> Result<()> {
        let Some(component) = self.component(world, &entry.key, entry.value.location()) else {
            return Ok(());
        };
        let (value, mut losses) = (self.ids.read(&entry.value, is_exact)?, Vec::new());
        let (given, is_default) = (value.size(), !is_exact && value.kind == Kind::Flag(true));
        let whole =
            if is_default { component.completed(&value) } else { component.restored(value, &mut losses) }?;
        steps.push(self.put(component, whole, given, losses).map_err(|error| error.or_at(&entry.location))?);
        Ok(())
    }

    /// One that its prefab has gained since. The save has only the fields that differ from the default.
    fn add_over(&mut self, gained: &Stored, entry: &Entry, base: Base<'_>, steps: &mut Steps) -> Result<()> {
        let (value, mut losses) = (self.ids.read(&entry.value, true)?, Vec::new());
        let changes = match value.entries() {
            Some(fields) if fields.keys().all(|key| !key.contains('.')) => {
                Vec::from_iter(fields.iter().map(|(key, field)| (key.as_str(), field)))
            }
            _ => vec![("", &value)],
        };
        let whole = gained.component.patched(&(base.relink)(&gained.value), &changes, &mut losses);
        let whole = whole.map_err(|error| error.or_at(&entry.location))?;
        steps.push(self.put(Arc::clone(&gained.component), whole, usize::MAX, losses)?);
        Ok(())
    }

    /// Reads one of the keys `changed`, `added` and `removed`, and says whether it was one.
    pub(super) fn read_components(
        &mut self,
        world: &World,
        entry: &Entry,
        base: Base<'_>,
        steps: &mut Steps,
    ) -> Result<bool> {
        match entry.key.as_str() {
            "changed" => {
                let name = |entry: &Entry| entry.key.find('.').unwrap_or(entry.key.len());
                let entries = entry.value.table()?.entries();
                for fields in entries.chunk_by(|one, next| one.key[..name(one)] == next.key[..name(next)]) {
                    self.change(world, &fields[0].key[..name(&fields[0])], fields, base, steps)?;
                }
            }
            "added" => {
                for added in entry.value.table()?.entries() {
                    match base.components.stored(&added.key).filter(|it| it.component.is_built_in()) {
                        Some(gained) => self.add_over(gained, added, base, steps)?,
                        None => self.add(world, added, true, steps)?,
                    }
                }
            }
            "removed" => {
                for name in entry.value.items() {
                    let component =
                        world.registry.find(name.text()?).filter(|it| !world.is_universal(it.type_id));
                    steps.extend(component.cloned().map(Step::Remove));
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// The changed fields of one component.
    fn change(
        &mut self,
        world: &World,
        name: &str,
        fields: &[Entry],
        base: Base<'_>,
        steps: &mut Steps,
    ) -> Result<()> {
        let Ok(first) = world.registry.field(&fields[0].key) else {
            self.component(world, name, &fields[0].location);
            return Ok(());
        };
        let (component, start) = (&first.component, steps.len());
        let own = base.components.get(&component.name);
        if own.is_none() && !base.has_defaults && !world.is_universal(component.type_id) {
            self.lose(
                fields[0].location.error(format!("its prefab has no `{name}` any more, so that is dropped")),
            );
            return Ok(());
        }
        // Most are plain fields that the type still has, and are set in a copy of the prefab's.
        let is_plain = |field: &Field, value: &Value| {
            field.is_direct()
                && !value.any(&|kind| matches!(kind, Kind::Absent))
                && (component.takes)(field, value)
        };
        let mut are_plain = true;
        for (index, entry) in fields.iter().enumerate() {
            let field = if index == 0 { Arc::clone(&first) } else { world.registry.field(&entry.key)? };
            let value = self.ids.read(&entry.value, true)?;
            are_plain = are_plain && is_plain(&field, &value);
            steps.push(Step::Set(field, value));
        }
        if !are_plain {
            let (sets, mut losses) = (Vec::from_iter(steps.drain(start..)), Vec::new());
            let changes = sets.iter().filter_map(|step| match step {
                Step::Set(field, value) => Some((field.rest(), value)),
                _ => None,
            });
            let own = own.map_or_else(|| component.default.clone(), base.relink);
            let whole = component.patched(&own, &Vec::from_iter(changes), &mut losses);
            let whole = whole.map_err(|error| error.or_at(&fields[0].location))?;
            // What its prefab has given counts towards the limits of prefabs.
            steps.push(self.put(Arc::clone(component), whole, usize::MAX, losses)?);
        }
        Ok(())
    }
}
