//! The bottom layer: the night, and all that the notes light in it. It also listens for the Konami code.
//!
//! ```text
//! trails + sparks -> [kaleidoscope] -> night + marks
//! ^             |
//! '-------------' a frame later
//! ```

use patchlight::prelude::*;

use crate::keys::Key;
use crate::show::{CENTER, Show, VIEW};
use crate::sparks::Sparks;
use crate::{lettering, scope, synth};

const KONAMI: &str = "Up Up Down Down Left Right Left Right B A";
const KALEIDOSCOPE: &str = "kaleidoscope";

/// The seconds in which a trail falls to about a third.
const TRAIL_TIME: f32 = 0.55;

pub struct Sky {
    sparks: Sparks,
}

impl Sky {
    pub fn new() -> Self {
        Self { sparks: Sparks::new() }
    }
}

impl Layer<Show> for Sky {
    fn enter(&mut self, cx: &mut Context<Show>) -> Result<()> {
        let trails = Shader::from_source("trails", include_str!("shaders/trails.wgsl"));
        let night = Shader::from_source("night", include_str!("shaders/night.wgsl"));
        cx.frame.param("fade", 0.0);
        cx.frame.add(trails.reads_previous("trails").param_from("fade", "fade"));
        cx.frame.add(Canvas::new("sparks").view(VIEW).onto("trails"));
        cx.frame.add(night.input("light", "trails").param("view", VIEW).param("center", CENTER));
        cx.frame.add(Canvas::new("marks").view(VIEW).onto("night"));
        cx.frame.output("night");
        Ok(cx.input.bind("rewire", KONAMI)?)
    }

    fn tick(&mut self, cx: &mut Context<Show>) -> Result<()> {
        let now = cx.time.seconds();
        // Even the shortest tap gives a puff.
        for key in Key::all().filter(|&key| cx.game.light(key, now) > 0.6) {
            self.sparks.emit(key, cx.time.delta());
        }
        self.sparks.advance(now, cx.time.delta());
        Ok(())
    }

    fn update(&mut self, cx: &mut Context<Show>) -> Result<()> {
        match cx.input.pressed("rewire") {
            true if cx.frame.contains(KALEIDOSCOPE) => restore(cx),
            true => rewire(cx),
            false => Ok(()),
        }
    }

    fn draw(&mut self, cx: &mut Context<Show>) -> Result<()> {
        let (sparks, marks) = (cx.frame.find::<Canvas>("sparks")?, cx.frame.find::<Canvas>("marks")?);
        cx.frame.set("fade", (-cx.time.delta() / TRAIL_TIME).exp())?;
        self.sparks.draw_threads(&mut cx.frame[sparks]);

        let marks = &mut cx.frame[marks];
        self.sparks.draw_embers(marks);
        scope::draw(marks, &cx.mixer.tap(synth::MIX)?);
        lettering::write(marks, "PATCHLIGHT", CENTER, 14.0, Color::hex(0xddd6ff).brightness(1.5));
        Ok(())
    }
}

fn rewire(cx: &mut Context<Show>) -> Result<()> {
    cx.frame.edit(|frame| {
        let pass = Shader::from_source(KALEIDOSCOPE, include_str!("shaders/kaleidoscope.wgsl"));
        frame.add(pass.reads("trails").param("view", VIEW).param("center", CENTER));
        frame.rewire("night", "trails", KALEIDOSCOPE)
    })?;
    synth::rewire(cx.mixer)?;
    println!("Rewired: a kaleidoscope pass, and a voice of feedback FM.");
    Ok(())
}

fn restore(cx: &mut Context<Show>) -> Result<()> {
    cx.frame.edit(|frame| {
        frame.rewire("night", KALEIDOSCOPE, "trails")?;
        frame.remove(KALEIDOSCOPE)
    })?;
    synth::restore(cx.mixer)?;
    println!("Wired back.");
    Ok(())
}
