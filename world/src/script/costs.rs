//! What the world does and keeps when a script calls one of the built-in functions.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use hecs::Entity;

use super::holdings::Slot;
use super::host::Caller;
use super::limits::{Limit, steps};
use crate::value::Kind;
use crate::{Cue, Event, FilePath, Holder, Machine, Result, Singletons, Value, World};

/// What one call has had the world do so far. Some of that is counted through `&World`, hence the atomics.
#[derive(Default)]
pub(super) struct Tally {
    steps: AtomicUsize,
    /// The sizes of the components that were read and written.
    read: AtomicUsize,
    written: AtomicUsize,
}

impl Tally {
    pub fn steps(&self) -> u64 {
        self.steps.load(Relaxed) as u64 + steps::of_data(self.read.load(Relaxed) + self.written.load(Relaxed))
    }
}

fn add(counter: &AtomicUsize, amount: usize) {
    counter.store(counter.load(Relaxed).saturating_add(amount), Relaxed);
}

/// How many events and sounds were waiting at some time.
#[derive(Clone, Copy)]
pub(super) struct Posted([usize; 2]);

/// Below this size, data counts as a part of its entity.
pub(super) const SMALL: usize = 2048;

impl World {
    /// Work whose amount depends on the world. It counts only during a script's call.
    pub(crate) fn count_steps(&self, steps: usize) {
        if let Some(tally) = &self.scripts.tally {
            add(&tally.steps, steps);
        }
    }

    pub(crate) fn count_read(&self, bytes: impl FnOnce() -> usize) {
        if let Some(tally) = &self.scripts.tally {
            add(&tally.read, bytes());
        }
    }

    pub(crate) fn count_written(&self, bytes: impl FnOnce() -> usize) {
        if let Some(tally) = &self.scripts.tally {
            add(&tally.written, bytes());
        }
    }

    /// The bytes that this call has read and written.
    fn traffic(&self) -> [usize; 2] {
        self.scripts.tally.as_ref().map_or([0; 2], |it| [it.read.load(Relaxed), it.written.load(Relaxed)])
    }

    pub(super) fn posted(&self) -> Posted {
        Posted([self.events.waiting.len(), self.cues.len()])
    }

    pub(super) fn withdraw_since(&mut self, Posted([events, cues]): Posted) {
        self.events.waiting.truncate(events);
        self.cues.truncate(cues);
    }

    /// Counts the memory of the new events and sounds, and gives the steps that their delivery will take.
    pub(super) fn pay_for_posts(&mut self, caller: Caller<'_>, before: Posted) -> Result<u64> {
        let events = self.events.waiting.get(before.0[0]..).unwrap_or_default();
        let cues = self.cues.get(before.0[1]..).unwrap_or_default();
        if events.is_empty() && cues.is_empty() {
            return Ok(0);
        }
        let (mut bytes, mut delivery) = (0, 0_u64);
        for event in events {
            let size = size_of::<Event>() + event.name.len() + event.data.size();
            let each = steps::CALLBACK + steps::of_data(size.saturating_sub(SMALL));
            bytes += size;
            delivery = delivery.saturating_add(each.saturating_mul(self.audience(event) as u64));
        }
        for cue in cues {
            let params = cue.params.keys().map(|name| 64 + name.len());
            bytes += size_of::<Cue>() + cue.path.as_str().len() + params.sum::<usize>();
        }
        let (counts, limits) = ([events.len(), cues.len()], self.scripts.limits);
        let outcome = self.scripts.holdings.post(caller.account(), counts, bytes, &limits);
        outcome.map(|()| delivery).map_err(|limit| caller.exceed(limit))
    }

    /// How many callbacks an event will cost.
    fn audience(&self, event: &Event) -> usize {
        let waiting = self.scripts.awaited.get(&event.name).map_or(0, |waits| waits.len());
        match event.target {
            // Those that wait for it are only looked at.
            Some(_) => 1 + waiting / 64,
            None => {
                let machines = self.ecs.query::<&Machine>().iter().len();
                waiting + self.scripts.listening.len() + self.listening_behaviours() + machines / 8
            }
        }
    }

    fn admit(&self, caller: Caller<'_>, bytes: usize) -> Result<()> {
        let outcome = self.scripts.holdings.admit(caller.account(), bytes, &self.scripts.limits);
        outcome.map_err(|limit: Limit| caller.exceed(limit))
    }

    /// Puts bytes on the caller's account, if it may have them.
    pub(super) fn hold(&mut self, caller: Caller<'_>, slot: Slot, bytes: usize) -> Result<()> {
        let before = self.scripts.holdings.bytes_in(slot);
        if bytes > before {
            self.admit(caller, bytes - before)?;
        }
        if bytes != before {
            self.scripts.holdings.keep(caller.account(), slot, bytes);
        }
        Ok(())
    }

    /// A path that is written in a script.
    pub(super) fn script_path(&mut self, caller: Caller<'_>, written: &str) -> Result<FilePath> {
        let path = caller.path(written)?;
        self.hold_path(caller, path.as_str()).map(|()| path)
    }

    /// The world remembers each file that it was asked for, found or not, to see when that changes.
    fn hold_path(&mut self, caller: Caller<'_>, path: &str) -> Result<()> {
        self.hold(caller, Slot::new(None, ("path", path)), 1024 + 4 * path.len())
    }

    /// Only the component knows which of its texts are paths.
    fn hold_paths_in(&mut self, caller: Caller<'_>, holder: Holder, field: &str) -> Result<()> {
        let mut paths = Vec::new();
        // A field that cannot be read back has been taken in under another name, or not at all.
        self.value(holder, field).unwrap_or_default().walk(&mut |kind| {
            if let Kind::Path(path) = kind {
                paths.push(std::mem::take(path));
            }
        });
        paths.iter().try_for_each(|path| self.hold_path(caller, path))
    }

    /// Sets a field of an entity or a singleton. The caller holds what the component grows by.
    pub(super) fn set_for_script(
        &mut self,
        caller: Caller<'_>,
        entity: Option<Entity>,
        field: &str,
        value: Value,
    ) -> Result<()> {
        const LITTLE: usize = 256;
        let (holder, size) = (entity.map_or(Singletons.into(), Holder::from), field.len() + value.size());
        if size > LITTLE {
            self.admit(caller, size)?;
        }
        let has_text = holds_text(&value);
        self.set_value(holder, field, value.confined())?;
        let [before, after] = self.traffic();
        if before != after && (before.max(after) > SMALL || after > before + LITTLE) {
            let slot = component_slot(entity, field);
            let held = (self.scripts.holdings.bytes_in(slot) + after).saturating_sub(before).min(after);
            // It is in the world by now, whether or not the script may have it.
            self.scripts.holdings.keep(caller.account(), slot, held);
            if after > before {
                self.admit(caller, 0)?;
            }
        }
        if has_text { self.hold_paths_in(caller, holder, field) } else { Ok(()) }
    }

    pub(super) fn remove_for_script(
        &mut self,
        caller: Caller<'_>,
        entity: Entity,
        name: &str,
    ) -> Result<bool> {
        let was_there = self.remove_component(entity, name)?;
        self.hold(caller, component_slot(Some(entity), name), 0).map(|()| was_there)
    }

    /// Spawns a prefab, whose entities the caller holds until they are despawned.
    pub(super) fn spawn_for_script(
        &mut self,
        caller: Caller<'_>,
        path: &FilePath,
        overrides: Vec<(String, Value)>,
    ) -> Result<Entity> {
        /// An entity with its name, its place in an instance, and a running script.
        const ENTITY: usize = 1024;
        /// A component is far smaller than its value, until it is mostly text or data of no fixed type.
        fn estimate(values: usize, entities: usize) -> usize {
            entities * ENTITY + (values / 8).max(values.saturating_sub(entities * 8 * SMALL))
        }
        let template = self.template(path)?;
        let count = template.parts.len();
        let given: usize = overrides.iter().map(|(field, value)| field.len() + value.size()).sum();
        self.admit(caller, estimate(template.size(), count) + given)?;

        let texts = overrides.iter().filter(|(_, value)| holds_text(value));
        let texts = Vec::from_iter(texts.map(|(field, _)| field.clone()));
        let root = self.instantiate(path, &template, None, overrides)?;
        // What was written includes the ground of maps, which a template does not hold.
        let [read, written] = self.traffic();
        let bytes = estimate(template.size().max(written.saturating_sub(read)), count) + given;
        let family = self.family(root);
        for &entity in &family {
            self.scripts.holdings.keep(caller.account(), Slot::new(Some(entity), ()), bytes / count);
        }
        for field in texts {
            let (part, field) = field.rsplit_once('/').unwrap_or(("", &field));
            if let Some(entity) = self.child(root, part) {
                self.hold_paths_in(caller, entity.into(), field)?;
            }
        }
        family.into_iter().for_each(|entity| self.prepare_script(entity, true));
        Ok(root)
    }
}

fn component_slot(entity: Option<Entity>, field: &str) -> Slot {
    let component = field.split('.').next().unwrap_or_default();
    Slot::new(entity, ("component", component.to_ascii_lowercase()))
}

fn holds_text(value: &Value) -> bool {
    value.any(&|kind| matches!(kind, Kind::Text(_)))
}
