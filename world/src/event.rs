//! Named events inside a world.

use hecs::Entity;
use serde::Serialize;

use crate::{Error, Result, Value, World};

/// Something that happened. Behaviours, scripts and state machines hear it near the end of the tick.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub name: String,
    /// What was sent with it.
    pub data: Value,
    /// The trigger that fired it, or the entity whose script, clip, track or state machine did.
    pub source: Option<Entity>,
    /// What entered that trigger.
    pub other: Option<Entity>,
    /// The only entity that hears it.
    pub target: Option<Entity>,
}

impl Event {
    /// One for all, with no data and no source, for [`World::post`].
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), data: Value::default(), source: None, other: None, target: None }
    }
}

#[derive(Default)]
pub(crate) struct Events {
    pub waiting: Vec<Event>,
    delivered: Vec<Event>,
}

impl Events {
    pub fn clear(&mut self) {
        self.waiting.clear();
    }

    pub fn post(&mut self, event: Event) -> Result<()> {
        const MOST: usize = 100_000;
        if self.waiting.len() >= MOST {
            return Err(Error::new(format!("`{}` is dropped: a tick has {MOST} events at most", event.name)));
        }
        self.waiting.push(event);
        Ok(())
    }
}

impl World {
    /// Sends an event to all. One that is sent while events are delivered comes in the next tick.
    pub fn emit(&mut self, name: &str, data: impl Serialize) -> Result<()> {
        self.events.post(Event { data: Value::new(data)?, ..Event::new(name) })
    }

    /// Sends an event to one entity.
    pub fn send(&mut self, target: Entity, name: &str, data: impl Serialize) -> Result<()> {
        self.events.post(Event { data: Value::new(data)?, target: Some(target), ..Event::new(name) })
    }

    /// Sends an event that is made by hand.
    pub fn post(&mut self, event: Event) -> Result<()> {
        self.events.post(event)
    }

    /// The events of the last tick.
    pub fn events(&self) -> &[Event] {
        &self.events.delivered
    }

    /// From an entity's own animation or state machine to itself.
    pub(crate) fn tell(&mut self, entity: Entity, name: &str) {
        let outcome =
            self.events.post(Event { source: Some(entity), target: Some(entity), ..Event::new(name) });
        self.fault_of(entity, outcome);
    }

    pub(crate) fn deliver_events(&mut self) {
        let events = std::mem::take(&mut self.events.waiting);
        for event in &events {
            self.each_system(|world, hooks| (hooks.event)(world, event));
        }
        self.events.delivered = events;
    }
}
