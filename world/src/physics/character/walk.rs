//! One step of a character. It keeps a thin gap to all things, so that it meets no seam between two that lie flush.

use glam::Vec2;
use hecs::Entity;

use super::Character;
use super::nearby::{Nearby, Piece};
use crate::Link;

/// How many things one motion slides along.
const SLIDES: usize = 5;

pub(super) struct Walk<'a> {
    nearby: &'a Nearby,
    pub character: Character,
    /// From where it started.
    pub position: Vec2,
    /// The dynamic bodies that it walked into, with its direction and its speed that way.
    pub pushed: Vec<(Entity, Vec2, f32)>,
    /// Zero where there is no gravity.
    up: Vec2,
    gravity: f32,
    gap: f32,
    delta: f32,
}

impl<'a> Walk<'a> {
    pub fn new(nearby: &'a Nearby, character: Character, gravity: Vec2, unit: f32, delta: f32) -> Self {
        let (up, gap) = (-gravity.normalize_or_zero(), unit / 320.0);
        Self {
            nearby,
            character,
            position: Vec2::ZERO,
            pushed: Vec::new(),
            up,
            gravity: gravity.length(),
            gap,
            delta,
        }
    }

    pub fn step(&mut self, carried: Vec2) {
        let before = self.character;
        self.character = Character {
            on_floor: false,
            on_wall: false,
            on_ceiling: false,
            floor: Link::NONE,
            floor_normal: Vec2::ZERO,
            wall_normal: Vec2::ZERO,
            ..before
        };
        self.ride(carried, before.floor.get());
        self.make_room();
        if self.up == Vec2::ZERO {
            self.glide();
        } else {
            let stands = before.on_floor && before.velocity.dot(self.up) <= 0.0;
            let side = self.up.perp();
            let stride = before.velocity.dot(side) * self.delta;
            self.go_sideways(side * stride, stands);
            if !(stands && self.keep_to_floor(stride.abs())) {
                self.rise_or_fall();
            }
        }
        self.make_room();
        self.character.drop_through = false;
    }

    fn is_floor(&self, normal: Vec2) -> bool {
        self.up != Vec2::ZERO && normal.dot(self.up) >= self.character.max_slope.cos().max(0.1)
    }

    /// Goes as far along `motion` as it can, and says what stopped it and how much of the motion is left.
    fn advance(&mut self, motion: Vec2, except: Option<Entity>) -> Option<(&'a Piece, Vec2, Vec2)> {
        if motion.length_squared() < 1e-12 {
            return None;
        }
        let found = self.nearby.cast(self.position, motion, |piece, hit| {
            let lands =
                |up: Vec2| !self.character.drop_through && hit.fraction > 0.0 && hit.normal.dot(up) > 0.5;
            Some(piece.entity) != except && piece.one_way.is_none_or(lands)
        });
        let share = found.map_or(1.0, |(_, hit)| (hit.fraction + self.gap / motion.dot(hit.normal)).max(0.0));
        self.position += motion * share;
        found.map(|(piece, hit)| (piece, hit.normal, motion * (1.0 - share)))
    }

    fn ride(&mut self, mut motion: Vec2, floor: Option<Entity>) {
        for _ in 0..SLIDES {
            let Some((_, normal, rest)) = self.advance(motion, floor) else { return };
            motion = rest.reject_from_normalized(normal);
        }
    }

    /// Leaves what it overlaps, or is too near to.
    fn make_room(&mut self) {
        for _ in 0..SLIDES {
            let touching = self.nearby.touching(self.position, 0.8 * self.gap).filter(|(piece, overlap)| {
                // A one-way platform lifts only what it has just risen into.
                piece.one_way.is_none_or(|up| {
                    let risen = piece.velocity.dot(up).max(0.0) * self.delta;
                    !self.character.drop_through
                        && overlap.normal.dot(up) > 0.5
                        && overlap.depth <= risen + self.gap
                })
            });
            let Some((_, overlap)) = touching.max_by(|a, b| a.1.depth.total_cmp(&b.1.depth)) else { return };
            // Straight up from a floor, or it would creep down slopes.
            let way = if self.is_floor(overlap.normal) {
                self.up / overlap.normal.dot(self.up)
            } else {
                overlap.normal
            };
            self.position += way * (overlap.depth + self.gap);
        }
    }

    fn glide(&mut self) {
        let (wanted, mut motion) = (self.character.velocity, self.character.velocity * self.delta);
        for _ in 0..SLIDES {
            let Some((piece, normal, rest)) = self.advance(motion, None) else { return };
            self.meet_wall(piece, normal, -normal);
            motion = rest.reject_from_normalized(normal);
            if motion.dot(wanted) <= 0.0 {
                return;
            }
        }
    }

    fn meet_wall(&mut self, piece: &Piece, normal: Vec2, into: Vec2) {
        let speed = self.character.velocity.dot(into).max(0.0);
        self.pushed.extend(piece.is_dynamic.then_some((piece.entity, into, speed)));
        self.character.velocity -= into * speed;
        (self.character.on_wall, self.character.wall_normal) = (true, normal);
    }

    fn land(&mut self, piece: &Piece, normal: Vec2) {
        self.character.velocity = self.character.velocity.reject_from_normalized(self.up);
        (self.character.on_floor, self.character.floor, self.character.floor_normal) =
            (true, piece.entity.into(), normal);
    }

    /// A slope does not slow it.
    fn go_sideways(&mut self, mut motion: Vec2, stands: bool) {
        let ahead = motion.normalize_or_zero();
        for _ in 0..SLIDES {
            let Some((piece, normal, rest)) = self.advance(motion, None) else { return };
            let rest = ahead * rest.dot(ahead);
            if self.is_floor(normal) {
                motion = rest - self.up * rest.dot(normal) / self.up.dot(normal);
            } else {
                if !(stands && self.step_up(rest)) {
                    self.meet_wall(piece, normal, ahead);
                }
                return;
            }
        }
    }

    fn step_up(&mut self, rest: Vec2) -> bool {
        let (start, height) = (self.position, self.character.step.max(0.0) + self.gap);
        self.advance(self.up * height, None);
        let is_clear = self.advance(rest.clamp_length_min(3.0 * self.gap), None).is_none();
        let landing = self.advance(-self.up * (height + 2.0 * self.gap), None);
        let is_up = is_clear && landing.is_some_and(|(_, normal, _)| self.is_floor(normal));
        if !is_up {
            self.position = start;
        }
        is_up
    }

    /// Follows the floor down a slope or a step, if there is one within reach.
    fn keep_to_floor(&mut self, stride: f32) -> bool {
        let steepest = self.character.max_slope.tan().clamp(0.0, 3.0);
        let (start, reach) =
            (self.position, stride * steepest + self.character.step.max(0.0) + 3.0 * self.gap);
        match self.advance(-self.up * reach, None).filter(|(_, normal, _)| self.is_floor(*normal)) {
            Some((piece, normal, _)) => self.land(piece, normal),
            None => self.position = start,
        }
        // Rounding must not make one who stands still tremble.
        if self.position.distance(start) < 0.1 * self.gap {
            self.position = start;
        }
        self.character.on_floor
    }

    fn rise_or_fall(&mut self) {
        let before = self.character.velocity.dot(self.up);
        let after = (before - self.gravity * self.delta).max(-self.character.max_fall);
        self.character.velocity += self.up * (after - before);
        let mut motion = self.up * before.midpoint(after) * self.delta;
        if self.character.drop_through {
            motion -= self.up * 4.0 * self.gap;
        }
        for _ in 0..SLIDES {
            let start = self.position;
            let Some((piece, normal, rest)) = self.advance(motion, None) else { return };
            if self.is_floor(normal) {
                return self.land(piece, normal);
            } else if self.is_floor(-normal) {
                self.character.velocity -= self.up * after.max(0.0);
                self.character.on_ceiling = true;
                return;
            } else if self.character.wall_normal.dot(normal) < 0.0
                && after < 0.0
                && self.position.distance(start) < self.gap
            {
                // Wedged between two steep sides, it stands.
                return self.land(piece, self.up);
            }
            (self.character.on_wall, self.character.wall_normal) = (true, normal);
            motion = rest.reject_from_normalized(normal);
        }
    }
}
