use crate::{Element, Role, Side, Ui};

const WIDTH: f32 = 280.0;

/// How long the pointer or the focus has rested on an element.
#[derive(Default)]
struct Rest(f32);

impl Element<'_> {
    /// Shows a hint beside it once the pointer, or the focus of keys or a pad, has rested on it.
    pub fn tooltip(self, text: impl AsRef<str>) -> Self {
        self.tooltip_with(text.as_ref(), |ui| {
            let color = ui.theme().text;
            ui.note(text.as_ref()).color(color);
        })
    }

    /// The same, with any content.
    pub fn tooltip_with(mut self, label: &str, content: impl FnOnce(&mut Ui)) -> Self {
        let (theme, delta) = (*self.theme(), self.delta());
        let is_wanted = self.has_attention() && !self.is_held();
        let Rest(rest) = self.memory();
        *rest = if is_wanted { *rest + delta } else { 0.0 };
        if !is_wanted || *rest < theme.tooltip_delay {
            return self;
        }
        self.show(|ui| {
            let tip = ui
                .key("tooltip")
                .element(Role::Tooltip, label)
                .float(Side::Below)
                .passive()
                .paneled()
                .fade_in();
            tip.fill(theme.raised)
                .rounded(0.75 * theme.radius)
                .padding([10.0, 6.0])
                .max_width(WIDTH)
                .show(content);
        })
    }
}
