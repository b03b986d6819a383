//! Pong for two, on plain shapes and with no entities: `W` and `S` against the arrows, or two pads.

mod court;
mod menus;
mod play;
mod sounds;
#[cfg(test)]
mod tests;

use patchlight::prelude::*;

/// The logical size of every canvas, whatever the window's.
const VIEW: Vec2 = vec2(800.0, 500.0);
const GLOW: u32 = 0xb8ffd0;
const TO_WIN: u32 = 5;

#[derive(Default)]
struct Game {
    score: [u32; 2],
    /// How often a paddle has met the ball.
    returns: u32,
    is_cheating: bool,
}

impl Game {
    fn winner(&self) -> Option<usize> {
        self.score.iter().position(|&score| score >= TO_WIN)
    }
}

/// Shows all the other layers on a picture tube.
struct Tube;

impl Layer<Game> for Tube {
    fn enter(&mut self, cx: &mut Context<Game>) -> Result<()> {
        cx.frame.add(Bloom::new("glow").reads("below").threshold(0.2));
        cx.frame.add(Shader::from_source("tube", include_str!("tube.wgsl")).reads("glow"));
        cx.frame.output("tube");
        Ok(())
    }
}

fn write(canvas: &mut Canvas, text: &str, y: f32, size: f32) {
    canvas.text(text, [VIEW.x / 2.0, y], TextStyle::new(size).bold(), Color::hex(GLOW)).origin([0.5, 0.5]);
}

fn title() -> Scene<Game> {
    Scene::new("title").layer("title", menus::Title)
}

fn app() -> App<Game> {
    App::new("Pong", Game::default()).size(1120, 700).tick_rate(120).scene(title()).overlay("tube", Tube)
}

fn main() -> Result<()> {
    app().run()
}

#[cfg(all(test, feature = "inspector"))]
#[path = "../../../tests/monkey/mod.rs"]
mod monkey;
