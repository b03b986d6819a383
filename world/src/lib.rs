//! What every 2D game otherwise writes again: shapes, entities, prefabs, Tiled maps, physics, animation and scripts.
//!
//! A [`World`] holds entities. A component is a plain struct with one registration, and from that it can be written in
//! a prefab, saved, inspected, animated and scripted.
//!
//! ```
//! use patchlight_world::{Files, World};
//!
//! #[derive(Default, serde::Serialize, serde::Deserialize)]
//! struct Health { now: u32, most: u32 }
//!
//! const CRATE: &str = r#"
//!     kind = "prefab"
//!     health = { now = 3, most = 3 }
//!     body.colliders.main.shape.box = [16, 16]
//! "#;
//!
//! let mut world = World::new(&Files::embedded([("crate.toml", CRATE)]));
//! world.register::<Health>("health")?;
//! let old = world.prefab("crate.toml").at([40.0, 0.0]).set("health.now", 1).spawn()?;
//!
//! world.tick(1.0 / 60.0);
//! assert_eq!(world.get::<Health>(old).map(|health| (health.now, health.most)), Some((1, 3)));
//! assert!(world.field::<f32>(old, "body.velocity.y")? > 0.0);
//! # Ok::<(), patchlight_world::Error>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | test shapes, with no world | [`Shape`], [`Placed`] |
//! | make entities from files | [`World::prefab`], [`World::load_scene`], [`World::reload`] |
//! | act in Rust | [`Behavior`], [`World::query_mut`], [`Event`] |
//! | add a system of your own | [`System`] |
//! | act in Lua, with the feature `lua` | `Script`, `World::call`, `World::expose` |
//! | collide, fall and walk | [`Body`], [`Character`], [`Contact`], [`World::ray`] |
//! | use Tiled | [`Map`], [`TileMap`] |
//! | animate | [`Animation`], [`Track`], [`Machine`], [`Camera`] |
//! | reach any field by name | [`World::field`], [`World::set_field`], [`Value`] |
//! | keep a game | [`World::save`], [`World::restore`], [`SaveSlots`] |
//! | load items and monsters | [`Table`] |
//! | draw and pick, with the feature `draw` | `World::draw`, `World::pick`, `node_types` |
//! | run in a window, with the feature `app` | `Stage` |

// The core, which knows none of the systems.
mod cache;
mod check;
mod event;
mod prefab;
mod registry;
mod save;
mod system;
mod table;
mod value;
mod world;

#[cfg(all(feature = "lua", target_family = "wasm"))]
mod platform;
#[cfg(feature = "physics")]
mod shape;
#[cfg(feature = "app")]
mod stage;
mod systems;

pub use event::Event;
pub use hecs::Entity;
pub use patchlight_files as files;
pub use patchlight_files::{Error, Files, Result, SaveSlots};
pub use patchlight_input::Player;
pub use prefab::Spawn;
pub use registry::Component;
#[cfg(feature = "physics")]
pub use shape::{Hit, Overlap, Placed, Shape};
#[cfg(feature = "app")]
pub use stage::Stage;
pub use system::{Phase, System};
pub use systems::actions::ActionState;
pub use systems::animation::{Animation, Clip, Ease, Keyframe, Repeat, Track, Tracks};
pub use systems::behaviour::Behavior;
pub use systems::camera::{Camera, View};
pub use systems::cue::Cue;
#[cfg(all(feature = "draw", feature = "maps"))]
pub use systems::draw::node_types;
pub use systems::look::{Sprite, Text, Tint, Watch};
pub use systems::machine::{Machine, MachineState};
#[cfg(feature = "maps")]
pub use systems::map::{Map, MapObject, Properties, Tile, TileMap};
#[cfg(feature = "physics")]
pub use systems::physics::{
    Body, BodyKind, Character, Collider, ColliderFilter, Contact, ContactPhase, Found, Physics,
};
pub use systems::scope::Scope;
#[cfg(feature = "lua")]
pub use systems::script::{Arguments, Script, ScriptLimits};
pub use systems::transform::Transform;
pub use systems::{check, check_with};
pub use table::Table;
pub use value::{FilePath, Link, Value};
pub use world::{EntityState, Holder, Meta, Singletons, World};
pub use {glam, hecs};
