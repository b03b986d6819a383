//! What a program fades while an edit takes effect, beyond the edges that its plan marks.

use foldhash::{HashMap, HashSet};
use patchlight_graph::{Fade, Read, Step};

use super::{Blueprint, Lineage};
use crate::unit::{Code, Unit};

pub(crate) struct Fading {
    /// By step: it starts with no memory, so the sound that it will give back later must start gently.
    fresh: Vec<bool>,
    /// The indices of the reads that fade.
    cut: HashSet<usize>,
    direction: Fade,
    /// By the step of each instrument that is kept.
    pub voices: HashMap<usize, Fading>,
}

impl Fading {
    /// For a blend, whose plan marks all the edges that fade.
    pub fn of_blend(from_old: &Lineage) -> Self {
        let voices = from_old.voices.iter().map(|(&step, voice)| (step, Self::of_blend(voice))).collect();
        Self { voices, ..Self::new(from_old.old_step.iter().map(Option::is_none).collect(), Fade::In) }
    }

    /// For an edit that cannot be blended: what to fade out in the old blueprint, and then in, in the new one.
    ///
    /// Only the edges that would jump are faded, so the rest of the patch plays on.
    pub fn of_swap(new: &Blueprint, old: &Blueprint) -> (Self, Self) {
        let diff = new.plan.diff(&old.plan);
        let restarts = |step: Step<'_>| {
            let is_object =
                matches!(&new.units[step.index()], Unit::Dsp(dsp) if matches!(dsp.code, Code::Slices(_)));
            diff.old_step(step)
                .is_none_or(|before| is_object && before.output(0).class() != step.output(0).class())
        };
        let mut out = Self::new(vec![false; old.plan.len()], Fade::Out);
        let mut back = Self::new(new.plan.steps().map(restarts).collect(), Fade::In);
        for step in new.plan.steps() {
            let Some(before) = diff.old_step(step) else { continue };
            let waits_stay = waits(step, new).eq(waits(before, old));
            out.cut.extend(before.reads().map(Read::index));
            back.cut.extend(step.reads().map(Read::index));
            for (read, old_read) in diff.kept_reads(step) {
                let keeps_time = waits_stay || (new.wait(step, read) == 0 && old.wait(before, old_read) == 0);
                if keeps_time && !back.is_fresh(read.value().step()) {
                    out.cut.remove(&old_read.index());
                    back.cut.remove(&read.index());
                }
            }
            if let (Some(new), Some(old)) = (new.voices.get(&step.index()), old.voices.get(&before.index())) {
                let (voice_out, voice_back) = Self::of_swap(new, old);
                out.voices.insert(before.index(), voice_out);
                back.voices.insert(step.index(), voice_back);
            }
        }
        (out, back)
    }

    pub fn is_fresh(&self, step: Step<'_>) -> bool {
        self.fresh[step.index()]
    }

    pub fn fresh_steps(&self) -> impl Iterator<Item = usize> {
        self.fresh.iter().enumerate().filter(|(_, is_fresh)| **is_fresh).map(|(step, _)| step)
    }

    /// How an edge fades in a swap, if it does.
    pub fn of_edge(&self, read: Read<'_>) -> Option<Fade> {
        (!self.cut.is_empty() && self.cut.contains(&read.index())).then_some(self.direction)
    }

    fn new(fresh: Vec<bool>, direction: Fade) -> Self {
        Self { fresh, cut: HashSet::default(), direction, voices: HashMap::default() }
    }
}

/// The input, length and channels of each line that holds back one of a step's reads.
fn waits<'a>(step: Step<'a>, blueprint: &'a Blueprint) -> impl Iterator<Item = (usize, u64, u64)> {
    let line = move |read: Read<'_>| (read.input(), blueprint.wait(step, read), read.value().class().0);
    step.reads().map(line).filter(|line| line.1 > 0)
}
