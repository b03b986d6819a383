//! The scripted run: the same layers with no window, played by an input trace.

use std::time::Duration;

use patchlight::files::Text;
use patchlight::prelude::*;

use crate::show::{Show, VIEW};

const PICTURE: &str = "out/demo.png";
const SOUND: &str = "out/demo.wav";

const PICTURE_TIME: Duration = Duration::from_millis(9_500);
const LENGTH: Duration = Duration::from_millis(12_000);

/// Only the frames whose trails reach the picture are drawn at its size, which saves a software GPU most of its work.
const EXPOSURE: Duration = Duration::from_millis(1_800);
const SKETCH: [u32; 2] = [160, 90];

pub fn run(app: App<Show>) -> Result<()> {
    std::fs::create_dir_all("out")
        .map_err(|error| Error::game(format!("cannot make the folder `out`: {error}")))?;
    let mut run = app.size(SKETCH[0], SKETCH[1]).headless()?;
    run.replay(&Trace::parse(&Text::new("tune.txt", include_str!("tune.txt")))?);
    run.run_until(PICTURE_TIME - EXPOSURE)?;

    run.resize(VIEW.x as u32, VIEW.y as u32)?;
    run.run_until(PICTURE_TIME)?;
    run.screenshot()?.save_png(PICTURE)?;

    run.resize(SKETCH[0], SKETCH[1])?;
    run.run_until(LENGTH)?;
    run.save_wav(SOUND)?;
    println!("Wrote {PICTURE} and {SOUND}.");
    Ok(())
}
