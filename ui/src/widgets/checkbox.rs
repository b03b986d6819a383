//! Checkboxes and radio buttons: a mark, and a label.

use patchlight_render::glam::vec2;

use crate::{Element, Role, Ui};

impl Ui {
    /// A box to tick.
    pub fn checkbox(&mut self, label: impl AsRef<str>, checked: &mut bool) -> Element<'_> {
        let element = self.element(Role::Checkbox, label.as_ref());
        let is_flipped = element.clicks() % 2 == 1;
        *checked ^= is_flipped;
        marked(element, label.as_ref(), *checked, false).mark_changed(is_flipped)
    }

    /// One of several choices: a click makes `chosen` its `value`.
    pub fn radio<T: PartialEq>(&mut self, label: impl AsRef<str>, chosen: &mut T, value: T) -> Element<'_> {
        let element = self.element(Role::Radio, label.as_ref());
        let (was_on, is_clicked) = (*chosen == value, element.clicked());
        if is_clicked {
            *chosen = value;
        }
        marked(element, label.as_ref(), was_on || is_clicked, true).mark_changed(is_clicked && !was_on)
    }
}

fn marked<'ui>(mut element: Element<'ui>, label: &str, is_on: bool, is_round: bool) -> Element<'ui> {
    let (theme, state, share) = (*element.theme(), element.state(), element.animate("on", f32::from(is_on)));
    let side = (1.25 * theme.text_size).round();
    let fill = theme.sunken.mix(theme.accent, share).brightness(1.0 - 0.35 * state.press);
    let edge = theme
        .border
        .mix(theme.muted, 0.35 + 0.65 * state.hover)
        .mix(theme.accent, share * (1.0 - state.hover));
    let row = element.interactive().checked(is_on).horizontal().gap(theme.gap).rounded(0.5 * theme.radius);
    row.min_height(0.8 * theme.control_height).show(|ui| {
        let mark = ui.group().size(side, side).rounded(if is_round { side } else { 0.6 * theme.radius });
        let data = (share, is_round, theme.on_accent);
        mark.fill(fill).border(1.5, edge).paint(data, |&(share, is_round, color), painter| {
            let (bounds, side) = (painter.bounds(), painter.bounds().size().x);
            match share {
                0.0 => {}
                _ if is_round => painter.circle(bounds.center(), 0.2 * side * share, color),
                _ => {
                    let tick =
                        [vec2(0.27, 0.52), vec2(0.43, 0.68), vec2(0.73, 0.33)].map(|point| bounds.at(point));
                    painter.line(tick, 0.11 * side, color.opacity(share));
                }
            }
        });
        ui.label(label);
    })
}
