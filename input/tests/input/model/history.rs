//! Chords and sequences, by a search of all the presses so far.

use std::collections::BTreeSet;

/// Names of buttons. A real one on a pad has the pad's number after it, as in a trace.
pub type Keys = BTreeSet<&'static str>;

#[derive(Clone)]
pub struct Press {
    pub time: u64,
    pub key: &'static str,
    pub before: Keys,
    pub after: Keys,
}

pub fn means(name: &str, key: &str) -> bool {
    key.split(' ').next() == Some(name) || name == "Ctrl" && key.ends_with("Ctrl")
}

pub fn all_down(step: &Keys, down: &Keys) -> bool {
    step.iter().all(|name| down.iter().any(|key| means(name, key)))
}

pub fn completes(press: &Press, step: &Keys) -> bool {
    all_down(step, &press.after) && !all_down(step, &press.before)
}

/// Whether the last of `presses` completes the last of `steps`, with the steps before it done in time.
pub fn ends_with(presses: &[Press], steps: &[Keys], within: u64) -> bool {
    let ([earlier @ .., press], [start @ .., step]) = (presses, steps) else { return false };
    let harmless = |press: &Press| step.iter().any(|name| means(name, press.key)) && !completes(press, step);
    let follows = |at: usize| {
        press.time - earlier[at].time <= within
            && earlier[at + 1..].iter().all(harmless)
            && ends_with(&earlier[..=at], start, within)
    };
    completes(press, step) && (start.is_empty() || (0..earlier.len()).any(follows))
}

pub fn contains(long: &Keys, short: &Keys) -> bool {
    long.len() > short.len() && short.iter().all(|s| long.iter().any(|l| means(s, l) || means(l, s)))
}
