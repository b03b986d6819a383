//! Sound files, and the `sample` node.

mod formats;
mod loops;
mod writers;

use std::f64::consts::TAU;
use std::time::Duration;

use patchlight_audio::nodes::Sample;
use patchlight_audio::*;
use patchlight_files::Files;

use crate::listen::*;

const SWEEPS: [(&str, &[u8]); 3] = [
    ("sweep.flac", include_bytes!("sounds/sweep.flac")),
    ("sweep.ogg", include_bytes!("sounds/sweep.ogg")),
    ("sweep.mp3", include_bytes!("sounds/sweep.mp3")),
];

pub fn sine(freq: f64, rate: u32) -> impl Fn(usize) -> f64 {
    move |frame| 0.5 * (TAU * freq * frame as f64 / f64::from(rate)).sin()
}

pub fn tone(freq: f64, rate: u32, frames: usize) -> Sound {
    let samples: Vec<f32> = (0..frames).map(|frame| sine(freq, rate)(frame) as f32).collect();
    Sound::from_samples(&samples, 1, rate).expect("the samples are sound")
}

pub fn noise(seed: u64, count: usize) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..count).map(|_| f32::from(random.i16(..)) / 32768.0).collect()
}

/// A 16-bit file, whose header claims `size` bytes of samples.
fn wav_claiming(size: u32, samples: &[f32], channels: u16, rate: u32) -> Vec<u8> {
    let words = [
        16,
        1 | u32::from(channels) << 16,
        rate,
        rate * 2 * u32::from(channels),
        16 << 16 | (2 * u32::from(channels)),
    ];
    let mut file = [&b"RIFF"[..], &size.saturating_add(36).to_le_bytes(), b"WAVEfmt "].concat();
    file.extend(words.iter().flat_map(|word| word.to_le_bytes()).chain(*b"data").chain(size.to_le_bytes()));
    file.extend(samples.iter().flat_map(|sample| ((sample * 32768.0) as i16).to_le_bytes()));
    file
}

pub fn wav(samples: &[f32], channels: u16, rate: u32) -> Vec<u8> {
    wav_claiming(2 * samples.len() as u32, samples, channels, rate)
}

pub fn streamed(file: Vec<u8>) -> Sound {
    Sound::stream(&Files::embedded([("a.wav", file)]), "a.wav").expect("the file is sound")
}

fn load(file: Vec<u8>) -> Result<Sound> {
    Sound::load(&Files::embedded([("a.wav", file)]), "a.wav")
}

#[test]
fn a_file_at_the_engines_rate_plays_unchanged_and_then_ends() -> Result<()> {
    let samples = noise(1, 3 * 5000);
    let text = b"kind = 'audio'\noutput = 's'\nnodes.s = { type = 'sample', path = 'a.wav' }".to_vec();
    let files = Files::embedded([("in/a.wav", wav(&samples, 3, RATE)), ("in/a.toml", text)]);
    let patch = Patch::load(&files, "in/a.toml")?;
    assert_eq!(Audio::detached(patch.clone(), RATE)?.1.render(9000), [samples, vec![0.0; 3 * 4000]].concat());
    assert_eq!(Audio::detached(patch, RATE)?.1.run_to_end(), Some(5000));
    Ok(())
}

#[test]
fn an_aiff_file_is_read() -> Result<()> {
    let rate = [0x40, 0x0e, 0xac, 0x44, 0, 0, 0, 0, 0, 0];
    let common = [&b"COMM\0\0\0\x12\0\x01\0\0\0\x02\0\x10"[..], &rate].concat();
    let sound =
        load([&b"FORM\0\0\0\x32AIFF"[..], &common, b"SSND\0\0\0\x0c\0\0\0\0\0\0\0\0\x40\0\xe0\0"].concat())?;
    assert_eq!((sound.rate(), sound.samples_at(44_100)?), (44_100, vec![vec![0.5, -0.25]]));

    let cut =
        load([&b"FORM\0\0\0\x32AIFF"[..], &common, b"SSND\0\0\0\x0c\0\0\0\0\0\0\0\0\x40\0\xe0"].concat())?;
    assert_eq!(cut.samples_at(44_100)?, [[0.5]]);
    assert_mentions(&cut.warnings()[0], &["cut short"]);
    Ok(())
}

#[test]
fn compressed_files_have_no_delay_or_padding_and_stream_as_they_load() -> Result<()> {
    let files = Files::embedded(SWEEPS);
    for (name, _) in SWEEPS {
        let (loaded, streamed) = (Sound::load(&files, name)?, Sound::stream(&files, name)?);
        let samples = loaded.samples_at(22_050)?;
        assert_eq!(
            (samples[0].len(), loaded.warnings(), streamed.warnings()),
            (66_150, vec![], vec![]),
            "{name}"
        );
        assert_follows(&samples[0][..66_000], 0.05, |frame| {
            let time = frame as f64 / 22_050.0;
            0.5 * (TAU * (100.0 * time + 50.0 * time * time)).sin()
        });
        assert!(streamed.samples_at(22_050)? == samples, "{name}");
    }
    Ok(())
}

#[test]
fn a_truncated_file_plays_what_it_has_with_a_warning() -> Result<()> {
    let whole = wav(&noise(2, 200_000), 1, 22_050);
    for (name, file) in SWEEPS.into_iter().chain([("noise.wav", &whole[..])]) {
        let files = Files::embedded([(name, file[..file.len() * 3 / 4].to_vec()), ("whole", file.to_vec())]);
        let whole = Sound::load(&files, "whole")?.samples_at(22_050)?.remove(0);
        for sound in [Sound::load(&files, name)?, Sound::stream(&files, name)?] {
            assert_mentions(&format!("{name:?} {:?}", sound.warnings()), &["cut short"]);
            let part = sound.samples_at(22_050)?.remove(0);
            assert!(
                part.len() > whole.len() / 4 && part.len() < whole.len() && whole.starts_with(&part),
                "{name}"
            );
            let (mut audio, mut engine) = start(|patch| patch.sample(&sound).named("music"));
            engine.render(2000);
            let [fault] = &audio.take_faults()[..] else { panic!("{name} must be reported once") };
            assert_mentions(&fault.to_string(), &["music", "cut short"]);
        }
    }
    Ok(())
}

#[test]
fn a_wav_file_from_a_pipe_is_not_taken_for_a_truncated_one() -> Result<()> {
    for size in [u32::MAX, 0x7fff_f000] {
        let sound = load(wav_claiming(size, &noise(3, 3001), 1, RATE))?;
        assert_eq!((sound.samples_at(RATE)?, sound.warnings()), (vec![noise(3, 3001)], vec![]));
    }
    Ok(())
}

#[test]
fn what_is_wrong_with_a_file_is_named() {
    let refusal = |file| load(file).expect_err("the file is wrong").to_string();
    assert_mentions(&refusal(wav(&[0.5], 1, 0)), &["a.wav", "rate"]);
    assert_mentions(&refusal(wav(&[0.5], 1, 1)), &["a.wav", "rate", "not 1"]);
    assert_mentions(&refusal(wav(&[], 1, RATE)), &["a.wav", "empty"]);
    assert_mentions(&refusal(wav(&[0.5; 9], 9, RATE)), &["a.wav", "channels"]);
    assert_mentions(&refusal(b"not a sound".to_vec()), &["a.wav", "FLAC"]);
    assert!(Sound::from_samples(&[f32::NAN], 1, RATE).is_err() && Sound::from_samples(&[], 1, RATE).is_err());
}

#[test]
fn a_looped_tone_stays_pure_at_any_rate_and_speed() {
    for (from, to, freq, speed) in [
        (44_100, RATE, 3000.0, 1.0),
        (44_100, RATE, 15_000.0, 0.75),
        (44_100, RATE, 9000.0, 1.75),
        (8000, 96_000, 1000.0, 1.0),
        (RATE, RATE, 1000.0, 16.0),
        (768_000, 4000, 500.0, 1.0),
    ] {
        let sound = tone(freq, from, from as usize / 10);
        let played = render_at(to, to as usize / 4, |patch| patch.looped(&sound).with("speed", speed));
        // 90 dB under the tone, for all errors together, once the kernel is past the abrupt start.
        assert_follows(&played[300..], 1.6e-5, |frame| sine(freq * speed, to)(frame + 300));
    }
}

#[test]
fn what_would_land_above_the_band_does_not_fold_back() {
    for (rate, freq, speed) in [(96_000, 30_000.0, 1.0), (RATE, 20_000.0, 1.5), (44_100, 7000.0, 5.3)] {
        let sound = tone(freq, rate, rate as usize);
        let played = render(4000, |patch| patch.sample(&sound).with("speed", speed));
        assert!(db(f64::from(peak(&played[100..])) / 0.5) < -90.0, "{freq} Hz at speed {speed}");
    }
}

#[test]
fn each_voice_of_a_sampler_starts_the_sound_at_its_own_pitch() -> Result<()> {
    let sound = tone(440.0, RATE, SECOND);
    let (audio, mut engine) = start(|patch| {
        patch.signal(patch.poly("keys", 4, |voice| voice.sample(&sound).with("speed", voice.pitch() / 440.0)))
    });
    audio.note_on("keys", Note::A4, 1.0)?;
    audio.at(When::Frame(777)).note_on("keys", Note::A4.transposed(12), 1.0)?;
    let played = engine.render(3000);
    assert_follows(&played[900..], 1e-4, |at| sine(440.0, RATE)(at + 900) + sine(880.0, RATE)(at + 123));
    Ok(())
}

#[test]
fn a_trigger_starts_the_sound_again_and_neither_it_nor_a_pause_pops() -> Result<()> {
    let sound = tone(100.0, RATE, SECOND);
    let (audio, mut engine) = start(|patch| {
        let sample = patch.add(Sample::new(&sound).waiting());
        sample.with("trigger", patch.param("go", 0.0)).with("pause", patch.param("pause", 0.0))
    });
    let script =
        [(100, "go", 1.0), (200, "go", 0.0), (700, "go", 1.0), (2000, "pause", 1.0), (3000, "pause", 0.0)];
    for (frame, param, value) in script {
        audio.at(When::Frame(frame)).ramp(param, value, Duration::ZERO)?;
    }
    let played = engine.render(4000);
    assert_eq!((peak(&played[..100]), peak(&played[2240..3000])), (0.0, 0.0));
    assert_follows(&played[940..2000], 1e-7, |at| sine(100.0, RATE)(at + 240));
    assert_follows(&played[3240..], 1e-7, |at| sine(100.0, RATE)(at + 1540 + 240));
    assert!(steepest(&played) < 0.009);
    Ok(())
}

#[test]
fn wild_inlets_give_the_same_bits_however_the_blocks_are_cut() {
    let sound = streamed(wav(&noise(4, 2 * 40_000), 2, 44_100));
    let wild = || {
        start(|patch| {
            let sample = patch.looped(&sound).with("speed", patch.sine(7.0) * 12.0 + 8.0);
            sample.with("pause", patch.sine(31.0) - 0.5).with("trigger", patch.sine(2.5))
        })
    };
    let (usual, (_audio, mut engine)) = (wild().1.render(30_000), wild());
    let mut ragged = vec![0.0; usual.len()];
    let counted = allocation_counter::measure(|| ragged.chunks_mut(2).for_each(|frame| engine.fill(frame)));
    assert!(peak(&usual) > 0.5 && usual == ragged && counted.count_total == 0);
}

#[test]
fn four_streamed_stems_stay_locked_through_mute_loop_and_pause() -> Result<()> {
    const LENGTH: usize = 170_001;
    let stems = [0, 1, 2, 3].map(|seed| noise(seed, LENGTH));
    let (mut audio, mut engine) = start(|patch| {
        let pause = patch.param("pause", 0.0);
        stems.iter().enumerate().fold(patch.signal(0.0), |mix, (index, stem)| {
            let stem = patch.looped(&streamed(wav(stem, 1, RATE))).with("pause", pause);
            mix + stem * patch.param(&format!("stem{index}"), 1.0)
        })
    });
    let script = [
        (10_000, "stem1", 0.0),
        (50_000, "stem2", 0.0),
        (90_000, "pause", 1.0),
        (100_000, "pause", 0.0),
        (120_000, "stem2", 1.0),
        (250_000, "stem1", 1.0),
    ];
    for (frame, param, value) in script {
        audio.at(When::Frame(frame)).ramp(param, value, Duration::ZERO)?;
    }
    let played = engine.render(500_000);
    // The stems run on for the 240 frames in which the pause fades them out.
    let mix = |at: usize| stems.iter().map(|stem| f64::from(stem[(at + 250_000 - 9760) % LENGTH])).sum();
    assert_follows(&played[250_000..], 0.0, mix);
    assert_eq!(audio.take_faults(), []);
    Ok(())
}

#[test]
fn a_stream_that_falls_behind_is_silent_and_reported_and_keeps_its_place() {
    let samples = noise(5, 2_000_000);
    let sound = streamed(wav(&samples, 1, RATE));
    let (mut audio, mut engine) = start(|patch| patch.looped(&sound).named("music"));
    // No decoder keeps up with an engine that only copies, and never rests.
    engine.set_real_time(true);
    let hurried = engine.render(3_000_000);
    assert!(
        hurried.iter().zip(samples.iter().cycle()).all(|(played, sample)| played == sample || *played == 0.0)
    );
    assert_mentions(&audio.take_faults()[0].to_string(), &["music", "fell behind"]);
    engine.set_real_time(false);
    assert!(engine.render(9000)[1000..] == samples[1_001_000..1_009_000]);
}

#[test]
fn a_streamed_file_that_vanishes_is_reported_and_not_waited_for() -> Result<()> {
    let folder = tempfile::tempdir().expect("there is a place for files");
    save_wav(folder.path().join("a.wav"), &noise(6, 50_000), 1, RATE)?;
    let sound = Sound::stream(&Files::folder(folder.path()), "a.wav")?;
    drop(folder);
    let (mut audio, mut engine) = start(|patch| patch.sample(&sound));
    assert_eq!(peak(&engine.render(50_000)[40_000..]), 0.0);
    assert_mentions(&audio.take_faults()[0].to_string(), &["can no longer be read"]);
    Ok(())
}

#[test]
fn a_wav_file_with_a_careless_header_is_read() -> Result<()> {
    let (samples, mut unsized_file) = (noise(1, 100), wav(&noise(1, 100), 1, RATE));
    let listed = [&unsized_file[..36], b"LIST\0\0\0\0", &unsized_file[36..]].concat();
    unsized_file[4..8].fill(0);
    for file in [unsized_file, listed] {
        assert_eq!(load(file)?.samples_at(RATE)?[0], samples);
    }
    for (file, words) in
        [(&b""[..], "empty"), (b"version https://git-lfs", "LFS"), (b"RF64....WAVE", "`fmt` chunk")]
    {
        assert_mentions(&load(file.into()).unwrap_err().to_string(), &["a.wav", words]);
    }
    Ok(())
}
