//! The world: an island with trees, flowers and gems.

use std::f32::consts::TAU;

use patchlight::prelude::*;

use crate::art::Art;

pub const RADIUS: f32 = 230.0;
const POND: Vec2 = vec2(60.0, -50.0);
const POND_RADIUS: f32 = 34.0;
const SEA: u32 = 0x2a6f9e;
const GRASS: u32 = 0x6dba5a;

pub struct Island {
    /// Each with its kind.
    trees: Vec<(Vec2, usize)>,
    plants: Vec<(Vec2, usize)>,
    pub gems: Vec<Vec2>,
    random: fastrand::Rng,
}

/// How far the beach reaches in a direction.
fn shore(angle: f32) -> f32 {
    RADIUS * (0.88 + 0.07 * (3.0 * angle).sin() + 0.04 * (5.0 * angle + 1.0).sin())
}

fn coast(inset: f32) -> impl Iterator<Item = Vec2> {
    (0..=180)
        .map(|step| (step % 180) as f32 * TAU / 180.0)
        .map(move |angle| (shore(angle) - inset) * Vec2::from_angle(angle))
}

/// How far a point is from the nearest water.
pub fn inland(at: Vec2) -> f32 {
    (shore(at.to_angle()) - at.length()).min(at.distance(POND) - POND_RADIUS)
}

impl Island {
    pub fn new() -> Self {
        let mut island = Self {
            trees: Vec::new(),
            plants: Vec::new(),
            gems: Vec::new(),
            random: fastrand::Rng::with_seed(7),
        };
        for index in 0..600 {
            let at = island.meadow();
            island.plants.push((at, index % 4));
            if index < 70 && island.trees.iter().all(|tree| tree.0.distance(at) > 22.0) {
                island.trees.push((at, index % 5 / 2));
            }
        }
        island.gems = (0..24).map(|_| island.meadow()).collect();
        island
    }

    /// A random place on the grass.
    pub fn meadow(&mut self) -> Vec2 {
        loop {
            let at = (RADIUS * (2.0 * vec2(self.random.f32(), self.random.f32()) - 1.0)).round();
            if inland(at) > 22.0 {
                return at;
            }
        }
    }

    pub fn sea() -> Color {
        Color::hex(SEA)
    }

    /// The ground lies under all else, and what stands on it is sorted by where its feet are.
    pub fn draw(&self, canvas: &mut Canvas, art: &Art, seconds: f32) {
        let (ground, tide) = (-2.0 * RADIUS, 1.5 * (1.3 * seconds).sin());
        canvas.polyline(coast(-6.0), 26.0, Color::hex(0x3f9bbf)).depth(ground);
        canvas.polyline(coast(-10.0 - tide), 0.8, Color::WHITE.opacity(0.35)).depth(ground);
        canvas.polyline(coast(0.0), 5.0 + tide, Color::hex(0xe6f7f7)).depth(ground);
        canvas.polyline(coast(10.0), 20.0, Color::hex(0xecd79b)).depth(ground);
        // A polygon of few corners is quick to fill, and a smooth line hides its edge.
        canvas.polygon(coast(28.0).step_by(10), Color::hex(GRASS)).depth(ground);
        canvas.polyline(coast(28.0), 24.0, Color::hex(GRASS)).depth(ground);
        for (extra, color) in [(7.0, 0xecd79b), (1.5, 0xe6f7f7), (0.0, 0x3f9bbf), (-10.0, SEA)] {
            canvas.circle(POND, POND_RADIUS + extra, Color::hex(color)).depth(ground);
        }
        canvas.seen_by([0, 1], |canvas| {
            for &(at, kind) in &self.plants {
                canvas.sprite(&art.plants[kind], at).origin([0.0, 1.0]).depth(ground);
            }
        });
        for &(at, kind) in &self.trees {
            shadow(canvas, at, 22.0);
            canvas.sprite(&art.trees[kind], at).origin([0.5, 1.0]).depth(at.y);
        }
        for &at in &self.gems {
            shadow(canvas, at, 6.0);
            canvas.sprite(&art.gem, at - vec2(0.0, 7.0 + (4.0 * seconds + at.x).sin())).depth(at.y);
        }
    }
}

pub fn shadow(canvas: &mut Canvas, feet: Vec2, width: f32) {
    let size = vec2(width, width / 3.0);
    canvas
        .rect(feet - size / 2.0, size, Color::hex(0xb4c6d2))
        .rounded(width)
        .blend(Blend::Multiply)
        .depth(-RADIUS);
}
