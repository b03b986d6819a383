//! Random bindings and events, against a slow model that works on names and searches the whole history.

use std::collections::BTreeSet;
use std::time::Duration;

use fastrand::Rng;
use patchlight_input::{Chord, EdgeKind, Event, Input};

type Keys = BTreeSet<&'static str>;

const REAL: [&str; 5] = ["A", "B", "LeftCtrl", "RightCtrl", "C"];
const ACTIONS: u8 = 4;

struct Binding {
    action: u8,
    steps: Vec<Keys>,
    within: u64,
    held: bool,
    /// The presses since it last started from nothing.
    presses: Vec<Press>,
}

#[derive(Clone)]
struct Press {
    time: u64,
    key: &'static str,
    before: Keys,
    after: Keys,
}

fn means(name: &str, key: &str) -> bool {
    name == key || name == "Ctrl" && key.ends_with("Ctrl")
}

fn all_down(step: &Keys, down: &Keys) -> bool {
    step.iter().all(|name| down.iter().any(|key| means(name, key)))
}

fn completes(press: &Press, step: &Keys) -> bool {
    all_down(step, &press.after) && !all_down(step, &press.before)
}

/// Whether the last of `presses` completes the last of `steps`, with the steps before it done in time.
fn ends_with(presses: &[Press], steps: &[Keys], within: u64) -> bool {
    let ([earlier @ .., press], [start @ .., step]) = (presses, steps) else { return false };
    let harmless = |press: &Press| step.iter().any(|name| means(name, press.key)) && !completes(press, step);
    let follows = |at: usize| {
        press.time - earlier[at].time <= within
            && earlier[at + 1..].iter().all(harmless)
            && ends_with(&earlier[..=at], start, within)
    };
    completes(press, step) && (start.is_empty() || (0..earlier.len()).any(follows))
}

#[derive(Default)]
struct Model {
    bindings: Vec<Binding>,
    down: Keys,
}

impl Model {
    fn press(&mut self, time: u64, key: &'static str) {
        let before = self.down.clone();
        if !self.down.insert(key) {
            return;
        }
        let press = Press { time, key, before, after: self.down.clone() };
        let chords = self.bindings.iter().filter(|b| b.steps.len() == 1 && completes(&press, &b.steps[0]));
        let chords: Vec<Keys> = chords.map(|binding| binding.steps[0].clone()).collect();
        let contains = |long: &Keys, short: &Keys| {
            long.len() > short.len() && short.iter().all(|s| long.iter().any(|l| means(s, l) || means(l, s)))
        };
        for binding in &mut self.bindings {
            binding.presses.push(press.clone());
            let outdone = binding.steps.len() == 1 && chords.iter().any(|c| contains(c, &binding.steps[0]));
            binding.held |= !outdone && ends_with(&binding.presses, &binding.steps, binding.within);
        }
    }

    fn release(&mut self, key: &str) {
        self.down.remove(key);
        for binding in &mut self.bindings {
            if binding.held && !all_down(&binding.steps[binding.steps.len() - 1], &self.down) {
                binding.held = false;
                binding.presses.clear();
            }
        }
    }

    fn blur(&mut self) {
        REAL.iter().for_each(|key| self.release(key));
        self.bindings.iter_mut().for_each(|binding| binding.presses.clear());
    }

    fn held(&self, action: u8) -> bool {
        self.bindings.iter().any(|binding| binding.action == action && binding.held)
    }
}

fn random_step(rng: &mut Rng) -> Keys {
    let ctrl = ["Ctrl", "Ctrl", "LeftCtrl", "RightCtrl"][rng.usize(..4)];
    let names = ["A", "A", "B", "B", "C", ctrl, ctrl];
    (0..[1, 1, 2, 3][rng.usize(..4)]).map(|_| names[rng.usize(..names.len())]).collect()
}

fn bind_at_random(rng: &mut Rng, model: &mut Model, input: &mut Input) {
    let steps: Vec<Keys> = (0..[1, 1, 2, 2, 3, 4][rng.usize(..6)]).map(|_| random_step(rng)).collect();
    let text: Vec<String> = steps.iter().map(|step| Vec::from_iter(step.clone()).join("+")).collect();
    let (action, within) = (rng.u8(..ACTIONS), rng.u64(..12));
    let chord: Chord = text.join(" ").parse().expect("a valid chord");
    input.bind(action, chord.within(Duration::from_millis(within))).expect("a parsed chord");
    if model.bindings.iter().any(|b| (b.action, &b.steps, b.within) == (action, &steps, within)) {
        return;
    }
    model.bindings.push(Binding { action, steps, within, held: false, presses: Vec::new() });
}

#[test]
fn the_matcher_agrees_with_a_slow_model_of_the_rules() {
    let mut finished_by_length = [0; 5];
    for seed in 0..1500 {
        let mut rng = Rng::with_seed(seed);
        let (mut model, mut input) = (Model::default(), Input::new());
        (0..6).for_each(|_| bind_at_random(&mut rng, &mut model, &mut input));
        let keys = &REAL[..rng.usize(2..=REAL.len())];
        let mut now = 0;
        for turn in 0..150 {
            let before: Vec<bool> = (0..ACTIONS).map(|action| model.held(action)).collect();
            now += rng.u64(..3);
            let (time, key) = (Duration::from_millis(now), keys[rng.usize(..keys.len())]);
            match rng.u8(..100) {
                0 => {
                    model.blur();
                    input.handle(&Event::blur(time));
                }
                1 => {
                    let action = rng.u8(..ACTIONS);
                    model.bindings.retain(|binding| binding.action != action);
                    input.unbind(action);
                }
                2..4 => bind_at_random(&mut rng, &mut model, &mut input),
                4..50 => {
                    model.press(now, key);
                    input.handle(&Event::down(time, key.parse().unwrap()));
                }
                _ => {
                    model.release(key);
                    input.handle(&Event::up(time, key.parse().unwrap()));
                }
            }
            for (action, was_held) in (0..ACTIONS).zip(before) {
                let held = model.held(action);
                let kind = if held { EdgeKind::Pressed } else { EdgeKind::Released };
                let edges = input.edges().filter(|edge| edge.is(action)).map(|edge| edge.kind());
                assert_eq!(
                    (input.held(action), input.pressed(action), input.released(action), edges.collect()),
                    (held, held && !was_held, was_held && !held, vec![kind; usize::from(held != was_held)]),
                    "seed {seed}, turn {turn}, action {action}"
                );
            }
            input.clear_edges();
            model.bindings.iter().filter(|b| b.held).for_each(|b| finished_by_length[b.steps.len()] += 1);
        }
    }
    assert!(finished_by_length[1..].iter().all(|&turns| turns > 100), "too easy: {finished_by_length:?}");
}
