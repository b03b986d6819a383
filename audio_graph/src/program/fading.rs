//! What a program fades while an edit takes effect, beyond the edges that its plan marks.

use foldhash::{HashMap, HashSet};
use patchlight_graph::{Fade, Read, Step};

use super::{Blueprint, Lineage};
use crate::unit::{Code, Unit};

/// A step, its input, the value that it reads, and whether that is delayed.
type Edge = (usize, usize, usize, bool);

fn edge(step: Step<'_>, read: Read<'_>) -> Edge {
    (step.index(), read.input(), read.value().index(), read.is_delayed())
}

pub(crate) struct Fading {
    /// By step: it starts with no memory, so the sound that it will give back later must start gently.
    fresh: Vec<bool>,
    cut: HashSet<Edge>,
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
            let is_smooth = |step: Step<'_>, read: Read<'_>, blueprint: &Blueprint| {
                waits_stay || blueprint.wait(step, read) == 0
            };
            out.cut.extend(before.reads().map(|read| edge(before, read)));
            let smooth: HashSet<Edge> = before
                .reads()
                .filter(|&read| is_smooth(before, read, old))
                .map(|read| edge(before, read))
                .collect();
            for read in step.reads() {
                let port = step.node().node_type().inputs()[read.input()].name();
                let old_ends = before.node().node_type().input_index(port).zip(diff.old_value(read.value()));
                let old_edge =
                    old_ends.map(|(input, value)| (before.index(), input, value.index(), read.is_delayed()));
                match old_edge.filter(|old_edge| smooth.contains(old_edge)) {
                    Some(old_edge) if is_smooth(step, read, new) && !back.is_fresh(read.value().step()) => {
                        out.cut.remove(&old_edge)
                    }
                    _ => back.cut.insert(edge(step, read)),
                };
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

    /// How an edge fades in a swap, if it does.
    pub fn of_edge(&self, step: Step<'_>, read: Read<'_>) -> Option<Fade> {
        (!self.cut.is_empty() && self.cut.contains(&edge(step, read))).then_some(self.direction)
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
