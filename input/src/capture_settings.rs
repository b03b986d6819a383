use crate::Button;
use crate::button::Family;

/// Which presses a [wait for one](crate::Controls::capture_with) takes, and which call it off.
///
/// ```
/// # use patchlight_input::{Button, CaptureSettings, DeviceKind, Input};
/// # let mut input = Input::new();
/// // Any key, Escape too. A click or a pad's button calls it off.
/// let settings = CaptureSettings::new().accept([DeviceKind::Keyboard]).cancel_on([]).cancel_on_others(true);
/// input.rebind_with("pause", 0, settings);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct CaptureSettings {
    accepted: Vec<DeviceKind>,
    cancel: Vec<Button>,
    others_cancel: bool,
}

/// What a press came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DeviceKind {
    /// The keys.
    Keyboard,
    /// The mouse's buttons and wheel, and a finger.
    Pointer,
    /// A gamepad's buttons, triggers and sticks.
    Pad,
}

impl CaptureSettings {
    /// Takes a press on any device. `Escape` and `PadStart` cancel.
    pub fn new() -> Self {
        Self {
            accepted: vec![DeviceKind::Keyboard, DeviceKind::Pointer, DeviceKind::Pad],
            cancel: vec![Button::ESCAPE, Button::PAD_START],
            others_cancel: false,
        }
    }

    /// Takes what can stand in for these buttons: a pad's for a pad's, and keys or the mouse for keys or the mouse.
    ///
    /// `Escape` and `PadStart` cancel, and so does `PadEast` where pads are not accepted. For no buttons, or for a
    /// mixture, it is [`CaptureSettings::new`].
    pub fn replacing(buttons: impl IntoIterator<Item = Button>) -> Self {
        let kinds: Vec<_> = buttons.into_iter().filter_map(DeviceKind::of).collect();
        match (kinds.contains(&DeviceKind::Pad), kinds.iter().any(|&kind| kind != DeviceKind::Pad)) {
            (true, false) => Self::new().accept([DeviceKind::Pad]),
            (false, true) => Self::new().accept([DeviceKind::Keyboard, DeviceKind::Pointer]).cancel_on([
                Button::ESCAPE,
                Button::PAD_START,
                Button::PAD_EAST,
            ]),
            _ => Self::new(),
        }
    }

    /// Takes presses on these kinds of device only.
    #[must_use]
    pub fn accept(self, kinds: impl IntoIterator<Item = DeviceKind>) -> Self {
        Self { accepted: kinds.into_iter().collect(), ..self }
    }

    /// Sets the buttons that cancel, whoever presses them and on any device. All others can be captured.
    #[must_use]
    pub fn cancel_on(self, buttons: impl IntoIterator<Item = Button>) -> Self {
        Self { cancel: buttons.into_iter().collect(), ..self }
    }

    /// Sets whether a press on a kind of device that is not accepted cancels. By default it is ignored.
    #[must_use]
    pub fn cancel_on_others(self, others_cancel: bool) -> Self {
        Self { others_cancel, ..self }
    }

    /// The buttons that cancel, for a prompt to name.
    pub fn cancel_buttons(&self) -> &[Button] {
        &self.cancel
    }

    /// Whether a button is on a kind of device that it takes.
    pub fn accepts(&self, button: Button) -> bool {
        DeviceKind::of(button).is_some_and(|kind| self.accepted.contains(&kind))
    }

    pub(crate) fn is_cancelled_by_the_device_of(&self, button: Button) -> bool {
        self.others_cancel && !self.accepts(button)
    }
}

impl Default for CaptureSettings {
    fn default() -> Self {
        Self::new()
    }
}

impl DeviceKind {
    /// A direction can come from any.
    fn of(button: Button) -> Option<Self> {
        match button.family() {
            Family::Key => Some(Self::Keyboard),
            Family::Mouse | Family::Wheel => Some(Self::Pointer),
            Family::Pad | Family::Lean => Some(Self::Pad),
            Family::Direction => None,
        }
    }
}
