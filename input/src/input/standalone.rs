//! A context that is the only one, and is read at one rate.

use std::time::Duration;

use crate::{Devices, Event, Input, Span};

impl Input {
    /// Takes in the next event, through [`Devices`] of its own. Use this or [`Devices::route`], never both.
    pub fn handle(&mut self, event: &Event) {
        self.alone(|devices, input| devices.route(event, [input]));
    }

    /// Fires the holds and repeats that are due before `time`: [`Devices::advance`], to go with [`Input::handle`].
    pub fn advance(&mut self, time: Duration) {
        self.alone(|devices, input| devices.advance(time, [input]));
    }

    /// Forgets what has happened, in both spans, and keeps what is held. Call it at the end of each frame.
    pub fn clear_edges(&mut self) {
        self.clear(Span::Frame);
        self.clear(Span::Tick);
    }

    fn alone(&mut self, act: impl FnOnce(&mut Devices, &mut Self)) {
        let mut devices = self.own_devices.take().unwrap_or_default();
        act(&mut devices, self);
        self.own_devices = Some(devices);
    }
}
