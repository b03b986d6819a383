use std::time::Duration;

use fastrand::Rng;
use patchlight_input::{Button, Event, Input, Player, Span, Trace};

use super::world::{ACTIONS, World, random_event};
use crate::script::{edges, ms};

const TICK: Duration = Duration::from_millis(10);
const TICKS: u32 = 120;

/// All that can be read, with floats in full.
fn observe(input: &mut Input) -> String {
    let mut seen = format!(
        "{:?}",
        (
            input.pointer(),
            input.touches(),
            input.notices(),
            input.text(),
            input.composition(),
            input.captured()
        )
    );
    seen += &format!("{:?}", (input.vector("walk"), input.take_press("b", ms(25)), input.label("a")));
    for controls in [input, input.player(Player::ONE), input.player(Player::TWO)] {
        let raw = [Button::J, Button::DIR_RIGHT]
            .map(|b| (controls.is_down(b), controls.went_down(b), controls.went_up(b)));
        let polls = ACTIONS.map(|a| (controls.held_for(a), controls.pressed(a), controls.released(a)));
        seen += &format!(
            "{:?}",
            (edges(controls), raw, polls, controls.movement(), controls.motion(), controls.wheel())
        );
    }
    seen
}

/// Runs a game's loop, whose ticks change the stack. Returns what each tick saw.
fn play(seed: u64, events: &[Event], mut frame_time: impl FnMut() -> Duration) -> Vec<String> {
    let mut rng = Rng::with_seed(seed);
    let mut world = World::new(&mut rng, true);
    let (mut events, mut seen) = (events.iter().peekable(), Vec::new());
    let mut feed = |world: &mut World, end: Duration, span| {
        while let Some(event) = events.next_if(|event| event.time() < end) {
            world.route(event);
        }
        world.advance(end, span);
    };
    let (mut now, mut ticks) = (Duration::ZERO, 0);
    while ticks < TICKS {
        now += frame_time();
        while ticks < TICKS && TICK * (ticks + 1) <= now {
            ticks += 1;
            feed(&mut world, TICK * ticks, Span::Tick);
            seen.extend(world.stack.iter_mut().map(observe));
            world.stack.iter_mut().for_each(|input| input.clear(Span::Tick));
            if rng.u8(..4) == 0 {
                world.meddle(&mut rng);
            }
        }
        feed(&mut world, now, Span::Frame);
        for input in &mut world.stack {
            input.take_press("b", ms(25));
            input.clear(Span::Frame);
        }
    }
    seen
}

#[test]
fn ticks_see_the_same_at_any_frame_rate_and_from_a_saved_trace() {
    let mut everything = String::new();
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let mut time = Duration::ZERO;
        let events = (0..500).map(|_| {
            // Whole milliseconds make events, timers and the ends of ticks coincide.
            time += if seed % 2 == 0 { ms(rng.u64(..6)) } else { Duration::from_nanos(rng.u64(..5_000_000)) };
            random_event(&mut rng, time)
        });
        let trace: Trace = events.collect();
        let reread: Vec<Event> = trace.to_string().lines().map(|line| line.parse().unwrap()).collect();

        let wanted = play(seed, trace.events(), || TICK);
        let at_rate = |rate| play(seed, &reread, || Duration::from_secs(1) / rate);
        for got in [at_rate(30), at_rate(60), at_rate(144), play(seed, &reread, || ms(rng.u64(..25)))] {
            assert_eq!(got.len(), wanted.len());
            for (index, (got, wanted)) in got.iter().zip(&wanted).enumerate() {
                assert_eq!(got, wanted, "seed {seed}, tick {}, context {}", index / 3, index % 3);
            }
        }
        everything.extend(wanted);
    }
    for word in ["repeated", "released", "Insert", "Compose", "Chord", "PlayerLostPad", "Touch"] {
        assert!(everything.matches(word).count() > 10, "too easy: hardly any `{word}`");
    }
}
