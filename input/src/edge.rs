use std::fmt;
use std::time::Duration;

use crate::trace::Millis;

/// A moment at which an action was pressed or released. It prints as `MS ACTION pressed`.
#[derive(Clone, Debug, PartialEq)]
pub struct Edge<'a, A> {
    pub(crate) time: Duration,
    pub(crate) action: &'a A,
    pub(crate) kind: EdgeKind,
}

/// Which way an [`Edge`] goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EdgeKind {
    /// The action began to be held.
    Pressed,
    /// The action ceased to be held.
    Released,
}

impl<'a, A> Edge<'a, A> {
    /// The time of the event that caused it.
    pub fn time(&self) -> Duration {
        self.time
    }

    /// The action.
    pub fn action(&self) -> &'a A {
        self.action
    }

    /// Whether the action was pressed or released.
    pub fn kind(&self) -> EdgeKind {
        self.kind
    }
}

impl<A: fmt::Display> fmt::Display for Edge<'_, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = match self.kind {
            EdgeKind::Pressed => "pressed",
            EdgeKind::Released => "released",
        };
        write!(f, "{} {} {verb}", Millis(self.time), self.action)
    }
}
