use patchlight_render::glam::vec2;

use crate::{Along, Element, Role, Side, Size, Ui};

/// The most, in heights of a control. It ends in the middle of an option, to show that there are more.
const HEIGHT: f32 = 7.4;

#[derive(Default)]
struct IsOpen(bool);

impl Ui {
    /// A choice whose options open below it. `chosen` is an index into them.
    pub fn dropdown(&mut self, label: &str, chosen: &mut usize, options: &[impl AsRef<str>]) -> Element<'_> {
        let (theme, before) = (*self.theme(), *chosen);
        self.labeled(label, |ui| {
            let mut button = ui.element(Role::Dropdown, label).interactive().stands_for_parent();
            let mut is_open = (button.memory::<IsOpen>().0 ^ button.clicked()) && !options.is_empty();
            let width = button.rect().size().x;
            button = button.show(|ui| {
                is_open = is_open && offer(ui, label, chosen, options, width);
                ui.label(options.get(*chosen).map_or("", AsRef::as_ref)).max_lines(1).width(Size::GROW);
                ui.group().size(12.0, 12.0).paint((is_open, theme.muted), |&(is_open, color), painter| {
                    let [high, low] = if is_open { [0.7, 0.3] } else { [0.3, 0.7] };
                    let bounds = painter.bounds();
                    painter.line(
                        [vec2(0.1, high), vec2(0.5, low), vec2(0.9, high)].map(|point| bounds.at(point)),
                        2.0,
                        color,
                    );
                });
            });
            button.memory::<IsOpen>().0 = is_open;
            let button =
                button.value(options.get(*chosen).map_or("", AsRef::as_ref)).horizontal().gap(theme.gap);
            let button = button.height(theme.control_height).flex_width(4.0 * theme.control_height);
            button
                .padding([12.0, 0.0])
                .rounded(theme.radius)
                .border(1.0, theme.border)
                .lit(theme.raised, theme.hovered);
            *chosen != before
        })
    }
}

/// Returns whether it stays open. One that closes is shown for this last frame.
fn offer(ui: &mut Ui, label: &str, chosen: &mut usize, options: &[impl AsRef<str>], width: f32) -> bool {
    let (theme, mut is_done) = (*ui.theme(), false);
    let most = (HEIGHT * theme.control_height).min(ui.size().y);
    let popup =
        ui.element(Role::Dialog, label).float(Side::Below).trap().paneled().fill(theme.raised).fade_in();
    let bar = if popup.scroll_range().y > 0.0 { 14.0 } else { 4.0 };
    let popup = popup.rounded(theme.radius).padding([4.0, 4.0, bar, 4.0]);
    let popup = popup.min_width(width).max_height(most).scrolls(Along::Y);
    let popup = popup.show(|ui| {
        for (index, text) in options.iter().map(AsRef::as_ref).enumerate() {
            if ui
                .key(index)
                .option(text, index == *chosen)
                .when(index == *chosen, Element::autofocus)
                .clicked()
            {
                (*chosen, is_done) = (index, true);
            }
        }
    });
    !(is_done || popup.dismissed())
}
