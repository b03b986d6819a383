use patchlight_audio::*;

use crate::listen::*;

/// Passes its input on, until it has seen this many samples.
#[derive(Clone)]
struct Bomb(usize);

impl SliceNode for Bomb {
    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("bomb").inlets([Inlet::sound("input")])
    }

    fn reset(&mut self, seed: u32) {
        assert!(seed == 0, "no notes");
    }

    fn process(&mut self, inputs: &Inputs<'_>, outputs: &mut Outputs<'_>) {
        self.0 = self.0.checked_sub(inputs.frames()).expect("boom");
        outputs.get(0, 0).copy_from_slice(inputs.get(0, 0));
    }
}

#[test]
fn a_node_that_panics_is_silenced_and_named() {
    let (mut audio, mut engine) = start(|patch| patch.signal(1.0).through(Bomb(512)).named("bomb") + 2.0);
    assert_follows(&engine.render(3000), 0.0, |at| if at < 512 { 3.0 } else { 2.0 });
    let faults = audio.take_faults();
    assert_eq!(
        (faults.len(), faults[0].node.as_str(), &faults[0].cause),
        (1, "bomb", &Cause::Panicked("boom".into()))
    );
}

#[test]
fn infinity_stops_at_the_node_that_makes_it() {
    let (mut audio, mut engine) = start(|patch| {
        let poly = patch.poly("lead", 8, |voice| (voice.velocity() * 3e38 * 2.0).named("huge") * 1e-38);
        patch.signal(poly).lowpass(10_000.0, 0.7)
    });
    audio.note_on("lead", Note::C4, 0.5).unwrap();
    audio.note_on("lead", Note::E4, 1.0).unwrap();
    assert_follows(&engine.render(3000)[100..], 1e-4, |_| 3.0);
    let faults: Vec<String> = audio.take_faults().iter().map(Fault::to_string).collect();
    assert_eq!(faults, ["`lead/huge` gave NaN or infinity, and was silenced"]);
}

#[test]
fn a_loop_that_blows_up_never_reaches_the_output_as_nan() {
    let (mut audio, mut engine) = start(|patch| {
        let back = patch.feedback();
        back.close((patch.sine(100.0) + back) * 3.0)
    });
    assert!(engine.render(5000).iter().all(|sample| sample.is_finite()));
    assert_eq!(audio.take_faults()[0].cause, Cause::NotFinite);
}

#[test]
fn a_panic_at_the_start_of_a_note_is_caught_too() {
    let (mut audio, mut engine) = start(|patch| {
        patch.signal(patch.poly("lead", 2, |voice| voice.gate().through(Bomb(9999)) + voice.gate()))
    });
    audio.note_on("lead", Note::A4, 1.0).unwrap();
    assert_eq!(engine.render(2), [1.0, 1.0]);
    assert_eq!(audio.take_faults()[0].to_string(), "`lead/(bomb)` panicked, and was silenced: no notes");
}
