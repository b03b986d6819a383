//! The end of a tick or a frame.

use glam::Vec2;

use crate::EdgeKind::{Pressed, Released};
use crate::{Controls, Span};

impl Controls {
    pub(crate) fn clear(&mut self, span: Span) {
        self.actions.edges.clear(span);
        self.buttons.clear(span);
        self.clear_the_rest(span);
    }

    /// Leaves only the releases of earlier presses. What goes unseen now will not be seen to come up either.
    pub(crate) fn clear_unread(&mut self, span: Span) {
        for &(_, id, kind) in self.actions.edges.of(span) {
            let record = &mut self.actions.records[id];
            record.unseen[span] |= kind == Pressed && record.announced;
            if kind != Released {
                record.taken[span] = record.last_press.map(|(number, _)| number);
            }
        }
        self.actions.edges.clear_but(span, |&(_, id, kind), earlier| {
            kind == Released && !earlier.iter().any(|edge| (edge.1, edge.2) == (id, Pressed))
        });
        for held in &mut self.matcher.down.0 {
            held.unseen[span] |= self.buttons.of(span).contains(&(held.press, Pressed));
        }
        self.buttons.clear_but(span, |&(press, kind), earlier| {
            kind == Released && !earlier.contains(&(press, Pressed))
        });
        self.clear_the_rest(span);
    }

    fn clear_the_rest(&mut self, span: Span) {
        self.captures.clear(span);
        (self.motion[span], self.wheel[span]) = (Vec2::ZERO, Vec2::ZERO);
    }
}
