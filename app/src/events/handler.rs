use std::any::{Any, TypeId};
use std::fmt;
use std::marker::PhantomData;
use std::sync::{Arc, Weak};

use super::{Envelope, NamedEvent};
use crate::{Context, Result};

/// A layer, by a number that no other ever has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Owner(pub u64);

/// It takes the layer and the event.
pub(crate) type Callback<Game> = Box<dyn FnMut(&mut dyn Any, &dyn Any, &mut Context<Game>) -> Result<()>>;

pub(crate) struct Handler<Game: 'static> {
    id: u64,
    pub owner: Owner,
    event: TypeId,
    name: Option<String>,
    priority: i32,
    guard: Option<Weak<()>>,
    /// Empty while it is being called.
    pub callback: Option<Callback<Game>>,
}

impl<Game> Handler<Game> {
    pub(super) fn new<E: Any>(id: u64, owner: Owner, callback: Callback<Game>) -> Self {
        Self {
            id,
            owner,
            event: TypeId::of::<E>(),
            name: None,
            priority: 0,
            guard: None,
            callback: Some(callback),
        }
    }

    pub(super) fn turn(&self) -> (i32, u64) {
        (self.priority, self.id)
    }

    pub(super) fn is_alive(&self) -> bool {
        self.guard.as_ref().is_none_or(|guard| guard.strong_count() > 0)
    }

    /// The form of an event that it has subscribed to, if any.
    pub fn wanted<'e>(&self, envelope: &'e Envelope) -> Option<&'e dyn Any> {
        let is_named_so =
            |message: &&NamedEvent| self.name.as_ref().is_none_or(|name| name == message.name());
        match envelope.typed.as_deref() {
            _ if self.event == TypeId::of::<NamedEvent>() => {
                Some(envelope.message.as_ref().filter(is_named_so)?)
            }
            typed => typed.filter(|&typed| typed.type_id() == self.event),
        }
    }
}

/// A subscription to events of type `E` that has just been made.
pub struct Subscribed<'a, E, Game: 'static = ()>(&'a mut Handler<Game>, PhantomData<E>);

/// Keeps a [scoped](Subscribed::scoped) subscription going. Put it in what the subscription belongs to.
#[derive(Clone, Debug)]
#[must_use = "the subscription ends when this is dropped"]
pub struct Subscription {
    _guard: Arc<()>,
}

impl<'a, E, Game> Subscribed<'a, E, Game> {
    pub(super) fn new(handler: &'a mut Handler<Game>) -> Self {
        Self(handler, PhantomData)
    }

    /// Handlers of higher priority get an event first, and equal ones in the order that they subscribed. It starts at 0.
    pub fn priority(self, priority: i32) -> Self {
        self.0.priority = priority;
        self
    }

    /// Makes it end also when the result and all its clones are dropped.
    pub fn scoped(self) -> Subscription {
        let guard = Arc::new(());
        self.0.guard = Some(Arc::downgrade(&guard));
        Subscription { _guard: guard }
    }
}

impl<Game> Subscribed<'_, NamedEvent, Game> {
    /// Limits it to the messages of this name.
    pub fn named(self, name: &str) -> Self {
        self.0.name = Some(name.into());
        self
    }
}

impl<E, Game> fmt::Debug for Subscribed<'_, E, Game> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Subscribed").field("priority", &self.0.priority).finish_non_exhaustive()
    }
}
