//! What a machine takes over from the one before it, worked out ahead so that the audio thread only copies.

use super::{Lineage, Program, StepLayout};
use crate::unit::Unit;

/// Every pair is an old index and a new one.
#[derive(Default)]
pub(crate) struct Carry {
    /// The first words, and how many.
    pub state: Vec<(u32, u32, u32)>,
    pub dials: Vec<(u32, u32)>,
    pub objects: Vec<(u32, u32)>,
    /// Objects that are made anew, and then go on from where the old ones are.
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
            let parts = from.part.zip(to.part);
            match (&new.blueprint.units[step], parts) {
                (Unit::Dsp(_), None) => carry.add_state(from, to),
                (unit, Some(pair)) if unit.revises(&old.blueprint.units[before]) => carry.revised.push(pair),
                (Unit::Dsp(_), Some(pair)) => carry.add_object(new, old, pair),
                (Unit::Poly(_), Some((from, to))) => {
                    let (old, new) = (&old.polys[from as usize].voice, &new.polys[to as usize].voice);
                    let inner = Self::between(new, old, &lineage.voices[&step]);
                    carry.rough |= inner.rough;
                    carry.polys.push((from, to, inner));
                }
                (_, dials) => carry.dials.extend(dials),
            }
            carry.rough |= from.waits.len() != to.waits.len();
            from.waits.clone().zip(to.waits.clone()).for_each(|pair| carry.add_object(new, old, pair));
        }
        carry.add_histories(new, old, lineage);
        carry
    }

    /// A channel that is new takes after the last old one, as the up-mix of its input does.
    fn add_state(&mut self, from: &StepLayout, to: &StepLayout) {
        let words = to.state.1;
        for channel in (0..to.channels as u32).filter(|_| words > 0) {
            let old_channel = channel.min(from.channels as u32 - 1);
            self.state.push((from.state.0 + old_channel * words, to.state.0 + channel * words, words));
        }
    }

    fn add_object(&mut self, new: &Program, old: &Program, (from, to): (u32, u32)) {
        let (before, after) = (&old.objects[from as usize], &new.objects[to as usize]);
        if (before.channels, before.wait) == (after.channels, after.wait) {
            self.objects.push((from, to));
        } else {
            self.rough = true;
        }
    }

    fn add_histories(&mut self, new: &Program, old: &Program, lineage: &Lineage) {
        let mut histories = new.histories.iter();
        for value in new.blueprint.plan.histories() {
            let before = lineage.old_step[value.step().index()].map(|step| &old.steps[step]);
            for (channel, &(_, word)) in histories.by_ref().take(value.class().0 as usize).enumerate() {
                let Some(from) = before else { continue };
                let operand = from.outputs.start
                    + (value.output() * from.channels + channel.min(from.channels - 1)) as u32;
                if let Ok(found) = old.histories.binary_search_by_key(&operand, |history| history.0) {
                    self.state.push((old.histories[found].1, word, 1));
                }
            }
        }
    }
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
