mod keyboard;
mod session;
mod well;

use std::fmt;

use self::session::Session;
use self::well::Well;
use super::Widget;
use crate::editor::Rules;
use crate::{Along, Element, Role, Ui};

/// The most lines that a field is high.
const MOST_LINES: usize = 1000;

/// Text to edit, with its options.
///
/// The result tells whether the text has [changed](Element::changed), and whether it was
/// [submitted](Element::submitted). Confirming the field with a gamepad opens a keyboard on the screen.
///
/// ```
/// # use patchlight_ui::{Ui, widgets::TextField};
/// # fn chat(ui: &mut Ui, draft: &mut String, sent: &mut Vec<String>) {
/// if ui.add(TextField::new("Say", draft).placeholder("Hello!").max_chars(200)).submitted() {
///     sent.push(std::mem::take(draft));
/// }
/// # }
/// ```
#[must_use = "it shows only once it is given to `Ui::add`"]
pub struct TextField<'a> {
    label: &'a str,
    text: &'a mut String,
    placeholder: &'a str,
    lines: usize,
    rules: Rules,
    shows_label: bool,
}

impl Ui {
    /// One line of text to edit. For options, see [`TextField`].
    pub fn text_field(&mut self, label: &str, text: &mut String) -> Element<'_> {
        self.add(TextField::new(label, text))
    }

    /// Text of several lines to edit, of which four show.
    pub fn text_area(&mut self, label: &str, text: &mut String) -> Element<'_> {
        self.add(TextField::new(label, text).multiline(4))
    }

    /// A [password](TextField::password) to edit.
    pub fn password(&mut self, label: &str, text: &mut String) -> Element<'_> {
        self.add(TextField::new(label, text).password())
    }
}

impl<'a> TextField<'a> {
    /// One line, of any length. The game may change the text between frames.
    pub fn new(label: &'a str, text: &'a mut String) -> Self {
        Self { label, text, placeholder: "", lines: 1, rules: Rules::default(), shows_label: true }
    }

    /// Lets the text wrap and hold line breaks, in a box of so many lines. Enter breaks a line, and Ctrl+Enter submits.
    pub fn multiline(self, lines: usize) -> Self {
        let rules = Rules { is_multiline: !self.rules.is_secret, ..self.rules };
        Self { lines: lines.clamp(1, MOST_LINES), rules, ..self }
    }

    /// Shows one line of dots. The text is never copied or cut, kept to undo, recorded, or told to [`Ui::widgets`].
    pub fn password(self) -> Self {
        Self { rules: Rules { is_secret: true, is_multiline: false, ..self.rules }, ..self }
    }

    /// Shows a hint while the text is empty.
    pub fn placeholder(self, placeholder: &'a str) -> Self {
        Self { placeholder, ..self }
    }

    /// Lets the player make the text at most so many `char`s long. What is pasted is cut between graphemes to fit.
    pub fn max_chars(self, limit: usize) -> Self {
        Self { rules: Rules { max_chars: Some(limit), ..self.rules }, ..self }
    }

    /// Leaves the label off the screen. Tests still find the field by it, and the gamepad's keyboard shows it.
    pub fn hide_label(self) -> Self {
        Self { shows_label: false, ..self }
    }
}

impl Widget for TextField<'_> {
    fn show(self, ui: &mut Ui) -> Element<'_> {
        let Self { label, text, placeholder, lines, rules, shows_label } = self;
        let (theme, mut is_submitted) = (*ui.theme(), false);
        let well = Well { placeholder, lines, is_multiline: rules.is_multiline };
        let mut control = |ui: &mut Ui| {
            let field = ui.element(Role::TextField, label).draggable().stands_for_parent();
            let mut field = field
                .takes_text()
                .when(rules.is_secret, Element::secret)
                .takes_directions(if rules.is_multiline { Along::Both } else { Along::X })
                .hide_ring();
            let mut session: Session = std::mem::take(field.memory());
            session.begin(text, rules, &field);
            field = field.show(|ui| keyboard::offer(ui, label, well, &mut session));
            let (state, has_focus, shows_focus) = (field.state(), field.has_focus(), field.shows_focus());
            let edge = theme.border.mix(theme.muted, 0.35 * state.hover);
            let edge = edge.mix(if shows_focus { theme.focus } else { theme.accent }, state.focus);
            field = well.fill(field, &mut session, has_focus).border(1.0 + state.focus, edge);
            field = field.value(&session.editor.plain()).flex_width(4.0 * theme.control_height);

            let has_changed = session.editor.text() != text;
            if has_changed {
                session.editor.text().clone_into(text);
            }
            is_submitted = session.is_submitted;
            *field.memory() = session;
            has_changed
        };
        let row = if shows_label {
            ui.labeled(label, control)
        } else {
            let mut has_changed = false;
            let row = ui.element(Role::Group, label).horizontal().show(|ui| has_changed = control(ui));
            row.mark_changed(has_changed)
        };
        row.mark_submitted(is_submitted)
    }
}

/// It leaves the text out, which may be a password.
impl fmt::Debug for TextField<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TextField").field("label", &self.label).finish_non_exhaustive()
    }
}
