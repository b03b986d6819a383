//! What a machine takes over from the one before it, worked out ahead so that the audio thread only copies.

use super::{Lineage, Program, StepLayout};
use crate::unit::Unit;

/// Every pair is an old index and a new one.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Carry {
    /// The first words, and how many.
    pub state: Vec<(u32, u32, u32)>,
    pub dials: Vec<(u32, u32)>,
    pub objects: Vec<(u32, u32)>,
    /// Objects that are made anew, and then go on from where the old ones are: revised nodes, and new twins.
    pub revised: Vec<(u32, u32)>,
    pub polys: Vec<(u32, u32, Carry)>,
    /// Some node that is kept has to start afresh, which would click in a blend.
    pub rough: bool,
}

/// A number that an edit has changed.
#[derive(Clone, Copy)]
pub(crate) struct Retarget {
    /// The instrument in whose voice the dial is.
    pub poly: Option<u32>,
    pub dial: u32,
    pub value: f32,
}

impl Carry {
    pub fn between(new: &Program, old: &Program, lineage: &Lineage) -> Self {
        let mut carry = Self { dials: Vec::with_capacity(new.dials.len()), ..Self::default() };
        for (step, before) in lineage.kept() {
            let (to, from) = (&new.steps[step], &old.steps[before]);
            // Most steps have at most a dial, or some words of state.
            let is_plain =
                new.histories.is_empty() && to.twin.is_none() && to.waits.is_empty() && from.waits.is_empty();
            match (&new.blueprint.units[step], from.part.zip(to.part)) {
                (Unit::Dsp(_), None) if is_plain => carry.add_state(from, to),
                (Unit::Number(_) | Unit::Param(_), Some(dials)) if is_plain => carry.dials.push(dials),
                _ => carry.add_step(new, old, lineage, step, before),
            }
        }
        carry
    }

    #[inline(never)]
    fn add_step(&mut self, new: &Program, old: &Program, lineage: &Lineage, step: usize, before: usize) {
        let (to, from) = (&new.steps[step], &old.steps[before]);
        let is_revised = new.blueprint.units[step].revises(&old.blueprint.units[before]);
        match (&new.blueprint.units[step], from.part.zip(to.part)) {
            (Unit::Dsp(_), _) => self.add_node(new, old, from, to, is_revised),
            (Unit::Poly(_), Some((from, to))) => {
                let (old, new) = (&old.polys[from as usize].voice, &new.polys[to as usize].voice);
                let inner = Self::between(new, old, &lineage.voices[&step]);
                self.rough |= inner.rough;
                self.polys.push((from, to, inner));
            }
            (_, dials) => self.dials.extend(dials),
        }
        self.add_waits(new, old, from, to);
        self.add_histories(new, old, from, to);
        let Some(twin) = &to.twin else { return };
        match &from.twin {
            Some(old_twin) => {
                self.add_node(new, old, old_twin, twin, is_revised);
                self.add_waits(new, old, old_twin, twin);
                self.add_histories(new, old, old_twin, twin);
            }
            None => self.add_copy(new, old, from, twin),
        }
    }

    fn add_node(
        &mut self,
        new: &Program,
        old: &Program,
        from: &StepLayout,
        to: &StepLayout,
        is_revised: bool,
    ) {
        match from.part.zip(to.part) {
            None => self.add_state(from, to),
            Some(pair) if is_revised => self.revised.push(pair),
            Some(pair) => self.add_object(new, old, pair),
        }
    }

    fn add_waits(&mut self, new: &Program, old: &Program, from: &StepLayout, to: &StepLayout) {
        self.rough |= from.waits.len() != to.waits.len();
        for pair in from.waits.clone().zip(to.waits.clone()) {
            self.add_object(new, old, pair);
        }
    }

    /// A new twin starts as a copy of the step that has been running alone.
    fn add_copy(&mut self, new: &Program, old: &Program, from: &StepLayout, twin: &StepLayout) {
        self.add_state(from, twin);
        self.add_histories(new, old, from, twin);
        let objects = from.waits.clone().zip(twin.waits.clone()).chain(from.part.zip(twin.part));
        self.revised.extend(objects.filter(|&pair| fits(new, old, pair)));
    }

    /// A channel that is new takes after the last old one, as the up-mix of its input does.
    #[inline]
    fn add_state(&mut self, from: &StepLayout, to: &StepLayout) {
        let words = to.state.1;
        if words == 0 {
            return;
        }
        for channel in 0..u32::from(to.channels) {
            let old_channel = channel.min(u32::from(from.channels) - 1);
            self.state.push((from.state.0 + old_channel * words, to.state.0 + channel * words, words));
        }
    }

    fn add_object(&mut self, new: &Program, old: &Program, pair: (u32, u32)) {
        if fits(new, old, pair) {
            self.objects.push(pair);
        } else {
            self.rough = true;
        }
    }

    fn add_histories(&mut self, new: &Program, old: &Program, from: &StepLayout, to: &StepLayout) {
        let word = |program: &Program, operand: u32| {
            let found = program.histories.binary_search_by_key(&operand, |history| history.0).ok()?;
            Some(program.histories[found].1)
        };
        let (channels, old_channels) = (u32::from(to.channels), u32::from(from.channels));
        for (index, operand) in (0..).zip(to.outputs.clone()) {
            let Some(new_word) = word(new, operand) else { continue };
            let (output, channel) = (index / channels, index % channels);
            let before = from.outputs.start + output * old_channels + channel.min(old_channels - 1);
            self.state.extend(word(old, before).map(|old_word| (old_word, new_word, 1)));
        }
    }
}

/// Whether a new object has the shape of an old one.
fn fits(new: &Program, old: &Program, (from, to): (u32, u32)) -> bool {
    let (before, after) = (&old.objects[from as usize], &new.objects[to as usize]);
    (before.channels, before.wait) == (after.channels, after.wait)
}

impl Lineage {
    /// Pairs of a new step and its old one.
    fn kept(&self) -> impl Iterator<Item = (usize, usize)> {
        self.old_step.iter().enumerate().filter_map(|(step, old)| Some((step, (*old)?)))
    }

    /// The numbers that differ between two blueprints, as dials of `program`, which has the new one's steps.
    ///
    /// A parameter whose stated value is unchanged keeps the one that the game has given it.
    pub fn retargets(
        &self,
        program: &Program,
        new: &super::Blueprint,
        old: &super::Blueprint,
    ) -> Vec<Retarget> {
        let mut retargets = Vec::new();
        for (step, before) in self.kept() {
            let part = || program.steps[step].part;
            match (&new.units[step], &old.units[before]) {
                (Unit::Number(value) | Unit::Param(value), Unit::Number(was) | Unit::Param(was))
                    if value != was =>
                {
                    retargets.extend(part().map(|dial| Retarget { poly: None, dial, value: *value }));
                }
                (Unit::Poly(_), _) => {
                    let Some(part) = part() else { continue };
                    let voice = &program.polys[part as usize].voice;
                    let inner = self.voices[&step].retargets(voice, &new.voices[&step], &old.voices[&before]);
                    retargets
                        .extend(inner.into_iter().map(|retarget| Retarget { poly: Some(part), ..retarget }));
                }
                _ => {}
            }
        }
        retargets
    }
}
