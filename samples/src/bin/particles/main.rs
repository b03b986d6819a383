//! Sparks stream from three circling stars and are carried off by a swirling wind. They live on the GPU alone: a
//! compute shader moves them from their previous frame, and quads draw them. Space stirs up a storm.

use patchlight::prelude::*;
use patchlight::render::{Bloom, Compute, Quads, Source, ToneCurve, ToneMap, Vignette};

/// Few enough for a software GPU.
const SPARKS: u32 = 40_000;
const MOVE: &str = concat!(include_str!("move.wgsl"), include_str!("spark.wgsl"));
const DRAW: &str = concat!(include_str!("draw.wgsl"), include_str!("spark.wgsl"));

struct Swirl {
    /// Runs faster in a storm.
    clock: f32,
    pace: f32,
}

impl Layer for Swirl {
    fn enter(&mut self, cx: &mut Context) -> Result<()> {
        let frame = &mut *cx.frame;
        frame.param("clock", 0.0);
        frame.param("step", 0.0);
        let sparks = Compute::from_source("sparks", MOVE).buffer("Spark", SPARKS);
        let sparks = sparks.reads_buffer(Source::previous("sparks"), "Spark");
        frame.add(sparks.param_from("clock", "clock").param_from("step", "step"));

        frame.add(Canvas::new("night").clear(Color::hex(0x0b0c1e)));
        frame.add(
            Quads::from_source("streaks", DRAW)
                .reads_buffer("sparks", "Spark")
                .onto("night")
                .blend(Blend::Add),
        );
        frame.add(Bloom::new("glow").reads("night").threshold(0.4).strength(0.7).spread(0.8));
        frame.add(ToneMap::new("tone").reads("glow").curve(ToneCurve::Aces));
        frame.add(Vignette::new("out").reads("tone"));
        frame.output("out");
        Ok(cx.input.bind("storm", "Space")?)
    }

    fn update(&mut self, cx: &mut Context) -> Result<()> {
        let delta = cx.time.delta().min(0.05);
        let wanted = if cx.input.held("storm") { 3.0 } else { 1.0 };
        self.pace += (wanted - self.pace) * 4.0 * delta;
        self.clock += self.pace * delta;
        cx.frame.set("step", self.pace * delta)?;
        Ok(cx.frame.set("clock", self.clock)?)
    }
}

fn app() -> App {
    App::new("Particles", ()).layer("swirl", Swirl { clock: 0.0, pace: 1.0 })
}

fn main() -> Result<()> {
    app().run()
}

#[cfg(all(test, feature = "inspector"))]
#[path = "../../../tests/monkey/mod.rs"]
mod monkey;
