//! A keyboard of buttons, for a player who has only a gamepad.

use super::session::Session;
use super::well::Well;
use crate::editor::Motion;
use crate::{Element, Size, Ui};

const COLUMNS: usize = 10;
const GAP: f32 = 6.0;
/// The width of the keys, in heights of a control.
const WIDTH: f32 = 14.0;
const DIGITS: &str = "1234567890";
/// Each with the label of the key that leads to it.
const PAGES: [(&str, &str); 3] = [
    ("Letters", "qwertyuiopasdfghjkl'zxcvbnm,.-"),
    ("Signs", "!@#$%^&*()_+=/\\|[]{}<>?:;\"~`€£"),
    ("Accents", "àáâãäåæçèéêëìíîïñòóôõöøœùúûüýß"),
];

#[derive(Clone, Copy, Default)]
pub(super) struct Keyboard {
    page: usize,
    /// For the next letter only.
    is_shifted: bool,
}

/// Shows the session's keyboard if that is open. One that closes is shown for this last frame.
pub(super) fn offer(ui: &mut Ui, label: &str, well: Well<'_>, session: &mut Session) {
    let Some(mut keyboard) = session.keyboard else { return };
    let theme = *ui.theme();
    let width = (WIDTH * theme.control_height).min(ui.size().x - 2.0 * (theme.gap + theme.padding));
    let mut is_done = false;
    let modal = ui.modal(label, |ui| {
        let column = ui.column().width(width);
        column.show(|ui| {
            let preview = Well { lines: well.lines.min(3), ..well };
            preview.fill(ui.group(), session, true).hide_bars().border(1.0, theme.accent);
            let keys = ui.grid(&[Size::GROW; COLUMNS]).gap(GAP);
            keys.show(|ui| is_done = keyboard.press(ui, well.is_multiline, session));
        });
    });
    session.is_submitted |= is_done;
    session.keyboard = (!is_done && !modal.dismissed()).then_some(keyboard);
}

impl Keyboard {
    /// Declares the keys, and returns whether the player is done.
    fn press(&mut self, ui: &mut Ui, is_multiline: bool, session: &mut Session) -> bool {
        let (mut page, editor) = (session.page(ui, f32::INFINITY), &mut session.editor);
        let was_shifted = self.is_shifted;
        for (place, small) in DIGITS.chars().chain(PAGES[self.page].1.chars()).enumerate() {
            let mut capitals = small.to_uppercase();
            let capital = capitals.next().filter(|_| was_shifted && capitals.len() == 0);
            let mut bytes = [0; 4];
            let text = capital.unwrap_or(small).encode_utf8(&mut bytes);
            for _ in 0..key(ui.key(place), text, 1).when(place == COLUMNS, Element::autofocus).clicks() {
                editor.type_in(text);
                self.is_shifted = false;
            }
        }
        self.is_shifted ^=
            key(ui, "Shift", 2).checked(was_shifted).when(was_shifted, Element::primary).clicked();
        let next = (self.page + 1) % PAGES.len();
        if key(ui.key("page"), PAGES[next].0, 2).clicked() {
            self.page = next;
        }
        (0..key(ui, "Space", 4).clicks()).for_each(|_| editor.type_in(" "));
        (0..key(ui, "Backspace", 2).clicks()).for_each(|_| editor.delete(Motion::Back, &mut page));
        (0..key(ui, "Left", 2).clicks()).for_each(|_| editor.go(Motion::Left, false, &mut page));
        (0..key(ui, "Right", 2).clicks()).for_each(|_| editor.go(Motion::Right, false, &mut page));
        if is_multiline {
            (0..key(ui, "New line", 2).clicks()).for_each(|_| editor.type_in("\n"));
        }
        key(ui, "Done", if is_multiline { 4 } else { 6 }).primary().clicked()
    }
}

fn key<'ui>(ui: &'ui mut Ui, label: &str, columns: usize) -> Element<'ui> {
    ui.button(label).padding(0.0).span(columns, 1)
}
