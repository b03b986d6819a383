use patchlight::prelude::*;

use crate::card;

#[derive(Default)]
pub struct Text {}

impl Text {
    pub fn show(&mut self, ui: &mut Ui) {
        card(ui, "Wrapping and ellipsis", |ui| {
            let text = "The lighthouse keeper counted the ships each night, and each night there was one more than had left.";
            ui.label(text);
            ui.label(text).max_lines(1);
        });
    }
}
