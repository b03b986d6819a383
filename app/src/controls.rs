//! A layer's input, as its ticks and its frames each see it.

use std::collections::VecDeque;
use std::ops::Deref;
use std::time::Duration;

use crate::input::{self, AsAction, Bindings, Button, Event, EventKind, Input, IntoChord};

/// A layer's bindings, and the state of its actions. Poll it as the [`Input`] that it derefs to.
///
/// Each press and release shows in exactly one `tick`, the one that covers its time, and also in exactly one frame,
/// to `update` and `draw`. A layer hears only what happens after it has entered.
#[derive(Debug, Default)]
pub struct Controls {
    /// Ticks lag behind frames, and clear their edges at other times, so each has an input of its own.
    ticks: View,
    frames: View,
    /// What the frames have seen, and the ticks have not yet reached.
    ahead: VecDeque<Event>,
    ticking: bool,
}

#[derive(Debug, Default)]
struct View {
    input: Input,
    down: Vec<Button>,
}

impl Controls {
    /// Adds a chord or a sequence to those that hold `action`: `bind("save", "Ctrl+S")`.
    pub fn bind(&mut self, action: impl AsAction<String>, chord: impl IntoChord) -> input::Result<()> {
        let (action, chord) = (action.into_action(), chord.into_chord()?);
        self.ticks.input.bind(&action, chord.clone())?;
        self.frames.input.bind(action, chord)
    }

    /// Adds every binding of a file.
    pub fn bind_all(&mut self, bindings: &Bindings) -> input::Result<()> {
        self.ticks.input.bind_all(bindings)?;
        self.frames.input.bind_all(bindings)
    }

    /// Removes all the chords of `action`, and releases it if it is held.
    pub fn unbind(&mut self, action: impl AsAction<String>) {
        let action = action.into_action();
        self.ticks.input.unbind(&action);
        self.frames.input.unbind(action);
    }

    /// Whether a button is down, bound or not.
    pub fn is_down(&self, button: Button) -> bool {
        let sides = match button {
            Button::CTRL => [Button::LEFT_CTRL, Button::RIGHT_CTRL],
            Button::SHIFT => [Button::LEFT_SHIFT, Button::RIGHT_SHIFT],
            Button::ALT => [Button::LEFT_ALT, Button::RIGHT_ALT],
            Button::SUPER => [Button::LEFT_SUPER, Button::RIGHT_SUPER],
            _ => [button; 2],
        };
        self.view().down.iter().any(|down| sides.contains(down))
    }

    pub(crate) fn receive(&mut self, event: &Event) {
        self.frames.handle(event);
        self.ahead.push_back(event.clone());
    }

    /// Shows a tick the events before `end`.
    pub(crate) fn begin_tick(&mut self, end: Duration) {
        while let Some(event) = self.ahead.pop_front_if(|event| event.time() < end) {
            self.ticks.handle(&event);
        }
        self.ticking = true;
    }

    pub(crate) fn end_tick(&mut self) {
        self.ticks.input.clear_edges();
        self.ticking = false;
    }

    pub(crate) fn end_frame(&mut self) {
        self.frames.input.clear_edges();
    }

    fn view(&self) -> &View {
        if self.ticking { &self.ticks } else { &self.frames }
    }
}

impl Deref for Controls {
    type Target = Input;

    fn deref(&self) -> &Input {
        &self.view().input
    }
}

impl View {
    fn handle(&mut self, event: &Event) {
        self.input.handle(event);
        match *event.kind() {
            EventKind::Down(button) if !self.down.contains(&button) => self.down.push(button),
            EventKind::Up(button) => self.down.retain(|&down| down != button),
            EventKind::Blur => self.down.clear(),
            _ => {}
        }
    }
}
