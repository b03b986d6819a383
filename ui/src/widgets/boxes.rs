//! Boxes that hold other widgets.

use patchlight_render::Texture;

use crate::{Along, Element, Role, Size, Ui};

impl Ui {
    /// A bare box, with no gap between its children, which go from the top down.
    #[track_caller]
    pub fn group(&mut self) -> Element<'_> {
        self.element(Role::Group, "")
    }

    /// A box whose children go from the top down, and are stretched to its width.
    #[track_caller]
    pub fn column(&mut self) -> Element<'_> {
        let gap = self.theme().gap;
        self.group().gap(gap)
    }

    /// A box whose children go from left to right, halfway down it.
    #[track_caller]
    pub fn row(&mut self) -> Element<'_> {
        self.column().horizontal()
    }

    /// A box whose children fill these columns, row by row.
    #[track_caller]
    pub fn grid(&mut self, columns: &[Size]) -> Element<'_> {
        self.column().columns(columns)
    }

    /// A column on a surface of its own.
    #[track_caller]
    pub fn panel(&mut self) -> Element<'_> {
        self.column().paneled()
    }

    /// A column that scrolls up and down. It has room for its bar, and for the ring of the focus.
    #[track_caller]
    pub fn scroll(&mut self) -> Element<'_> {
        self.column().scrolls(Along::Y).padding([4.0, 4.0, 16.0, 4.0])
    }

    /// Takes the room that is left in a row or a column.
    #[track_caller]
    pub fn spacer(&mut self) -> Element<'_> {
        self.element(Role::Label, "").grow()
    }

    /// A rule across a column.
    #[track_caller]
    pub fn separator(&mut self) -> Element<'_> {
        let color = self.theme().border;
        self.element(Role::Label, "").size(Size::GROW, 1.0).fill(color)
    }

    /// A texture, at its own size unless it is given another.
    #[track_caller]
    pub fn image(&mut self, texture: &Texture) -> Element<'_> {
        self.element(Role::Image, "").image(texture).size(Size::Fit, Size::Fit)
    }

    /// A target of the frame, at this size.
    pub fn target(&mut self, name: &str, width: impl Into<Size>, height: impl Into<Size>) -> Element<'_> {
        self.element(Role::Image, name).target(name).size(width, height)
    }

    /// A row with a label, and then a control that [stands for](Element::stands_for_parent) it and grows.
    ///
    /// `control` declares that, and returns whether it has changed its value. An empty label takes no room.
    #[track_caller]
    pub fn labeled(&mut self, label: &str, control: impl FnOnce(&mut Self) -> bool) -> Element<'_> {
        let (theme, mut has_changed) = (*self.theme(), false);
        let row =
            self.element(Role::Group, label).horizontal().gap(theme.gap).min_height(theme.control_height);
        let row = row.show(|ui| {
            if !label.is_empty() {
                ui.label(label).max_lines(2).width(theme.label_width).max_width(Size::Percent(40.0));
            }
            has_changed = control(ui);
        });
        row.mark_changed(has_changed)
    }
}

impl Element<'_> {
    /// Gives it the padding and the surface of a panel.
    pub fn paneled(self) -> Self {
        let theme = *self.theme();
        let panel = self.padding(theme.padding).rounded(1.5 * theme.radius).fill(theme.surface);
        panel.border(1.0, theme.border).shadow([0.0, 8.0], 28.0, theme.shadow).scrolls_if_cramped()
    }

    /// Fades it in as it appears.
    pub fn fade_in(self) -> Self {
        let (age, time) = (self.age(), self.theme().transition);
        self.opacity(if age < time { age / time } else { 1.0 })
    }
}
