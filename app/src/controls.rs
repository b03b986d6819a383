//! A layer's input, as its ticks and its frames each see it.

use std::collections::VecDeque;
use std::ops::Deref;
use std::sync::OnceLock;
use std::time::Duration;

use crate::files::suggestion;
use crate::input::{self, AsAction, Bindings, Event, Input, IntoChord};
use crate::{Error, Result};

/// A layer's bindings, and the state of its actions. Poll it as the [`Input`] that it derefs to.
///
/// Each press and release shows in exactly one `tick`, the one that covers its time, and also in exactly one frame,
/// to `update` and `draw`. A layer hears only what happens after it has entered.
///
/// A press that completes a one-step chord is [claimed](Input::handle_in_stack): in the layers below, only
/// sequences hear it.
#[derive(Debug, Default)]
pub struct Controls {
    /// Ticks lag behind frames, and clear their edges at other times, so each has an input of its own.
    ticks: Input,
    frames: Input,
    /// What the frames have seen, and the ticks have not yet reached, each with whether a layer above claimed it.
    ahead: VecDeque<(Event, bool)>,
    ticking: bool,
    /// The first action of this frame that was asked about and had never been bound.
    unknown: OnceLock<String>,
}

impl Controls {
    /// Adds a chord or a sequence to those that hold `action`: `bind("save", "Ctrl+S")`.
    pub fn bind(&mut self, action: impl AsAction<String>, chord: impl IntoChord) -> input::Result<()> {
        let (action, chord) = (action.into_action(), chord.into_chord()?);
        self.ticks.bind(&action, chord.clone())?;
        self.frames.bind(action, chord)
    }

    /// Adds every binding of a file.
    pub fn bind_all(&mut self, bindings: &Bindings) -> input::Result<()> {
        self.ticks.bind_all(bindings)?;
        self.frames.bind_all(bindings)
    }

    /// Removes all the chords of `action`, and releases it if it is held.
    pub fn unbind(&mut self, action: impl AsAction<String>) {
        let action = action.into_action();
        self.ticks.unbind(&action);
        self.frames.unbind(action);
    }

    /// Whether `action` is held now. If this layer never bound it, the frame ends with an error.
    pub fn held(&self, action: impl AsRef<str>) -> bool {
        self.asked_about(action.as_ref()).held(action.as_ref())
    }

    /// Whether `action` was pressed in this tick or frame. If this layer never bound it, the frame ends with an error.
    pub fn pressed(&self, action: impl AsRef<str>) -> bool {
        self.asked_about(action.as_ref()).pressed(action.as_ref())
    }

    /// Whether `action` was released in this tick or frame. If this layer never bound it, the frame ends with an error.
    pub fn released(&self, action: impl AsRef<str>) -> bool {
        self.asked_about(action.as_ref()).released(action.as_ref())
    }

    /// Takes whether a layer above claimed the event, and gives the same for the layer below.
    pub(crate) fn receive(&mut self, event: &Event, claimed: bool) -> bool {
        self.ahead.push_back((event.clone(), claimed));
        self.frames.handle_in_stack(event, claimed)
    }

    /// Shows a tick the events before `end`.
    pub(crate) fn begin_tick(&mut self, end: Duration) {
        while let Some((event, claimed)) = self.ahead.pop_front_if(|(event, _)| event.time() < end) {
            self.ticks.handle_in_stack(&event, claimed);
        }
        self.ticking = true;
    }

    pub(crate) fn end_tick(&mut self) {
        self.ticks.clear_edges();
        self.ticking = false;
    }

    pub(crate) fn end_frame(&mut self, layer: &str) -> Result<()> {
        self.frames.clear_edges();
        let Some(action) = self.unknown.take() else { return Ok(()) };
        let hint = match self.frames.actions().len() {
            0 => "; each layer binds its own, with `cx.input.bind`".into(),
            _ => suggestion(&action, self.frames.actions()),
        };
        Err(Error::Invalid(format!("the layer `{layer}` has bound no action `{action}`{hint}")))
    }

    fn asked_about(&self, action: &str) -> &Input {
        if !self.frames.knows(action) {
            self.unknown.get_or_init(|| action.into());
        }
        self
    }
}

impl Deref for Controls {
    type Target = Input;

    fn deref(&self) -> &Input {
        if self.ticking { &self.ticks } else { &self.frames }
    }
}
