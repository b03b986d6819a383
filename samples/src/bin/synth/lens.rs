//! The top layer: bloom and a tone curve, over all that lies below.
//!
//! ```text
//! below -> quarter -> near -> far
//!   |                  |       |
//!   '------------------+-------+--> film
//! ```

use patchlight::prelude::*;

use crate::show::Show;

pub struct Lens;

impl Layer<Show> for Lens {
    fn enter(&mut self, cx: &mut Context<Show>) -> Result<()> {
        let shrink = Shader::from_source("quarter", include_str!("shaders/shrink.wgsl"));
        let film = Shader::from_source("film", include_str!("shaders/film.wgsl"));
        cx.frame.add(shrink.reads("below").scale(0.25));
        cx.frame.add(Subframe::new("near", blur(0.25)).input("source", "quarter"));
        cx.frame.add(Subframe::new("far", blur(0.0625)).input("source", "near"));
        cx.frame.add(film.reads("below").reads("near").reads("far"));
        cx.frame.output("film");
        Ok(())
    }
}

/// A Gaussian blur in two passes. The smaller its scale, the farther it reaches.
fn blur(scale: f32) -> Frame {
    let pass = |name, source, way: Vec2| {
        let shader = Shader::from_source(name, include_str!("shaders/blur.wgsl"));
        shader.input("source", source).param("way", way).scale(scale)
    };
    let mut frame = Frame::new();
    frame.input("source");
    frame.add(pass("across", "source", Vec2::X));
    frame.add(pass("down", "across", Vec2::Y));
    frame.output("down");
    frame
}
