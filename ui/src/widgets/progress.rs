use patchlight_render::Align;

use crate::{Element, Role, Size, Ui};

impl Ui {
    /// A bar that is filled by a share from 0 to 1.
    pub fn progress(&mut self, label: &str, share: f32) -> Element<'_> {
        let (theme, share) = (*self.theme(), if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) });
        let text = format!("{:.0}%", 100.0 * share);
        self.labeled(label, |ui| {
            let bar = ui.element(Role::ProgressBar, label).value(&text).height(10.0).margin([4.0, 0.0]);
            bar.flex_width(3.0 * theme.control_height).rounded(5.0).fill(theme.border).show(|ui| {
                ui.group().size(Size::Percent(100.0 * share), Size::GROW).rounded(5.0).fill(theme.accent);
            });
            ui.label(&text)
                .max_lines(1)
                .width(3.5 * theme.text_size)
                .text_align(Align::Right)
                .color(theme.muted);
            false
        })
    }
}
