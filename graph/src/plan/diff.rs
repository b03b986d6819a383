use std::cmp::Reverse;

use foldhash::HashMap;

use super::NONE;
use super::matching::{Pairs, pair_steps};
use crate::{Fade, Place, Plan, Read, Step, Value};

/// What changed between two plans, which may come from one graph or from two.
///
/// A named node is the same node if its name and its type's name are. Unnamed nodes are matched by id where the
/// plans come from one graph, and otherwise by what they read, what reads them, and their
/// [detail](crate::Node::detail).
#[derive(Clone, Debug)]
pub struct Diff<'a> {
    pub(super) new: &'a Plan,
    pub(super) old: &'a Plan,
    pub(super) pairs: Pairs,
}

impl Plan {
    /// How this plan differs from the one before it.
    pub fn diff<'a>(&'a self, old: &'a Plan) -> Diff<'a> {
        Diff { new: self, old, pairs: pair_steps(self, old) }
    }
}

impl<'a> Diff<'a> {
    /// The old step whose state a step of the new plan should keep.
    #[inline]
    pub fn old_step(&self, new: Step<'_>) -> Option<Step<'a>> {
        partner(self.old, &self.pairs.old_of, new)
    }

    /// The new step that carries on a step of the old plan.
    #[inline]
    pub fn new_step(&self, old: Step<'_>) -> Option<Step<'a>> {
        partner(self.new, &self.pairs.new_of, old)
    }

    /// The old value whose history a value of the new plan should keep.
    pub fn old_value(&self, new: Value<'_>) -> Option<Value<'a>> {
        same_output(self.old_step(new.step())?, new)
    }

    /// The steps that only the new plan has.
    pub fn added(&self) -> impl Iterator<Item = Step<'a>> {
        self.new.steps().filter(|&step| self.old_step(step).is_none())
    }

    /// The steps that only the old plan has.
    pub fn removed(&self) -> impl Iterator<Item = Step<'a>> {
        self.old.steps().filter(|&step| self.new_step(step).is_none())
    }

    /// The kept steps of the new plan, with each input of theirs that reads something else than before.
    pub fn rewired(&self) -> impl Iterator<Item = (Step<'a>, usize)> {
        self.new.steps().flat_map(move |step| {
            let inputs = 0..step.node().node_type().inputs().len();
            inputs.filter(move |&input| self.is_rewired(step, input)).map(move |input| (step, input))
        })
    }

    /// The edges into a step of the new plan that the old plan has too, each as its new read and its old one.
    ///
    /// Such an edge brings the same value with the same delay to an input of the same name, at any place in its fan-in.
    pub fn kept_reads<'r>(&self, new: Step<'r>) -> Vec<(Read<'r>, Read<'a>)> {
        let Some(old) = self.old_step(new) else { return Vec::new() };
        if self.reads_the_same(new, old) {
            return new.reads().zip(old.reads()).collect();
        }
        let mut unpaired: HashMap<_, Vec<Read<'a>>> = HashMap::default();
        for read in old.reads() {
            unpaired.entry((read.input(), (read.value().index(), read.is_delayed()))).or_default().push(read);
        }
        let pair = |read: Read<'r>| {
            let edge = (same_input(old, new, read.input())?, self.in_old_terms(read)?);
            Some((read, unpaired.get_mut(&edge)?.pop()?))
        };
        new.reads().filter_map(pair).collect()
    }

    /// For each of the new plan's [slots](Plan::slots), the old slot whose storage it should take over.
    ///
    /// The slots that have the most values in common are paired first, so that few values move. No old slot is given
    /// twice, and each has the class of its new one.
    pub fn old_slots(&self) -> Vec<Option<usize>> {
        let mut shared: HashMap<(usize, usize), usize> = HashMap::default();
        for value in self.new.values() {
            if let (Place::Slot(new), Some(Place::Slot(old))) =
                (value.place(), self.old_value(value).map(Value::place))
                && self.new.slots[new] == self.old.slots[old]
            {
                *shared.entry((new, old)).or_default() += 1;
            }
        }
        let mut pairs = Vec::from_iter(shared);
        pairs.sort_unstable_by_key(|&(slots, count)| (Reverse(count), slots));
        let (mut old_slots, mut is_taken) =
            (vec![None; self.new.slots.len()], vec![false; self.old.slots.len()]);
        for ((new, old), _) in pairs {
            if old_slots[new].is_none() && !is_taken[old] {
                old_slots[new] = Some(old);
                is_taken[old] = true;
            }
        }
        old_slots
    }

    /// Whether the plans have the same nodes, ports, edges and roots. Payloads may still differ.
    pub fn is_empty(&self) -> bool {
        let same_ports = |step: Step<'_>| {
            self.old_step(step).is_some_and(|old| old.node().node_type() == step.node().node_type())
        };
        self.new.len() == self.old.len()
            && self.new.steps().all(same_ports)
            && self.new.roots().map(|root| self.pairs.old_of[root.index()]).eq(self.old.roots.iter().copied())
            && self.rewired().next().is_none()
    }

    /// A quick proof, good for most steps, that no input is rewired.
    pub(super) fn reads_the_same(&self, step: Step<'_>, old: Step<'_>) -> bool {
        let same = |(now, before): (Read<'_>, Read<'_>)| {
            now.input() == before.input()
                && self.in_old_terms(now) == Some((before.value().index(), before.is_delayed()))
        };
        step.node().node_type() == old.node().node_type()
            && step.reads().len() == old.reads().len()
            && step.reads().zip(old.reads()).all(same)
    }

    /// Merges the old and the new fan-in of an input so that each keeps its order. Edges that both have in that
    /// order do not fade. The reads that fade out are the old plan's, and the others the new one's.
    pub(super) fn merged_reads<'r>(
        &self,
        old: Step<'r>,
        new: Step<'r>,
        input: usize,
    ) -> Vec<(Read<'r>, Option<Fade>)> {
        let before: Vec<_> =
            same_input(old, new, input).into_iter().flat_map(|input| old.reads_at(input)).collect();
        let mut positions: HashMap<_, Vec<usize>> = HashMap::default();
        for (position, read) in before.iter().enumerate() {
            positions.entry((read.value().index(), read.is_delayed())).or_default().push(position);
        }
        let fade_out = |&read| (read, Some(Fade::Out));
        let (mut reads, mut merged) = (Vec::new(), 0);
        for read in new.reads_at(input) {
            let equal = self.in_old_terms(read).and_then(|key| positions.get(&key));
            match equal.and_then(|equal| equal.get(equal.partition_point(|&position| position < merged))) {
                Some(&position) => {
                    reads.extend(before[merged..position].iter().map(fade_out));
                    reads.push((read, None));
                    merged = position + 1;
                }
                None => reads.push((read, Some(Fade::In))),
            }
        }
        reads.extend(before[merged..].iter().map(fade_out));
        reads
    }

    fn is_rewired(&self, step: Step<'_>, input: usize) -> bool {
        let Some(old) = self.old_step(step) else { return false };
        let now = step.reads_at(input).map(|read| self.in_old_terms(read));
        match same_input(old, step, input) {
            Some(input) => {
                !now.eq(old.reads_at(input).map(|read| Some((read.value().index(), read.is_delayed()))))
            }
            None => now.len() > 0,
        }
    }

    /// The old value that a new read reads, and whether it is delayed.
    fn in_old_terms(&self, read: Read<'_>) -> Option<(usize, bool)> {
        Some((self.old_value(read.value())?.index(), read.is_delayed()))
    }
}

#[inline]
fn partner<'a>(plan: &'a Plan, partners: &[u32], step: Step<'_>) -> Option<Step<'a>> {
    partners.get(step.index()).filter(|&&index| index != NONE).map(|&index| Step { plan, index })
}

/// The output of `step` that has the name of `like`'s.
pub(super) fn same_output<'a>(step: Step<'a>, like: Value<'_>) -> Option<Value<'a>> {
    let node_type = step.node().node_type();
    if node_type == like.step().node().node_type() {
        return Some(step.output(like.output()));
    }
    Some(step.output(node_type.output_index(like.port().name())?))
}

/// The input of `step` that has the name of an input of `like`.
fn same_input(step: Step<'_>, like: Step<'_>, input: usize) -> Option<usize> {
    let (node_type, like) = (step.node().node_type(), like.node().node_type());
    if node_type == like { Some(input) } else { node_type.input_index(like.inputs()[input].name()) }
}
