//! Polyphony, against FunDSP at its best: a static patch for each voice, run by the block.

use std::f32::consts::TAU;
use std::hint::black_box;

use fundsp::prelude32 as dsp;
use fundsp::prelude32::{An, AudioNode, BufferArray, BufferRef, Frame, MAX_BUFFER_SIZE, U0, U1, U2};
use patchlight_audio::{Audio, Engine, Result};
use patchlight_benchmarks::race;
use patchlight_benchmarks::works::{self, LEVEL, PAN, Q, pitches};

use crate::compare::assert_same_sound;
use crate::{CALLBACK, RATE};

/// Returns a function that fills interleaved stereo.
fn theirs<X>(count: usize, tone: impl Fn(f32) -> An<X>) -> impl FnMut(&mut [f32])
where
    X: AudioNode<Inputs = U0, Outputs = U1>,
{
    let gate = dsp::shared(0.0);
    let voice = |pitch| {
        let envelope = dsp::var(&gate) >> dsp::adsr_live(0.01, 0.1, 0.7, 0.2);
        let mut voice = (tone(pitch) * envelope * LEVEL) >> dsp::pan(PAN);
        voice.set_sample_rate(RATE.into());
        voice
    };
    let mut voices: Vec<_> = pitches(count).map(voice).collect();
    let (mut one, mut sum) = (BufferArray::<U2>::new(), BufferArray::<U2>::new());
    let mut fill = move |samples: &mut [f32]| {
        for block in samples.chunks_mut(2 * MAX_BUFFER_SIZE) {
            sum.clear();
            for voice in &mut voices {
                voice.process(block.len() / 2, &BufferRef::empty(), &mut one.buffer_mut());
                for channel in 0..2 {
                    let terms = one.channel(channel);
                    sum.channel_mut(channel).iter_mut().zip(terms).for_each(|(sum, term)| *sum += *term);
                }
            }
            for channel in 0..2 {
                let frames = block.as_chunks_mut::<2>().0.iter_mut();
                frames.zip(sum.channel_f32(channel)).for_each(|(frame, sample)| frame[channel] = *sample);
            }
        }
    };
    // Its envelope starts only once it has seen the gate low.
    fill(&mut [0.0; 2 * CALLBACK]);
    gate.set(1.0);
    fill
}

fn contest(count: usize, (audio, mut engine): (Audio, Engine), mut peer: impl FnMut(&mut [f32])) -> f64 {
    let (mut our_sound, mut their_sound) = (vec![0.0; 2 * RATE as usize], vec![0.0; 2 * RATE as usize]);
    for _ in 0..2 {
        engine.fill(&mut our_sound);
        peer(&mut their_sound);
    }
    assert_same_sound(&our_sound, &their_sound);

    let calls = 4096 / count;
    let (our_sound, their_sound) = (&mut our_sound[..2 * CALLBACK], &mut their_sound[..2 * CALLBACK]);
    let [ours, theirs] = race(
        41,
        [&mut || (0..calls).for_each(|_| engine.fill(black_box(our_sound))), &mut || {
            (0..calls).for_each(|_| peer(black_box(their_sound)))
        }],
    );
    assert_eq!(audio.voices(), count, "every voice must still be sounding");
    let each = 1e9 / (calls * CALLBACK * count) as f64;
    eprintln!("{count} voices: {:.2} ns a voice-sample, FunDSP {:.2} ns", ours * each, theirs * each);
    theirs / ours
}

pub fn subtractive(count: usize) -> Result<f64> {
    let peer = theirs(count, |pitch| dsp::saw_hz(pitch) >> dsp::lowpass_hz(pitch * 3.0 + 300.0, Q));
    Ok(contest(count, works::voices(count, works::subtractive)?, peer))
}

/// Each voice has an LFO of its own, which moves the cutoff at every sample.
pub fn with_lfo() -> Result<f64> {
    let ours = works::voices(256, |voice, pitch| {
        voice.saw(pitch).lowpass(voice.sine(5.0) * 200.0 + (pitch * 3.0 + 300.0), Q)
    })?;
    let peer = theirs(256, |pitch| {
        (dsp::saw_hz(pitch) | (dsp::sine_hz(5.0) * 200.0 + (pitch * 3.0 + 300.0))) >> dsp::lowpass_q(Q)
    });
    Ok(contest(256, ours, peer))
}

/// A sine whose phase is moved by its own last sample.
pub fn feedback() -> Result<f64> {
    let ours = works::voices(64, |voice, pitch| {
        let back = voice.feedback();
        back.close(voice.sine(pitch).phase(0.15 * back))
    })?;
    let peer = theirs(64, |pitch| {
        let sine = dsp::map(|turns: &Frame<f32, U1>| (TAU * turns[0]).sin());
        dsp::ramp_hz(pitch) >> dsp::feedback2(sine, dsp::mul(0.15))
    });
    Ok(contest(64, ours, peer))
}

/// 256 voices that were played and released, against 256 that sound.
pub fn idle_share() -> Result<f64> {
    let ((idle_audio, mut idle), (busy_audio, mut busy)) =
        (works::voices(256, works::subtractive)?, works::voices(256, works::subtractive)?);
    assert_eq!(idle.render(RATE as usize), busy.render(RATE as usize));
    idle_audio.release_all("poly")?;
    idle.render(RATE as usize);
    let [mut first, mut second] = [[0.0; 2 * CALLBACK]; 2];
    let [idle, busy] = race(
        41,
        [&mut || (0..16).for_each(|_| idle.fill(black_box(&mut first))), &mut || {
            (0..16).for_each(|_| busy.fill(black_box(&mut second)))
        }],
    );
    assert_eq!((idle_audio.voices(), busy_audio.voices()), (0, 256));
    Ok(idle / busy)
}
