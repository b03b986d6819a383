//! What the client and the server have in common.

use patchlight::net::{Protocol, State};
use patchlight::prelude::*;

patchlight::net::include_schema!("game");

pub const MEADOW_RADIUS: f32 = 900.0;
pub const POND: (Vec2, f32) = (vec2(260.0, -90.0), 130.0);
pub const LONGEST_LINE: usize = 200;
const SPEED: f32 = 220.0;

pub struct Meadow;

impl Protocol for Meadow {
    const VERSION: &str = "meadow 1";
    type ToServer = Say;
    type ToClient = Line;
    type Input = Walk;
    type State = Walker;
}

impl State for Walker {
    fn position(&self) -> Option<[f32; 2]> {
        Some([self.at.x, self.at.y])
    }

    fn blend(&self, next: &Self, share: f32) -> Self {
        Self { at: Vec2::from(self.at).lerp(next.at.into(), share).into(), ..next.clone() }
    }
}

/// The server's rule, and the client's prediction of it.
pub fn walk(walker: &mut Walker, walk: &Walk, seconds: f32) {
    let at = Vec2::from(walker.at) + SPEED * seconds * Vec2::from(walk.direction).normalize_or_zero();
    let from_pond = at - POND.0;
    let ashore = POND.0 + from_pond.normalize_or(Vec2::X) * from_pond.length().max(POND.1);
    walker.at = ashore.clamp_length_max(MEADOW_RADIUS).into();
}

impl From<Point> for Vec2 {
    fn from(Point { x, y }: Point) -> Self {
        vec2(x, y)
    }
}

impl From<Vec2> for Point {
    fn from(point: Vec2) -> Self {
        Self { x: point.x, y: point.y }
    }
}
