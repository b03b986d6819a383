//! The sound, drawn as a ring.

use std::f32::consts::TAU;

use patchlight::audio::Tap;
use patchlight::prelude::*;

use crate::keys;
use crate::show::CENTER;

pub const RADIUS: f32 = 148.0;

/// On each side. The two sides mirror each other, so that the ring has no seam.
const SPOKES: usize = 120;

/// Samples from one spoke to the next.
const STRIDE: usize = 4;

/// A circle, with the latest samples as spokes that point inwards from it.
pub fn draw(canvas: &mut Canvas, tap: &Tap) {
    let span = SPOKES * STRIDE;
    let samples = tap.scope(2 * span + 1);
    // Starting from a crest keeps a steady tone in its place.
    let start = (0..span).max_by(|&a, &b| samples[a].total_cmp(&samples[b])).unwrap_or(0);
    let glow = 1.0 + 2.5 * (8.0 * tap.level().rms).tanh();

    let way = |spoke: usize| Vec2::from_angle(TAU * (spoke as f32 / (2 * SPOKES) as f32 - 0.25));
    for spoke in 0..2 * SPOKES {
        let sample = samples[start + STRIDE * spoke.min(2 * SPOKES - spoke)];
        let swing = (4.0 * sample.abs()).tanh();
        let color = keys::color_at(CENTER.x + keys::WIDTH / 2.0 * way(spoke).x);
        let at = |depth: f32| CENTER + way(spoke) * (RADIUS - depth);
        canvas.line(at(8.0), at(9.0 + 36.0 * swing), 1.4, color.brightness(0.3 + 1.1 * swing));
        canvas.line(
            at(0.0),
            CENTER + way(spoke + 1) * RADIUS,
            2.0,
            color.mix(Color::WHITE, 0.06).brightness(glow),
        );
    }
}
