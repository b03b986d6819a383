//! One visit to each context, from the top down.

use glam::IVec2;

use super::pads::MOST_PADS;
use super::{Devices, Stack};
use crate::press::{Press, Veil};
use crate::{Caret, EventKind};

/// Why the contexts are being visited. By default for no event, but because the stack may have changed.
#[derive(Debug, Default)]
pub(crate) struct Cause<'a> {
    pub(crate) event: Option<&'a EventKind>,
    /// Whether the player moved something. If not, what changes is no press, no tap and no new direction.
    pub(crate) by_hand: bool,
    pub(crate) pressed: Option<Press>,
    pub(crate) repeated: Option<Press>,
    /// The whole notches that the wheel has passed.
    pub(crate) notches: IVec2,
}

/// What is kept from the contexts further down. That of each button is in its [`Veil`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Cover {
    pub(crate) all: bool,
    pub(crate) pointer: bool,
    pub(crate) motion: bool,
    pub(crate) wheel: bool,
    pub(crate) text: bool,
    /// For each pad in order, each of its analog parts.
    pub(crate) analogs: [[bool; 4]; MOST_PADS],
    /// The caret of the topmost listener, if there is a listener.
    pub(crate) listener: Option<Option<Caret>>,
    /// Set by the topmost context that is taking a secret.
    pub(crate) secret: Option<Secret>,
}

/// How a secret is being entered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Secret {
    Typed,
    /// From a keyboard on the screen, with the pointer, a pad or the arrows.
    Picked,
}

impl Devices {
    pub(super) fn pass(&mut self, stack: &mut Stack<'_>, cause: &Cause<'_>) {
        self.passes += 1;
        self.cover = Cover::default();
        self.contacts.iter_mut().for_each(|contact| contact.veil = Veil::default());
        stack.iter_mut().for_each(|input| input.follow(self, cause));
        self.notices.clear();
        if !self.is_typing() {
            self.composition = None;
        }
    }
}
