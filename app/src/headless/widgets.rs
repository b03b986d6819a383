//! Finding and working a game's widgets by their roles and labels.

use super::Headless;
use crate::input::Button;
use crate::ui::{Role, Ui, WidgetInfo};
use crate::{Error, Result};

impl<Game> Headless<Game> {
    /// The widget with this role and label, in the topmost layer that has one.
    pub fn widget(&mut self, role: Role, label: &str) -> Result<WidgetInfo<'_>> {
        Ok(self.ui_with(role, label)?.find(role, label)?)
    }

    /// Scrolls to a widget, clicks it with the mouse, and runs a frame. It is an error if the click cannot reach it.
    pub fn click(&mut self, role: Role, label: &str) -> Result<()> {
        let point = self.ui_with(role, label)?.locate(role, label)?;
        self.point_at(point);
        self.tap(Button::MOUSE_LEFT);
        self.step(1)
    }

    /// Gives a widget the focus, for the keys, the pad and the text that follow.
    pub fn focus(&mut self, role: Role, label: &str) -> Result<()> {
        Ok(self.ui_with(role, label)?.focus(role, label)?)
    }

    /// The UI of the topmost layer of this name that is drawn.
    pub fn ui(&mut self, layer: &str) -> Result<&mut Ui> {
        let found = self.game_loop.uis().find(|ui| ui.0 == layer);
        found.map(|ui| ui.1).ok_or_else(|| Error::Invalid(format!("no layer named `{layer}` is drawn")))
    }

    /// Or else the topmost with a widget of that role, whose error tells what there is.
    fn ui_with(&mut self, role: Role, label: &str) -> Result<&mut Ui> {
        let rank = |ui: &&mut Ui| {
            let of_role = ui.widgets().filter(|widget| widget.role() == role);
            std::cmp::Reverse(of_role.map(|widget| widget.label() == label).max())
        };
        let best = self.game_loop.uis().map(|ui| ui.1).min_by_key(rank);
        best.ok_or_else(|| Error::Invalid(format!("there is no {role:?} `{label}`, since no layer is drawn")))
    }
}
