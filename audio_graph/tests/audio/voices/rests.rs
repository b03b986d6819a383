//! A voice lasts through its rests, and still ends.

use patchlight_audio::nodes::{LfoShape, Steps};
use patchlight_audio::*;

use crate::listen::*;

/// Silence, 0.1 s at half scale, and silence again. The times are in seconds.
fn drum(before: f64, after: f64) -> Sound {
    let [before, after] = [before, after].map(|seconds| vec![0.0; (seconds * f64::from(RATE)) as usize]);
    Sound::from_samples(&[before, vec![0.5; 4800], after].concat(), 1, RATE).expect("the samples are good")
}

/// Plays `count` notes of 10 ms at once.
fn strike(count: u8, describe: impl for<'p> Fn(Voice<'p>) -> Signal<'p>) -> (Audio, Engine) {
    let (audio, engine) = start(|patch| patch.signal(patch.poly("drum", 32, describe)));
    for note in (0..count).map(Note::new) {
        audio.note_on("drum", note, 1.0).expect("there is room");
        audio.at(When::Frame(480)).note_off("drum", note).expect("there is room");
    }
    (audio, engine)
}

/// Checks, for a lone voice and for voices in groups, each one's level at a time, and that all have ended by another.
#[track_caller]
fn assert_plays(at: f64, level: f32, ended: f64, describe: impl for<'p> Fn(Voice<'p>) -> Signal<'p>) {
    for count in [1, 20] {
        let (audio, mut engine) = strike(count, &describe);
        let mut sound = vec![0.0; (ended * f64::from(RATE)) as usize];
        assert_eq!(allocation_counter::measure(|| engine.fill(&mut sound)).count_total, 0);
        let heard = sound[(at * f64::from(RATE)) as usize] / f32::from(count);
        assert!((heard - level).abs() <= 0.05 * level, "{count} voices are at {heard} each, not at {level}");
        assert_eq!(audio.voices(), 0, "of {count} voices");
    }
}

#[test]
fn a_sample_that_starts_with_silence_is_heard() {
    let sound = drum(0.5, 0.0);
    assert_plays(0.55, 0.5, 0.7, |voice| voice.sample(&sound));
    assert_plays(0.55, 0.25, 0.7, |voice| (voice.sample(&sound) * 0.5).lowpass(5000.0, 0.7));
    assert_plays(1.55, 0.5, 2.9, |voice| voice.sample(&sound).delay(1.0));
}

#[test]
fn an_envelope_that_has_closed_ends_the_voice_however_much_of_its_sample_is_left() {
    let sound = drum(0.0, 20.0);
    assert_plays(0.005, 0.5, 0.2, |voice| voice.sample(&sound) * voice.adsr(0.0, 0.0, 1.0, 0.05));
    assert_plays(0.005, 0.5, 0.2, |voice| voice.sample(&sound) * voice.gate().glide(0.01));
    assert_plays(0.005, 0.5, 0.2, |voice| voice.looped(&sound) * voice.gate());
}

#[test]
fn a_release_lasts_through_the_gaps_of_a_tremolo() {
    // High in the first quarter of each half second.
    fn gaps(voice: Voice<'_>) -> Signal<'_> {
        voice.lfo(LfoShape::Square, 2.0).range(0.0, 1.0)
    }
    // 60 dB in 2 s are 18 dB in 0.6 s.
    assert_plays(0.61, 0.126, 2.1, |voice| gaps(voice) * voice.adsr(0.0, 0.0, 1.0, 2.0));
    assert_plays(0.6, 0.126, 2.1, |voice| gaps(voice) * voice.hit(0.0, 2.0));
}

#[test]
fn a_slow_envelope_on_a_filter_does_not_outlast_that_of_the_level() {
    assert_plays(0.005, 1.0, 0.2, |voice| {
        voice.adsr(0.0, 0.0, 1.0, 0.05).lowpass(voice.adsr(0.0, 0.0, 1.0, 30.0) * 5000.0 + 2000.0, 0.7)
    });
}

#[test]
fn steps_that_play_once_are_all_heard_and_a_loop_ends_in_its_first_rest() {
    fn gate(voice: Voice<'_>, steps: Steps) -> Signal<'_> {
        voice.sequencer(steps, Beats(0.5)).outlet("gate").adsr(0.0, 0.0, 1.0, 0.01)
    }
    assert_plays(0.8, 1.0, 1.1, |voice| gate(voice, Steps::new("C4 . . C4").once()));
    assert_plays(0.1, 1.0, 0.3, |voice| gate(voice, Steps::new("C4 . . C4")));
}

/// Is silent, and says that it has more to play.
#[derive(Clone)]
struct Promise;

impl SliceNode for Promise {
    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("promise")
    }

    fn reset(&mut self, _seed: u32) {}

    fn process(&mut self, _: &Inputs<'_>, outputs: &mut Outputs<'_>) {
        outputs.get(0, 0).fill(0.0);
    }

    fn has_sound_to_come(&self) -> Option<bool> {
        Some(true)
    }
}

#[test]
fn a_rest_that_never_ends_is_given_up_after_a_minute() {
    let (audio, mut engine) = strike(1, |voice| voice.add(Promise));
    engine.render(59 * SECOND);
    assert_eq!(audio.voices(), 1);
    engine.render(2 * SECOND);
    assert_eq!(audio.voices(), 0);
}

#[test]
fn a_render_to_the_end_waits_for_a_voice_in_a_rest() {
    let sound = drum(3.0, 0.0);
    assert_eq!(strike(1, |voice| voice.sample(&sound)).1.run_to_end(), Some(3 * 48_000 + 4800));
}

#[test]
fn a_rest_lasts_as_long_as_the_sample_really_takes() {
    let sound = drum(0.5, 0.0);
    assert_plays(2.2, 0.5, 2.6, |voice| voice.sample(&sound).with("speed", 0.25));
    assert_plays(0.14, 0.5, 0.25, |voice| voice.sample(&sound).with("speed", 4.0));
    // It starts as the key comes up.
    assert_plays(0.55, 0.5, 0.7, |voice| {
        voice.add(nodes::Sample::new(&sound).waiting()).with("trigger", 1.0 - voice.gate())
    });
    assert_plays(0.005, 0.0, 0.1, |voice| voice.sample(&sound).with("pause", 1.0 - voice.gate()));
}

#[test]
fn a_loop_goes_on_through_its_rests_until_it_is_faded_out() {
    let sound = drum(0.5, 0.0);
    let (_audio, mut engine) = strike(1, |voice| voice.looped(&sound));
    assert_eq!(engine.render(2 * SECOND)[SECOND * 7 / 4], 0.5);
    assert_plays(0.55, 0.5, 1.2, |voice| voice.looped(&sound) * voice.generate(|time| f64::from(time < 0.7)));
}

#[test]
fn a_played_patch_lasts_through_its_rests_and_then_ends() {
    let sound = drum(0.5, 0.0);
    let slow = patch(|patch| patch.sample(&sound).with("speed", 0.25));
    let beeps = patch(|patch| patch.lfo(LfoShape::Square, 1.0).range(0.0, 1.0) * patch.hit(0.0, 2.5));
    for one_shot in [slow, beeps] {
        let (audio, mut engine) = start(|patch| patch.signal(0.0));
        let playing = audio.play(&Sound::from_patch(one_shot).unwrap()).unwrap();
        assert!(engine.render(3 * SECOND)[SECOND * 11 / 5] > 1e-4);
        assert_eq!(playing.state(), PlayState::Ended);
    }
}

#[test]
fn a_layer_behind_a_gain_that_rests_at_zero_keeps_nothing_waiting() {
    fn layers<'p>(patch: &'p Patch, level: Signal<'p>) -> Signal<'p> {
        patch.hit(0.0, 0.1) + (patch.noise() * level).lowpass(500.0, 0.7) * patch.hit(0.0, 20.0)
    }
    let levels: [fn(&Patch) -> Signal<'_>; 3] = [
        |patch| patch.signal(0.0),
        |patch| patch.signal(patch.param("debris", 0.0)),
        |patch| patch.signal(patch.param("debris", 0.0)) * 0.5,
    ];
    for level in levels {
        let (audio, mut engine) = start(|patch| patch.signal(0.0));
        let one_shot = Sound::from_patch(patch(|patch| layers(patch, level(patch)))).unwrap();
        let playing = audio.play(&one_shot).unwrap();
        engine.render(SECOND / 2);
        assert_eq!(playing.state(), PlayState::Ended);

        let (audio, mut engine) = start(|patch| {
            let outside = level(patch);
            patch.signal(patch.poly("drum", 4, |voice| voice.noise() * voice.hit(0.0, 20.0) * outside))
        });
        audio.note_on("drum", Note::A4, 1.0).unwrap();
        audio.note_off("drum", Note::A4).unwrap();
        engine.render(SECOND / 2);
        assert_eq!(audio.voices(), 0);
    }
}

#[test]
fn a_zero_that_is_turned_into_a_gain_does_not_end_a_rest() {
    let sound = drum(0.5, 0.0);
    assert_plays(0.55, 0.25, 0.7, |voice| voice.sample(&sound) * voice.signal(0.0).range(0.0, 1.0));
    assert_plays(0.55, 0.5, 0.7, |voice| voice.sample(&sound) * (1.0 - voice.signal(0.0)));
    assert_plays(0.55, 0.5, 0.7, |voice| voice.sample(&sound) * voice.signal(0.0).map(f32::exp));
}

#[test]
fn a_closure_that_states_its_length_lasts_through_its_rests() {
    let beeps =
        || nodes::Generate::new(|time| f64::from(time < 0.1 || (0.4..0.5).contains(&time))).lasting(0.5);
    assert_plays(0.45, 1.0, 0.6, |voice| voice.add(beeps()));
    let (audio, mut engine) = start(|patch| patch.signal(0.0));
    let playing = audio.play(&Sound::from_patch(patch(|patch| patch.add(beeps()))).unwrap()).unwrap();
    assert_eq!(engine.render(SECOND)[SECOND * 45 / 100], 1.0);
    assert_eq!(playing.state(), PlayState::Ended);
}
