//! The stars behind every scene. The shader moves by its layer's clock, so it pauses and slows with the game.

use patchlight::prelude::*;

use crate::Game;

pub struct Space;

impl Layer<Game> for Space {
    fn enter(&mut self, cx: &mut Context<Game>) -> Result<()> {
        cx.frame.add(Shader::new("stars", "stars.wgsl"));
        cx.frame.output("stars");
        Ok(())
    }
}
