//! The sunken box that a field's text lies and scrolls in.

use patchlight_render::glam::Vec2;

use super::session::Session;
use crate::{Along, Element, Place, Role, Size, Ui};

const INSET: f32 = 12.0;
/// Beside a single line, so that a caret at its end is not cut off.
const CARET_ROOM: f32 = 2.0;
const LINE_HEIGHT: f32 = 1.25;

#[derive(Clone, Copy)]
pub(super) struct Well<'a> {
    pub placeholder: &'a str,
    pub lines: usize,
    pub is_multiline: bool,
}

impl Well<'_> {
    /// Makes an element the well, and carries out the session's events.
    pub fn fill<'ui>(self, well: Element<'ui>, session: &mut Session, is_active: bool) -> Element<'ui> {
        let theme = *well.theme();
        let (well, line) = (well.fill(theme.sunken).rounded(theme.radius), LINE_HEIGHT * theme.text_size);
        let margin = ((theme.control_height - line) / 2.0).max(0.0);
        if self.is_multiline {
            let well = well.height(self.lines as f32 * line + 2.0 * margin).padding([INSET, margin]);
            return well.scrolls(Along::Y).show(|ui| _ = self.write(ui, session, is_active));
        }
        well.height(line + 2.0 * margin).horizontal().padding([INSET - CARET_ROOM, 0.0]).show(|ui| {
            let mut is_rtl = false;
            let slot = ui.row().grow().padding([CARET_ROOM, 0.0]).scrolls(Along::X).hide_bars();
            let slot = slot.show(|ui| {
                self.write(ui, session, is_active).no_wrap();
                is_rtl = session.is_rtl(ui, self.placeholder);
            });
            let (place, start) = if is_rtl { (Place::End, f64::INFINITY) } else { (Place::Start, 0.0) };
            slot.justify(place).when(!is_active, |slot| slot.scroll_to([start, 0.0]));
        })
    }

    fn write<'ui>(self, ui: &'ui mut Ui, session: &mut Session, is_active: bool) -> Element<'ui> {
        let text = ui.element(Role::Label, "").height(Size::Fit);
        let seen = text.text_block().map(|(block, corner)| (corner, block.width()));
        let (corner, width) = seen.unwrap_or((Vec2::ZERO, f32::INFINITY));
        let text = text.show(|ui| session.edit(ui, corner, width));
        if !is_active && session.keyboard.is_none() {
            session.editor.leave();
        }
        let (editor, muted) = (&session.editor, text.theme().muted);
        let text = match editor.composed() {
            Some(composed) => text.rich_text(&composed),
            None if editor.text().is_empty() => text.text(self.placeholder).color(muted.opacity(0.7)),
            None => text.text(&editor.plain()),
        };
        text.when(is_active, |text| {
            let (selection, caret) = editor.marks();
            text.selection(selection).caret(caret)
        })
    }
}
