use std::any::Any;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use super::NamedEvent;

/// An event, as its type, as a message or as both.
pub(crate) struct Envelope {
    /// The name of its type.
    pub kind: &'static str,
    pub typed: Option<Box<dyn Any>>,
    pub message: Option<NamedEvent>,
}

#[derive(Default)]
pub(crate) struct Queue {
    /// Those whose priority may still be set.
    fresh: Vec<(i32, Envelope)>,
    sorted: BTreeMap<(Reverse<i32>, u64), Envelope>,
    count: u64,
}

/// An event that has just been sent.
pub struct Sent<'a>(&'a mut i32);

impl Sent<'_> {
    /// Events of higher priority are delivered first. It starts at 0.
    pub fn priority(self, priority: i32) {
        *self.0 = priority;
    }
}

impl Queue {
    pub(super) fn push(
        &mut self,
        kind: &'static str,
        typed: Option<Box<dyn Any>>,
        message: Option<NamedEvent>,
    ) -> Sent<'_> {
        // A message that is passed on is still a message.
        let (typed, message) = match typed.map(<Box<dyn Any>>::downcast) {
            Some(Ok(message)) => (None, Some(*message)),
            typed => (typed.and_then(Result::err), message),
        };
        Sent(&mut self.fresh.push_mut((0, Envelope { kind, typed, message })).0)
    }

    pub fn len(&self) -> usize {
        self.fresh.len() + self.sorted.len()
    }

    pub fn pop(&mut self) -> Option<Envelope> {
        for (priority, envelope) in self.fresh.drain(..) {
            self.count += 1;
            self.sorted.insert((Reverse(priority), self.count), envelope);
        }
        self.sorted.pop_first().map(|(_, envelope)| envelope)
    }
}

impl fmt::Debug for Sent<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sent").field("priority", self.0).finish()
    }
}
