//! One set of bindings, whose clock goes a millisecond at a time.

use std::collections::BTreeSet;

use patchlight_input::EdgeKind::{self, Pressed, Released, Repeated};

use super::history::{Keys, Press, all_down, completes, contains, ends_with, means};

#[derive(Clone, Copy, PartialEq)]
pub enum Timing {
    Tap(u64),
    /// How long to wait, and then the delay and the interval of repeats.
    Hold(u64, Option<(u64, u64)>),
}

#[derive(Clone, PartialEq)]
pub struct Rule {
    pub action: u8,
    pub steps: Vec<Keys>,
    pub within: u64,
    pub timing: Timing,
}

pub struct Binding {
    pub rule: Rule,
    pub since: Option<u64>,
    pub holding: bool,
    /// Whether it was found down, and so does not repeat.
    resumed: bool,
    /// The presses since it last started from nothing.
    presses: Vec<Press>,
}

#[derive(Default)]
pub struct Seat {
    pub bindings: Vec<Binding>,
    pub edges: Vec<(u64, u8, EdgeKind)>,
    /// The actions whose last edge was not a release.
    pressed: BTreeSet<u8>,
}

impl Seat {
    pub fn bind(&mut self, rule: Rule) {
        if self.bindings.iter().all(|binding| binding.rule != rule) {
            self.bindings.push(Binding {
                rule,
                since: None,
                holding: false,
                resumed: false,
                presses: Vec::new(),
            });
        }
    }

    pub fn unbind(&mut self, time: u64, action: u8) {
        self.edges.extend(self.pressed.remove(&action).then_some((time, action, Released)));
        self.bindings.retain(|binding| binding.rule.action != action);
    }

    pub fn names(&self, key: &str) -> bool {
        self.bindings.iter().flat_map(|b| b.rule.steps.iter().flatten()).any(|name| means(name, key))
    }

    pub fn held(&self, action: u8) -> bool {
        self.bindings.iter().any(|binding| binding.rule.action == action && binding.holding)
    }

    fn set(&mut self, index: usize, holding: bool, time: u64) {
        let action = self.bindings[index].rule.action;
        self.bindings[index].holding = holding;
        if holding && self.pressed.insert(action) || !self.held(action) && self.pressed.remove(&action) {
            self.edges.push((time, action, if holding { Pressed } else { Released }));
        }
    }

    /// The clock reaches `time`, before any event of that millisecond.
    pub fn reach(&mut self, time: u64) {
        for index in 0..self.bindings.len() {
            let Binding { rule, since, resumed, .. } = &self.bindings[index];
            let (Some(since), Timing::Hold(wait, repeat), false) = (since, rule.timing, resumed) else {
                continue;
            };
            if time == since + wait {
                self.set(index, true, time);
            } else if let Some((delay, interval)) = repeat
                && time.checked_sub(since + wait + delay).is_some_and(|late| late % interval == 0)
            {
                self.edges.push((time, rule.action, Repeated));
            }
        }
    }

    fn chords_completed_by(&self, press: &Press) -> Vec<Keys> {
        let steps = self.bindings.iter().map(|binding| &binding.rule.steps);
        steps.filter(|s| s.len() == 1 && completes(press, &s[0])).map(|s| s[0].clone()).collect()
    }

    /// The actions that a press, just taken in, is consumed for, if it is consumed.
    pub fn purposes(&self, press: &Press) -> Option<Vec<u8>> {
        let has_key = |steps: &[Keys]| steps.len() == 1 && steps[0].iter().any(|name| means(name, press.key));
        let users = || self.bindings.iter().filter(|binding| has_key(&binding.rule.steps));
        let served = users().filter(|binding| binding.since.is_some()).map(|binding| binding.rule.action);
        users().any(|binding| all_down(&binding.rule.steps[0], &press.after)).then(|| served.collect())
    }

    /// Goes through an old press again, in silence.
    pub fn resume(&mut self, press: &Press, purposes: Option<&[u8]>) {
        let chords = self.chords_completed_by(press);
        for binding in &mut self.bindings {
            if let ([step], Timing::Hold(0, _)) = (&binding.rule.steps[..], binding.rule.timing)
                && chords.contains(step)
                && !chords.iter().any(|chord| contains(chord, step))
                && purposes.is_none_or(|actions| actions.contains(&binding.rule.action))
            {
                (binding.since, binding.holding, binding.resumed) = (Some(press.time), true, true);
            }
        }
    }

    pub fn press(&mut self, press: &Press) {
        let chords = self.chords_completed_by(press);
        for index in 0..self.bindings.len() {
            let Binding { rule, since, presses, .. } = &mut self.bindings[index];
            presses.push(press.clone());
            let outdone = rule.steps.len() == 1 && chords.iter().any(|chord| contains(chord, &rule.steps[0]));
            if since.is_none() && !outdone && ends_with(presses, &rule.steps, rule.within) {
                *since = Some(press.time);
                if let Timing::Hold(0, _) = rule.timing {
                    self.set(index, true, press.time);
                }
            }
        }
    }

    /// Only `down` is still down.
    pub fn release(&mut self, time: u64, down: &Keys, by_hand: bool) {
        let mut tapped = Vec::new();
        for index in 0..self.bindings.len() {
            let Binding { rule, since, presses, .. } = &mut self.bindings[index];
            if let Some(since) = since.take_if(|_| !all_down(&rule.steps[rule.steps.len() - 1], down)) {
                if matches!(rule.timing, Timing::Tap(limit) if by_hand && time - since < limit) {
                    tapped.push(index);
                }
                presses.clear();
                self.bindings[index].resumed = false;
                self.set(index, false, time);
            }
        }
        for holding in [true, false] {
            tapped.iter().for_each(|&index| self.set(index, holding, time));
        }
    }

    pub fn reset_sequences(&mut self) {
        self.bindings.iter_mut().for_each(|binding| binding.presses.clear());
    }
}
