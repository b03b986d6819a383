//! The pause menu. It holds and blurs all that is below it, and no other layer has to know.

use patchlight::prelude::*;

use crate::{Game, VIEW, settings, world};

#[derive(Default)]
pub struct Pause {
    shows_settings: bool,
}

impl Layer<Game> for Pause {
    fn enter(&mut self, cx: &mut Context<Game>) -> Result<()> {
        cx.layers.this().set_pauses_below(true);
        cx.frame.add(Blur::new("backdrop").reads("below"));
        cx.frame.output("backdrop");
        cx.canvas.set_clear(Color::BLACK.opacity(0.6));
        for button in ["Escape", "PadEast", "PadStart"] {
            cx.input.bind("back", button)?;
        }
        world::bind_controls(cx.input)
    }

    fn update(&mut self, cx: &mut Context<Game>) -> Result<()> {
        cx.ui.set_zoom((cx.window.size() / VIEW).min_element().min(1.5));
        if self.shows_settings {
            self.shows_settings = !(settings::show(cx) || cx.input.pressed("back"));
            if !self.shows_settings {
                settings::save(cx);
            }
            return Ok(());
        }
        cx.ui.panel().anchor(Anchor::CENTER).width(280.0).show(|ui| {
            ui.heading("Paused").text_align(Align::Center).margin([0.0, 0.0, 0.0, 6.0]);
            if ui.button("Resume").primary().autofocus().clicked() || cx.input.pressed("back") {
                cx.layers.remove_this();
            }
            self.shows_settings = ui.button("Settings").clicked();
            if ui.button("Give up").clicked() {
                cx.scenes.replace(crate::title()).with(Transition::slide(0.4, [1.0, 0.0]));
            }
        });
        Ok(())
    }

    fn exit(&mut self, cx: &mut Context<Game>) -> Result<()> {
        if self.shows_settings {
            settings::save(cx);
        }
        Ok(())
    }
}
