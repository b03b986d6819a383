use crate::Input;

/// What a context keeps from those below it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Consume {
    /// What it has a use for: a press that completes a one-step chord, the buttons, sticks, motion and wheel of its
    /// axes, and text while it listens. Sequences consume nothing, and those below still hear every press.
    #[default]
    Bound,
    /// Everything, as a modal menu does. Those below behave as if they were switched off.
    All,
    /// Nothing.
    Nothing,
}

impl Input {
    /// Sets what it keeps from the contexts below, from the next event or advance.
    pub fn set_consume(&mut self, consume: Consume) {
        self.consume = consume;
    }

    /// What it keeps from the contexts below.
    pub fn consume(&self) -> Consume {
        self.consume
    }

    /// Switches it off or on, from the next event or advance. While it is off, it sees and consumes nothing.
    ///
    /// Switching off releases its actions, and forgets its sequences and buffered presses. Switching on presses
    /// nothing, but buttons and sticks that are held count for its axes at once, and hold its plain one-step chords
    /// again, with no press, repeat or release. The same goes for a context that is new or is uncovered.
    ///
    /// A press holds nothing if a context above consumed it, or if any context consumed it for an action of another
    /// name. So the Enter that closed a menu does not count.
    pub fn set_enabled(&mut self, enabled: bool) {
        self.enabled = enabled;
    }

    /// Whether it is switched on.
    pub fn is_enabled(&self) -> bool {
        self.enabled
    }

    /// Keeps the pointer, new clicks, the wheel and touches from the contexts below: for a widget under the pointer.
    ///
    /// A drag that began below goes on there until its button is up.
    pub fn set_pointer_claimed(&mut self, claim: bool) {
        self.claims_pointer = claim;
    }
}
