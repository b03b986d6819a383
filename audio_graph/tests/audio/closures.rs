use patchlight_audio::*;

use crate::listen::*;

fn counter() -> impl FnMut(f32) -> f32 + Clone {
    let mut total = 0.0;
    move |step| {
        total += step;
        total
    }
}

#[test]
fn each_channel_has_its_own_closure() {
    assert_eq!(render(3, |patch| patch.join([1, 10]).map(counter())), [1.0, 10.0, 2.0, 20.0, 3.0, 30.0]);
    assert_eq!(render(1, |patch| patch.join([1, 10]).map_with(3, |a, b| a - b)), [-2.0, 7.0]);
}

#[test]
fn a_closure_can_make_sound_from_silence_or_from_the_time() {
    assert_follows(&render(3000, |patch| patch.signal(0).map(|x| x + 1.0)), 0.0, |_| 1.0);
    assert_follows(&render_at(8000, 3000, |patch| patch.generate(|seconds| seconds)), 1e-7, |at| {
        at as f64 / 8000.0
    });
}

/// The first sample of each of two notes in one voice, the first of which lasts 100 frames.
fn two_notes(describe: fn(Voice<'_>) -> Signal<'_>) -> [f32; 2] {
    let (audio, mut engine) =
        start(|patch| patch.signal(patch.poly("one", 1, |voice| describe(voice) * voice.gate())));
    [(); 2].map(|()| {
        let (start, mut sound) = (engine.frame(), vec![0.0; 9600]);
        audio.note_on("one", Note::A4, 1.0).expect("there is room");
        audio.at(When::Frame(start + 100)).note_off("one", Note::A4).expect("there is room");
        assert_eq!(allocation_counter::measure(|| engine.fill(&mut sound)).count_total, 0);
        sound[0]
    })
}

#[test]
fn a_new_note_resets_plain_state_and_leaves_alone_what_would_allocate() {
    assert_eq!(two_notes(|voice| voice.gate().map(counter())), [1.0, 1.0]);
    assert_eq!(two_notes(|voice| voice.generate(|seconds| 1.0 + seconds)), [1.0, 1.0]);
    let boxed = two_notes(|voice| {
        let count = Box::new(counter());
        voice.gate().map(count)
    });
    assert!(boxed[0] == 1.0 && boxed[1] > 100.0, "{boxed:?}");
}

#[test]
fn a_rebuilt_patch_gets_its_new_closure_and_keeps_an_unchanged_one() {
    let scaled = |by: f32| patch(|patch| patch.signal(1).map(move |x| x * by));
    let (mut audio, mut engine) = Audio::detached(scaled(2.0), RATE).unwrap();
    let clock = || patch(|patch| patch.generate(|seconds| seconds));
    let mut last_after = |patch| {
        audio.replace(patch).unwrap();
        engine.render(SECOND)[SECOND - 1]
    };
    assert_eq!(last_after(scaled(3.0)), 3.0);
    assert_eq!(last_after(patch(|patch| patch.signal(1).map(|x| x + 4.0))), 5.0);
    assert_eq!(last_after(patch(|patch| patch.signal(1).map(|x| x + 5.0))), 6.0);
    assert_follows(&[last_after(clock()), last_after(clock())], 0.05, |second| 1.0 + second as f64);
}

#[test]
fn inserting_a_closure_does_not_dip_the_level() {
    let (mut audio, mut engine) = start(|patch| (patch.signal(0.25) * 2.0).named("level"));
    audio
        .edit(|patch| {
            patch.node("level").insert(|level| level.map(|sample| sample));
            Ok(())
        })
        .unwrap();
    assert_follows(&engine.render(1000), 1e-6, |_| 0.5);
}
