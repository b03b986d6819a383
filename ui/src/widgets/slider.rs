use std::ops::RangeInclusive;

use patchlight_render::Align;
use patchlight_render::glam::vec2;

use super::number::{Dial, dial_options};
use super::{Number, Widget};
use crate::{Along, Element, Painter, Rect, Role, State, Theme, Ui, WidgetEvent};

const RADIUS: f32 = 9.0;
const TRACK: f32 = 6.0;

/// A number along a line, between its label and its value. Left and right move it.
///
/// ```
/// # use patchlight_ui::{*, widgets::*};
/// # fn settings(ui: &mut Ui, field_of_view: &mut u32) {
/// ui.add(Slider::new("Field of view", field_of_view, 60..=120).step(5).format(|degrees| format!("{degrees}°")));
/// # }
/// ```
pub struct Slider<'a, T> {
    label: &'a str,
    dial: Dial<'a, T>,
}

impl Ui {
    /// A [`Slider`] with no options.
    pub fn slider<T: Number>(&mut self, label: &str, value: &mut T, range: RangeInclusive<T>) -> Element<'_> {
        self.add(Slider::new(label, value, range))
    }
}

impl<'a, T: Number> Slider<'a, T> {
    /// One that sets `value` within `range`.
    pub fn new(label: &'a str, value: &'a mut T, range: RangeInclusive<T>) -> Self {
        Self { label, dial: Dial::new(value, range) }
    }

    dial_options!();
}

impl<T: Number> Widget for Slider<'_, T> {
    fn show(self, ui: &mut Ui) -> Element<'_> {
        let (Self { label, mut dial }, theme) = (self, *ui.theme());
        ui.labeled(label, |ui| {
            let track =
                ui.element(Role::Slider, label).draggable().takes_directions(Along::X).stands_for_parent();
            let way = track.rect().grown(-RADIUS);
            for event in track.events() {
                match *event {
                    WidgetEvent::Press { at, .. } | WidgetEvent::Drag { at, .. } => {
                        dial.set_share((at.x - way.min.x) / way.size().x.max(1.0));
                    }
                    WidgetEvent::Nudge(direction) => dial.nudge(direction.x),
                    _ => {}
                }
            }
            let (text, state) = (dial.text(), track.state());
            let track = track.height(0.8 * theme.control_height).flex_width(3.0 * theme.control_height);
            track.rounded(theme.radius).value(&text).paint((dial.share(), state, theme), paint);
            ui.label(text)
                .max_lines(1)
                .width(3.5 * theme.text_size)
                .text_align(Align::Right)
                .color(theme.muted);
            dial.has_changed()
        })
    }
}

fn paint(&(share, state, theme): &(f32, State, Theme), painter: &mut Painter<'_>) {
    let bounds = painter.bounds();
    let track =
        Rect::new([bounds.min.x + 4.0, bounds.center().y - TRACK / 2.0], [bounds.size().x - 8.0, TRACK]);
    let handle = vec2(bounds.min.x + RADIUS + share * (bounds.size().x - 2.0 * RADIUS), bounds.center().y);
    painter.rect(track, TRACK, theme.border);
    painter.rect(Rect { max: track.max.with_x(handle.x), ..track }, TRACK, theme.accent);
    painter.circle(
        handle,
        RADIUS + 4.0 * state.hover.max(state.press),
        theme.accent.opacity(0.2 * state.hover.max(state.press)),
    );
    painter.circle(handle, RADIUS, theme.accent);
    painter.circle(handle, RADIUS - 2.0 - 2.0 * state.press, theme.on_accent);
}

impl<T> std::fmt::Debug for Slider<'_, T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Slider").field(&self.label).finish()
    }
}
