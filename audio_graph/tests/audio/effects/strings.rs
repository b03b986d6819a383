use patchlight_audio::*;

use crate::listen::*;

fn sound_note(note: Note, rate: u32, string: fn(Voice<'_>, f32) -> Signal<'_>) -> Vec<f32> {
    let patch = patch(|patch| patch.signal(patch.poly("string", 2, |voice| string(voice, rate as f32))));
    let (mut audio, mut engine) = Audio::detached(patch, rate).expect("the patch compiles");
    audio.note_on("string", note, 1.0).expect("there is room");
    let sound = engine.render((30.0 * rate as f32 / note.hz()) as usize);
    assert_eq!(audio.take_faults(), []);
    sound
}

/// How far the strongest sine within a semitone of `freq` is from it.
fn cents_off(sound: &[f32], freq: f64, rate: u32) -> f64 {
    let level = |cents: f64| amplitude(sound, freq * (cents / 1200.0).exp2(), rate);
    let (mut low, mut high) = (-100.0, 100.0);
    while high - low > 0.02 {
        let middle = 0.5 * (low + high);
        *(if level(middle + 0.2) > level(middle - 0.2) { &mut low } else { &mut high }) = middle;
    }
    assert!(level(low) > 1e-4);
    low
}

fn assert_in_tune(string: fn(Voice<'_>, f32) -> Signal<'_>) {
    for rate in [44_100, 48_000, 96_000] {
        for note in (0..=60).step_by(10).map(|semitones| Note::A1.transposed(semitones)) {
            let cents = cents_off(&sound_note(note, rate, string), note.hz().into(), rate);
            assert!(cents.abs() < 3.0, "{note} at {rate} is {cents} cents off");
        }
    }
}

#[test]
fn a_string_that_is_built_from_a_delay_is_within_3_cents_from_55_to_1760_hz() {
    assert_in_tune(|voice, rate| {
        // The mean of two neighbours is half a sample late.
        let (back, previous) = (voice.forward(), voice.feedback());
        let returning = previous.close(back.delay_within(1.0 / voice.pitch() - 0.5 / rate, 0.0005..=0.02));
        back.close(voice.impulse() + (returning + previous) * 0.498)
    });
}

#[test]
fn a_pluck_is_within_3_cents_from_55_to_1760_hz() {
    assert_in_tune(|voice, _| voice.pluck(voice.pitch(), 2.0));
    assert_in_tune(|voice, _| voice.pluck(voice.pitch(), 0.5).with("brightness", 0.0));
}

#[test]
fn a_pluck_takes_its_decay_time_and_loses_its_overtones_sooner() {
    for freq in [110.0, 440.0, 1760.0] {
        let sound = render(SECOND, |patch| patch.pluck(freq, 1.5));
        let fall = |freq| {
            db(amplitude(&sound[..12_000], freq, RATE) / amplitude(&sound[24_000..36_000], freq, RATE))
        };
        assert!((fall(freq) - 20.0).abs() < 0.5, "{freq} Hz falls {} dB", fall(freq));
        assert!(fall(7.0 * freq) > 22.0 && (0.2..1.0).contains(&peak(&sound)), "{freq} Hz");
    }
}

#[test]
fn a_pluck_sounds_each_time_that_its_gate_rises() {
    let sound = render(SECOND, |patch| patch.pluck(220.0, 0.1).with("gate", -patch.sine(2.0)));
    let sounds: Vec<bool> = sound.chunks(12_000).map(|quarter| peak(quarter) > 0.01).collect();
    assert_eq!(sounds, [false, true, false, true]);
}
