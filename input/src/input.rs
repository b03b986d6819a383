use std::fmt::Display;
use std::hash::Hash;
use std::str::FromStr;
use std::time::Duration;

use crate::action::Actions;
use crate::matcher::Matcher;
use crate::{AsAction, Bindings, Button, Chord, Edge, EdgeKind, Event, EventKind, IntoChord, Result};

/// Turns events into actions of type `A`: an enum, a string or a number.
///
/// [`Input::pressed`], [`Input::released`] and [`Input::edges`] cover all events since the last
/// [`Input::clear_edges`], so a press and a release inside one frame both show. An action that is not bound
/// is never held.
///
/// ```
/// # use std::time::Duration;
/// # use patchlight_input::{Button, Event, Input};
/// let mut input: Input = Input::new(); // actions are strings by default
/// input.bind("jump", "Space")?;
/// input.handle(&Event::down(Duration::from_millis(3), Button::SPACE));
/// input.handle(&Event::up(Duration::from_millis(9), Button::SPACE));
///
/// assert!(input.pressed("jump") && input.released("jump") && !input.held("jump"));
/// let edges: Vec<_> = input.edges().map(|edge| edge.to_string()).collect();
/// assert_eq!(edges, ["3 jump pressed", "9 jump released"]);
/// # Ok::<(), patchlight_input::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Input<A = String> {
    matcher: Matcher,
    actions: Actions<A>,
    /// The time of the latest event.
    now: Duration,
}

impl<A: Clone + Eq + Hash> Input<A> {
    /// An input with no bindings and no button down.
    pub fn new() -> Self {
        Self { matcher: Matcher::default(), actions: Actions::new(), now: Duration::ZERO }
    }

    /// Adds a chord to those that hold `action`. Buttons that are already down do not press it.
    ///
    /// # Errors
    ///
    /// If the chord's text is malformed or names an unknown button. Nothing is bound then.
    pub fn bind(&mut self, action: impl AsAction<A>, chord: impl IntoChord) -> Result<()> {
        let chord = chord.into_chord()?;
        self.add(action.into_action(), chord);
        Ok(())
    }

    /// Adds every binding of a file, reading the names of its actions through [`FromStr`].
    ///
    /// # Errors
    ///
    /// If `A` refuses a name, at the place of that name. Nothing is bound then.
    pub fn bind_all(&mut self, bindings: &Bindings) -> Result<()>
    where
        A: FromStr<Err: Display>,
    {
        for (action, chords) in bindings.parse_actions::<A>()? {
            // An action with an empty list is known all the same.
            self.actions.id(action.clone());
            for chord in chords {
                self.add(action.clone(), chord.clone());
            }
        }
        Ok(())
    }

    pub(crate) fn add(&mut self, action: A, chord: Chord) {
        self.matcher.bind(self.actions.id(action), chord);
    }

    /// Removes all the chords of `action`. If it is held, it is released at the time of the latest event.
    pub fn unbind(&mut self, action: impl AsAction<A>) {
        if let Some(id) = action.find(&self.actions) {
            self.matcher.unbind(id, |id| self.actions.record(self.now, id, EdgeKind::Released));
        }
    }

    /// The chords of `action`, in the order that they were bound.
    pub fn chords(&self, action: impl AsAction<A>) -> impl Iterator<Item = &Chord> {
        action.find(&self.actions).into_iter().flat_map(|id| self.matcher.chords(id))
    }

    /// Whether `action` was ever bound, or named by a bindings file. [`Input::unbind`] does not change that.
    pub fn knows(&self, action: impl AsAction<A>) -> bool {
        action.find(&self.actions).is_some()
    }

    /// Every action that it [knows](Input::knows), oldest first.
    pub fn actions(&self) -> impl ExactSizeIterator<Item = &A> {
        self.actions.iter()
    }

    /// Takes in the next event. One that is dated before the last counts as simultaneous with it.
    ///
    /// Only the bindings that use the event's button are looked at. Nothing is allocated, except to hold
    /// more edges or more buttons at once than ever before.
    pub fn handle(&mut self, event: &Event) {
        self.handle_in_stack(event, false);
    }

    /// The same as [`Input::handle`], for one of several inputs that get each event from the top down.
    ///
    /// `claimed` is what the input above returned, and false for the top one. An input *claims* a press that leaves
    /// all the buttons of one of its one-step chords down. Below it, that button counts for no one-step chord and
    /// not for [`Input::is_down`], until it is pressed anew. Sequences claim nothing and hear every press. Releases
    /// and blurs are never claimed, so nothing stays held.
    pub fn handle_in_stack(&mut self, event: &Event, claimed: bool) -> bool {
        self.now = self.now.max(event.time());
        let mut record = |id, kind| self.actions.record(self.now, id, kind);
        match *event.kind() {
            EventKind::Down(button) => {
                return self.matcher.press(button, self.now, claimed, |id| record(id, EdgeKind::Pressed))
                    || claimed;
            }
            EventKind::Up(button) => self.matcher.release(button, |id| record(id, EdgeKind::Released)),
            EventKind::Blur => self.matcher.release_all(|id| record(id, EdgeKind::Released)),
        }
        false
    }

    /// Releases every button and action at the time of the latest event, and resets sequences.
    ///
    /// Call it when this input stops receiving events, or what is held then would stay held.
    pub fn release_all(&mut self) {
        self.handle(&Event::blur(self.now));
    }

    /// Whether a button is down, bound or not, unless an input above [claimed](Input::handle_in_stack) it.
    pub fn is_down(&self, button: Button) -> bool {
        self.matcher.is_down(button)
    }

    /// Whether `action` is held now.
    pub fn held(&self, action: impl AsAction<A>) -> bool {
        self.actions.state(action).is_some_and(|state| state.holds > 0)
    }

    /// Whether `action` was pressed since the last [`Input::clear_edges`].
    pub fn pressed(&self, action: impl AsAction<A>) -> bool {
        self.actions.state(action).is_some_and(|state| state.pressed)
    }

    /// Whether `action` was released since the last [`Input::clear_edges`].
    pub fn released(&self, action: impl AsAction<A>) -> bool {
        self.actions.state(action).is_some_and(|state| state.released)
    }

    /// Every press and release since the last [`Input::clear_edges`], oldest first.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = Edge<'_, A>> {
        self.actions.edges()
    }

    /// Forgets the edges, and keeps what is held. Call it at the end of each frame or tick.
    pub fn clear_edges(&mut self) {
        self.actions.clear_edges();
    }
}

impl<A: Clone + Eq + Hash> Default for Input<A> {
    fn default() -> Self {
        Self::new()
    }
}
