//! What the sample programs share. They are in `src/bin`.

use patchlight::prelude::*;

/// Runs a sample in a window. With `--picture FILE [FRAMES]` it runs with none, and saves its last frame.
pub fn run<Game: 'static>(app: App<Game>) -> Result<()> {
    let usage = || Error::game("usage: [--picture FILE.png [FRAMES]]");
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let (path, frames) = match arguments.as_slice() {
        [] => return app.run(),
        [flag, path] if flag == "--picture" => (path, 1),
        [flag, path, frames] if flag == "--picture" => {
            (path, frames.to_str().and_then(|text| text.parse().ok()).ok_or_else(usage)?)
        }
        _ => return Err(usage()),
    };
    let mut run = app.headless()?;
    run.step(frames)?;
    Ok(run.picture()?.save_png(path)?)
}
