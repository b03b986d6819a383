//! A platformer that is nearly all files: a Tiled map, prefabs, Lua, and patches for its sounds.
//!
//! Arrows run, Space jumps, Down and Space drop through a plank, Escape saves or loads, and F3 shows the physics.
//! `samples/assets/platformer` reloads as it is saved.

mod pause;
#[cfg(test)]
mod tests;

use patchlight::prelude::*;
use patchlight_world::{Stage, World};
use serde::{Deserialize, Serialize};

/// The scripts keep it, and the HUD shows it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Score {
    coins: u32,
    falls: u32,
    /// In seconds, once the flag is reached.
    finish: Option<f32>,
}

struct Hud;

impl Layer for Hud {
    fn enter(&mut self, cx: &mut Context) -> Result<()> {
        cx.input.bind("debug", "F3")?;
        pause::bind(cx)
    }

    fn update(&mut self, cx: &mut Context) -> Result<()> {
        let stage = cx.scenes.layer_mut::<Stage>()?;
        stage.debug ^= cx.input.pressed("debug");
        let score = stage.world.singleton_mut::<Score>();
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
        if cx.input.pressed("pause") {
            cx.layers.push("pause", pause::Pause::default());
        }
        Ok(())
    }
}

fn app() -> Result<App> {
    let mut world = World::new(&Assets::find_folder("assets"));
    world.register::<Score>("score")?;
    world.load_scene("platformer/level.toml")?;
    let level = Stage::new(world).bindings("platformer/keys.toml");
    Ok(App::new("Platformer", ()).tick_rate(60).layer("level", level).layer("hud", Hud))
}

fn main() -> Result<()> {
    app()?.run()
}

#[cfg(all(test, feature = "inspector"))]
#[path = "../../../tests/monkey/mod.rs"]
mod monkey;
