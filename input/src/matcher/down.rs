use crate::Button;
use crate::chord::Step;

/// The real buttons that are down, oldest first. Fingers are few, so a list is the fastest set.
#[derive(Clone, Debug, Default)]
pub(super) struct Down(Vec<Button>);

impl Down {
    /// Returns false if the button was already down.
    pub(super) fn insert(&mut self, button: Button) -> bool {
        let is_new = !self.0.contains(&button);
        if is_new {
            self.0.push(button);
        }
        is_new
    }

    pub(super) fn remove(&mut self, button: Button) {
        self.0.retain(|&down| down != button);
    }

    pub(super) fn contains(&self, button: Button) -> bool {
        self.0.contains(&button)
    }

    pub(super) fn oldest(&self) -> Option<Button> {
        self.0.first().copied()
    }

    /// Whether all the buttons of `step` are down.
    pub(super) fn holds(&self, step: &Step) -> bool {
        self.holds_without(step, None)
    }

    /// Whether `step` is held now, and was not before `pressed` went down. A second Ctrl key completes nothing.
    pub(super) fn completed(&self, step: &Step, pressed: Button) -> bool {
        self.holds(step) && !self.holds_without(step, Some(pressed))
    }

    fn holds_without(&self, step: &Step, ignored: Option<Button>) -> bool {
        let is_down = |source: Button| Some(source) != ignored && self.0.contains(&source);
        step.buttons().iter().all(|button| button.sources().any(is_down))
    }
}
