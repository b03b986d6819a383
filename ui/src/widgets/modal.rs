use crate::{Along, Anchor, Element, Role, Ui};

const WIDTH: f32 = 420.0;

impl Ui {
    /// A box over a veil, which holds the focus and all input for as long as it is declared.
    ///
    /// It is from 420 to 630 wide, as its content needs. The result is the veil, which tells whether the
    /// player has [dismissed](Element::dismissed) it by Escape or the pad's east button.
    ///
    /// ```
    /// # fn ask(ui: &mut patchlight_ui::Ui, is_asking: &mut bool) {
    /// if *is_asking && ui.modal("Quit?", |ui| *is_asking = !ui.button("Stay").clicked()).dismissed() {
    ///     *is_asking = false;
    /// }
    /// # }
    /// ```
    pub fn modal(&mut self, title: &str, content: impl FnOnce(&mut Self)) -> Element<'_> {
        let (theme, room) = (*self.theme(), self.size().x - 2.0 * self.theme().gap);
        let veil = self
            .element(Role::Dialog, title)
            .float_at(Anchor::CENTER)
            .trap()
            .grow()
            .center()
            .padding(theme.gap);
        veil.fill(theme.veil).fade_in().show(|ui| {
            let panel =
                ui.panel().min_width(WIDTH.min(room)).max_width((1.5 * WIDTH).min(room)).scrolls(Along::Y);
            panel.show(|ui| {
                if !title.is_empty() {
                    ui.heading(title);
                }
                content(ui);
            });
        })
    }
}
