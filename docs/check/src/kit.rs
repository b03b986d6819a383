use patchlight_world::glam::{Vec2, vec2};
use patchlight_world::*;

use crate::{Outcome, any};

pub fn animation() -> Outcome {
    given! { world: World; ghost: Entity; }
    include!(page!("animation"))
}

pub fn physics() -> Outcome {
    given! { world: World; hero: Entity; place, position, velocity, eye, target: Vec2; delta, stick: f32; jump: bool; }
    include!(page!("physics"))
}

pub fn prefabs() -> Outcome {
    given! { world: World; saves: SaveSlots; }
    include!(page!("prefabs"))
}

pub fn scripts() -> Outcome {
    given! { world: World; trader: Entity; }
    include!(page!("scripts"))
}

pub fn world() -> Outcome {
    struct Health {
        now: u32,
        most: u32,
    }
    given! { world: World; }
    include!(page!("world"))
}
