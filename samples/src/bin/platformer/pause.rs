//! A menu that saves and loads the game under it.

use patchlight::prelude::*;
use patchlight_world::Stage;

const SLOTS: [&str; 3] = ["Slot 1", "Slot 2", "Slot 3"];

pub fn bind(cx: &mut Context) -> Result<()> {
    cx.input.bind("pause", "Escape")?;
    Ok(cx.input.bind("pause", "PadBack")?)
}

#[derive(Default)]
pub struct Pause {
    /// How the last save or load went. A full disk or a damaged save is no reason to end the game.
    notice: Option<String>,
}

impl Layer for Pause {
    fn enter(&mut self, cx: &mut Context) -> Result<()> {
        cx.layers.this().set_pauses_below(true);
        cx.canvas.set_clear(Color::BLACK.opacity(0.6));
        bind(cx)
    }

    fn update(&mut self, cx: &mut Context) -> Result<()> {
        let world = &mut cx.scenes.layer_mut::<Stage>()?.world;
        cx.ui.panel().anchor(Anchor::CENTER).width(360.0).show(|ui| {
            ui.heading("Paused").text_align(Align::Center);
            if ui.button("Resume").primary().autofocus().clicked() || cx.input.pressed("pause") {
                cx.layers.remove_this();
            }
            ui.grid(&[Size::GROW; 2]).show(|ui| {
                for slot in SLOTS {
                    if ui.button(format!("Save {slot}")).clicked() {
                        self.notice = Some(match world.save_slot(cx.saves, slot) {
                            Ok(()) => format!("Saved to {slot}."),
                            Err(error) => error.to_string(),
                        });
                    }
                    if ui.button(format!("Load {slot}")).enabled(cx.saves.contains(slot)).clicked() {
                        match world.restore_slot(cx.saves, slot) {
                            Ok(()) => cx.layers.remove_this(),
                            Err(error) => self.notice = Some(error.to_string()),
                        }
                    }
                }
            });
            if let Some(notice) = &self.notice {
                ui.note(notice);
            }
        });
        Ok(())
    }
}
