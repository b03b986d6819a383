use patchlight_render::{Align, Color};

use crate::{Element, Role, Ui};

impl Ui {
    /// A button: `if ui.button("Play").clicked() { .. }`.
    pub fn button(&mut self, label: impl AsRef<str>) -> Element<'_> {
        self.element(Role::Button, label.as_ref()).buttoned(label.as_ref())
    }
}

impl Element<'_> {
    /// Makes it look and work as a button with this text does.
    pub fn buttoned(self, text: &str) -> Self {
        let theme = self.theme();
        let (height, radius, border, colors) =
            (theme.control_height, theme.radius, theme.border, [theme.raised, theme.hovered]);
        let button = self.interactive().text(text).max_lines(1).text_align(Align::Center);
        button
            .min_height(height)
            .padding([0.45 * height, 0.0])
            .rounded(radius)
            .border(1.0, border)
            .lit(colors[0], colors[1])
    }

    /// Marks a button as the one that the player most likely wants.
    pub fn primary(self) -> Self {
        let (accent, text) = (self.theme().accent, self.theme().on_accent);
        self.lit(accent, accent.mix(Color::WHITE, 0.12)).border(0.0, Color::TRANSPARENT).color(text)
    }

    /// Fills it with one colour at rest and another under the pointer, and darkens it while it is pressed.
    pub fn lit(self, rest: Color, hovered: Color) -> Self {
        let state = self.state();
        self.fill(rest.mix(hovered, state.hover).brightness(1.0 - 0.35 * state.press))
    }
}
