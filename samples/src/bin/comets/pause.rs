//! The pause menu. It holds and blurs all that is below it, and no other layer has to know.

use patchlight::prelude::*;

use crate::{Game, VIEW, world};

#[derive(Clone, Copy, Debug)]
enum Menu {
    Resume,
    Previous,
    Next,
    Choose,
}

#[derive(Default)]
pub struct Pause {
    row: usize,
}

const ROWS: usize = 5;

impl Pause {
    fn choose(&self, cx: &mut Context<Game>) {
        match self.row {
            0 => cx.layers.remove_this(),
            1 => cx.input.rebind("slow", 0),
            2 => cx.config.audio.volume = (cx.config.audio.volume * 4.0 + 4.0).round() % 5.0 / 4.0,
            3 => cx.config.window.fullscreen = !cx.config.window.fullscreen,
            _ => cx.scenes.replace(crate::title()).with(Transition::slide(0.4, [1.0, 0.0])),
        }
    }
}

impl Layer<Game> for Pause {
    fn enter(&mut self, cx: &mut Context<Game>) -> Result<()> {
        cx.layers.this().set_pauses_below(true);
        cx.frame.add(Blur::new("backdrop").reads("below"));
        cx.frame.output("backdrop");
        cx.canvas.set_view(VIEW);
        cx.canvas.set_clear(Color::BLACK.opacity(0.9));
        for (action, key, pad) in [
            (Menu::Resume, "Escape", "PadStart"),
            (Menu::Previous, "Up", "PadUp"),
            (Menu::Next, "Down", "PadDown"),
            (Menu::Choose, "Enter", "PadSouth"),
        ] {
            cx.input.bind(action, key)?;
            cx.input.bind(action, pad)?;
        }
        world::bind_slow_motion(cx.input)
    }

    fn tick(&mut self, cx: &mut Context<Game>) -> Result<()> {
        for action in Vec::from_iter(cx.input.presses::<Menu>()) {
            match action {
                Menu::Resume => cx.layers.remove_this(),
                Menu::Previous => self.row = (self.row + ROWS - 1) % ROWS,
                Menu::Next => self.row = (self.row + 1) % ROWS,
                Menu::Choose => self.choose(cx),
            }
        }
        Ok(())
    }

    fn draw(&mut self, cx: &mut Context<Game>) -> Result<()> {
        let key = if cx.input.is_capturing() { "press a key".into() } else { cx.input.label("slow") };
        let rows: [String; ROWS] = [
            "Resume".into(),
            format!("Slow motion: {key}"),
            format!("Volume: {:.0}%", 100.0 * cx.config.audio.volume),
            format!("Fullscreen: {}", if cx.config.window.fullscreen { "on" } else { "off" }),
            "Give up".into(),
        ];
        cx.canvas.text("Paused", [VIEW.x / 2.0, 130.0], 56.0, Color::WHITE).origin([0.5, 0.5]);
        for (row, text) in rows.iter().enumerate() {
            let color = Color::hex(if row == self.row { 0xffc27a } else { 0x9aa3d0 });
            cx.canvas.text(text, [VIEW.x / 2.0, 220.0 + 46.0 * row as f32], 26.0, color).origin([0.5, 0.5]);
        }
        Ok(())
    }

    /// A file that the player has broken is no reason to end the game.
    fn exit(&mut self, cx: &mut Context<Game>) -> Result<()> {
        [cx.keep_bindings(), cx.config.save()]
            .into_iter()
            .filter_map(Result::err)
            .for_each(|error| warn!("{error}"));
        Ok(())
    }
}
