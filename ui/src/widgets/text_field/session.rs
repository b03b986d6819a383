//! What a field remembers, and how its events reach its editor.

use std::collections::VecDeque;

use patchlight_render::TextStyle;
use patchlight_render::glam::Vec2;

use super::keyboard::Keyboard;
use crate::editor::{Editor, Page, Rules, Unit};
use crate::{Element, Ui, WidgetEvent};
use patchlight_input::DeviceKind;

/// While a drag rests beyond the field, the text scrolls on by a step in this many seconds.
const SCROLL_INTERVAL: f32 = 0.05;

#[derive(Default)]
pub(super) struct Session {
    pub editor: Editor,
    /// It is there while it is open.
    pub keyboard: Option<Keyboard>,
    /// In this frame.
    pub is_submitted: bool,
    /// Those that the editor has not had yet. What follows a submission waits until the game has seen that.
    events: VecDeque<WidgetEvent>,
    /// Where a drag rests beyond the field, and for how long it has since its last step.
    beyond: Option<(Vec2, f32)>,
    view_height: f32,
    /// A text that showed on one line, and whether it runs from right to left.
    direction: (String, bool),
}

impl Session {
    pub fn begin(&mut self, text: &str, rules: Rules, field: &Element<'_>) {
        self.editor.follow(text, rules);
        (self.is_submitted, self.view_height) = (false, field.rect().size().y);
        self.events.extend(field.events().iter().cloned());
        for event in field.events() {
            match *event {
                WidgetEvent::Click { device: DeviceKind::Pad } => self.keyboard = Some(Keyboard::default()),
                WidgetEvent::Drag { at, .. } => {
                    self.beyond = Some((at, 0.0)).filter(|_| !field.rect().contains(at));
                }
                _ => {}
            }
        }
        self.beyond.take_if(|_| !field.is_held());
    }

    /// `corner` and `width` are those of the text as the player saw it.
    pub fn edit(&mut self, ui: &mut Ui, corner: Vec2, width: f32) {
        let mut page = self.page(ui, width);
        while let Some(event) = self.events.pop_front_if(|_| !self.is_submitted) {
            match event {
                WidgetEvent::Press { at, count, shift } => {
                    let unit = [Unit::Place, Unit::Word, Unit::Paragraph][count.clamp(1, 3) as usize - 1];
                    self.editor.press(at - corner, unit, shift, &mut page);
                }
                WidgetEvent::Drag { at, .. } => self.editor.drag(at - corner, &mut page),
                WidgetEvent::Text(event) => {
                    self.is_submitted |= self.editor.handle(&event, &mut page, ui.clipboard_mut());
                }
                _ => {}
            }
        }
        if let Some((at, waited)) = &mut self.beyond {
            *waited += ui.delta();
            if *waited >= SCROLL_INTERVAL {
                *waited = 0.0;
                self.editor.drag(*at - corner, &mut page);
            }
        }
    }

    pub fn page(&self, ui: &Ui, width: f32) -> Page {
        let style = TextStyle::new(ui.theme().text_size).font(ui.theme().font).wrap(width);
        Page::new(ui.fonts(), style, self.view_height)
    }

    /// Whether the text, or else the placeholder, runs from right to left.
    pub fn is_rtl(&mut self, ui: &Ui, placeholder: &str) -> bool {
        let plain = self.editor.plain();
        let shown = if plain.is_empty() { placeholder } else { &plain };
        if !shown.is_ascii() && self.direction.0 != shown {
            self.direction = (shown.into(), self.page(ui, f32::INFINITY).block(shown).is_rtl_at(0));
        }
        !shown.is_ascii() && self.direction.1
    }
}
