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
//! | act in Lua, with the feature `lua` | `Script`, `World::call`, `World::expose` |
//! | collide, fall and walk | [`Body`], [`Character`], [`Contact`], [`World::ray`] |
//! | use Tiled | [`Map`], [`TileMap`] |
//! | animate | [`Animation`], [`Track`], [`Machine`], [`Camera`] |
//! | reach any field by name | [`World::field`], [`World::set_field`], [`Value`] |
//! | keep a game | [`World::save`], [`World::restore`] |
//! | load items and monsters | [`Table`] |
//! | draw and pick, with the feature `draw` | `World::draw`, `World::pick`, `node_types` |
//! | run in a window, with the feature `app` | `Stage` |

mod actions;
mod animation;
mod behaviour;
mod cache;
mod camera;
mod check;
mod cue;
#[cfg(feature = "draw")]
mod draw;
mod event;
mod look;
mod machine;
mod map;
mod physics;
mod prefab;
mod registry;
mod save;
mod scope;
#[cfg_attr(not(feature = "lua"), path = "absent/script.rs")]
mod script;
mod shape;
#[cfg(feature = "app")]
mod stage;
mod table;
mod transform;
mod value;
mod world;

pub use actions::ActionState;
pub use animation::{Animation, Clip, Ease, Keyframe, Repeat, Track, Tracks};
pub use behaviour::Behavior;
pub use camera::{Camera, View};
pub use check::check;
pub use cue::Cue;
#[cfg(feature = "draw")]
pub use draw::node_types;
pub use event::Event;
pub use hecs::Entity;
pub use look::{Sprite, Text, Tint, Watch};
pub use machine::{Machine, MachineState};
pub use map::{Map, MapObject, Properties, Tile, TileMap};
pub use patchlight_files as files;
pub use patchlight_files::{Error, Files, Result};
pub use patchlight_input::Player;
pub use physics::{
    Body, BodyKind, Character, Collider, ColliderFilter, Contact, ContactPhase, Found, Physics,
};
pub use prefab::Spawn;
pub use registry::Component;
pub use scope::Scope;
#[cfg(feature = "lua")]
pub use script::{Arguments, Script, ScriptLimits};
pub use shape::{Hit, Overlap, Placed, Shape};
#[cfg(feature = "app")]
pub use stage::Stage;
pub use table::Table;
pub use transform::Transform;
pub use value::{FilePath, Link, Value};
pub use world::{EntityState, Holder, Meta, Singletons, World};
pub use {glam, hecs};
