use patchlight_render::Color;
use patchlight_render::glam::Vec2;

use crate::{Anchor, Element, Rect, Role, Ui};

impl Ui {
    /// A row of titles, one of which is chosen. Declare the chosen page after it, under a [key](Ui::key) of its own.
    #[track_caller]
    pub fn tabs(&mut self, chosen: &mut usize, titles: &[impl AsRef<str>]) -> Element<'_> {
        let (theme, before) = (*self.theme(), *chosen);
        let row = self.group().horizontal().wrap().show(|ui| {
            ui.separator().anchor(Anchor::BOTTOM);
            for (index, title) in titles.iter().map(AsRef::as_ref).enumerate() {
                let mut tab = ui.key(index).element(Role::Tab, title).buttoned(title);
                if tab.clicked() {
                    *chosen = index;
                }
                let (hover, share) = (tab.state().hover, tab.animate("chosen", f32::from(*chosen == index)));
                let tab = tab.checked(*chosen == index).color(theme.muted.mix(theme.text, share.max(hover)));
                let tab = tab.corners([theme.radius, theme.radius, 0.0, 0.0]).border(0.0, Color::TRANSPARENT);
                tab.lit(Color::TRANSPARENT, theme.raised).paint(
                    (share, theme.accent),
                    |&(share, color), painter| {
                        let bounds = painter.bounds();
                        let line = Rect {
                            min: bounds.at([0.5 - share / 2.0, 1.0]) - 3.0 * Vec2::Y,
                            max: bounds.at([0.5 + share / 2.0, 1.0]),
                        };
                        painter.rect(line, 1.5, color);
                    },
                );
            }
        });
        row.mark_changed(*chosen != before)
    }
}
