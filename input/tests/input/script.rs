//! A short way to write events.

use std::time::Duration;

use patchlight_input::{Chord, Controls, Devices, Event, Input};

/// `+X` is down, `-X` is up, `X` is both, and a number waits that long. Events are 10 ms apart, from 10.
pub fn events(script: &str) -> Vec<Event> {
    let mut now = 0;
    let mut events = Vec::new();
    for word in script.split_whitespace() {
        if let Ok(wait @ 0..) = word.parse::<i64>() {
            now += wait.unsigned_abs();
            continue;
        }
        let mut next = || {
            now += 10;
            Duration::from_millis(now)
        };
        if word == "blur" {
            events.push(Event::blur(next()));
            continue;
        }
        let button = word.trim_start_matches(['+', '-']).parse().expect("a button's name");
        events.extend((!word.starts_with('-')).then(|| Event::down(next(), button)));
        events.extend((!word.starts_with('+')).then(|| Event::up(next(), button)));
    }
    events
}

pub fn play(input: &mut Input, script: &str) {
    events(script).iter().for_each(|event| input.handle(event));
}

/// Lines of a trace, parted by commas.
pub fn lines(text: &str) -> impl Iterator<Item = Event> {
    text.split(", ").map(|line| line.parse().expect("a line of a trace"))
}

pub fn feed(input: &mut Input, text: &str) {
    lines(text).for_each(|event| input.handle(&event));
}

/// Routes lines of a trace through contexts, topmost first.
pub fn route<const N: usize>(devices: &mut Devices, mut stack: [&mut Input; N], text: &str) {
    lines(text).for_each(|event| devices.route(&event, stack.iter_mut().map(|input| &mut **input)));
}

pub fn edges(controls: &Controls) -> String {
    controls.edges().map(|edge| edge.to_string()).collect::<Vec<_>>().join(", ")
}

/// A context with each action on its chord.
pub fn bound(bindings: &[(&'static str, &str)]) -> Input {
    let mut input = Input::new();
    bindings.iter().for_each(|&(action, chord)| input.bind(action, chord).expect("a valid chord"));
    input
}

pub fn chord(text: &str) -> Chord {
    text.parse().expect("a valid chord")
}

pub fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}
