//! The ship and the comets. All that matters happens in ticks, so a recording replays exactly.

use patchlight::prelude::*;

use crate::{Game, Hit, VIEW, sounds};

const SHIP_SPEED: f32 = 380.0;
const SHIP_RADIUS: f32 = 14.0;
const SLOW_MOTION: f32 = 0.35;
/// In seconds, after a hit.
const GRACE: f32 = 1.5;

struct Comet {
    at: Vec2,
    velocity: Vec2,
    radius: f32,
}

pub struct World {
    texture: Asset<Texture>,
    crash: Sound,
    random: fastrand::Rng,
    /// Where it was a tick ago, and where it is.
    ship: [Vec2; 2],
    comets: Vec<Comet>,
    grace: f32,
}

impl World {
    /// Runs on another thread.
    pub fn load(texture: Asset<Texture>) -> Result<Self> {
        let (crash, random) = (sounds::crash()?, fastrand::Rng::with_seed(7));
        Ok(Self { texture, crash, random, ship: [VIEW * vec2(0.5, 0.8); 2], comets: Vec::new(), grace: 0.0 })
    }

    fn launch_comet(&mut self) {
        let mut between = |low: f32, high: f32| low + (high - low) * self.random.f32();
        let (at, velocity) =
            (vec2(between(0.0, VIEW.x), -40.0), vec2(between(-70.0, 70.0), between(170.0, 330.0)));
        let radius = between(7.0, 20.0);
        self.comets.push(Comet { at, velocity, radius });
    }
}

/// The pause menu binds them too, to show them and to change them.
pub fn bind_controls(input: &mut Input) -> Result<()> {
    input.bind("slow", "Space")?;
    Ok(input.bind("slow", "PadSouth")?)
}

impl Layer<Game> for World {
    fn enter(&mut self, cx: &mut Context<Game>) -> Result<()> {
        *cx.game = Game { score: 0, lives: 3, focus: 1.0, ..*cx.game };
        cx.canvas.set_view(VIEW);
        cx.frame.add(Bloom::new("glow").reads("canvas"));
        cx.frame.output("glow");
        cx.audio.replace(sounds::music())?;
        bind_controls(cx.input)
    }

    fn tick(&mut self, cx: &mut Context<Game>) -> Result<()> {
        let (delta, is_slow) = (cx.time.delta(), cx.input.held("slow") && cx.game.focus > 0.0);
        let drain = if cx.input.held("slow") { -1.0 } else { 0.15 };
        cx.game.focus = (cx.game.focus + drain * delta).clamp(0.0, 1.0);
        for name in ["space", "world"] {
            cx.layers.get_mut(name)?.set_time_scale(if is_slow { SLOW_MOTION } else { 1.0 })?;
        }

        // The ship keeps its speed in real time, which is what makes slow motion worth having.
        let step = SHIP_SPEED * cx.time.real_delta() * cx.input.movement();
        self.ship = [self.ship[1], (self.ship[1] + step).clamp(Vec2::splat(SHIP_RADIUS), VIEW - SHIP_RADIUS)];
        if self.random.f32() < delta * (5.0 + 0.25 * cx.time.seconds()) {
            self.launch_comet();
        }
        self.comets.iter_mut().for_each(|comet| comet.at += delta * comet.velocity);
        cx.game.score += self.comets.extract_if(.., |comet| comet.at.y > VIEW.y + 150.0).count() as u32;

        self.grace = (self.grace - delta).max(0.0);
        let touches = |comet: &Comet| comet.at.distance(self.ship[1]) < comet.radius + SHIP_RADIUS;
        if self.grace == 0.0 && self.comets.iter().any(touches) {
            self.grace = GRACE;
            cx.audio.play(self.crash.once().pan(2.0 * self.ship[1].x / VIEW.x - 1.0))?;
            cx.devices.rumble_all(Rumble::new(0.8, 0.4, Duration::from_millis(250)));
            cx.events.send(Hit);
        }
        Ok(())
    }

    fn draw(&mut self, cx: &mut Context<Game>) -> Result<()> {
        let (now, lag) = (cx.time.seconds(), (1.0 - cx.time.fraction()) * cx.time.tick_delta());
        let shake = 9.0 * (self.grace / GRACE).powi(6) * vec2((91.0 * now).sin(), (73.0 * now).cos());
        cx.camera.look_at(VIEW / 2.0 + shake);
        for Comet { at, velocity, radius } in &self.comets {
            let head = *at - lag * *velocity;
            for part in 1..24 {
                let (back, color) =
                    (part as f32 / 24.0, Color::hex(0xffa24a).mix(Color::hex(0xc0307a), part as f32 / 16.0));
                let tail = color.opacity(0.3 * (1.0 - back).powi(2));
                cx.canvas.circle(head - 0.45 * back * *velocity, radius * (1.0 - 0.7 * back), tail);
            }
            cx.canvas.circle(head, *radius, Color::hex(0xffd9a0).brightness(1.8));
        }
        let opacity = if (8.0 * self.grace).fract() > 0.5 { 0.3 } else { 1.0 };
        let ship = self.ship[0].lerp(self.ship[1], cx.time.fraction());
        cx.canvas.sprite(&self.texture.get(), ship).size([44.0; 2]).tint(Color::WHITE.opacity(opacity));
        Ok(())
    }
}
