//! Decides which step of an old plan each step of a new one carries on.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::NONE;
use crate::{Plan, Read, Step};

/// The partner of each step on both sides, or [`NONE`].
#[derive(Clone, Debug)]
pub(super) struct Pairs {
    pub old_of: Vec<u32>,
    pub new_of: Vec<u32>,
    /// By node index in the new plan: no edit since the old plan has touched the node itself.
    pub is_kept: Vec<bool>,
}

pub(super) fn pair_steps(new: &Plan, old: &Plan) -> Pairs {
    let is_kept = new.shape.nodes_kept_from(&old.shape);
    let mut pairs = Pairs { old_of: vec![NONE; new.len()], new_of: vec![NONE; old.len()], is_kept };
    // After an edit of one graph, or in one that was built again in the same way, the nodes' indices settle nearly
    // everything without any hashing.
    let mut paired = 0;
    for (index, data) in (0..).zip(&new.steps[..new.len()]) {
        let Some(&before) = old.step_of.get(data.node as usize).filter(|&&before| before != NONE) else {
            continue;
        };
        let (step, before) = (Step { plan: new, index }, Step { plan: old, index: before });
        if pairs.is_kept[data.node as usize] || is_same_node(step, before) {
            pairs.join(step, before);
            paired += 1;
        }
    }
    if paired == old.len().min(new.len()) {
        return pairs;
    }
    pair_by_name(&mut pairs, new, old);

    let unsettled = |plan: &Plan, partners: &[u32]| {
        plan.steps().any(|step| partners[step.index()] == NONE && step.node().name().is_none())
    };
    if unsettled(new, &pairs.old_of) && unsettled(old, &pairs.new_of) {
        if wired_alike(&pairs, new, old) {
            new.steps().zip(old.steps()).for_each(|(step, before)| pairs.join(step, before));
        } else {
            pair_by_structure(&mut pairs, new, old);
        }
    }
    pairs
}

#[inline(never)]
fn is_same_node(new: Step<'_>, old: Step<'_>) -> bool {
    let (node, before) = (new.node(), old.node());
    (node.id() == before.id() || node.name().is_some())
        && node.name() == before.name()
        && (Arc::ptr_eq(&node.node_type().0, &before.node_type().0) || kind(new) == kind(old))
}

fn pair_by_name(pairs: &mut Pairs, new: &Plan, old: &Plan) {
    let unpaired = old.steps().filter(|step| pairs.new_of[step.index()] == NONE);
    let by_name: HashMap<&str, Step<'_>> =
        unpaired.filter_map(|step| Some((step.node().name()?, step))).collect();
    if by_name.is_empty() {
        return;
    }
    for step in new.steps() {
        if pairs.old_of[step.index()] == NONE
            && let Some(&before) = step.node().name().and_then(|name| by_name.get(name))
            && kind(before) == kind(step)
            && pairs.new_of[before.index()] == NONE
        {
            pairs.join(step, before);
        }
    }
}

fn identity(step: Step<'_>) -> (Option<&str>, (&str, u64)) {
    (step.node().name(), kind(step))
}

/// Whether the plans differ in nothing but details, step for step.
///
/// Fingerprints would take a setting that has become equal to another node's for a sign that the node has moved.
fn wired_alike(pairs: &Pairs, new: &Plan, old: &Plan) -> bool {
    let edge = |read: Read<'_>| (read.input(), read.value().index(), read.is_delayed());
    let alike = |(step, before): (Step<'_>, Step<'_>)| {
        [NONE, before.index].contains(&pairs.old_of[step.index()])
            && identity(step) == identity(before)
            && step.outputs().len() == before.outputs().len()
            && step.reads().map(edge).eq(before.reads().map(edge))
    };
    new.len() == old.len() && new.roots == old.roots && new.steps().zip(old.steps()).all(alike)
}

#[derive(Clone, Copy)]
enum Side {
    New,
    Old,
}

/// Pairs unnamed nodes, by the strongest evidence first.
fn pair_by_structure(pairs: &mut Pairs, new: &Plan, old: &Plan) {
    let prints = [fingerprints(new), fingerprints(old)];
    let print = |step: Step<'_>, side: Side| {
        step.node().name().is_none().then(|| prints[side as usize][step.index()])
    };

    // A tree of nodes that stands exactly once in each plan is the same tree, wherever it is plugged in.
    let mut counts: HashMap<u64, [u32; 2]> = HashMap::default();
    for side in [Side::New, Side::Old] {
        for &print in &prints[side as usize] {
            counts.entry(print).or_default()[side as usize] += 1;
        }
    }
    pairs.join_by(new.steps(), old.steps(), |_, step, side| {
        print(step, side).filter(|print| step.reads().len() > 0 && counts[print] == [1, 1])
    });
    pairs.join_by(new.roots(), old.roots(), |_, step, _| unnamed_type(step));
    pair_upstream(pairs, new, old, &print);
    pairs.join_by(new.steps(), old.steps(), |_, step, side| {
        print(step, side).filter(|_| step.reads().len() > 0)
    });

    // What is left is the same node if it has the same type and first source.
    pairs.join_by(new.steps(), old.steps(), |pairs, step, side| {
        let source = step.reads().next()?.value().step();
        let source = if let Side::New = side { pairs.old_of[source.index()] } else { source.index };
        Some((unnamed_type(step)?, source))
    });
    pair_upstream(pairs, new, old, &print);
    pairs.join_by(new.steps(), old.steps(), |_, step, side| print(step, side));
}

/// Pairs the sources that feed the same input of a pair: equal ones first, then any of one type, in order.
fn pair_upstream(pairs: &mut Pairs, new: &Plan, old: &Plan, print: &impl Fn(Step<'_>, Side) -> Option<u64>) {
    let mut pending: Vec<Step<'_>> = new.steps().filter(|step| pairs.old_of[step.index()] != NONE).collect();
    while let Some(step) = pending.pop() {
        let before = old.step(pairs.old_of[step.index()] as usize);
        for (input, port) in step.node().node_type().inputs().iter().enumerate() {
            let sources = step.reads_at(input).map(|read| read.value().step());
            let open: Vec<_> = sources.filter(|source| pairs.old_of[source.index()] == NONE).collect();
            if let (false, Some(input)) =
                (open.is_empty(), before.node().node_type().input_index(port.name()))
            {
                let earlier = before.reads_at(input).map(|read| read.value().step());
                pairs.join_by(open.iter().copied(), earlier.clone(), |_, step, side| print(step, side));
                pairs.join_by(open.iter().copied(), earlier, |_, step, _| unnamed_type(step));
                pending.extend(open.into_iter().filter(|source| pairs.old_of[source.index()] != NONE));
            }
        }
    }
}

fn kind(step: Step<'_>) -> (&str, u64) {
    let node_type = step.node().node_type();
    (node_type.name(), node_type.0.variant)
}

fn unnamed_type(step: Step<'_>) -> Option<(&str, u64)> {
    step.node().name().is_none().then(|| kind(step))
}

/// A hash of each step and of all the unnamed nodes upstream of it.
fn fingerprints(plan: &Plan) -> Vec<u64> {
    let hasher = FixedState::default();
    let mut prints: Vec<u64> = Vec::with_capacity(plan.len());
    for step in plan.steps() {
        let own = hasher.hash_one(identity(step));
        prints.push(match step.node().name() {
            Some(_) => own,
            None => step.reads().fold(hasher.hash_one((own, step.node().detail())), |print, read| {
                let source = (!read.is_cut()).then(|| prints[read.value().step().index()]);
                hasher.hash_one((print, read.input(), read.value().output(), read.is_delayed(), source))
            }),
        });
    }
    prints
}

impl Pairs {
    fn join(&mut self, new: Step<'_>, old: Step<'_>) {
        self.old_of[new.index()] = old.index;
        self.new_of[old.index()] = new.index;
    }

    /// Pairs single steps that have equal keys, first with first.
    fn join_by<'a, K: Hash + Eq>(
        &mut self,
        new: impl Iterator<Item = Step<'a>>,
        old: impl Iterator<Item = Step<'a>>,
        key: impl Fn(&Self, Step<'a>, Side) -> Option<K>,
    ) {
        let mut waiting: HashMap<K, VecDeque<Step<'a>>> = HashMap::default();
        for step in old.filter(|step| self.new_of[step.index()] == NONE) {
            if let Some(key) = key(self, step, Side::Old) {
                waiting.entry(key).or_default().push_back(step);
            }
        }
        if waiting.is_empty() {
            return;
        }
        for step in new {
            if self.old_of[step.index()] == NONE
                && let Some(queue) = key(self, step, Side::New).and_then(|key| waiting.get_mut(&key))
                && let Some(before) =
                    std::iter::from_fn(|| queue.pop_front()).find(|s| self.new_of[s.index()] == NONE)
            {
                self.join(step, before);
            }
        }
    }
}
