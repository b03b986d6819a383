//! Patches in code.

mod draft;
mod embedding;
mod feed;
mod operators;
mod outlet;
mod signal;
mod voice;

use std::cell::RefCell;
use std::fmt;

use patchlight_graph::{Input, Node, Plan};

pub(crate) use self::draft::{Draft, NOMINAL_RATE, sheet};
pub use self::feed::Feed;
pub use self::outlet::Outlet;
pub use self::signal::{Feedback, Signal};
pub use self::voice::Voice;
pub(crate) use self::voice::{IMPORT_MARK, instrument_node};
use crate::handles::Key;
use crate::unit::{SIGNAL, Unit, types};
use crate::{Bus, IntoNode, Param, Result};

/// A description of a sound: nodes, and the signals between them.
///
/// Building reads like a formula, so no step returns an error. The first mistake is kept, and comes back when the
/// patch is started or [planned](Patch::plan).
///
/// A function that takes and returns [`Signal`]s is a sub-patch, to use as often as you like.
#[derive(Clone, Default)]
pub struct Patch {
    pub(crate) draft: RefCell<Draft>,
}

impl Patch {
    /// The most bytes that a patch may take to play, with all its voices: 1 GiB. The sounds and wavetables that a
    /// patch file reads may take as much again.
    pub const MEMORY_LIMIT: usize = 1 << 30;

    /// A silent patch.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes `sound` what the patch plays, in place of what it played before.
    pub fn output(&self, sound: impl Into<Feed>) {
        self.attempt(|draft| draft.set_output(sound.into()));
    }

    /// Adds a live parameter. There is one for the whole patch, even if it is made inside a voice.
    pub fn param(&self, name: &str, value: f32) -> Param {
        self.attempt(|draft| {
            let node = Node::new(&types::PARAM, Unit::Param(draft::finite(value)?));
            draft.add_outside(name, node.detail(value.to_string()))
        });
        Param(Key::of(name))
    }

    /// Adds a bus, which is at least stereo. Its signal is the sum of all that is [sent](Signal::send) to it, and
    /// of the sounds that the game plays on it.
    pub fn bus(&self, name: &str) -> Bus {
        self.attempt(|draft| draft.add_outside(name, Node::new(&types::BUS, Unit::Bus)));
        Bus(Key::of(name))
    }

    /// Adds a node. Feed its inlets with [`Signal::with`].
    pub fn add<Kind>(&self, node: impl IntoNode<Kind>) -> Signal<'_> {
        self.signal_from(|draft| Ok((draft.add_dsp(node)?, 0)))
    }

    /// The signal of a number, a parameter, an instrument or a bus.
    pub fn signal(&self, feed: impl Into<Feed>) -> Signal<'_> {
        self.signal_from(|draft| draft.source(feed.into()))
    }

    /// The sum of any number of signals, which is silent if there are none.
    pub fn sum(&self, terms: impl IntoIterator<Item: Into<Feed>>) -> Signal<'_> {
        let mut terms = terms.into_iter();
        match terms.next() {
            Some(first) => terms.fold(self.add(crate::arithmetic::Mix).also("input", first), |sum, term| {
                sum.also("input", term)
            }),
            None => self.signal(0.0),
        }
    }

    /// The node with this name, to read from or to change. Any other [`Outlet`] will do too.
    pub fn node(&self, name: impl Into<Outlet>) -> Signal<'_> {
        self.signal_from(|draft| draft.locate(&name.into()))
    }

    /// A signal that will be what is given to [`Feedback::close`], one sample later.
    pub fn feedback(&self) -> Feedback<'_> {
        self.placeholder(true)
    }

    /// A signal that will be what is given to [`Feedback::close`], with no delay of its own.
    ///
    /// A loop that is closed this way needs a delay node in it, and takes exactly that node's time.
    pub fn forward(&self) -> Feedback<'_> {
        self.placeholder(false)
    }

    /// Compiles the patch as an engine at 48 kHz would, to check it or to look at it. It needs no device.
    pub fn plan(&self) -> Result<Plan> {
        crate::program::Blueprint::plan_of(&mut self.draft.borrow().clone(), NOMINAL_RATE)
    }

    fn placeholder(&self, delayed: bool) -> Feedback<'_> {
        let relay = Node::relay(Input::new("input", SIGNAL).many()).detail("a feedback, which needs `close`");
        Feedback { signal: self.signal_from(|draft| Ok((draft.add(relay)?, 0))), delayed }
    }

    /// Makes one change, and keeps the error if it is the first.
    pub(crate) fn attempt<T>(&self, change: impl FnOnce(&mut Draft) -> Result<T>) -> Option<T> {
        let draft = &mut *self.draft.borrow_mut();
        change(draft).map_err(|error| draft.error.get_or_insert(error)).ok()
    }

    pub(crate) fn signal_from(&self, make: impl FnOnce(&mut Draft) -> Result<draft::Source>) -> Signal<'_> {
        let source = self.attempt(make);
        Signal { patch: self, source: source.unwrap_or_else(|| (self.draft.borrow().outer.output, 0)) }
    }
}

impl From<Draft> for Patch {
    fn from(draft: Draft) -> Self {
        Self { draft: RefCell::new(draft) }
    }
}

impl fmt::Debug for Patch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Patch").field("nodes", &self.draft.borrow().outer.graph.len()).finish()
    }
}
