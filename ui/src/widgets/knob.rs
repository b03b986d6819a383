use std::f32::consts::PI;
use std::ops::RangeInclusive;

use patchlight_render::Align;
use patchlight_render::glam::Vec2;

use super::number::{Dial, dial_options};
use super::{Number, Widget};
use crate::{Along, Element, Painter, Place, Role, Theme, Ui, WidgetEvent};
use patchlight_input::DeviceKind;

/// How far a drag goes for the whole range.
const TRAVEL: f32 = 200.0;

/// A number around a circle, above its label and its value. Drag it up or to the right.
///
/// With keys or a pad, confirm to take hold of it, turn it by any direction, and confirm or go back to let go.
pub struct Knob<'a, T> {
    label: &'a str,
    dial: Dial<'a, T>,
}

#[derive(Clone, Copy, Default)]
struct Hold {
    is_held: bool,
    /// The share that a drag has come to, which the value's steps do not round.
    dragged: f32,
}

impl Ui {
    /// A [`Knob`] with no options.
    pub fn knob<T: Number>(&mut self, label: &str, value: &mut T, range: RangeInclusive<T>) -> Element<'_> {
        self.add(Knob::new(label, value, range))
    }
}

impl<'a, T: Number> Knob<'a, T> {
    /// One that sets `value` within `range`.
    pub fn new(label: &'a str, value: &'a mut T, range: RangeInclusive<T>) -> Self {
        Self { label, dial: Dial::new(value, range) }
    }

    dial_options!();
}

impl<T: Number> Widget for Knob<'_, T> {
    fn show(self, ui: &mut Ui) -> Element<'_> {
        let (Self { label, mut dial }, theme) = (self, *ui.theme());
        let mut knob = ui.element(Role::Knob, label).draggable();
        let mut hold = *knob.memory::<Hold>();
        for event in knob.events() {
            match *event {
                WidgetEvent::Press { .. } => hold = Hold { is_held: false, dragged: dial.share() },
                WidgetEvent::Drag { by, .. } => {
                    hold.dragged = (hold.dragged + (by.x - by.y) / TRAVEL).clamp(0.0, 1.0);
                    dial.set_share(hold.dragged);
                }
                WidgetEvent::Click { device: DeviceKind::Pointer } => {}
                WidgetEvent::Click { .. } => hold.is_held = !hold.is_held,
                WidgetEvent::Dismiss => hold.is_held = false,
                WidgetEvent::Nudge(direction) => dial.nudge(direction.x - direction.y),
                _ => {}
            }
        }
        hold.is_held &= knob.has_focus();
        *knob.memory() = hold;

        let (text, side) = (dial.text(), (1.45 * theme.control_height).round());
        let (hover, grip) =
            (knob.state().hover, knob.animate("held", f32::from(hold.is_held || knob.is_held())));
        let knob = knob
            .takes_directions(if hold.is_held { Along::Both } else { Along::Neither })
            .when(hold.is_held, Element::takes_back);
        let knob = knob
            .value(&text)
            .mark_changed(dial.has_changed())
            .width(side + 28.0)
            .padding(4.0)
            .rounded(theme.radius);
        knob.align(Place::Center).show(|ui| {
            ui.group().size(side, side).paint((dial.share(), hover, grip, theme), paint);
            ui.note(label).max_lines(1).max_width(side + 20.0).text_align(Align::Center).color(theme.text);
            ui.note(&text).max_lines(1).max_width(side + 20.0).color(theme.muted.mix(theme.focus, grip));
        })
    }
}

fn paint(&(share, hover, grip, theme): &(f32, f32, f32, Theme), painter: &mut Painter<'_>) {
    let (center, radius) = (painter.bounds().center(), painter.bounds().size().x / 2.0 - 3.0);
    let way = |share: f32| Vec2::from_angle(PI * (0.75 + 1.5 * share));
    let arc = |end: f32| (0..=36).map(move |part| center + radius * way(end * part as f32 / 36.0));
    painter.line(arc(1.0), 4.0, theme.border);
    painter.line(arc(share), 4.0, theme.accent.mix(theme.focus, grip));
    painter.circle(center, radius - 6.0, theme.raised.mix(theme.hovered, hover.max(grip)));
    painter.line([0.25, 0.6].map(|reach| center + reach * radius * way(share)), 2.5, theme.text);
}

impl<T> std::fmt::Debug for Knob<'_, T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Knob").field(&self.label).finish()
    }
}
