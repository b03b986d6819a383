use std::hash::Hash;
use std::time::Duration;

use foldhash::HashMap;

use crate::{Edge, EdgeKind};

/// A way to name an action of type `A`: the action, a reference to it, or a `&str` for a `String`.
///
/// It cannot be implemented outside this crate.
pub trait AsAction<A> {
    #[doc(hidden)]
    fn find(&self, actions: &Actions<A>) -> Option<usize>;

    #[doc(hidden)]
    fn into_action(self) -> A;
}

impl<A: Eq + Hash> AsAction<A> for A {
    fn find(&self, actions: &Actions<A>) -> Option<usize> {
        actions.ids.get(self).copied()
    }

    fn into_action(self) -> A {
        self
    }
}

impl<A: Clone + Eq + Hash> AsAction<A> for &A {
    fn find(&self, actions: &Actions<A>) -> Option<usize> {
        actions.ids.get(*self).copied()
    }

    fn into_action(self) -> A {
        self.clone()
    }
}

impl AsAction<String> for &str {
    fn find(&self, actions: &Actions<String>) -> Option<usize> {
        actions.ids.get(*self).copied()
    }

    fn into_action(self) -> String {
        self.into()
    }
}

/// The state and the edges of every action that was ever bound. Ids are never reused, since edges hold them.
///
/// It is `pub` only to stand in [`AsAction`], which it seals by having no name outside the crate.
#[derive(Clone, Debug)]
pub struct Actions<A> {
    ids: HashMap<A, usize>,
    states: Vec<State<A>>,
    edges: Vec<(Duration, usize, EdgeKind)>,
}

#[derive(Clone, Debug)]
pub(crate) struct State<A> {
    action: A,
    /// How many of its bindings are held.
    pub(crate) holds: usize,
    pub(crate) pressed: bool,
    pub(crate) released: bool,
}

impl<A> Actions<A> {
    pub(crate) fn new() -> Self {
        Self { ids: HashMap::default(), states: Vec::new(), edges: Vec::new() }
    }

    pub(crate) fn id(&mut self, action: A) -> usize
    where
        A: Clone + Eq + Hash,
    {
        *self.ids.entry(action).or_insert_with_key(|action| {
            self.states.push(State { action: action.clone(), holds: 0, pressed: false, released: false });
            self.states.len() - 1
        })
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &A> {
        self.states.iter().map(|state| &state.action)
    }

    pub(crate) fn state(&self, action: impl AsAction<A>) -> Option<&State<A>> {
        action.find(self).map(|id| &self.states[id])
    }

    /// Notes that one of an action's bindings was pressed or released. Only the first and the last are edges.
    pub(crate) fn record(&mut self, time: Duration, id: usize, kind: EdgeKind) {
        let state = &mut self.states[id];
        let was_held = state.holds > 0;
        match kind {
            EdgeKind::Pressed => state.holds += 1,
            EdgeKind::Released => state.holds -= 1,
        }
        if was_held != (state.holds > 0) {
            state.pressed |= !was_held;
            state.released |= was_held;
            self.edges.push((time, id, kind));
        }
    }

    pub(crate) fn edges(&self) -> impl ExactSizeIterator<Item = Edge<'_, A>> {
        self.edges.iter().map(|&(time, id, kind)| Edge { time, action: &self.states[id].action, kind })
    }

    pub(crate) fn clear_edges(&mut self) {
        for (_, id, _) in self.edges.drain(..) {
            self.states[id].pressed = false;
            self.states[id].released = false;
        }
    }
}
