use std::any::Any;
use std::fmt::{self, Debug};
use std::time::Duration;

use glam::Vec2;

use crate::Action;
use crate::action::ActionKey;
use crate::controls::Record;
use crate::trace::Millis;

/// A moment at which an action was pressed or released. It prints as `MS ACTION pressed`.
#[derive(Clone, Copy)]
pub struct Edge<'a> {
    pub(crate) moment: Moment,
    pub(crate) record: &'a Record,
    pub(crate) kind: EdgeKind,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    pub(crate) time: Duration,
    pub(crate) pointer: Option<Vec2>,
}

/// Which way an [`Edge`] goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EdgeKind {
    /// The action began to be held.
    Pressed,
    /// The action is still held, by a chord that [repeats](crate::Chord::repeat).
    Repeated,
    /// The action ceased to be held.
    Released,
}

impl<'a> Edge<'a> {
    /// The time of the event that caused it, or the exact time at which a hold or a repeat fell due.
    pub fn time(&self) -> Duration {
        self.moment.time
    }

    /// Where the pointer was then, if it was over the window. It may have moved on by the end of the tick or frame.
    pub fn pointer(&self) -> Option<Vec2> {
        self.moment.pointer
    }

    /// Whether the action was pressed or released.
    pub fn kind(&self) -> EdgeKind {
        self.kind
    }

    /// The action's name.
    pub fn name(&self) -> &'a str {
        &self.record.name
    }

    /// Whether this is an edge of `action`.
    pub fn is(&self, action: impl Debug) -> bool {
        self.record.key == ActionKey::of(&action)
    }

    /// The action, if it was bound or [declared](crate::Controls::declare) as an `A`.
    pub fn action<A: Action>(&self) -> Option<&'a A> {
        self.record.values.iter().find_map(|value| (&**value as &dyn Any).downcast_ref())
    }
}

impl fmt::Display for EdgeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pressed => "pressed",
            Self::Repeated => "repeated",
            Self::Released => "released",
        })
    }
}

impl fmt::Display for Edge<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", Millis(self.time()), self.name(), self.kind)
    }
}

impl Debug for Edge<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
