//! The kit through its public API, held to formulas and to what Tiled draws.

mod animation;
mod character;
mod crowds;
#[cfg(feature = "draw")]
mod drawing;
mod entities;
mod fields;
mod ground;
mod maps;
mod physics;
mod prefabs;
mod rig;
#[cfg(feature = "lua")]
mod sandbox;
mod saves;
#[cfg(feature = "lua")]
mod scenes;
#[cfg(feature = "lua")]
mod scripts;
mod shapes;
#[cfg(feature = "app")]
mod stage;
mod systems;
mod tmx;
