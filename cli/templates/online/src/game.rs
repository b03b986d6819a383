//! What the client and the server have in common.

use patchlight::net::{Protocol, State};
use patchlight::prelude::*;
use patchlight_world::{Entity, World};

patchlight::net::include_schema!("game");

pub const MEADOW_RADIUS: f32 = 900.0;
pub const LOOKS: [(&str, u32); 4] =
    [("Knight", 0xff6b57), ("Sailor", 0x5cc8ff), ("Baker", 0xffc45e), ("Witch", 0xc792ff)];
pub const LONGEST_LINE: usize = 200;
const SPEED: f32 = 220.0;

pub struct Meadow;

impl Protocol for Meadow {
    const VERSION: &str = "meadow 1";
    type ToServer = Order;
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

/// The map. The server and each client have one.
pub struct Ground {
    pub world: World,
    walker: Entity,
}

impl Ground {
    pub fn load() -> Result<Self> {
        let mut world = World::new(&Files::embedded([("meadow.toml", include_str!("meadow.toml"))]));
        world.load_scene("meadow.toml")?;
        let walker = world.find("walker").ok_or_else(|| Error::game("the map has no `walker`"))?;
        Ok(Self { world, walker })
    }

    /// The server's rule, and the client's prediction of it.
    pub fn walk(&mut self, walker: &mut Walker, walk: &Walk, seconds: f32) {
        let velocity = SPEED * Vec2::from(walk.direction).normalize_or_zero();
        match self.step(walker.at.into(), velocity, seconds) {
            Ok(at) => walker.at = at.clamp_length_max(MEADOW_RADIUS).into(),
            Err(error) => warn!("{error}"),
        }
    }

    fn step(&mut self, from: Vec2, velocity: Vec2, seconds: f32) -> Result<Vec2> {
        self.world.teleport(self.walker, from)?;
        self.world.set_field(self.walker, "character.velocity", velocity)?;
        self.world.step_character(self.walker, seconds)?;
        Ok(self.world.global(self.walker).map_or(from, |place| place.position))
    }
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
