//! A short way to write events.

use std::time::Duration;

use patchlight_input::Event;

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
