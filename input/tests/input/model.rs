//! Random bindings and events, for anyone and for two players, against a slow model that works on names.

mod history;
mod seat;

use fastrand::Rng;
use history::{Keys, Press};
use patchlight_input::{Controls, EdgeKind, Input, Player};
use seat::{Rule, Seat, Timing};

use crate::script::{chord, feed, ms};

const REAL: [&str; 7] = ["A", "B", "PadSouth 1", "LeftCtrl", "PadSouth 2", "RightCtrl", "C"];
const ACTIONS: u8 = 4;

/// Seat 0 is anyone's, and seats 1 and 2 are the players', with the pads of those numbers.
#[derive(Default)]
struct Model {
    seats: [Seat; 3],
    down: Keys,
    /// The same, oldest first, each with the actions that it was consumed for, if it was.
    order: Vec<(&'static str, Option<Vec<u8>>)>,
    resumed: usize,
}

impl Model {
    fn owns(&self, seat: usize, key: &str) -> bool {
        let mut keys = REAL.iter().filter(|key| !key.starts_with("Pad"));
        match key.split_once(' ') {
            _ if seat == 0 => true,
            Some((_, pad)) => pad == seat.to_string(),
            None => self.seats[seat].names(key) || seat == 1 && !keys.any(|key| self.seats[2].names(key)),
        }
    }

    fn own_down(&self, seat: usize) -> Keys {
        self.down.iter().copied().filter(|key| self.owns(seat, key)).collect()
    }

    /// Puts a key down, and gives its press to each seat that hears it.
    fn put_down(&mut self, time: u64, key: &'static str, mut hear: impl FnMut(&mut Seat, &Press)) {
        let before = [0, 1, 2].map(|seat| self.own_down(seat));
        self.down.insert(key);
        for (seat, before) in before.into_iter().enumerate() {
            let after = self.own_down(seat);
            if after != before {
                hear(&mut self.seats[seat], &Press { time, key, before, after });
            }
        }
    }

    fn press(&mut self, time: u64, key: &'static str) {
        let (is_new, mut purposes) = (!self.down.contains(key), Vec::new());
        self.put_down(time, key, |seat, press| {
            seat.press(press);
            purposes.extend(seat.purposes(press));
        });
        self.order.extend(is_new.then(|| (key, (!purposes.is_empty()).then(|| purposes.concat()))));
    }

    fn switch_off_and_on(&mut self, time: u64) {
        let order = self.order.clone();
        self.release(time, |_| true, false);
        self.seats.iter_mut().for_each(Seat::reset_sequences);
        for (key, purposes) in &order {
            self.put_down(time, key, |seat, press| seat.resume(press, purposes.as_deref()));
        }
        self.order = order;
        self.resumed += self.seats.iter().flat_map(|seat| &seat.bindings).filter(|b| b.holding).count();
    }

    fn release(&mut self, time: u64, gone: impl Fn(&str) -> bool, by_hand: bool) {
        self.down.retain(|key| !gone(key));
        self.order.retain(|(key, _)| !gone(key));
        for seat in 0..3 {
            let down = self.own_down(seat);
            self.seats[seat].release(time, &down, by_hand);
        }
    }
}

fn controls(input: &mut Input, seat: usize) -> &mut Controls {
    match Player::new(seat) {
        Some(player) => input.player_mut(player),
        None => input,
    }
}

fn random_step(rng: &mut Rng) -> Keys {
    let ctrl = ["Ctrl", "Ctrl", "LeftCtrl", "RightCtrl"][rng.usize(..4)];
    let names = ["A", "A", "B", "B", "C", "PadSouth", ctrl, ctrl];
    (0..[1, 1, 2, 3][rng.usize(..4)]).map(|_| names[rng.usize(..names.len())]).collect()
}

fn bind_at_random(rng: &mut Rng, model: &mut Model, input: &mut Input) {
    let steps: Vec<Keys> = (0..[1, 1, 2, 2, 3, 4][rng.usize(..6)]).map(|_| random_step(rng)).collect();
    let text: Vec<String> = steps.iter().map(|step| Vec::from_iter(step.clone()).join("+")).collect();
    let (seat, action, within) = (rng.usize(..3), rng.u8(..ACTIONS), rng.u64(..12));
    let (wait, delay, interval) = (rng.u64(1..6), rng.u64(1..4), rng.u64(1..4));
    let plain = chord(&text.join(" ")).within(ms(within));
    let (timing, timed) = match rng.u8(..8) {
        0 => (Timing::Tap(wait), plain.tap(ms(wait))),
        1 => (Timing::Hold(wait, None), plain.hold(ms(wait))),
        2 => (Timing::Hold(0, Some((delay, interval))), plain.repeat(ms(delay), ms(interval))),
        3 => (
            Timing::Hold(wait, Some((delay, interval))),
            plain.hold(ms(wait)).repeat(ms(delay), ms(interval)),
        ),
        _ => (Timing::Hold(0, None), plain),
    };
    controls(input, seat).bind(action, timed).expect("a parsed chord");
    model.seats[seat].bind(Rule { action, steps, within, timing });
}

/// Does one thing to both. Each has an event, which tells `input` the time.
fn act(rng: &mut Rng, now: u64, key: &'static str, model: &mut Model, input: &mut Input) {
    match rng.u8(..100) {
        0 => {
            model.release(now, |_| true, false);
            model.seats.iter_mut().for_each(Seat::reset_sequences);
            feed(input, &format!("{now} blur"));
        }
        1 => {
            model.release(now, |key| key.ends_with(" 1"), false);
            feed(input, &format!("{now} unplug 1, {now} plug 1"));
        }
        98.. => {
            model.switch_off_and_on(now);
            feed(input, &format!("{now} leave"));
            for enabled in [false, true] {
                input.set_enabled(enabled);
                feed(input, &format!("{now} leave"));
            }
        }
        2..4 => {
            let (seat, action) = (rng.usize(..3), rng.u8(..ACTIONS));
            feed(input, &format!("{now} leave"));
            model.seats[seat].unbind(now, action);
            controls(input, seat).unbind(action);
            feed(input, &format!("{now} leave"));
        }
        4..7 => {
            feed(input, &format!("{now} leave"));
            bind_at_random(rng, model, input);
        }
        7..52 => {
            model.press(now, key);
            feed(input, &format!("{now} down {key}"));
        }
        _ => {
            model.release(now, |down| down == key, true);
            feed(input, &format!("{now} up {key}"));
        }
    }
}

#[test]
fn the_matcher_agrees_with_a_slow_model_of_the_rules() {
    let (mut held_by_length, mut repeats, mut taps, mut resumed) = ([[0; 5]; 3], 0, 0, 0);
    for seed in 0..3000 {
        let mut rng = Rng::with_seed(seed);
        let (mut model, mut input) = (Model::default(), Input::new());
        feed(&mut input, "0 plug 1, 0 plug 2");
        (0..rng.usize(6..24)).for_each(|_| bind_at_random(&mut rng, &mut model, &mut input));
        let keys = &REAL[..rng.usize(2..=REAL.len())];
        let mut now = 0;
        for turn in 0..150 {
            for _ in 0..rng.u64(..3) {
                now += 1;
                model.seats.iter_mut().for_each(|seat| seat.reach(now));
            }
            let key = keys[rng.usize(..keys.len())];
            act(&mut rng, now, key, &mut model, &mut input);

            for (index, seat) in model.seats.iter_mut().enumerate() {
                let controls = controls(&mut input, index);
                for action in 0..ACTIONS {
                    let own = seat.edges.iter().filter(|edge| edge.1 == action);
                    let wanted: Vec<_> = own.map(|&(time, _, kind)| (ms(time), kind)).collect();
                    let got = controls.edges().filter(|edge| edge.is(action)).map(|e| (e.time(), e.kind()));
                    let [pressed, released] = [false, true]
                        .map(|up| wanted.iter().any(|edge| (edge.1 == EdgeKind::Released) == up));
                    repeats += wanted.iter().filter(|edge| edge.1 == EdgeKind::Repeated).count();
                    taps +=
                        usize::from(wanted == [(ms(now), EdgeKind::Pressed), (ms(now), EdgeKind::Released)]);
                    assert_eq!(
                        (
                            controls.held(action),
                            controls.pressed(action),
                            controls.released(action),
                            got.collect()
                        ),
                        (seat.held(action), pressed, released, wanted),
                        "seed {seed}, turn {turn}, seat {index}, action {action}"
                    );
                }
                seat.edges.clear();
                seat.bindings
                    .iter()
                    .filter(|b| b.holding)
                    .for_each(|b| held_by_length[index][b.rule.steps.len()] += 1);
            }
            input.clear_all();
        }
        resumed += model.resumed;
    }
    let counts: Vec<usize> =
        held_by_length.iter().flat_map(|seat| &seat[1..]).copied().chain([repeats, taps, resumed]).collect();
    assert!(counts.iter().all(|&count| count > 20), "too easy: {counts:?}");
}
