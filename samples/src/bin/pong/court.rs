//! The rules.

use patchlight::prelude::*;
use patchlight_world::{Placed, Shape};

use crate::VIEW;

pub const PADDLE: Vec2 = vec2(14.0, 84.0);
pub const BALL_RADIUS: f32 = 8.0;
pub const WALL: f32 = 24.0;
const PADDLE_SPEED: f32 = 460.0;
const SPEEDS: [f32; 2] = [380.0, 1100.0];
/// In radians, off the very end of a paddle.
const STEEPEST: f32 = 0.95;
const SERVE_DELAY: f32 = 0.8;

pub struct Ball {
    pub at: Vec2,
    pub velocity: Vec2,
}

pub enum Touch {
    Wall,
    Paddle,
    /// By this player.
    Goal(usize),
}

pub struct Court {
    pub paddles: [Vec2; 2],
    pub balls: Vec<Ball>,
    /// The seconds until the next serve, and who gets it.
    serve: (f32, usize),
    random: fastrand::Rng,
}

impl Court {
    pub fn new() -> Self {
        let paddles = [50.0, VIEW.x - 50.0].map(|x| vec2(x, VIEW.y / 2.0));
        Self { paddles, balls: Vec::new(), serve: (SERVE_DELAY, 0), random: fastrand::Rng::with_seed(1972) }
    }

    /// Gives what the balls touched, and where. A serve is of `count` balls.
    pub fn step(&mut self, steering: [f32; 2], count: usize, delta: f32) -> Vec<(Touch, Vec2)> {
        let (mut touches, end) = (Vec::new(), WALL + PADDLE.y / 2.0);
        for (paddle, steering) in self.paddles.iter_mut().zip(steering) {
            paddle.y = (paddle.y + PADDLE_SPEED * steering * delta).clamp(end, VIEW.y - end);
        }
        self.serve.0 = if self.balls.is_empty() { self.serve.0 - delta } else { SERVE_DELAY };
        if self.serve.0 < 0.0 {
            let side = if self.serve.1 == 0 { -1.0 } else { 1.0 };
            let serve = |_| Ball {
                at: VIEW / 2.0,
                velocity: side * SPEEDS[0] * Vec2::from_angle(0.7 * (self.random.f32() - 0.5)),
            };
            self.balls = (0..count).map(serve).collect();
        }
        let walls = [0.0, VIEW.y].map(|y| Shape::Box(vec2(2.0 * VIEW.x, 2.0 * WALL)).at([VIEW.x / 2.0, y]));
        let paddles = self.paddles.map(|at| Shape::Box(PADDLE).at(at));
        touches.extend(
            self.balls.iter_mut().filter_map(|ball| Some((ball.fly(&walls, &paddles, delta)?, ball.at))),
        );
        for ball in self.balls.extract_if(.., |ball| !(0.0..VIEW.x).contains(&ball.at.x)) {
            self.serve.1 = usize::from(ball.at.x > 0.0);
            touches.push((Touch::Goal(1 - self.serve.1), ball.at));
        }
        touches
    }
}

impl Ball {
    fn fly(&mut self, walls: &[Placed], paddles: &[Placed], delta: f32) -> Option<Touch> {
        let (shape, motion) = (Shape::Circle(BALL_RADIUS).at(self.at), self.velocity * delta);
        let hits = walls.iter().chain(paddles).filter_map(|other| Some((other, shape.sweep(motion, other)?)));
        let first = hits.min_by(|a, b| a.1.fraction.total_cmp(&b.1.fraction));
        self.at += motion * first.map_or(1.0, |(_, hit)| hit.fraction);
        let (other, hit) = first?;
        if hit.normal.x * self.velocity.x.signum() > -0.5 {
            self.velocity = self.velocity.reflect(hit.normal);
            return Some(Touch::Wall);
        }
        let aim =
            Vec2::from_angle(STEEPEST * (2.0 * (self.at.y - other.position().y) / PADDLE.y).clamp(-1.0, 1.0));
        self.velocity =
            (1.07 * self.velocity.length()).min(SPEEDS[1]) * aim * vec2(hit.normal.x.signum(), 1.0);
        Some(Touch::Paddle)
    }
}
