//! A platformer that is nearly all files: a Tiled map, prefabs, Lua, and patches for its sounds.
//!
//! Arrows run, Space jumps, Down and Space drop through a plank, and F3 shows the physics.
//! `samples/assets/platformer` reloads as it is saved.

#[cfg(test)]
mod tests;

use patchlight::prelude::*;
use patchlight_world::{Stage, World};
use serde::{Deserialize, Serialize};

/// The scripts keep it, and the layer shows it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Score {
    coins: u32,
    falls: u32,
    /// In seconds, once the flag is reached.
    finish: Option<f32>,
}

/// The world as the game left it, for a test to compare.
type Ending = Option<World>;

struct Level(Stage);

impl Layer<Ending> for Level {
    fn enter(&mut self, cx: &mut Context<Ending>) -> Result<()> {
        self.0.enter(cx)
    }

    fn tick(&mut self, cx: &mut Context<Ending>) -> Result<()> {
        self.0.debug ^= cx.input.pressed("debug");
        self.0.tick(cx)
    }

    fn update(&mut self, cx: &mut Context<Ending>) -> Result<()> {
        let score = self.0.world.singleton_mut::<Score>();
        cx.ui
            .panel()
            .anchor(Anchor::TOP_LEFT)
            .offset([12.0, 12.0])
            .show(|ui| _ = ui.label(format!("Coins {}", score.coins)));
        if let Some(seconds) = score.finish {
            cx.ui.panel().anchor(Anchor::CENTER).show(|ui| {
                ui.heading(format!("Home in {seconds:.1} seconds"));
                ui.label(format!("Coins {}, falls {}. Press Enter to go again.", score.coins, score.falls));
            });
        }
        self.0.update(cx)
    }

    fn draw(&mut self, cx: &mut Context<Ending>) -> Result<()> {
        self.0.draw(cx)
    }

    fn exit(&mut self, cx: &mut Context<Ending>) -> Result<()> {
        *cx.game = Some(std::mem::replace(&mut self.0.world, World::new(&Files::new())));
        Ok(())
    }
}

fn app() -> Result<App<Ending>> {
    let mut world = World::new(&Assets::find_folder("assets"));
    world.register::<Score>("score")?;
    world.load_scene("platformer/level.toml")?;
    let level = Level(Stage::new(world).bindings("platformer/keys.toml"));
    Ok(App::new("Platformer", None).tick_rate(60).layer("level", level))
}

fn main() -> Result<()> {
    app()?.run()
}

#[cfg(all(test, feature = "inspector"))]
#[path = "../../../tests/monkey/mod.rs"]
mod monkey;
