//! Sparks that stream out of the keys and ride the wind. The trails pass draws them out into threads.

use patchlight::prelude::*;

use crate::keys::{self, Key};
use crate::scope;
use crate::show::CENTER;

/// How many leave a held key in a second.
const RATE: f32 = 240.0;

/// In logical pixels a second.
const RISE: f32 = 215.0;

/// The eddies of the wind: a direction with its tightness, a strength, and how fast it changes.
const EDDIES: [(Vec2, f32, f32); 4] = [
    (vec2(0.0042, 0.0105), 105.0, 0.45),
    (vec2(-0.0098, 0.0071), 70.0, -0.35),
    (vec2(0.0165, 0.0140), 42.0, 0.6),
    (vec2(-0.0120, 0.0290), 26.0, -0.5),
];

pub struct Sparks {
    sparks: Vec<Spark>,
    /// Seeded, so that a scripted run always gives the same picture.
    random: fastrand::Rng,
}

struct Spark {
    at: Vec2,
    /// Where it was when it was last drawn.
    drawn_at: Vec2,
    drift: Vec2,
    color: Color,
    brightness: f32,
    age: f32,
    life: f32,
}

impl Sparks {
    pub fn new() -> Self {
        Self { sparks: Vec::new(), random: fastrand::Rng::with_seed(7) }
    }

    /// Lets out what a key gives in `delta` seconds.
    pub fn emit(&mut self, key: Key, delta: f32) {
        for _ in 0..(RATE * delta).round() as usize {
            let mut spread = || self.random.f32() - self.random.f32();
            let across = spread();
            let at = key.mouth() + vec2(36.0 * across, 4.0 * spread());
            let drift = vec2(14.0 * across + 5.0 * spread(), 30.0 * spread());
            // Most are faint, and make a veil for the few bright ones.
            let brightness = 0.07 + 3.2 * self.random.f32().powi(12);
            let color = keys::color_at(at.x + 70.0 * across);
            self.sparks.push(Spark {
                at,
                drawn_at: at,
                drift,
                color,
                brightness,
                age: 0.0,
                life: 1.8 + 2.0 * self.random.f32(),
            });
        }
    }

    pub fn advance(&mut self, now: f32, delta: f32) {
        for spark in &mut self.sparks {
            spark.at += (wind(spark.at, now) + spark.drift) * delta;
            spark.age += delta;
        }
        self.sparks.retain(|spark| spark.age < spark.life);
    }

    /// Draws the way that each has come since the last frame, so that threads are whole at any frame rate.
    pub fn draw_threads(&mut self, canvas: &mut Canvas) {
        for spark in &mut self.sparks {
            let way = spark.at - spark.drawn_at;
            let size = vec2(way.length(), 1.1);
            let color = spark.light();
            let corner = spark.at.midpoint(spark.drawn_at) - size / 2.0;
            canvas.rect(corner, size, color).rotation(way.to_angle()).blend(Blend::Add);
            spark.drawn_at = spark.at;
        }
    }

    /// Gives the brightest a glowing head.
    pub fn draw_embers(&self, canvas: &mut Canvas) {
        for spark in self.sparks.iter().filter(|spark| spark.brightness > 1.8) {
            let color = spark.light().mix(Color::WHITE, 0.04).brightness(2.5);
            canvas.circle(spark.at, 0.55 * spark.brightness, color).blend(Blend::Add);
        }
    }
}

impl Spark {
    fn light(&self) -> Color {
        self.color.brightness(self.brightness * (1.0 - (self.age / self.life).powi(2)))
    }
}

/// Straight up at the keys, ever wilder above them, and parting around the scope.
fn wind(at: Vec2, now: f32) -> Vec2 {
    let height = ((keys::TOP - at.y) / 260.0).clamp(0.0, 1.2);
    let swirl: Vec2 = EDDIES
        .iter()
        .map(|&(wave, strength, pace)| wave.perp().normalize() * strength * (wave.dot(at) + pace * now).sin())
        .sum();
    let free = vec2(0.16 * (at.x - CENTER.x) * height, -RISE) + swirl * height;

    // The flow of an ideal fluid around a cylinder.
    let from_center = at - CENTER;
    let outward = from_center.normalize_or(Vec2::X);
    let nearness = ((scope::RADIUS + 12.0).powi(2) / from_center.length_squared()).min(1.2);
    free + nearness * (free - 2.0 * free.dot(outward) * outward)
}
