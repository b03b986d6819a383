//! The handle to an element that has just been declared.

mod behaviour;
mod content;
mod geometry;
mod look;
mod response;

use std::fmt;

pub use self::response::State;
pub(crate) use self::response::approach;
use crate::tree::{NOWHERE, Node, Slot};
use crate::{Error, Theme, Ui};

/// A box that has just been declared: style it, fill it with [`show`](Element::show), and ask what has happened to it.
///
/// Layout comes after all is declared, so its methods work in any order, except that those about text
/// follow the one that gives the text. What it says of the player's doings and of its
/// place is about the element as the last frame showed it.
pub struct Element<'ui> {
    pub(crate) ui: &'ui mut Ui,
    pub(crate) slot: Slot,
}

impl Element<'_> {
    /// Declares its children. It can be called again, to add more.
    pub fn show(self, children: impl FnOnce(&mut Ui)) -> Self {
        if self.ui.parents.len() >= Ui::DEPTH_LIMIT {
            let (limit, path) = (Ui::DEPTH_LIMIT, self.ui.tree.path(self.slot));
            self.ui
                .mistake
                .get_or_insert(Error(format!("elements are nested more than {limit} deep, {path}")));
        } else if self.slot != NOWHERE {
            self.ui.parents.push(self.slot);
            children(self.ui);
            self.ui.parents.pop();
        }
        self
    }

    /// The same as [`show`](Self::show), for children whose handlers can fail.
    pub fn try_show<E>(self, children: impl FnOnce(&mut Ui) -> Result<(), E>) -> Result<Self, E> {
        let mut outcome = Ok(());
        let element = self.show(|ui| outcome = children(ui));
        outcome.map(|()| element)
    }

    /// Changes it only if a condition holds, without breaking the chain of calls.
    pub fn when(self, condition: bool, change: impl FnOnce(Self) -> Self) -> Self {
        if condition { change(self) } else { self }
    }

    /// The theme that it was declared in.
    pub fn theme(&self) -> &Theme {
        self.ui.theme()
    }

    /// How many seconds this frame covers.
    pub fn delta(&self) -> f32 {
        self.ui.delta()
    }

    fn node(&self) -> &Node {
        &self.ui.tree[self.slot]
    }

    fn node_mut(&mut self) -> &mut Node {
        &mut self.ui.tree[self.slot]
    }

    fn with(mut self, change: impl FnOnce(&mut Node)) -> Self {
        change(self.node_mut());
        self
    }
}

impl fmt::Debug for Element<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Element").field(&self.node().role).field(&self.node().label).finish()
    }
}
