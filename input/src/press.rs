use crate::layout::Layout;
use crate::{Button, PadId};

/// One going down of one real button, for as long as it stays down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Press {
    /// All that a binding may call it: the real button, then its either-side form, its label and its Latin label.
    /// Where it has no such name, the real button stands again.
    names: [Button; 4],
    pub(crate) pad: Option<PadId>,
    /// Tells it from other presses of the same button. It is 0 for the wheel and the directions.
    pub(crate) serial: u64,
}

impl Press {
    pub(crate) fn new(button: Button, pad: Option<PadId>, layout: &Layout, serial: u64) -> Self {
        let named = |label: Option<char>| label.map_or(button, Button::labeled);
        let names = match button {
            Button::ALT_GR => [Button::RIGHT_ALT, button, Button::RIGHT_ALT, Button::RIGHT_ALT],
            _ => {
                [button, button.either_side(), named(layout.label(button)), named(layout.latin_label(button))]
            }
        };
        Self { names, pad, serial }
    }

    /// A press that no device holds down: a notch of the wheel, or a direction.
    pub(crate) fn derived(button: Button) -> Self {
        Self { names: [button; 4], pad: None, serial: 0 }
    }

    pub(crate) fn button(&self) -> Button {
        self.names[0]
    }

    /// The modifier that a captured chord should name, if this is one.
    pub(crate) fn modifier(&self) -> Option<Button> {
        Some(self.names[1]).filter(|name| name.is_modifier())
    }

    /// Its Latin label if it has one, or else its label.
    pub(crate) fn label(&self) -> Option<char> {
        self.names.iter().rev().find_map(|name| name.label())
    }

    pub(crate) fn is(&self, name: Button) -> bool {
        self.names.contains(&name)
    }

    pub(crate) fn is_any(&self, names: &[Button]) -> bool {
        names.iter().any(|&name| self.is(name))
    }

    /// Each of its names once.
    pub(crate) fn names(&self) -> impl Iterator<Item = Button> {
        let [real, others @ ..] = self.names;
        std::iter::once(real).chain(others.into_iter().filter(move |&name| name != real))
    }
}

/// What the contexts above have left of a press.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Veil {
    /// One of them consumed it, so only sequences hear it.
    pub(crate) claimed: bool,
    /// It went into a text field, so it completes only steps with Ctrl or Super.
    pub(crate) typed: bool,
}
