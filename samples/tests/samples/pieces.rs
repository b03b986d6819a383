//! The pieces sound well-levelled, and their pictures hang on their sound.

use patchlight::prelude::*;
use patchlight::render::Renderer;
use patchlight::show::{Soundtrack, node_types};

/// The sound of two seconds, and the last picture. With `is_heard` off, the meters get silence.
fn run(name: &str, is_heard: bool) -> Result<(Vec<f32>, Vec<u8>)> {
    let files = Files::folder(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/pieces"));
    let mut frame = Frame::load_with(&files, format!("{name}/piece.toml"), &node_types())?;
    frame.set_enabled("song", is_heard)?;
    let ((_soundtrack, mut engine), mut renderer) =
        (Soundtrack::detached(&mut frame, 48_000)?, Renderer::headless(96, 54)?);
    let mut sound = Vec::new();
    for index in 0..40 {
        sound.extend(engine.render(2400));
        renderer.draw(&mut frame, index as f32 / 20.0)?;
    }
    Ok((sound, renderer.screenshot()?.rgba().to_vec()))
}

#[test]
fn each_piece_is_loud_enough_never_clips_and_looks_otherwise_in_silence() -> Result<()> {
    for name in ["horizon", "marbling", "phosphor"] {
        let ((sound, picture), (_, in_silence)) = (run(name, true)?, run(name, false)?);
        let peak = sound.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        let rms = (sound.iter().map(|sample| sample * sample).sum::<f32>() / sound.len() as f32).sqrt();
        assert!(peak < 0.9 && rms > 0.06, "{name} has a peak of {peak} and an RMS of {rms}");
        let changed = picture.iter().zip(&in_silence).filter(|(a, b)| a.abs_diff(**b) > 32).count();
        assert!(changed > picture.len() / 30, "{name}: {changed}");
    }
    Ok(())
}
