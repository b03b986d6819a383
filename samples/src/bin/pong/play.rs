//! The layer of a match.

use patchlight::prelude::*;

use crate::court::{BALL_RADIUS, Court, PADDLE, Touch, WALL};
use crate::{GLOW, Game, VIEW, menus, sounds};

const PLAYERS: [Player; 2] = [Player::ONE, Player::TWO];

pub struct Play {
    court: Court,
    wall: Sound,
    paddle: Sound,
    goal: Sound,
}

impl Play {
    pub fn new() -> Result<Self> {
        let (wall, paddle) = (sounds::beep(226.0, 1.0, 0.15)?, sounds::beep(459.0, 1.0, 0.25)?);
        Ok(Self { court: Court::new(), wall, paddle, goal: sounds::beep(490.0, 0.25, 1.2)? })
    }
}

impl Layer<Game> for Play {
    fn enter(&mut self, cx: &mut Context<Game>) -> Result<()> {
        (cx.game.score, cx.game.returns) = ([0; 2], 0);
        cx.canvas.set_view(VIEW);
        for (player, keys) in PLAYERS.into_iter().zip(["W S", "Up Down"]) {
            for axis in [keys, "PadUp PadDown", "LeftStickY"] {
                cx.input.player_mut(player).bind_axis("steer", axis)?;
            }
        }
        cx.input.bind("pause", "Escape")?;
        Ok(cx.input.bind("pause", "PadStart")?)
    }

    fn tick(&mut self, cx: &mut Context<Game>) -> Result<()> {
        let steering = PLAYERS.map(|player| cx.input.player(player).axis("steer"));
        for (touch, at) in self.court.step(steering, if cx.game.is_cheating { 3 } else { 1 }, cx.time.delta())
        {
            let sound = match touch {
                Touch::Wall => &self.wall,
                Touch::Paddle => {
                    cx.game.returns += 1;
                    &self.paddle
                }
                Touch::Goal(player) => {
                    cx.game.score[player] += 1;
                    &self.goal
                }
            };
            cx.mixer.play(sound.once().pan(1.6 * at.x / VIEW.x - 0.8))?;
        }
        if cx.game.winner().is_some() {
            cx.scenes.replace(crate::title());
        } else if cx.input.pressed("pause") || !cx.window.is_focused() {
            cx.layers.push("pause", menus::Pause);
        }
        Ok(())
    }

    fn draw(&mut self, cx: &mut Context<Game>) -> Result<()> {
        let glow = Color::hex(GLOW);
        for y in [WALL - 8.0, VIEW.y - WALL] {
            cx.canvas.rect([20.0, y], [VIEW.x - 40.0, 8.0], glow.opacity(0.5));
        }
        for dash in 1..16 {
            cx.canvas.rect([VIEW.x / 2.0 - 2.0, 30.0 * dash as f32 + 2.0], [4.0, 16.0], glow.opacity(0.25));
        }
        for ((paddle, score), side) in self.court.paddles.iter().zip(cx.game.score).zip([-1.0, 1.0]) {
            cx.canvas.rect(paddle - PADDLE / 2.0, PADDLE, glow);
            let (at, style) = ([VIEW.x / 2.0 + 80.0 * side, 80.0], TextStyle::new(72.0).bold());
            cx.canvas.text(score.to_string(), at, style, glow.opacity(0.6)).origin([0.5, 0.5]);
        }
        for ball in &self.court.balls {
            for back in (0..8).map(|step| step as f32 / 8.0) {
                cx.canvas.circle(
                    ball.at - 0.07 * back * ball.velocity,
                    BALL_RADIUS,
                    glow.opacity((1.0 - back).powi(6)),
                );
            }
        }
        Ok(())
    }
}
