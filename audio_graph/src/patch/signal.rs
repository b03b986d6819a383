use std::ops::Deref;

use patchlight_graph::{Input, Node};

use super::draft::{Draft, Source};
use crate::dsp::Role;
use crate::unit::{SIGNAL, Unit};
use crate::{Bus, Error, Feed, IntoNode, Patch, Result, ToHandle};

/// The output of a node, with 1 to 8 channels. It also stands for that node, to name it or to change it.
///
/// Signals add, subtract, multiply and divide, with each other and with anything that makes a [`Feed`].
#[derive(Clone, Copy, Debug)]
pub struct Signal<'p> {
    pub(super) patch: &'p Patch,
    pub(super) source: Source,
}

impl<'p> Signal<'p> {
    /// The patch that the signal is in, for a sub-patch that needs sources of its own.
    pub fn patch(self) -> &'p Patch {
        self.patch
    }

    /// Adds a node, with this signal at its first inlet.
    #[must_use]
    pub fn through<Kind>(self, node: impl IntoNode<Kind>) -> Self {
        let next = self.patch.add(node);
        next.change(|draft, node| draft.connect(self.into(), (node, 0), false))
    }

    /// Feeds one of the node's inlets, in place of what fed it before.
    pub fn with(self, inlet: &str, feed: impl Into<Feed>) -> Self {
        self.without(inlet).also(inlet, feed)
    }

    /// Feeds one of the node's inlets, adding to what feeds it already.
    pub fn also(self, inlet: &str, feed: impl Into<Feed>) -> Self {
        self.change(|draft, node| {
            let input = draft.input(node, inlet)?;
            draft.connect(feed.into(), input, false)
        })
    }

    /// Disconnects one of the node's inlets, which then has its default.
    pub fn without(self, inlet: &str) -> Self {
        self.change(|draft, node| {
            let input = draft.input(node, inlet)?;
            Ok(draft.home(node)?.disconnect_all(input)?)
        })
    }

    /// Names the node. A named node can be found with [`Patch::node`], is named in errors, and keeps its state in
    /// any rebuilt patch that has a node of the same name and type.
    pub fn named(self, name: &str) -> Self {
        self.change(|draft, node| Ok(draft.home(node)?.rename(node, name)?))
    }

    /// Another outlet of the same node.
    #[must_use]
    pub fn outlet(self, name: &str) -> Self {
        self.patch.signal_from(|draft| draft.outlet(self.source.0, name))
    }

    /// Adds this signal, times `amount`, to a bus. Returns the signal itself.
    pub fn send(self, bus: impl ToHandle<Bus>, amount: impl Into<Feed>) -> Self {
        let sent = self * amount;
        self.change(|draft, _| {
            if draft.voice.is_some() {
                return Err(Error::Invalid(
                    "a voice cannot send to a bus; send the instrument's signal".into(),
                ));
            }
            let bus = match bus.name() {
                Some(name) => draft.find(name)?,
                None => draft.by_key(bus.handle().0)?,
            };
            draft.connect(sent.into(), (bus, 0), false)
        })
    }

    /// Puts a node of another type in this node's place. Inlets of the same names stay fed, and others are dropped.
    pub fn replace<Kind>(self, node: impl IntoNode<Kind>) -> Self {
        self.change(|draft, id| {
            let successor = draft.dsp_node(node);
            let graph = draft.home(id)?;
            for (index, input) in graph.node(id)?.node_type().clone().inputs().iter().enumerate() {
                if successor.node_type().input_index(input.name()).is_none() {
                    graph.disconnect_all((id, index))?;
                }
            }
            Ok(graph.replace(id, successor)?)
        })
    }

    /// Makes all that reads this signal read `effect` of it instead, and returns that.
    pub fn insert(self, effect: impl FnOnce(Self) -> Self) -> Self {
        // The readers wait at a relay, so that those which `effect` adds are not moved with them.
        let relay = self.patch.attempt(|draft| {
            let graph = draft.home(self.source.0)?;
            let relay = graph.add(Node::relay(Input::new("input", SIGNAL)))?;
            graph.redirect(self.source, relay)?;
            Ok(relay)
        });
        let result = effect(self);
        let Some(relay) = relay else { return result };
        result.change(|draft, _| {
            let graph = draft.home(relay)?;
            graph.redirect(relay, result.source)?;
            Ok(graph.remove(relay)?)
        })
    }

    /// Removes the node and its edges.
    pub fn remove(self) {
        self.change(|draft, node| Ok(draft.home(node)?.remove(node)?));
    }

    /// Removes an effect, and gives its readers the sound that went into it. That of `a * b` is `a`.
    pub fn bypass(self) {
        self.change(|draft, node| {
            let graph = draft.home(node)?;
            let first = match graph.payload(node) {
                Some(Unit::Dsp(dsp)) => dsp.spec.inlets.first(),
                _ => None,
            };
            if first.is_none_or(|inlet| inlet.role != Role::Sound) {
                return Err(Error::Invalid(format!(
                    "{} cannot be bypassed, since no sound goes into it",
                    graph.node(node)?
                )));
            }
            let (sources, readers) = (graph.edges_into(node)?, graph.edges_from(self.source)?);
            graph.remove(node)?;
            for (source, reader) in sources.iter().flat_map(|source| readers.iter().map(move |r| (source, r)))
            {
                match source.is_delayed || reader.is_delayed {
                    _ if source.from.0 == node || reader.to.0 == node => {}
                    true => graph.connect_delayed(source.from, reader.to)?,
                    false => graph.connect(source.from, reader.to)?,
                }
            }
            Ok(())
        });
    }

    pub(super) fn change(
        self,
        change: impl FnOnce(&mut Draft, patchlight_graph::NodeId) -> Result<()>,
    ) -> Self {
        self.patch.attempt(|draft| change(draft, self.source.0));
        self
    }
}

/// A signal that is used before it is made. It works like any [`Signal`], and must be closed.
///
/// ```
/// # use patchlight_audio::*;
/// let patch = Patch::new();
/// let back = patch.feedback();
/// patch.output(back.close(patch.impulse() + 0.5 * back));
/// let (_, mut engine) = Audio::detached(patch, 48_000)?;
/// assert_eq!(engine.render(4), [1.0, 0.5, 0.25, 0.125]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use = "a feedback must be closed"]
pub struct Feedback<'p> {
    pub(super) signal: Signal<'p>,
    pub(super) delayed: bool,
}

impl<'p> Feedback<'p> {
    /// Says what this signal is, and returns that.
    pub fn close(self, signal: Signal<'p>) -> Signal<'p> {
        self.signal.change(|draft, relay| {
            let graph = draft.home(relay)?;
            if !graph.edges_into(relay)?.is_empty() {
                return Err(Error::Invalid("a feedback is closed twice; close it once, with the sum".into()));
            }
            let detail = if self.delayed { "a feedback" } else { "a forward signal" };
            graph.replace(relay, Node::relay(Input::new("input", SIGNAL).many()).detail(detail))?;
            draft.connect(signal.into(), (relay, 0), self.delayed)
        });
        signal
    }
}

impl<'p> Deref for Feedback<'p> {
    type Target = Signal<'p>;

    fn deref(&self) -> &Signal<'p> {
        &self.signal
    }
}
