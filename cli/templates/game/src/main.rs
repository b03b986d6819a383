//! Collect the sparks with the arrows, WASD or a pad. F12 opens the inspector, and `--help` lists the flags.

use patchlight::prelude::*;

/// The logical size of the canvas, whatever the window's.
const VIEW: Vec2 = vec2(1280.0, 720.0);
const SPEED: f32 = 480.0;

#[derive(Default)]
struct Game {
    score: u32,
}

struct Play {
    player: Vec2,
    chime: Sound,
}

/// Where the spark of this number lies.
fn spark(number: u32) -> Vec2 {
    VIEW / 2.0 + 0.35 * VIEW * Vec2::from_angle(2.4 * number as f32)
}

impl Layer<Game> for Play {
    fn enter(&mut self, cx: &mut Context<Game>) -> Result<()> {
        cx.canvas.set_view(VIEW);
        cx.frame.add(Shader::new("waves", "waves.wgsl"));
        cx.frame.add(Composite::new("scene").layer("waves").layer("canvas"));
        cx.frame.add(Bloom::new("glow").reads("scene"));
        cx.frame.output("glow");
        Ok(cx.input.bind("quit", "Ctrl+Q")?)
    }

    fn tick(&mut self, cx: &mut Context<Game>) -> Result<()> {
        self.player = (self.player + SPEED * cx.time.delta() * cx.input.movement()).clamp(Vec2::ZERO, VIEW);
        if self.player.distance(spark(cx.game.score)) < 36.0 {
            cx.game.score += 1;
            cx.audio.play(self.chime.once())?;
        }
        if cx.input.pressed("quit") {
            cx.scenes.quit();
        }
        Ok(())
    }

    fn draw(&mut self, cx: &mut Context<Game>) -> Result<()> {
        cx.canvas.circle(spark(cx.game.score), 12.0, Color::hex(0xffc45e).brightness(4.0));
        cx.canvas.circle(self.player, 24.0, Color::hex(0x5cc8ff));
        cx.canvas.text(format!("Sparks: {}", cx.game.score), [24.0, 16.0], 32.0, Color::WHITE);
        Ok(())
    }
}

fn app() -> Result<App<Game>> {
    let chime = Patch::new();
    chime.output(chime.sine(880.0) * chime.hit(0.002, 0.5) * 0.3);
    let play = Play { player: VIEW / 2.0, chime: Sound::from_patch(chime)? };
    Ok(App::new(env!("CARGO_PKG_NAME"), Game::default()).layer("play", play))
}

fn main() -> Result<()> {
    app()?.run()
}

#[test]
fn walking_right_collects_the_first_spark() -> Result<()> {
    let assets = Files::embedded([("waves.wgsl", include_str!("../assets/waves.wgsl"))]);
    let mut test = app()?.assets(assets).size(160, 90).headless()?;
    test.press(Button::RIGHT);
    test.step(60)?;
    assert_eq!(test.game().score, 1);
    Ok(())
}
