use std::collections::VecDeque;
use std::fmt;

use crate::Layer;

/// The stack of layers. Pushes and pops take effect at the end of the frame, in the order that they were asked for.
///
/// The game ends when no layer is left.
pub struct Layers<Game = ()> {
    /// From the bottom up.
    pub(crate) names: Vec<String>,
    pub(crate) changes: VecDeque<Change<Game>>,
}

pub(crate) enum Change<Game> {
    Push(String, Box<dyn Layer<Game>>),
    Pop,
}

impl<Game> Layers<Game> {
    pub(crate) fn new() -> Self {
        Self { names: Vec::new(), changes: VecDeque::new() }
    }

    /// Puts a layer on top. Its name must be new to the stack, and shows in errors and in the frame's plan.
    pub fn push(&mut self, name: &str, layer: impl Layer<Game> + 'static) {
        self.changes.push_back(Change::Push(name.into(), Box::new(layer)));
    }

    /// Takes off the top layer, whichever layer asks.
    pub fn pop(&mut self) {
        self.changes.push_back(Change::Pop);
    }

    /// Whether a layer of this name is on the stack now.
    pub fn contains(&self, name: &str) -> bool {
        self.names.iter().any(|known| known == name)
    }
}

impl<Game> fmt::Debug for Layers<Game> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(&self.names).finish()
    }
}
