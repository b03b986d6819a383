//! Finds the bindings that a button presses or releases. Actions are only numbers here.

mod binding;
mod down;
mod progress;
mod resuming;
mod tally;
mod timers;

use std::time::Duration;

use binding::Binding;
use down::Hearing;
pub(crate) use down::{Down, Held};
use foldhash::HashMap;
use tally::Tally;
pub(crate) use tally::Voice;

use crate::controls::Actions;
use crate::press::Press;
use crate::{Button, Chord, EdgeKind};

#[derive(Clone, Debug, Default)]
pub(crate) struct Matcher {
    bindings: Vec<Binding>,
    /// For each name of a button, the bindings that use it. No others are looked at for its events.
    by_name: HashMap<Button, Vec<usize>>,
    pub(crate) down: Down,
    tally: Tally,
    /// The bindings that wait for a time.
    timers: Vec<usize>,
    /// The bindings that the current press or release concerns; a field so that its memory is reused.
    concerned: Vec<usize>,
    /// The actions that the current event has tapped. They wait until its releases are out.
    tapped: Vec<usize>,
}

impl Matcher {
    pub(crate) fn bind(&mut self, action: usize, chord: Chord) {
        self.add(Binding::new(action, chord));
    }

    fn add(&mut self, binding: Binding) {
        let index = self.bindings.len();
        for name in binding.chord.buttons() {
            let users = self.by_name.entry(name).or_default();
            if users.last() != Some(&index) {
                users.push(index);
                self.concerned.reserve(2 * users.len());
            }
        }
        self.timers.extend(binding.due.map(|_| index));
        self.timers.reserve(index + 1);
        self.tapped.reserve(index + 1);
        self.bindings.push(binding);
    }

    /// Removes the bindings of `action` that `keep` refuses, and lets go of what they held.
    pub(crate) fn retain(
        &mut self,
        action: usize,
        mut keep: impl FnMut(&Chord) -> bool,
        time: Duration,
        actions: &mut Actions,
    ) {
        self.by_name.clear();
        self.timers.clear();
        for mut binding in std::mem::take(&mut self.bindings) {
            if binding.action != action || keep(&binding.chord) {
                self.add(binding);
            } else if let Some(kind) = binding.end() {
                actions.record(time, action, kind);
            }
        }
    }

    /// Whether any chord has this button.
    pub(crate) fn uses(&self, press: &Press) -> bool {
        press.names().any(|name| self.by_name.contains_key(&name))
    }

    /// Whether this button, were it pressed, would leave all those of a one-step chord down.
    pub(crate) fn would_claim(&self, name: Button) -> bool {
        let mut users = self.by_name.get(&name).into_iter().flatten().map(|&index| &self.bindings[index]);
        let ready = |&other: &Button| other == name || self.down.shows(other);
        users.any(|user| user.progress.is_none() && user.chord.last_step().buttons().iter().all(ready))
    }

    pub(crate) fn reset_sequences(&mut self) {
        self.tally.add(Voice::Plain);
    }

    fn gather(&mut self, press: &Press) {
        self.concerned.clear();
        self.concerned.extend(press.names().filter_map(|name| self.by_name.get(&name)).flatten());
        self.concerned.sort_unstable();
        self.concerned.dedup();
    }

    /// Fires the bindings that `press`, which is already in `down`, completes.
    pub(crate) fn press(&mut self, press: &Press, voice: Voice, time: Duration, actions: &mut Actions) {
        let Some(place) = self.down.0.iter().position(|held| held.press == *press) else { return };
        let new = self.down.0[place];
        self.tally.add(voice);
        self.gather(press);
        let (mut longest, mut claims) = (0, false);
        self.concerned.retain(|&index| {
            let Binding { chord, since, progress, .. } = &mut self.bindings[index];
            if let Some(progress) = progress {
                progress.catch_up(&self.tally, voice);
                return since.is_none() && progress.advance(chord, &self.down, &new, time);
            }
            let step = chord.last_step();
            let down = !new.veil.claimed && self.down.holds(step, Hearing::Unclaimed);
            let completed = down && since.is_none() && self.down.completed(step, Hearing::Unclaimed, &new);
            claims |= down && (!new.veil.typed || step.is_shortcut());
            longest = longest.max(if completed { step.buttons().len() } else { 0 });
            completed
        });
        self.down.0[place].claims = claims;
        for &index in &self.concerned {
            if !self.is_outdone(index, longest) {
                let binding = &mut self.bindings[index];
                if let Some(kind) = binding.begin(time) {
                    actions.record(time, binding.action, kind);
                }
                self.timers.extend(binding.due.map(|_| index));
            }
        }
    }

    /// Whether a one-step chord is contained in another that the same press completed.
    ///
    /// `longest` is the most buttons that any of those has, which usually settles it with no search.
    fn is_outdone(&self, index: usize, longest: usize) -> bool {
        let only_step = |index: usize| match self.bindings[index].chord.steps() {
            [step] => Some(step),
            _ => None,
        };
        only_step(index).is_some_and(|step| {
            let mut rivals = self.concerned.iter().filter_map(|&rival| only_step(rival));
            step.buttons().len() < longest && rivals.any(|rival| self.down.contains(rival, step))
        })
    }

    /// Ends the bindings that needed `press`. Only a button that the player let go of, `by_hand`, makes a tap.
    pub(crate) fn release(&mut self, press: &Press, by_hand: bool, time: Duration, actions: &mut Actions) {
        self.down.0.retain(|held| held.press != *press);
        self.gather(press);
        for &index in &self.concerned {
            let binding = &mut self.bindings[index];
            if binding.since.is_some() && !self.down.holds(binding.chord.last_step(), binding.hearing()) {
                self.tapped.extend((by_hand && binding.taps(time)).then_some(binding.action));
                if let Some(kind) = binding.end() {
                    actions.record(time, binding.action, kind);
                }
            }
        }
        self.drop_idle_timers();
    }

    pub(crate) fn fire_taps(&mut self, time: Duration, actions: &mut Actions) {
        for kind in [EdgeKind::Pressed, EdgeKind::Released] {
            self.tapped.iter().for_each(|&action| actions.record(time, action, kind));
        }
        self.tapped.clear();
    }
}
