//! One step of a character. It keeps a thin gap to all things, so that it meets no seam between two that lie flush.

use glam::Vec2;
use hecs::Entity;
use rapier2d::prelude::ColliderHandle;

use super::Character;
use super::nearby::{Nearby, Piece};
use crate::systems::physics::contacts::Geometry;
use crate::{Hit, Link};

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
            crushed: false,
            floor: Link::NONE,
            floor_normal: Vec2::ZERO,
            wall_normal: Vec2::ZERO,
            ..before
        };
        self.slide(carried, |piece| Some(piece.entity) != before.floor.get());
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
        self.character.crushed = self.deepest().is_some_and(|(_, _, depth)| depth > 4.0 * self.gap);
        self.character.drop_through = false;
    }

    /// What it is against now: its collider and the other's, with the point counted from where it started.
    pub fn felt(&self) -> impl Iterator<Item = ([ColliderHandle; 2], Geometry)> {
        let touching = self.nearby.touching(self.position, 2.0 * self.gap).filter(|(piece, overlap, _)| {
            let is_under = |up: Vec2| {
                overlap.normal.dot(up) > 0.5 && overlap.depth < self.gap && self.character.on_floor
            };
            piece.one_way.is_none_or(is_under)
        });
        let mut touching = Vec::from_iter(touching);
        // The ground is one collider, and of its contacts the last counts.
        touching.sort_by(|a, b| a.1.normal.dot(self.up).total_cmp(&b.1.normal.dot(self.up)));
        touching.into_iter().map(|(piece, overlap, own)| {
            (
                [own, piece.handle],
                (overlap.normal, overlap.contacts.first().copied().unwrap_or(self.position)),
            )
        })
    }

    fn is_floor(&self, normal: Vec2) -> bool {
        self.up != Vec2::ZERO && normal.dot(self.up) >= self.character.max_slope.cos().max(0.1)
    }

    /// Goes as far along `motion` as it can, and says what stopped it and how much of the motion is left.
    fn advance(&mut self, motion: Vec2) -> Option<(&'a Piece, Vec2, Vec2)> {
        self.advance_among(motion, |_| true).map(|(piece, hit, rest)| (piece, hit.normal, rest))
    }

    fn advance_among(
        &mut self,
        motion: Vec2,
        counts: impl Fn(&Piece) -> bool,
    ) -> Option<(&'a Piece, Hit, Vec2)> {
        if motion.length_squared() < 1e-12 {
            return None;
        }
        let found = self.nearby.cast(self.position, motion, |piece, hit| {
            let lands =
                |up: Vec2| !self.character.drop_through && hit.fraction > 0.0 && hit.normal.dot(up) > 0.5;
            counts(piece) && piece.one_way.is_none_or(lands)
        });
        let share = found.map_or(1.0, |(_, hit)| (hit.fraction + self.gap / motion.dot(hit.normal)).max(0.0));
        self.position += motion * share;
        found.map(|(piece, hit)| (piece, hit, motion * (1.0 - share)))
    }

    fn slide(&mut self, mut motion: Vec2, counts: impl Fn(&Piece) -> bool) {
        for _ in 0..SLIDES {
            let Some((_, hit, rest)) = self.advance_among(motion, &counts) else { return };
            motion = rest.reject_from_normalized(hit.normal);
        }
    }

    /// Goes down, and gives the floor that it comes to. A round foot stands on a ledge's corner too, if that is
    /// no more than a step above where the foot was at `start`.
    fn descend(&mut self, reach: f32, start: Vec2) -> Option<(&'a Piece, Vec2)> {
        let (piece, hit, _) = self.advance_among(-self.up * reach, |_| true)?;
        if self.is_floor(hit.normal) {
            return Some((piece, hit.normal));
        }
        let height = (hit.point - start).dot(self.up) + self.nearby.extent(-self.up);
        let inside =
            hit.point - 3.0 * self.gap * hit.normal.reject_from_normalized(self.up).normalize_or_zero();
        let top = self.nearby.face(inside + 6.0 * self.gap * self.up, inside - 6.0 * self.gap * self.up);
        top.filter(|&it| self.is_floor(it) && height <= self.character.step + self.gap)
            .map(|normal| (piece, normal))
    }

    /// Of what it overlaps or is too near to, and has to give way to: the piece, its normal and the depth.
    fn deepest(&self) -> Option<(&'a Piece, Vec2, f32)> {
        let touching = self.nearby.touching(self.position, 0.8 * self.gap).filter(|(piece, overlap, _)| {
            // A one-way platform lifts only what it has just risen into.
            let lifts = |up: Vec2| {
                let risen = piece.velocity.dot(up).max(0.0) * self.delta;
                !self.character.drop_through
                    && overlap.normal.dot(up) > 0.5
                    && overlap.depth <= risen + self.gap
            };
            // The engine moves a dynamic body out of it.
            piece.one_way.is_none_or(lifts) && (!piece.is_dynamic || self.is_floor(overlap.normal))
        });
        touching.map(|(piece, it, _)| (piece, it.normal, it.depth)).max_by(|a, b| a.2.total_cmp(&b.2))
    }

    fn make_room(&mut self) {
        for _ in 0..SLIDES {
            let Some((piece, normal, depth)) = self.deepest() else { return };
            // Straight up from a floor, or it would creep down slopes.
            let way = if self.is_floor(normal) { self.up / normal.dot(self.up) } else { normal };
            // Nothing that moves pushes it into what does not.
            self.slide(way * (depth + self.gap), |other| other.is_fixed && !piece.is_fixed);
        }
    }

    fn glide(&mut self) {
        let (wanted, mut motion) = (self.character.velocity, self.character.velocity * self.delta);
        for _ in 0..SLIDES {
            let Some((piece, normal, rest)) = self.advance(motion) else { return };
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
            let Some((piece, normal, rest)) = self.advance(motion) else { return };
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
        self.advance(self.up * height);
        let is_clear = self.advance(rest.clamp_length_min(3.0 * self.gap)).is_none();
        let is_up = is_clear && self.descend(height + 2.0 * self.gap, start).is_some();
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
        match self.descend(reach, start) {
            Some((piece, normal)) => self.land(piece, normal),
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
            let Some((piece, normal, rest)) = self.advance(motion) else { return };
            if self.is_floor(normal) {
                return self.land(piece, normal);
            } else if self.is_floor(-normal) {
                self.pushed.extend(piece.is_dynamic.then_some((piece.entity, self.up, after.max(0.0))));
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
