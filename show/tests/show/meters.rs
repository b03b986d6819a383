//! What each meter reads, and in which frame.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use patchlight_audio::{Audio, Patch, Sound};
use patchlight_render::{Frame, Renderable, Renderer};
use patchlight_show::*;

use crate::rig::*;

#[test]
fn a_single_sample_lights_its_own_frame_and_no_other_even_at_the_edges() {
    let mut samples = vec![0.0; 2 * 6 * SPAN];
    // The first sample of frame 1, on the left, and the last of frame 3, on the right.
    samples[2 * SPAN] = 0.5;
    samples[2 * 4 * SPAN - 1] = -0.25;
    let mut rig = Rig::numbers(playing(&samples, 2), Level::new("meter", "song"));
    assert_eq!(rig.readings(6), [0.0, 0.5, 0.0, 0.25, 0.0, 0.0]);
    assert_eq!(rig.tape, samples);
}

#[test]
fn a_level_can_be_the_rms_fall_slowly_and_span_a_range() {
    let rms = Level::new("meter", "song").rms(true).range(2.0, 4.0);
    assert_near(&Rig::numbers(tone(600.0, 0.5), rms).readings(1), &[2.0 + FRAC_1_SQRT_2]);

    let falling = Rig::numbers(playing(&[1.0], 1), Level::new("meter", "song").release(0.1)).readings(7);
    assert_near(&falling, &Vec::from_iter((0..7).map(|frame| (-(frame as f32) / 6.0).exp())));
}

#[test]
fn each_band_reads_a_tone_as_its_butterworth_filters_would() {
    let edges = Bands::EDGES.map(f64::from);
    for hertz in [60.0, 150.0, 350.0, 1800.0, 9000.0] {
        let found = Rig::numbers(tone(hertz, 0.5), Bands::new("meter", "song")).shown(40)[39];
        let warped = |hertz: f64| (std::f64::consts::PI * hertz / f64::from(RATE)).tan();
        for (band, [low, high]) in edges.array_windows().enumerate() {
            let ratios = [warped(*low) / warped(hertz.into()), warped(hertz.into()) / warped(*high)];
            let expected = 0.5 * ratios.map(|ratio| (1.0 + ratio.powi(8)).powf(-0.5)).iter().product::<f64>();
            assert!(
                (f64::from(found[band]) - expected).abs() < 0.01,
                "{hertz} Hz: {found} for {expected} in {band}"
            );
        }
    }
}

#[test]
fn a_bass_drum_shows_in_the_bass_in_its_own_frame_even_with_its_channels_opposed() {
    let wave =
        |at: usize| if at < 2 * SPAN { 0.0 } else { (TAU * 70.0 * (at - 2 * SPAN) as f32 / 48_000.0).sin() };
    let samples = Vec::from_iter((0..3 * SPAN).flat_map(|at| [wave(at), -wave(at)]));
    let bass =
        Rig::numbers(playing(&samples, 2), Bands::new("meter", "song").edges(&[20.0, 150.0])).readings(3);
    assert!(bass[..2] == [0.0; 2] && bass[2] > 0.6, "{bass:?}");
}

#[test]
fn a_control_is_a_named_output_at_the_frame_s_last_sample_even_if_it_is_not_heard() {
    let patch = tone(440.0, 0.1);
    patch.named_output("sweep", patch.sine(1.0));
    let mut rig = Rig::numbers(patch, Control::new("meter", "song.sweep"));
    assert_near(
        &rig.readings(4),
        &[1, 2, 3, 4].map(|frame| (TAU * (frame * SPAN - 1) as f32 / 48_000.0).sin()),
    );
    assert!(rig.tape.iter().all(|sample| sample.abs() <= 0.1001));
}

#[test]
fn the_beat_turns_over_in_the_frame_in_which_it_sounds_and_follows_the_tempo() {
    let mut frame = showing("meter");
    let whole = SHOW.replace("vec4f(params.value)", "vec4f(floor(params.value))");
    frame
        .replace(patchlight_render::Shader::from_source("shown", &whole).param_from("value", "meter"))
        .unwrap();
    frame.add(PatchNode::from_patch("song", Patch::new()));
    frame.add(Beat::new("meter", "song"));
    let mut rig = Rig::new(frame);
    assert_eq!(rig.readings(60), Vec::from_iter((0..60).map(|frame| (frame / 30) as f32)));
    rig.soundtrack.audio().unwrap().set_tempo(360.0).unwrap();
    assert_eq!(rig.readings(20), Vec::from_iter((0..20).map(|frame| (2 + frame / 10) as f32)));
}

#[test]
fn a_spectrum_has_a_tone_at_its_octave_and_its_decibels() {
    for (hertz, height) in [(110.0, 1.0), (1000.0, 0.1), (9000.0, 0.01)] {
        let mut rig = Rig::texture(tone(hertz, height), Spectrum::new("meter", "song"));
        let pixels = (0..8).map(|_| rig.step("meter")).last().unwrap();
        let (at, peak) = pixels.iter().enumerate().max_by(|a, b| a.1.x.total_cmp(&b.1.x)).unwrap();
        let place = 128.0 * (hertz / 30.0).ln() / (16_000.0_f32 / 30.0).ln();
        assert!((at as f32 + 0.5 - place).abs() <= 1.5, "{hertz} Hz is at {at}, not {place}");
        assert!((peak.x - (1.0 + 20.0 * height.log10() / 60.0)).abs() < 0.03, "{hertz} Hz reads {peak}");
        assert_eq!(pixels[(at + 64) % 128].x, 0.0);
    }
}

#[test]
fn a_waveform_has_the_last_samples_and_a_steady_one_stands_still() {
    let samples = Vec::from_iter((0..2 * SPAN).flat_map(|at| [at as f32, -1.0]));
    let mut rig = Rig::texture(playing(&samples, 2), Waveform::new("meter", "song").length(3));
    rig.step("meter");
    let expected = [1597.0, 1598.0, 1599.0].map(|left| [left, -1.0, (left - 1.0) / 2.0, 1.0].into());
    assert_eq!(rig.step("meter"), expected);

    let mut rig = Rig::texture(tone(333.0, 1.0), Waveform::new("meter", "song").length(256).steady(true));
    for _ in 0..5 {
        for (at, pixel) in rig.step("meter").iter().enumerate() {
            assert!((pixel.z - (TAU * 333.0 * at as f32 / 48_000.0).sin()).abs() < 0.05, "{at}: {pixel}");
        }
    }
}

#[test]
fn a_meter_on_a_tap_needs_no_soundtrack_and_hears_played_sounds() {
    let (audio, mut engine) = Audio::detached(Patch::new(), RATE).unwrap();
    let (mut frame, mut renderer) = (showing("loud"), Renderer::headless(1, 1).unwrap());
    frame.add(Level::new("loud", audio.tap_mix()));
    audio.play(&Sound::from_samples(&[0.25; 2 * SPAN], 2, RATE).unwrap()).unwrap();
    let mut reading = |time| {
        engine.render(SPAN);
        renderer.draw(&mut frame, time).unwrap();
        renderer.read_pixels("shown").unwrap().values()[0].x
    };
    assert_eq!([reading(0.0), reading(1.0 / 60.0)], [0.25, 0.0]);
}

#[test]
fn wrong_settings_in_code_are_refused_by_name() {
    fn refusal(meter: impl Renderable) -> String {
        let mut frame = Frame::new();
        frame.add(PatchNode::from_patch("song", Patch::new()));
        frame.add(meter);
        frame.check().unwrap_err().to_string()
    }
    for (found, words) in [
        (refusal(Level::new("m", "song").release(f32::NAN)), "`m`: `attack` and `release` are seconds"),
        (refusal(Level::new("m", "sung")), "did you mean `song`?"),
        (refusal(Level::new("m", "song.drums")), "no output `drums`"),
        (refusal(Bands::new("m", "song").edges(&[800.0, 100.0])), "2 to 5 rising frequencies"),
        (refusal(Spectrum::new("m", "song").bins(0)), "`bins` is from 1 to 2048"),
        (refusal(Spectrum::new("m", "song").low(20_000.0)), "below `high`"),
        (refusal(Waveform::new("m", "song").length(5000)), "`length` is from 1 to 4096"),
        (
            refusal(PatchNode::from_patch("m", Patch::new()).param("cutoff", 1.0)),
            "no parameter named `cutoff`",
        ),
    ] {
        assert!(found.contains(words), "{found}");
    }
}
