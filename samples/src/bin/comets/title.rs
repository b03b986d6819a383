//! The title screen, which stays up while the level loads.

use patchlight::prelude::*;

use crate::{Game, VIEW};

pub struct Title;

impl Layer<Game> for Title {
    fn enter(&mut self, cx: &mut Context<Game>) -> Result<()> {
        cx.canvas.set_view(VIEW);
        cx.input.bind("start", "Enter")?;
        Ok(cx.input.bind("start", "PadStart")?)
    }

    fn tick(&mut self, cx: &mut Context<Game>) -> Result<()> {
        if cx.input.pressed("start") && !cx.scenes.is_changing() {
            cx.scenes.replace(crate::level(cx.assets)).with(Transition::fade(0.6));
        }
        Ok(())
    }

    fn draw(&mut self, cx: &mut Context<Game>) -> Result<()> {
        let (middle, dim) = (VIEW / 2.0, Color::hex(0x9aa3d0));
        cx.canvas.text("COMETS", middle - vec2(0.0, 70.0), 96.0, Color::hex(0xffc27a)).origin([0.5, 0.5]);
        if let Some(progress) = cx.scenes.progress() {
            cx.canvas.rect(middle + vec2(-150.0, 26.0), [300.0, 8.0], dim.opacity(0.2)).rounded(4.0);
            cx.canvas.rect(middle + vec2(-150.0, 26.0), [300.0 * progress, 8.0], dim).rounded(4.0);
        } else {
            let pulse = Color::WHITE.opacity(0.65 + 0.35 * (3.0 * cx.time.seconds()).cos());
            cx.canvas.text("Press Enter", middle + vec2(0.0, 30.0), 26.0, pulse).origin([0.5, 0.5]);
        }
        if cx.game.best > 0 {
            let scores = format!("Score {}    Best {}", cx.game.score, cx.game.best);
            cx.canvas.text(scores, middle + vec2(0.0, 90.0), 20.0, dim).origin([0.5, 0.5]);
        }
        Ok(())
    }
}
