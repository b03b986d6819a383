use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use patchlight_audio::*;

use crate::listen::*;
use crate::patches::Line;

/// Passes its input on, and counts the samples for which it runs.
#[derive(Clone, Default)]
struct Counter<const SOURCE: bool>(Arc<AtomicUsize>);

impl<const SOURCE: bool> Counter<SOURCE> {
    fn take(&self) -> usize {
        self.0.swap(0, Ordering::Relaxed)
    }
}

impl<const SOURCE: bool> LaneNode<1> for Counter<SOURCE> {
    const INLETS: [Inlet; 1] = [Inlet::sound("input")];
    type Coefficients<L: Lanes> = ();
    type State<L: Lanes> = Phase<L>;

    fn spec(&self, _rate: f32) -> Spec {
        if SOURCE { Spec::new("counter").pauses_when_unheard() } else { Spec::new("counter").tail(0.01) }
    }

    fn prepare<L: Lanes>(&self, _: [L; 1], _: &LaneContext<L>) {}

    fn tick<L: Lanes>(&self, [input]: [L; 1], _: &(), never_still: &mut Phase<L>) -> L {
        never_still.advance(Phase(1.into()));
        self.0.fetch_add(1, Ordering::Relaxed);
        input
    }
}

#[test]
fn an_effect_that_is_heard_and_latched_sleeps_and_wakes_for_a_value_that_is_set() {
    let counter = Counter::<false>::default();
    let (audio, mut engine) = start(|patch| {
        let value = patch.signal(patch.param("value", 0.0)).through(counter.clone());
        patch.join([value.hold(patch.param("trigger", 0.0)), value])
    });
    engine.render(10_000);
    counter.take();
    engine.render(10_001);
    assert_eq!(counter.take(), 0);
    audio.set("value", 4.0).unwrap();
    audio.set("trigger", 1.0).unwrap();
    assert_eq!(engine.render(1), [4.0, 0.0]);
}

#[test]
fn an_effect_sleeps_after_its_tail_and_wakes_on_the_very_sample() {
    let counter = Counter::<false>::default();
    let (audio, mut engine) = start(|patch| {
        let echo = patch.forward();
        let sum = patch.signal(patch.poly("click", 1, |voice| voice.impulse())) + echo * 0.1;
        echo.close(sum.through(counter.clone()).through(Line::delay(1000)))
    });
    for start in [0, 100_003] {
        audio.at(When::Frame(start)).note_on("click", Note::A4, 1.0).unwrap();
        audio.at(When::Frame(start)).note_off("click", Note::A4).unwrap();
        engine.render((start - audio.frame()) as usize);
        assert_eq!(counter.take(), 0);
        let echoes = |at: usize| {
            if at > 0 && at.is_multiple_of(1000) { 0.1_f64.powi(at as i32 / 1000 - 1) } else { 0.0 }
        };
        assert_follows(&engine.render(SECOND), 1e-7, echoes);
        assert!(counter.take() >= 7000);
    }
}

#[test]
fn a_source_pauses_behind_a_gain_at_zero() {
    let counter = Counter::<true>::default();
    let (audio, mut engine) =
        start(|patch| patch.signal(1.0).through(counter.clone()) * patch.param("level", 0.0));
    assert_eq!((peak(&engine.render(10_000)), counter.take()), (0.0, 0));
    audio.at(When::Frame(20_001)).ramp("level", 1.0, Duration::ZERO).unwrap();
    assert_follows(&engine.render(20_000), 0.0, |at| f64::from(at > 10_000));
}

#[test]
fn a_decaying_loop_ends_at_zero_and_not_among_the_subnormals() {
    let sound = render(SECOND, |patch| {
        let back = patch.feedback();
        back.close(patch.impulse() + back * 0.99 + patch.sine(0.0) * back)
    });
    assert!(!sound.iter().any(|sample| sample.is_subnormal()) && sound[SECOND - 1] == 0.0);
}
