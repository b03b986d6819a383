//! Many pitched sounds at once, against kira. They are stereo, which is all that kira has.

use std::convert::Infallible;
use std::f64::consts::TAU;
use std::hint::black_box;

use kira::backend::{Backend, Renderer};
use kira::sound::static_sound::{StaticSoundData, StaticSoundSettings};
use kira::{AudioManager, AudioManagerSettings, Frame};
use patchlight_audio::{Audio, Db, Engine, Patch, Result, Sound};
use patchlight_benchmarks::race;

use crate::compare::{assert_same_sound, power_spectrum};
use crate::{CALLBACK, RATE};

const SOUNDS: usize = 128;
const FILE_RATE: u32 = 44_100;
const LEVEL: Db = Db(-40.0);

/// Spread evenly over the two octaves from half speed to double.
fn speeds() -> impl Iterator<Item = f32> {
    (0..SOUNDS).map(|sound| 0.5 * 4.0_f32.powf((sound as f32 + 0.5) / SOUNDS as f32))
}

/// One second of a sine on each side, interleaved.
fn recording(pitches: [f64; 2]) -> Vec<f32> {
    let frame = |frame| pitches.map(|hz| (TAU * hz * f64::from(frame) / f64::from(FILE_RATE)).sin() as f32);
    (0..FILE_RATE).flat_map(frame).collect()
}

fn ours(samples: &[f32], speeds: impl Iterator<Item = f32>) -> Result<(Audio, Engine)> {
    let (audio, mut engine) = Audio::detached(Patch::new(), RATE)?;
    engine.set_channels(2);
    let sound = Sound::from_samples(samples, 2, FILE_RATE)?;
    for speed in speeds {
        audio.play(sound.looped().speed(speed).gain(LEVEL.gain()))?;
    }
    Ok((audio, engine))
}

/// Hands kira's renderer to the benchmark, in place of a device.
struct Detached(Option<Renderer>);

impl Backend for Detached {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _buffer: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

/// Returns a function that fills interleaved stereo.
fn theirs(samples: &[f32]) -> impl FnMut(&mut [f32]) + use<> {
    let settings = AudioManagerSettings { internal_buffer_size: CALLBACK, ..Default::default() };
    let Ok(mut manager) = AudioManager::<Detached>::new(settings);
    let sound = StaticSoundData {
        sample_rate: FILE_RATE,
        frames: samples.chunks(2).map(|frame| Frame::new(frame[0], frame[1])).collect(),
        settings: StaticSoundSettings::new().loop_region(..).volume(LEVEL.0),
        slice: None,
    };
    for speed in speeds() {
        manager.play(sound.playback_rate(f64::from(speed))).expect("kira has room for 128 sounds");
    }
    move |samples| {
        let renderer = manager.backend_mut().0.as_mut().expect("the backend was started");
        renderer.on_start_processing();
        renderer.process(samples, 2);
    }
}

/// The resampler that is timed must add nothing above -70 dB to a high tone, at any of the speeds.
fn assert_no_spurs() -> Result<()> {
    const PITCH: f64 = 9000.0;
    let samples = recording([PITCH; 2]);
    for speed in speeds() {
        let sound = ours(&samples, [speed].into_iter())?.1.render(RATE as usize);
        let power = power_spectrum(&sound.iter().step_by(2).copied().collect::<Vec<_>>());
        let is_tone = |hz: usize| (hz as f64 - PITCH * f64::from(speed)).abs() < 12.0;
        let loudest =
            |tone| (0..power.len()).filter(|&hz| is_tone(hz) == tone).map(|hz| power[hz]).fold(0.0, f64::max);
        let level = 10.0 * (loudest(false) / loudest(true)).log10();
        assert!(level < -70.0, "at speed {speed} there is a spur at {level:.1} dB");
    }
    Ok(())
}

pub fn run() -> Result<f64> {
    assert_no_spurs()?;
    let samples = recording([440.0, 3000.0]);
    let ((_audio, mut engine), mut peer) = (ours(&samples, speeds())?, theirs(&samples));
    let mut second = vec![0.0; 2 * RATE as usize];
    second.chunks_mut(2 * CALLBACK).for_each(&mut peer);
    assert_same_sound(&engine.render(RATE as usize), &second);

    let (mut our_block, mut their_block) = ([0.0; 2 * CALLBACK], [0.0; 2 * CALLBACK]);
    let [ours, theirs] = race(
        200,
        [&mut || engine.fill(black_box(&mut our_block)), &mut || peer(black_box(&mut their_block))],
    );
    let each = |seconds: f64| seconds * 1e9 / (SOUNDS * CALLBACK) as f64;
    eprintln!("{SOUNDS} sounds: {:.1} ns for each frame of each, and kira {:.1}", each(ours), each(theirs));
    Ok(theirs / ours)
}
