//! The score, the lives and the way to the pause menu. It runs at full speed when the world does not.

use patchlight::prelude::*;

use crate::{Game, Hit, VIEW, pause};

#[derive(Default)]
pub struct Hud {
    /// How red the screen is, from 0 to 1.
    flash: f32,
}

impl Hud {
    fn suffer(&mut self, _: &Hit, cx: &mut Context<Game>) -> Result<()> {
        (self.flash, cx.game.lives) = (1.0, cx.game.lives - 1);
        if cx.game.lives == 0 {
            cx.game.best = cx.game.best.max(cx.game.score);
            cx.scenes.replace(crate::title()).with(Transition::crossfade(1.0));
        }
        Ok(())
    }
}

impl Layer<Game> for Hud {
    fn enter(&mut self, cx: &mut Context<Game>) -> Result<()> {
        cx.canvas.set_view(VIEW);
        cx.events.subscribe(Self::suffer);
        cx.input.bind("pause", "Escape")?;
        Ok(cx.input.bind("pause", "PadStart")?)
    }

    fn tick(&mut self, cx: &mut Context<Game>) -> Result<()> {
        self.flash *= 0.88;
        if cx.input.pressed("pause") || !cx.window.is_focused() {
            cx.layers.push("pause", pause::Pause::default());
        }
        Ok(())
    }

    fn draw(&mut self, cx: &mut Context<Game>) -> Result<()> {
        let (red, blue) = (Color::hex(0xff4d6a), Color::hex(0x6cd4ff));
        cx.canvas.rect([0.0; 2], VIEW, red.opacity(0.25 * self.flash));
        cx.canvas.text(cx.game.score.to_string(), [24.0, 12.0], 36.0, Color::WHITE);
        for life in 0..3 {
            let color = red.opacity(if life < cx.game.lives { 1.0 } else { 0.1 });
            cx.canvas.circle([VIEW.x - 32.0 - 26.0 * life as f32, 34.0], 8.0, color);
        }
        let corner = vec2(VIEW.x / 2.0 - 90.0, 31.0);
        cx.canvas.rect(corner, [180.0, 6.0], blue.opacity(0.1)).rounded(3.0);
        cx.canvas.rect(corner, [180.0 * cx.game.focus, 6.0], blue).rounded(3.0);
        Ok(())
    }
}
