use std::process::Command;

/// Starts the level, steers, and pauses at 2.5 s.
const RUN: &str = r#"
    0 mark "window 192 108"
    100 down Enter
    1000 down Left
    1300 up Left
    2000 down Space
    2490 down Escape
"#;

/// The last picture and all the sound, after three seconds.
fn play(frame_rate: u32) -> (image::RgbImage, Vec<f32>) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    std::fs::write(folder.path().join("run.txt"), RUN).expect("it can be written");
    let flags = format!(
        "--headless --replay run.txt --screenshot a.png --record-audio a.wav --frame-rate {frame_rate} --frames {}",
        3 * frame_rate
    );
    let output =
        Command::new(env!("CARGO_BIN_EXE_comets")).args(flags.split(' ')).current_dir(&folder).output();
    assert!(output.as_ref().is_ok_and(|output| output.status.success()), "{output:?}");
    let sound = hound::WavReader::open(folder.path().join("a.wav")).expect("it was written").into_samples();
    (image::open(folder.path().join("a.png")).expect("it was written").into_rgb8(), sound.flatten().collect())
}

#[test]
fn a_run_looks_and_sounds_the_same_at_two_frame_rates_and_the_pause_is_silent() {
    let (picture, sound) = play(10);
    let peak = |from: f32, to: f32| {
        sound[(96_000.0 * from) as usize..(96_000.0 * to) as usize]
            .iter()
            .fold(0.0, |peak, sample| sample.abs().max(peak))
    };
    assert!(peak(0.0, 0.4) == 0.0 && peak(0.5, 2.4) > 0.05 && peak(2.6, 3.0) == 0.0);
    assert!(picture.pixels().any(|pixel| pixel[0] > 150), "the menu shows");
    assert!(play(25) == (picture, sound));
}
