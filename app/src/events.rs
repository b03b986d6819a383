//! The event bus: layers talk to each other by type, and data and scripts by name.

mod handler;
mod named;
mod queue;

use std::any::{Any, TypeId, type_name};
use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::handler::{Callback, Handler, Owner};
pub use self::handler::{Subscribed, Subscription};
use self::named::Alias;
pub use self::named::NamedEvent;
pub(crate) use self::queue::Envelope;
use self::queue::Queue;
pub use self::queue::Sent;
use crate::{Context, Error, Layer, Result};

/// Events of any type, from any layer to all that have subscribed.
///
/// They are delivered when every layer has had this tick, update or draw: those of higher priority first, and else in
/// the order that they were sent. A subscription ends when its layer exits. Paused layers hear events too.
///
/// ```
/// # use patchlight::prelude::*;
/// struct Hit(u32);
/// struct Health(u32);
///
/// impl Health {
///     fn suffer(&mut self, hit: &Hit, cx: &mut Context) -> Result<()> {
///         self.0 = self.0.saturating_sub(hit.0);
///         Ok(())
///     }
/// }
///
/// impl Layer for Health {
///     fn enter(&mut self, cx: &mut Context) -> Result<()> {
///         cx.events.subscribe(Self::suffer);
///         cx.events.listen(|_: &Hit, cx| Ok(cx.camera.set_zoom(1.1))).priority(10);
///         cx.events.send(Hit(3));
///         Ok(())
///     }
/// }
/// ```
pub struct Events<Game: 'static = ()> {
    pub(crate) queue: Queue,
    /// Oldest first.
    handlers: Vec<Handler<Game>>,
    subscriptions: u64,
    aliases: Vec<Alias>,
    /// The layer that is being called.
    pub(crate) caller: Owner,
    pub(crate) is_consumed: bool,
}

impl<Game> Events<Game> {
    pub(crate) fn new() -> Self {
        let (queue, handlers, aliases) = Default::default();
        Self { queue, handlers, subscriptions: 0, aliases, caller: Owner(0), is_consumed: false }
    }

    /// Sends an event.
    pub fn send<E: Any>(&mut self, event: E) -> Sent<'_> {
        self.queue.push(type_name::<E>(), Some(Box::new(event)), None)
    }

    /// Sends a [`NamedEvent`]: an event that is a name and some data, which may be `()`.
    ///
    /// # Errors
    ///
    /// If the name [stands for a type](Events::name), and the data does not fit that.
    pub fn send_named(&mut self, name: &str, data: impl Serialize) -> Result<Sent<'_>> {
        let message = NamedEvent::new(name, data)?;
        let alias = self.aliases.iter().find(|alias| alias.name == name);
        let typed = alias.map(|alias| (alias.read)(&message)).transpose()?;
        Ok(self.queue.push("a message", typed, Some(message)))
    }

    /// Makes a type and a name the same event, so that code and scripts hear each other.
    pub fn name<E: Any + Serialize + DeserializeOwned>(&mut self, name: &str) {
        self.aliases.retain(|alias| alias.name != name && alias.event != TypeId::of::<E>());
        self.aliases.push(Alias::new::<E>(name));
    }

    /// Has a method of this layer called for each event of its type.
    pub fn subscribe<L: Layer<Game>, E: Any>(
        &mut self,
        mut method: impl FnMut(&mut L, &E, &mut Context<Game>) -> Result<()> + 'static,
    ) -> Subscribed<'_, E, Game> {
        self.add(Box::new(move |layer, event, cx| match (layer.downcast_mut(), event.downcast_ref()) {
            (Some(layer), Some(event)) => method(layer, event, cx),
            _ => Err(Error::Invalid(format!(
                "the layer `{}` subscribed to `{}` with a method of `{}`, which it is not",
                cx.layers.this().name(),
                type_name::<E>(),
                type_name::<L>()
            ))),
        }))
    }

    /// Has a closure called for each event of its type, with this layer's context.
    pub fn listen<E: Any>(
        &mut self,
        mut closure: impl FnMut(&E, &mut Context<Game>) -> Result<()> + 'static,
    ) -> Subscribed<'_, E, Game> {
        self.add(Box::new(move |_, event, cx| {
            event.downcast_ref().map_or(Ok(()), |event| closure(event, cx))
        }))
    }

    /// In a handler: keeps the event from the handlers that come after it.
    pub fn consume(&mut self) {
        self.is_consumed = true;
    }

    fn add<E: Any>(&mut self, callback: Callback<Game>) -> Subscribed<'_, E, Game> {
        self.subscriptions += 1;
        Subscribed::new(self.handlers.push_mut(Handler::new::<E>(self.subscriptions, self.caller, callback)))
    }

    /// Lists the ids of the handlers of an event, in the order of their turns.
    pub(crate) fn address(&mut self, envelope: &mut Envelope, ids: &mut Vec<(i32, u64)>) -> Result<()> {
        let typed = envelope.typed.as_deref().filter(|_| envelope.message.is_none());
        if let Some(typed) = typed
            && let Some(alias) = self.aliases.iter().find(|alias| alias.event == typed.type_id())
        {
            envelope.message = Some((alias.write)(&alias.name, typed)?);
        }
        self.handlers.retain(Handler::is_alive);
        ids.clear();
        ids.extend(
            self.handlers.iter().filter(|handler| handler.wanted(envelope).is_some()).map(Handler::turn),
        );
        ids.sort_by_key(|&(priority, _)| std::cmp::Reverse(priority));
        Ok(())
    }

    pub(crate) fn handler(&mut self, id: u64) -> Option<&mut Handler<Game>> {
        let index = self.handlers.binary_search_by_key(&id, |handler| handler.turn().1).ok()?;
        Some(&mut self.handlers[index]).filter(|handler| handler.is_alive())
    }

    pub(crate) fn forget(&mut self, owner: Owner) {
        self.handlers.retain(|handler| handler.owner != owner);
    }
}

impl<Game> fmt::Debug for Events<Game> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Events").field("handlers", &self.handlers.len()).finish_non_exhaustive()
    }
}
