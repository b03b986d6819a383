use crate::Button;

/// Buttons that are down at once: at least one, no two of which overlap, in the order that they were written.
#[derive(Clone, Debug, Eq)]
pub(crate) struct Step(pub(crate) Vec<Button>);

impl Step {
    pub(crate) fn buttons(&self) -> &[Button] {
        &self.0
    }

    /// Whether `button` is one of the step's, or a side of one, or the either-side form of one.
    pub(crate) fn involves(&self, button: Button) -> bool {
        self.0.iter().any(|own| own.overlaps(button))
    }

    /// Whether it needs Ctrl or Super, so that typing cannot bring it about.
    pub(crate) fn is_shortcut(&self) -> bool {
        self.0.iter().any(|button| button.is_shortcut_modifier())
    }
}

/// The order of the buttons is only for display.
impl PartialEq for Step {
    fn eq(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && self.0.iter().all(|button| other.0.contains(button))
    }
}
