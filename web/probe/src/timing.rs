//! The works that `scripts/bench web` times here and on a desktop.

use patchlight::prelude::*;
use web_time::Instant;

use crate::works::{self, CALLBACK};

pub struct Voices;

impl Layer for Voices {
    /// Logs the seconds that a callback takes.
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        // A browser's clock may count whole milliseconds.
        const CALLS: usize = 100;
        if cx.input.went_down(Button::T) {
            let ((audio, mut engine), mut samples) =
                (works::voices(256, works::subtractive)?, [0.0; 2 * CALLBACK]);
            for _ in 0..41 {
                let start = Instant::now();
                (0..CALLS).for_each(|_| engine.fill(&mut samples));
                info!("callback {}", start.elapsed().as_secs_f64() / CALLS as f64);
            }
            info!("voices {}", audio.voices());
        }
        Ok(())
    }
}

/// The page times the frames.
pub fn sprites() -> Result<impl FnMut(&mut Context) -> Result<()>> {
    let mut draw = works::sprites(works::SPRITES, [1280, 720])?;
    Ok(move |cx: &mut Context| {
        draw(cx.canvas);
        Ok(())
    })
}
