//! How input events reach a UI. It acts on each at once, so that a click and the typing after it keep their order.

use std::time::Duration;

use patchlight_input::{Event, Input};

use super::Ui;
use crate::hand::pointer_of;
use crate::layout::Damage;

impl Ui {
    /// Says whether it takes the arrows, Tab, Enter, Space and the pad whenever it has widgets, as it does at first.
    ///
    /// Turn that off for a display that lies over a running game. Text fields and modals take what they need all the same.
    pub fn set_takes_keys(&mut self, takes_keys: bool) {
        self.hand.leaves_keys = !takes_keys;
    }

    /// Takes the focus from the widget that has it.
    pub fn clear_focus(&mut self) {
        self.hand.set_focus(&mut self.tree, None);
    }

    /// Takes in an event, where the UI is all that gets input.
    pub fn handle(&mut self, event: &Event) {
        self.anticipate(event);
        self.hand.input.handle(event);
        self.react();
    }

    /// Lets the time of events pass, for keys that repeat. It goes with [`Ui::handle`].
    pub fn advance(&mut self, time: Duration) {
        self.hand.input.advance(time);
        self.react();
    }

    /// Its own input context, to route events through above those of the game. It consumes what the UI uses.
    ///
    /// Call [`Ui::anticipate`] before each event is routed, and [`Ui::react`] after. The app does all that.
    pub fn input_mut(&mut self) -> &mut Input {
        &mut self.hand.input
    }

    /// Decides whether the pointer will be the UI's or the game's, before an event is routed.
    pub fn anticipate(&mut self, event: &Event) {
        let moved = pointer_of(event.kind()).map(|point| self.framing.to_screen(point?));
        self.hand.anticipate(&self.tree, event, moved.unwrap_or(self.hand.pointer));
    }

    /// Acts on what its context has seen. While the UI is being declared, that waits.
    pub fn react(&mut self) {
        let pointer = self.hand.input.pointer().and_then(|point| self.framing.to_screen(point));
        if !self.tree.is_open && self.hand.react(&mut self.tree, self.laid_out.0, pointer) {
            self.damage = self.damage.max(Damage::Paint);
        }
    }
}
