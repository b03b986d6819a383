//! A small state machine for gameplay.

use std::collections::BTreeMap;

use hecs::Entity;
use patchlight_files::suggestion;
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::prefab::Prefab;
use crate::{Animation, Error, Event, Meta, Phase, Result, System, Value, World};

/// Named states, of which several can be active: the component `machine`.
///
/// Its entity gets the events `enter:NAME` and `exit:NAME`.
///
/// ```toml
/// [machine]
/// start = ["walking"]
/// on.hit = "hurt"
/// states.walking = { group = "legs", clip = "walk", on.jump = "flying" }
/// states.flying = { group = "legs", on.land = "walking" }
/// states.hurt = { after = 0.5, next = "shielded", blocked_by = ["shielded"] }
/// states.shielded = { after = 2 }
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Machine {
    /// Its states.
    pub states: BTreeMap<String, MachineState>,
    /// Those that it enters first.
    pub start: Vec<String>,
    /// For an event, the state that it enters whatever is active.
    pub on: BTreeMap<String, String>,
    /// Each with its seconds so far. It is absent until the machine has started.
    active: Option<BTreeMap<String, f32>>,
}

/// The rules of one state of a [`Machine`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct MachineState {
    /// Of the states of one group, entering one exits the other.
    pub group: Option<String>,
    /// It cannot be entered while one of these is active.
    pub blocked_by: Vec<String>,
    /// For an event, the state that takes its place.
    pub on: BTreeMap<String, String>,
    /// The seconds after which it ends.
    pub after: Option<f32>,
    /// The state that follows then.
    pub next: Option<String>,
    /// The clip that the entity's [`Animation`] plays when it is entered.
    pub clip: Option<String>,
}

impl Machine {
    /// Whether a state is active.
    pub fn is(&self, state: &str) -> bool {
        self.time_in(state).is_some()
    }

    /// For how many seconds a state has been active.
    pub fn time_in(&self, state: &str) -> Option<f32> {
        match &self.active {
            Some(active) => active.get(state).copied(),
            None => self.start.iter().any(|first| first == state).then_some(0.0),
        }
    }

    /// The active states, in the order of their names.
    pub fn active(&self) -> impl Iterator<Item = &str> {
        self.states.keys().map(String::as_str).filter(|state| self.is(state))
    }

    pub(crate) fn state(&self, name: &str) -> Result<&MachineState> {
        let unknown =
            || Error::new(format!("no state is named `{name}`{}", suggestion(name, self.states.keys())));
        self.states.get(name).ok_or_else(unknown)
    }

    fn begin(&mut self, changes: &mut Changes) -> Result<()> {
        if self.active.is_none() {
            self.active = Some(BTreeMap::new());
            self.start.clone().iter().try_for_each(|state| self.go(None, state, changes).map(drop))?;
        }
        Ok(())
    }

    /// Nothing changes if `to` is blocked.
    fn go(&mut self, from: Option<&str>, to: &str, changes: &mut Changes) -> Result<bool> {
        let rules = self.state(to)?.clone();
        if (self.is(to) && from.is_none())
            || rules.blocked_by.iter().any(|other| Some(other.as_str()) != from && self.is(other))
        {
            return Ok(false);
        }
        let rivals = self
            .states
            .iter()
            .filter(|(name, other)| rules.group.is_some() && other.group == rules.group && *name != to);
        for name in Vec::from_iter(rivals.map(|(name, _)| name.clone()).chain(from.map(String::from))) {
            self.leave(&name, changes);
        }
        if !self.is(to) {
            self.active.get_or_insert_default().insert(to.into(), 0.0);
            changes.events.push(format!("enter:{to}"));
            changes.clip = rules.clip.or(changes.clip.take());
        }
        Ok(true)
    }

    /// Those that are active, and that an edit or an update has taken away.
    fn lost_states(&self) -> impl Iterator<Item = &String> {
        self.active.iter().flat_map(BTreeMap::keys).filter(|name| !self.states.contains_key(*name))
    }

    /// It starts again if that leaves no state, and otherwise in each group that is left empty.
    fn drop_lost_states(&mut self, changes: &mut Changes) -> Result<()> {
        self.active.get_or_insert_default().retain(|name, _| self.states.contains_key(name));
        let is_idle = self.active().next().is_none();
        for first in self.start.clone() {
            let group = &self.state(&first)?.group;
            if is_idle || group.is_some() && self.active().all(|other| self.states[other].group != *group) {
                self.go(None, &first, changes)?;
            }
        }
        Ok(())
    }

    fn leave(&mut self, state: &str, changes: &mut Changes) -> bool {
        let was_active = self.active.as_mut().is_some_and(|active| active.remove(state).is_some());
        changes.events.extend(was_active.then(|| format!("exit:{state}")));
        was_active
    }

    fn tick(&mut self, delta: f32, changes: &mut Changes) -> Result<()> {
        let mut ended = Vec::new();
        for (name, time) in self.active.iter_mut().flatten() {
            *time += delta;
            let rules = self
                .states
                .get(name)
                .filter(|rules| rules.after.is_some_and(|after| *time >= after - 1e-3 * delta));
            ended.extend(rules.map(|rules| (name.clone(), rules.next.clone())));
        }
        for (name, next) in ended {
            if self.leave(&name, changes) {
                next.map(|next| self.go(None, &next, changes)).transpose()?;
            }
        }
        Ok(())
    }

    fn hear(&mut self, event: &str, changes: &mut Changes) -> Result<()> {
        let moves = self
            .active()
            .filter_map(|from| Some((from.to_owned(), self.states[from].on.get(event)?.clone())));
        for (from, to) in Vec::from_iter(moves) {
            if self.is(&from) {
                self.go(Some(&from), &to, changes)?;
            }
        }
        self.on.get(event).cloned().map_or(Ok(()), |to| self.go(None, &to, changes).map(drop))
    }
}

#[derive(Default)]
struct Changes {
    events: Vec<String>,
    clip: Option<String>,
}

/// Reads a machine whose names are not checked yet.
#[derive(Deserialize)]
#[serde(remote = "Machine", rename = "Machine", default = "Machine::default")]
struct Unchecked {
    states: BTreeMap<String, MachineState>,
    start: Vec<String>,
    on: BTreeMap<String, String>,
    active: Option<BTreeMap<String, f32>>,
}

impl<'de> Deserialize<'de> for Machine {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let machine = Unchecked::deserialize(deserializer)?;
        let of_states = machine
            .states
            .values()
            .flat_map(|state| state.blocked_by.iter().chain(state.on.values()).chain(&state.next));
        let lost = of_states
            .chain(&machine.start)
            .chain(machine.on.values())
            .find_map(|name| machine.state(name).err());
        lost.map_or(Ok(machine), |error| Err(de::Error::custom(error)))
    }
}

impl World {
    /// Enters a state of an entity's machine, and says whether it did: one that is active or blocked is not entered.
    pub fn enter(&mut self, entity: Entity, state: &str) -> Result<bool> {
        work(self, entity, |machine, changes| machine.go(None, state, changes))
    }

    /// Exits a state, and says whether it was active.
    pub fn exit(&mut self, entity: Entity, state: &str) -> Result<bool> {
        work(self, entity, |machine, changes| {
            machine.state(state).map(drop).map(|()| machine.leave(state, changes))
        })
    }
}

fn work<T>(
    world: &mut World,
    entity: Entity,
    work: impl FnOnce(&mut Machine, &mut Changes) -> Result<T>,
) -> Result<T> {
    let Some(machine) = world.get_mut::<Machine>(entity) else {
        return Err(Error::new(format!("{} has no `machine`", world.describe(entity))));
    };
    let (mut changes, steps) = (Changes::default(), 10 * machine.states.len());
    let outcome = machine.begin(&mut changes).and_then(|()| work(machine, &mut changes));
    world.count_steps(steps);
    changes.apply(world, entity);
    outcome
}

impl Changes {
    fn apply(self, world: &mut World, entity: Entity) {
        self.events.iter().for_each(|event| world.tell(entity, event));
        if let Some(clip) = self.clip
            && let Some(animation) = world.get_mut::<Animation>(entity)
        {
            animation.clip = clip;
            animation.restart();
        }
    }
}

#[derive(Default)]
pub(crate) struct Machines;

impl System for Machines {
    const NAME: &str = "machines";
    const PHASES: &[Phase] = &[Phase::Animation];

    fn install(world: &mut World) -> Result<()> {
        world.registry.checks.parts.push(check_clips);
        world.registry.add_built_in::<Machine>("machine", None)
    }

    fn tick(world: &mut World, _: Phase, delta: f32) -> Result<()> {
        let mut moved = BTreeMap::new();
        for (entity, meta, machine) in world.ecs.query_mut::<(Entity, &Meta, &mut Machine)>() {
            if meta.is_active() {
                let mut changes = Changes::default();
                let outcome = machine.begin(&mut changes).and_then(|()| machine.tick(delta, &mut changes));
                if !changes.events.is_empty() || outcome.is_err() {
                    moved.insert(meta.serial, (entity, changes, outcome));
                }
            }
        }
        for (entity, changes, outcome) in moved.into_values() {
            changes.apply(world, entity);
            world.fault_of(entity, outcome);
        }
        Ok(())
    }

    fn event(world: &mut World, event: &Event) -> Result<()> {
        let all = event.target.is_none().then(|| awaiting(world, &event.name));
        for entity in all.into_iter().flatten().chain(event.target) {
            if world.ecs.satisfies::<&Machine>(entity) && world.is_active(entity) {
                let outcome = work(world, entity, |machine, changes| machine.hear(&event.name, changes));
                world.fault_of(entity, outcome);
            }
        }
        Ok(())
    }

    fn reloaded(world: &mut World) {
        drop_lost_states(world);
    }

    fn restore(world: &mut World, _: &Value) -> Result<()> {
        drop_lost_states(world);
        Ok(())
    }
}

fn drop_lost_states(world: &mut World) {
    for entity in world.oldest_first::<&Machine>(|_| true) {
        let lost = world.get::<Machine>(entity).and_then(|machine| machine.lost_states().next().cloned());
        if let Some(state) = lost {
            let message =
                format!("{} has no state `{state}` any more, so it leaves that", world.describe(entity));
            world.warn(Error::new(message));
            let outcome = work(world, entity, Machine::drop_lost_states);
            world.fault_of(entity, outcome);
        }
    }
}

/// Oldest first.
fn awaiting(world: &mut World, event: &str) -> Vec<Entity> {
    let awaits =
        |it: &Machine| it.on.contains_key(event) || it.states.values().any(|it| it.on.contains_key(event));
    let all = world.ecs.query_mut::<(Entity, &Meta, &Machine)>().into_iter();
    let found =
        BTreeMap::from_iter(all.filter(|it| awaits(it.2)).map(|(entity, meta, _)| (meta.serial, entity)));
    found.into_values().collect()
}

fn check_clips(world: &mut World, prefab: &Prefab, part: usize) -> Result<()> {
    let Some(machine) = prefab.component::<Machine>(part, "machine")? else { return Ok(()) };
    let animation = prefab.component::<Animation>(part, "animation")?.unwrap_or_default();
    let mut clips = machine.states.values().filter_map(|state| state.clip.as_ref());
    clips.try_for_each(|clip| animation.clone().playing(clip).check(world))
}
