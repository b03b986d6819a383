//! Finds the bindings that an event presses or releases. Actions are only numbers here.

mod down;
mod progress;

use std::time::Duration;

use down::Down;
use foldhash::HashMap;
use progress::Progress;

use crate::{Button, Chord};

#[derive(Clone, Debug, Default)]
pub(crate) struct Matcher {
    bindings: Vec<Binding>,
    /// For each real button, the bindings that use it, in order. No others are looked at for its events.
    by_button: HashMap<Button, Vec<usize>>,
    down: Down,
    /// Those of `down` that no input above claimed. One-step chords are made of these alone.
    unclaimed: Down,
    /// Counts presses and blurs. By a gap in the count, a sequence learns of those that it was not shown.
    serial: u64,
    /// The bindings that the current press completes; a field so that its memory is reused.
    completed: Vec<usize>,
}

#[derive(Clone, Debug)]
struct Binding {
    action: usize,
    chord: Chord,
    held: bool,
    /// `None` for a one-step chord.
    progress: Option<Progress>,
}

impl Matcher {
    pub(crate) fn bind(&mut self, action: usize, chord: Chord) {
        let progress = (chord.steps().len() > 1).then(|| Progress::new(&chord));
        self.add(Binding { action, chord, held: false, progress });
    }

    fn add(&mut self, binding: Binding) {
        let index = self.bindings.len();
        let buttons = binding.chord.steps().iter().flat_map(|step| step.buttons());
        for button in buttons.flat_map(|button| button.sources()) {
            let users = self.by_button.entry(button).or_default();
            if users.last() != Some(&index) {
                users.push(index);
                self.completed.reserve(users.len());
            }
        }
        self.bindings.push(binding);
    }

    /// Removes the bindings of `action`, and calls `released` once for each that was held.
    pub(crate) fn unbind(&mut self, action: usize, mut released: impl FnMut(usize)) {
        self.by_button.values_mut().for_each(Vec::clear);
        for binding in std::mem::take(&mut self.bindings) {
            if binding.action != action {
                self.add(binding);
            } else if binding.held {
                released(action);
            }
        }
    }

    pub(crate) fn chords(&self, action: usize) -> impl Iterator<Item = &Chord> {
        self.bindings.iter().filter(move |binding| binding.action == action).map(|binding| &binding.chord)
    }

    pub(crate) fn is_down(&self, button: Button) -> bool {
        button.sources().any(|source| self.unclaimed.contains(source))
    }

    /// Calls `pressed` with the action of each binding that the press fires, and says whether it claims the press.
    pub(crate) fn press(
        &mut self,
        button: Button,
        time: Duration,
        claimed: bool,
        mut pressed: impl FnMut(usize),
    ) -> bool {
        if !self.down.insert(button) {
            return false;
        }
        if !claimed {
            self.unclaimed.insert(button);
        }
        self.serial += 1;
        let (mut longest, mut claims) = (0, false);
        for &index in self.by_button.get(&button).into_iter().flatten() {
            let Binding { chord, held, progress, .. } = &mut self.bindings[index];
            if let Some(progress) = progress {
                if !*held && progress.advance(chord, &self.down, button, time, self.serial) {
                    self.completed.push(index);
                }
            } else if !claimed && self.unclaimed.holds(chord.last_step()) {
                claims = true;
                if !*held && self.unclaimed.completed(chord.last_step(), button) {
                    self.completed.push(index);
                    longest = longest.max(chord.last_step().buttons().len());
                }
            }
        }
        for &index in &self.completed {
            if !self.is_outdone(index, longest) {
                self.bindings[index].held = true;
                pressed(self.bindings[index].action);
            }
        }
        self.completed.clear();
        claims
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
            let mut rivals = self.completed.iter().filter_map(|&rival| only_step(rival));
            step.buttons().len() < longest && rivals.any(|rival| rival.extends(step))
        })
    }

    /// Calls `released` with the action of each binding that the release ends.
    pub(crate) fn release(&mut self, button: Button, mut released: impl FnMut(usize)) {
        self.down.remove(button);
        self.unclaimed.remove(button);
        for &index in self.by_button.get(&button).into_iter().flatten() {
            let binding = &mut self.bindings[index];
            let down = if binding.progress.is_some() { &self.down } else { &self.unclaimed };
            if binding.held && !down.holds(binding.chord.last_step()) {
                binding.held = false;
                released(binding.action);
            }
        }
    }

    pub(crate) fn release_all(&mut self, mut released: impl FnMut(usize)) {
        self.serial += 1;
        while let Some(button) = self.down.oldest() {
            self.release(button, &mut released);
        }
    }
}
