//! Random edits, made to a graph and to its model alike.

use fastrand::Rng;
use patchlight_graph::*;

use super::for_each_seed;
use super::model::{End, KINDS, Member, Model, Wire, upstream};
use crate::sketch::snapshot;

#[derive(Clone, Default)]
pub struct Subject {
    pub graph: Graph<u64>,
    pub model: Model,
    /// Every id that was ever handed out.
    ids: Vec<NodeId>,
    /// Keeps delayed edges and least delays out.
    timeless: bool,
}

impl Subject {
    pub fn random(rng: &mut Rng, timeless: bool) -> Self {
        let mut subject = Self { timeless, ..Self::default() };
        for _ in 0..rng.usize(10..90) {
            subject.edit(rng);
        }
        subject
    }

    /// One transaction of a few changes. The graph must accept and refuse what the model does.
    pub fn edit(&mut self, rng: &mut Rng) -> bool {
        let Self { graph, model, ids, timeless } = self;
        let (mut draft, abandoned) = (model.clone(), rng.u8(..10) == 0);
        let outcome = graph.edit(|edit| {
            for _ in 0..rng.usize(1..5) {
                let mut changed = draft.clone();
                let (outcome, possible) =
                    Changer { rng, ids, timeless: *timeless }.change(edit, &mut changed);
                assert_eq!(outcome.is_ok(), possible && changed.is_well_formed(), "{outcome:?}");
                if outcome.is_ok() {
                    draft = changed;
                }
            }
            if abandoned { edit.find("nothing").map(drop) } else { Ok(()) }
        });
        let refusal = if abandoned {
            Some(ErrorKind::UnknownNode)
        } else {
            draft.has_cycle().then_some(ErrorKind::Cycle)
        };
        assert_eq!(outcome.map_err(|error| error.kind()).err(), refusal);
        if refusal.is_none() {
            *model = draft;
        }
        refusal.is_none()
    }

    /// Up to `most` nodes that are not relays, perhaps with repeats.
    pub fn some_nodes(&self, rng: &mut Rng, most: usize) -> Vec<NodeId> {
        let nodes: Vec<_> = self.model.nodes.iter().filter(|node| !node.1.kind.is_relay()).collect();
        (0..rng.usize(most / 2..=most).max(1)).filter_map(|_| Some(rng.choice(&nodes)?.0)).collect()
    }

    pub fn some_outputs(&self, rng: &mut Rng, most: usize) -> Vec<End> {
        let nodes = self.some_nodes(rng, most).into_iter();
        nodes.map(|node| (node, rng.usize(..self.model.kind(node).outputs.len()))).collect()
    }

    /// The same graph, declared afresh in another order, and the ids that `nodes` have there.
    pub fn redeclared(&self, rng: &mut Rng, nodes: &[NodeId]) -> (Self, Vec<NodeId>) {
        let (mut model, mut edit) = (self.model.clone(), Edit::default());
        rng.shuffle(&mut model.nodes);
        let ids: Vec<_> = model.nodes.iter().map(|node| (node.0, edit.add(node.1.node()).unwrap())).collect();
        let position = |old| ids.iter().position(|pair| pair.0 == old).unwrap();
        let new = |old| ids[position(old)].1;
        // The sort is stable, so each fan-in keeps its order.
        model.wires.sort_by_key(|wire| (position(wire.to.0), wire.to.1));
        model.nodes.iter_mut().for_each(|node| node.0 = new(node.0));
        for wire in &mut model.wires {
            (wire.from.0, wire.to.0) = (new(wire.from.0), new(wire.to.0));
            connect(&mut edit, *wire).unwrap();
        }
        let subject = Self { graph: edit.commit().unwrap(), model, ..self.clone() };
        (subject, nodes.iter().map(|&node| new(node)).collect())
    }
}

fn connect(edit: &mut Edit<u64>, wire: Wire) -> Result<()> {
    if wire.delayed { edit.connect_delayed(wire.from, wire.to) } else { edit.connect(wire.from, wire.to) }
}

struct Changer<'a> {
    rng: &'a mut Rng,
    ids: &'a mut Vec<NodeId>,
    timeless: bool,
}

impl Changer<'_> {
    fn name(&mut self) -> String {
        format!("n{}", self.rng.u8(..40))
    }

    fn member(&mut self) -> Member {
        let kinds: Vec<_> = KINDS.iter().filter(|kind| !self.timeless || kind.least_delay == 0).collect();
        let name = self.rng.bool().then(|| self.name());
        Member { kind: kinds[self.rng.usize(..kinds.len())], name, payload: self.rng.u64(..) }
    }

    /// Now and then the id is stale, or the port does not exist.
    fn end(&mut self, model: &Model) -> End {
        let live = self.rng.choice(&model.nodes).filter(|_| self.rng.u8(..20) > 0);
        let node = live.map_or(self.ids[self.rng.usize(..self.ids.len())], |node| node.0);
        (node, usize::from(self.rng.u8(..4) == 0))
    }

    /// Makes one change to both, and tells whether the model had all that the change refers to.
    fn change(&mut self, edit: &mut Edit<u64>, model: &mut Model) -> (Result<()>, bool) {
        let choice = self.rng.u8(..100);
        if choice < 20 || self.ids.is_empty() {
            let member = self.member();
            let taken = member.name.is_some() && model.nodes.iter().any(|node| node.1.name == member.name);
            let outcome = edit.add(member.node());
            model.nodes.extend(outcome.iter().map(|&id| (id, member.clone())));
            self.ids.extend(outcome.iter());
            return (outcome.map(drop), !taken);
        }
        let (one, other) = (self.end(model), self.end(model));
        let has_output = |end: End| model.get(end.0).is_some_and(|node| end.1 < node.kind.outputs.len());
        let has_input = |end: End| model.get(end.0).is_some_and(|node| end.1 < node.kind.inputs.len());
        let at = model.nodes.iter().position(|node| node.0 == one.0);
        match choice {
            ..78 => {
                let wire = Wire { from: one, to: other, delayed: !self.timeless && self.rng.u8(..7) == 0 };
                model.wires.push(wire);
                (connect(edit, wire), true)
            }
            78..82 => {
                let ends = self.rng.choice(&model.wires).filter(|_| self.rng.u8(..5) > 0);
                let (ends, count) =
                    (ends.map_or((one, other), |wire| (wire.from, wire.to)), model.wires.len());
                model.wires.retain(|wire| (wire.from, wire.to) != ends);
                (edit.disconnect(ends.0, ends.1), model.wires.len() < count)
            }
            82..84 => {
                let possible = has_input(one);
                model.wires.retain(|wire| wire.to != one);
                (edit.disconnect_all(one), possible)
            }
            84..87 => {
                let possible = has_output(one) && has_output(other);
                let moving = model.wires.iter_mut().filter(|wire| wire.from == one && wire.to.0 != other.0);
                moving.for_each(|wire| wire.from = other);
                (edit.redirect(one, other), possible)
            }
            87..90 => {
                model.nodes.retain(|node| node.0 != one.0);
                model.wires.retain(|wire| wire.from.0 != one.0 && wire.to.0 != one.0);
                (edit.remove(one.0), at.is_some())
            }
            90..95 => {
                let member = self.member();
                (edit.replace(one.0, member.node()), at.map(|at| replace(model, at, member)).is_some())
            }
            95..97 => {
                let name = self.name();
                (edit.rename(one.0, &name), at.map(|at| model.nodes[at].1.name = Some(name)).is_some())
            }
            97..99 => {
                // Dividing by a multiple of three keeps the node's detail true.
                at.iter().for_each(|&at| model.nodes[at].1.payload %= 3 << 20);
                edit.payload_mut(one.0).into_iter().for_each(|payload| *payload %= 3 << 20);
                (Ok(()), true)
            }
            // This one undoes much of the work so far, so it is rare.
            _ if self.rng.u8(..4) > 0 => (Ok(()), true),
            _ => {
                let named = model.nodes.iter().filter(|node| node.1.name.is_some()).map(|node| node.0);
                let used = upstream(&model.wires, &named.chain([one.0]).collect::<Vec<_>>());
                model.nodes.retain(|node| used.contains(&node.0));
                model.wires.retain(|wire| used.contains(&wire.to.0));
                edit.remove_unused(&[one.0]);
                (Ok(()), true)
            }
        }
    }
}

/// A wire that finds no port gets one that does not exist, which makes the model ill-formed.
fn replace(model: &mut Model, at: usize, member: Member) {
    let ((id, old), new) = (model.nodes[at].clone(), member.kind);
    model.nodes[at].1 = Member { name: member.name.clone().or(old.name), ..member };
    for wire in &mut model.wires {
        if wire.from.0 == id {
            let same = new.outputs.iter().position(|output| output.0 == old.kind.outputs[wire.from.1].0);
            wire.from.1 = same.unwrap_or(if wire.from.1 == 0 { 0 } else { usize::MAX });
        }
        if wire.to.0 == id {
            wire.to.1 =
                new.inputs.iter().position(|&name| name == old.kind.inputs[wire.to.1]).unwrap_or(usize::MAX);
        }
    }
}

fn assert_same(Subject { graph, model, ids, .. }: &Subject) {
    assert_eq!(graph.len(), model.nodes.len());
    assert!(ids.iter().all(|&id| graph.node(id).is_ok() == model.get(id).is_some()));
    let wires = |edges: Result<Vec<Edge>>| {
        edges.unwrap().into_iter().map(|Edge { from, to, is_delayed: delayed, .. }| Wire {
            from,
            to,
            delayed,
        })
    };
    for &(id, Member { kind, ref name, payload }) in &model.nodes {
        let node = graph.node(id).unwrap();
        assert_eq!((node.name(), node.node_type().name()), (name.as_deref(), kind.name));
        assert_eq!(graph.payload(id), (!kind.is_relay()).then_some(&payload));
        for end in (0..kind.inputs.len()).map(|input| (id, input)) {
            assert!(wires(graph.edges_into(end)).eq(model.wires.iter().copied().filter(|w| w.to == end)));
        }
        for end in (0..kind.outputs.len()).map(|output| (id, output)) {
            assert!(wires(graph.edges_from(end)).eq(model.wires.iter().copied().filter(|w| w.from == end)));
        }
    }
    for name in (0..40).map(|number| format!("n{number}")) {
        let holder = model.nodes.iter().find(|node| node.1.name.as_ref() == Some(&name));
        assert_eq!(graph.named(&name), holder.map(|node| node.0));
    }
}

#[test]
fn edits_do_what_the_model_does_and_refused_ones_leave_no_trace() {
    for_each_seed(|rng| {
        let mut subject = Subject::random(rng, false);
        for _ in 0..15 {
            let before = snapshot(&subject.graph);
            if !subject.edit(rng) {
                assert_eq!(snapshot(&subject.graph), before);
            }
            assert_same(&subject);
        }
    });
}

#[test]
fn edits_do_the_same_while_plans_and_clones_share_the_graph() {
    for_each_seed(|rng| {
        let mut subject = Subject::random(rng, false);
        for _ in 0..12 {
            let (before, _plan) = (subject.clone(), subject.graph.compile(&Request::new()));
            subject.edit(rng);
            assert_same(&subject);
            assert_same(&before);
            if rng.u8(..4) == 0 {
                subject = before;
            }
        }
    });
}
