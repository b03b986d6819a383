//! What the world does and keeps when a script calls one of the built-in functions.

use hecs::Entity;
use smol_str::SmolStr;

use super::holdings::Slot;
use super::host::Caller;
use super::limits::{Limit, steps};
use super::module::Module;
use super::{Scripts, lifetime};
use crate::systems::behaviour;
use crate::systems::cue::Cues;
use crate::value::Kind;
use crate::world::Work;
use crate::{Cue, Event, FilePath, Holder, Machine, Result, Singletons, Value, World};

pub(super) fn steps_of(work: &Work) -> u64 {
    work.steps.get() as u64 + steps::of_data(work.read.get() + work.written.get())
}

/// How many events and sounds were waiting at some time.
#[derive(Clone, Copy)]
pub(super) struct Posted([usize; 2]);

/// Below this size, data counts as a part of its entity.
const SMALL: usize = 2048;

impl Posted {
    #[inline]
    pub fn now(world: &World) -> Self {
        Self([world.events.waiting.len(), world.systems.get::<Cues>().0.len()])
    }

    pub fn withdraw_later(self, world: &mut World) {
        world.events.waiting.truncate(self.0[0]);
        world.systems.get_mut::<Cues>().0.truncate(self.0[1]);
    }
}

/// The bytes that this call has read and written.
fn traffic(world: &World) -> [usize; 2] {
    world.work.as_ref().map_or([0; 2], |work| [work.read.get(), work.written.get()])
}

/// Counts the memory of the new events and sounds, and gives the steps that their delivery will take.
pub(super) fn pay_for_posts(world: &mut World, caller: Caller<'_>, before: Posted) -> Result<u64> {
    let events = world.events.waiting.get(before.0[0]..).unwrap_or_default();
    let cues = world.systems.get::<Cues>().0.get(before.0[1]..).unwrap_or_default();
    if events.is_empty() && cues.is_empty() {
        return Ok(0);
    }
    let (mut bytes, mut delivery) = (0, 0_u64);
    for event in events {
        let size = size_of::<Event>() + event.name.len() + event.data.size();
        let each = steps::CALLBACK + steps::of_data(size.saturating_sub(SMALL));
        bytes += size;
        delivery = delivery.saturating_add(each.saturating_mul(audience(world, event) as u64));
    }
    for cue in cues {
        let params = cue.params.keys().map(|name| 64 + name.len());
        bytes += size_of::<Cue>() + cue.path.as_str().len() + params.sum::<usize>();
    }
    let (counts, limits) = ([events.len(), cues.len()], Scripts::of(world).limits);
    let outcome = Scripts::of_mut(world).holdings.post(caller.account(), counts, bytes, &limits);
    outcome.map(|()| delivery).map_err(|limit| caller.exceed(limit))
}

/// How many callbacks an event will cost.
fn audience(world: &World, event: &Event) -> usize {
    let waiting = Scripts::of(world).waits.events.get(&event.name).map_or(0, |waits| waits.len());
    match event.target {
        Some(_) => 1,
        None => {
            let machines = world.ecs.query::<&Machine>().iter().len();
            waiting + Scripts::of(world).listening.len() + behaviour::listening(world) + machines / 8
        }
    }
}

fn admit(world: &World, caller: Caller<'_>, bytes: usize) -> Result<()> {
    let outcome = Scripts::of(world).holdings.admit(caller.account(), bytes, &Scripts::of(world).limits);
    outcome.map_err(|limit: Limit| caller.exceed(limit))
}

/// Puts bytes on the caller's account, if it may have them.
pub(super) fn hold(world: &mut World, caller: Caller<'_>, slot: Slot, bytes: usize) -> Result<()> {
    let before = Scripts::of(world).holdings.bytes_in(slot);
    if bytes > before {
        admit(world, caller, bytes - before)?;
    }
    if bytes != before {
        Scripts::of_mut(world).holdings.keep(caller.account(), slot, bytes);
    }
    Ok(())
}

/// A path that is written in a script.
pub(super) fn script_path(world: &mut World, caller: Caller<'_>, written: &str) -> Result<FilePath> {
    let path = caller.path(written)?;
    hold_path(world, caller, path.as_str()).map(|()| path)
}

/// The world remembers each file that it was asked for, found or not, to see when that changes.
fn hold_path(world: &mut World, caller: Caller<'_>, path: &str) -> Result<()> {
    hold(world, caller, Slot::new(None, ("path", path)), 1024 + 4 * path.len())
}

/// Only the component knows which of its texts are paths.
fn hold_paths_in(world: &mut World, caller: Caller<'_>, holder: Holder, field: &str) -> Result<()> {
    let mut paths = Vec::new();
    // A field that cannot be read back has been taken in under another name, or not at all.
    world.value(holder, field).unwrap_or_default().walk(&mut |kind| {
        if let Kind::Path(path) = kind {
            paths.push(std::mem::take(path));
        }
    });
    paths.iter().try_for_each(|path| hold_path(world, caller, path))
}

/// Sets a field of an entity or a singleton. The caller holds what the component grows by.
pub(super) fn set(
    world: &mut World,
    caller: Caller<'_>,
    entity: Option<Entity>,
    field: &str,
    value: Value,
) -> Result<()> {
    const LITTLE: usize = 256;
    let (holder, size) = (entity.map_or(Singletons.into(), Holder::from), field.len() + value.size());
    if size > LITTLE {
        admit(world, caller, size)?;
    }
    let has_text = holds_text(&value);
    world.set_value(holder, field, &value.confined())?;
    let [before, after] = traffic(world);
    if before != after {
        let slot = component_slot(entity, field);
        let held = (Scripts::of(world).holdings.bytes_in(slot) + after).saturating_sub(before);
        // It is in the world by now, whether or not the script may have it.
        Scripts::of_mut(world).holdings.keep(caller.account(), slot, held);
        if after > before {
            admit(world, caller, 0)?;
        }
    }
    if has_text { hold_paths_in(world, caller, holder, field) } else { Ok(()) }
}

pub(super) fn remove(world: &mut World, caller: Caller<'_>, entity: Entity, name: &str) -> Result<bool> {
    let was_there = world.remove_component(entity, name)?;
    hold(world, caller, component_slot(Some(entity), name), 0).map(|()| was_there)
}

/// Spawns a prefab, whose entities the caller holds until they are despawned.
pub(super) fn spawn(
    world: &mut World,
    caller: Caller<'_>,
    path: &FilePath,
    overrides: Vec<(SmolStr, Value)>,
) -> Result<Entity> {
    /// An entity with its name, its place in an instance, and a running script.
    const ENTITY: usize = 1024;
    /// A component is far smaller than its value, until it is mostly text or data of no fixed type.
    fn estimate(values: usize, entities: usize) -> usize {
        entities * ENTITY + (values / 8).max(values.saturating_sub(entities * 8 * SMALL))
    }
    let prefab = world.template(path)?;
    let (count, size) = (prefab.len(), prefab.template.size);
    let given: usize = overrides.iter().map(|(field, value)| field.len() + value.size()).sum();
    admit(world, caller, estimate(size, count) + given)?;

    let texts = overrides.iter().filter(|(_, value)| holds_text(value));
    let texts = Vec::from_iter(texts.map(|(field, _)| field.clone()));
    let root = overrides
        .into_iter()
        .fold(world.prefab(path), |new, (field, value)| new.set_value(&field, value))
        .spawn()?;
    // What was written includes the ground of maps, which a template does not hold.
    let [read, written] = traffic(world);
    let bytes = estimate(size.max(written.saturating_sub(read)), count) + given;
    let family = world.family(root);
    for &entity in &family {
        Scripts::of_mut(world).holdings.keep(caller.account(), Slot::new(Some(entity), ()), bytes / count);
    }
    for field in texts {
        let (part, field) = field.rsplit_once('/').unwrap_or(("", &field));
        if let Some(entity) = world.child(root, part) {
            hold_paths_in(world, caller, entity.into(), field)?;
        }
    }
    family.into_iter().for_each(|entity| lifetime::prepare(world, entity, true));
    Ok(root)
}

/// Each entity has its own copy of what its script exports.
pub(super) fn hold_exports(world: &mut World, entity: Entity, module: &Module) -> Result<(), String> {
    if module.exports_size > SMALL {
        world.count_steps(module.exports_size);
        let Scripts { holdings, limits, .. } = Scripts::of_mut(world);
        let slot = Slot::new(Some(entity), "exports");
        let growth = module.exports_size.saturating_sub(holdings.bytes_in(slot));
        holdings.admit(module.account, growth, limits).map_err(|limit| limit.describe(limits))?;
        holdings.keep(module.account, slot, module.exports_size);
    }
    Ok(())
}

fn component_slot(entity: Option<Entity>, field: &str) -> Slot {
    let component = field.split('.').next().unwrap_or_default();
    Slot::new(entity, ("component", component.to_ascii_lowercase()))
}

fn holds_text(value: &Value) -> bool {
    value.any(&|kind| matches!(kind, Kind::Text(_)))
}
