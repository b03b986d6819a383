use crate::Button;
use crate::chord::Step;
use crate::press::{Press, Veil};
use crate::span::{PerSpan, ROOM};

/// The buttons that one set of bindings knows to be down, oldest first. Fingers are few, so a list is the fastest set.
#[derive(Clone, Debug)]
pub(crate) struct Down(pub(crate) Vec<Held>);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Held {
    pub(crate) press: Press,
    pub(crate) veil: Veil,
    /// Whether it was seen to go down, and not merely found down.
    pub(crate) witnessed: bool,
    /// Whether it left all the buttons of a one-step chord down.
    pub(crate) claims: bool,
    /// Whether it is a click that began while the context claimed the pointer.
    pub(crate) grabbed: bool,
    /// The spans that forgot its going down before anyone saw it.
    pub(crate) unseen: PerSpan<bool>,
}

impl Held {
    pub(crate) fn found(press: Press, veil: Veil) -> Self {
        Self { press, veil, witnessed: false, claims: false, grabbed: false, unseen: PerSpan::default() }
    }

    /// Whether axes and polling count it.
    pub(crate) fn shows(&self) -> bool {
        self.veil == Veil::default()
    }
}

/// Which presses a chord is made of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Hearing {
    /// A sequence hears what was claimed above too.
    All,
    Unclaimed,
}

impl Down {
    pub(crate) fn find(&self, press: &Press) -> Option<&Held> {
        self.0.iter().find(|held| held.press == *press)
    }

    pub(crate) fn shows(&self, button: Button) -> bool {
        self.0.iter().any(|held| held.shows() && held.press.is(button))
    }

    /// Whether all the buttons of `step` are down.
    pub(super) fn holds(&self, step: &Step, hearing: Hearing) -> bool {
        self.holds_with(step, hearing, |_| true)
    }

    /// Whether `step` is held with `new`, and would not be without it. A second Ctrl key completes nothing.
    ///
    /// A letter that was typed and is not yet up makes no shortcut with a Ctrl that comes after it.
    pub(super) fn completed(&self, step: &Step, hearing: Hearing, new: &Held) -> bool {
        let counts = |held: &Held| !held.veil.typed || held.press.modifier().is_some();
        (!new.veil.typed || step.is_shortcut())
            && self.holds_with(step, hearing, |held| held.press == new.press || counts(held))
            && !self.holds_with(step, hearing, |held| held.press != new.press)
    }

    /// Whether `long` has more buttons than `short`, and among them all those that hold `short` down.
    pub(super) fn contains(&self, long: &Step, short: &Step) -> bool {
        let shared =
            |name| self.0.iter().any(|held| held.press.is(name) && held.press.is_any(long.buttons()));
        long.buttons().len() > short.buttons().len() && short.buttons().iter().all(|&name| shared(name))
    }

    fn holds_with(&self, step: &Step, hearing: Hearing, counts: impl Fn(&Held) -> bool) -> bool {
        let heard = |held: &Held| (hearing == Hearing::All || !held.veil.claimed) && counts(held);
        step.buttons().iter().all(|&name| self.0.iter().any(|held| held.press.is(name) && heard(held)))
    }
}

impl Default for Down {
    fn default() -> Self {
        Self(Vec::with_capacity(ROOM))
    }
}
