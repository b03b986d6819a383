//! A small whole game: scenes with transitions, slow motion, a pause menu, settings, events, assets and a config.
//!
//! Steer between the comets. `samples/assets` reloads as it is saved.

mod hud;
mod pause;
mod settings;
mod sounds;
mod space;
#[cfg(test)]
mod tests;
mod title;
mod world;

use patchlight::prelude::*;

/// The logical size of every canvas, whatever the window's.
const VIEW: Vec2 = vec2(960.0, 540.0);

#[derive(Default)]
struct Game {
    score: u32,
    best: u32,
    lives: u32,
    /// How much slow motion is left, from 0 to 1.
    focus: f32,
}

/// The ship has met a comet.
struct Hit;

fn title() -> Scene<Game> {
    Scene::new("title").layer("space", space::Space).layer("title", title::Title)
}

fn level(assets: &Assets) -> Scene<Game> {
    let ship = assets.load("ship.png");
    Scene::new("level")
        .needs(&ship)
        .layer("space", space::Space)
        .load_layer("world", |_| world::World::load(ship))
        .layer("hud", hud::Hud::default())
}

fn app() -> App<Game> {
    App::new("Comets", Game::default()).size(VIEW.x as u32, VIEW.y as u32).tick_rate(60).scene(title())
}

fn main() -> Result<()> {
    app().run()
}

#[cfg(all(test, feature = "inspector"))]
#[path = "../../../tests/monkey/mod.rs"]
mod monkey;
