//! What must hold of every plan, read off the model.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use patchlight_graph::*;

use super::editing::Subject;
use super::for_each_seed;
use super::model::{End, Wire, upstream};

/// A plan of a random graph, with what the model knows about it.
pub struct Case {
    pub subject: Subject,
    pub plan: Plan,
    pub roots: Vec<NodeId>,
    pub pins: Vec<End>,
    pub taps: Vec<End>,
    pub live: HashSet<NodeId>,
    pub wires: Vec<Wire>,
}

impl Case {
    pub fn random(rng: &mut Rng, timeless: bool) -> Option<Self> {
        let subject = Subject::random(rng, timeless);
        let roots = subject.some_nodes(rng, 8);
        Self::new(rng, subject, roots)
    }

    /// None if the graph does not compile, in which the model must agree.
    pub fn new(rng: &mut Rng, subject: Subject, roots: Vec<NodeId>) -> Option<Self> {
        let (pins, taps) = (subject.some_outputs(rng, 5), subject.some_outputs(rng, 3));
        let request = pins.iter().copied().fold(Request::new().roots(roots.clone()), Request::pin);
        let plan = subject.graph.compile(&taps.iter().copied().fold(request, Request::tap));
        let live = subject.model.live(&roots);
        assert_eq!(plan.is_ok(), live.is_some(), "{:?}", plan.err());
        let (live, wires) = live?;
        Some(Self { subject, plan: plan.ok()?, roots, pins, taps, live, wires })
    }

    fn position(&self, node: NodeId) -> usize {
        self.plan.step_of(node).unwrap().index()
    }

    fn closes_loop(&self, wire: &Wire) -> bool {
        upstream(&self.wires, &[wire.from.0]).contains(&wire.to.0)
    }

    /// The members of the loop that holds `node`, or the node alone.
    fn loop_of(&self, node: NodeId) -> HashSet<NodeId> {
        let mut members = upstream(&self.wires, &[node]);
        members.retain(|&member| upstream(&self.wires, &[member]).contains(&node));
        members
    }

    fn is_remembered(&self, end: End) -> bool {
        self.wires.iter().any(|wire| wire.from == end && wire.delayed)
    }

    /// The last step during which the value must be intact.
    fn last_use(&self, end: End) -> usize {
        if self.roots.contains(&end.0) || self.pins.contains(&end) || self.is_remembered(end) {
            return usize::MAX;
        }
        let readers = self.wires.iter().filter(|wire| wire.from == end).flat_map(|wire| {
            let is_late = self.subject.model.delay(wire) > 0 && self.closes_loop(wire);
            if is_late { self.loop_of(wire.to.0) } else { [wire.to.0].into() }
        });
        readers.chain([end.0]).map(|node| self.position(node)).max().unwrap()
    }
}

pub fn end_of(value: Value<'_>) -> End {
    (value.step().node().id(), value.output())
}

fn for_each_case(check: impl Fn(&Case)) {
    for_each_seed(|rng| Case::random(rng, false).iter().for_each(&check));
}

#[test]
fn the_random_cases_are_rich_enough_to_prove_something() {
    let cases: Vec<_> = (0..200).filter_map(|seed| Case::random(&mut Rng::with_seed(seed), false)).collect();
    let count = |has: fn(&Plan) -> bool| cases.iter().filter(|case| has(&case.plan)).count();
    let counts = [
        count(|plan| plan.len() >= 8),
        count(|plan| plan.values().any(Value::is_in_place)),
        count(|plan| plan.groups().any(|group| group.stride() == Some(1) && group.steps().len() > 2)),
        count(|plan| plan.groups().any(|group| group.stride() > Some(1))),
        count(|plan| plan.groups().filter(|group| group.stride().is_some()).count() > 1),
    ];
    assert!(counts.iter().all(|&count| count >= 15), "{counts:?}");
}

#[test]
fn exactly_what_the_roots_depend_on_runs_and_reads_what_it_should() {
    for_each_case(|Case { subject, plan, live, .. }| {
        assert_eq!(plan.len(), live.len());
        assert_eq!(&plan.steps().map(|step| step.node().id()).collect::<HashSet<_>>(), live);
        let idle =
            subject.model.nodes.iter().filter(|node| !node.1.kind.is_relay() && !live.contains(&node.0));
        assert_eq!(plan.culled().map(NodeRef::id).collect::<HashSet<_>>(), idle.map(|node| node.0).collect());
        for step in plan.steps() {
            let node = step.node().id();
            let wire = |read: Read<'_>| Wire {
                from: end_of(read.value()),
                to: (node, read.input()),
                delayed: read.is_delayed(),
            };
            assert_eq!(Some(step.reads().map(wire).collect()), subject.model.reads(node));
        }
    });
}

#[test]
fn every_source_runs_before_its_reader_unless_a_delay_inside_a_loop_parts_them() {
    for_each_case(|case| {
        for wire in &case.wires {
            let is_cut = case.subject.model.delay(wire) > 0 && case.closes_loop(wire);
            assert!(is_cut || case.position(wire.from.0) < case.position(wire.to.0));
        }
    });
}

#[test]
fn each_loop_is_one_group_whose_stride_is_its_smallest_delay() {
    for_each_case(|case| {
        assert!(case.plan.groups().flat_map(Group::steps).map(Step::index).eq(0..case.plan.len()));
        for group in case.plan.groups() {
            let members: HashSet<_> = group.steps().map(|step| step.node().id()).collect();
            let inner =
                case.wires.iter().filter(|wire| members.contains(&wire.to.0) && case.closes_loop(wire));
            let least = |wire: &Wire| case.subject.model.kind(wire.to.0).delay_at(wire.to.1);
            let delays = inner.map(|wire| least(wire).max(wire.delayed.into()));
            assert_eq!(group.stride(), delays.filter(|&delay| delay > 0).min());
            assert!(group.stride().is_none() || members.iter().all(|&node| case.loop_of(node) == members));
        }
    });
}

#[test]
fn no_place_is_shared_by_two_live_values() {
    for_each_case(|case| {
        let mut occupants: HashMap<Place, Value<'_>> = HashMap::new();
        for value in case.plan.values().filter(|value| value.place() != Place::External) {
            let Some(earlier) = occupants.insert(value.place(), value) else { continue };
            let (last_use, now) = (case.last_use(end_of(earlier)), value.step().index());
            if value.is_in_place() {
                assert_eq!((value.continues().unwrap().value().index(), last_use), (earlier.index(), now));
                assert_eq!(
                    value.step().reads().filter(|read| read.value().index() == earlier.index()).count(),
                    1
                );
            } else {
                assert!(last_use < now, "{earlier:?} and {value:?}");
            }
        }
    });
}

#[test]
fn every_value_has_the_least_class_that_its_rules_allow_and_a_place_to_match() {
    for_each_case(|case| {
        let kind = |node| case.subject.model.kind(node);
        let widening = |wire: &Wire| kind(wire.to.0).widens && kind(wire.to.0).inputs[wire.to.1] == "a";
        let widening: Vec<_> = case.wires.iter().copied().filter(widening).collect();
        for value in case.plan.values() {
            let end = end_of(value);
            let widened = upstream(&widening, &[end.0]);
            let sources = widening.iter().filter(|wire| widened.contains(&wire.to.0)).map(|wire| wire.from);
            let widest = sources.chain([end]).map(|(node, output)| kind(node).outputs[output].1).max();
            assert_eq!(Some(value.class().0), widest);
            match value.place() {
                Place::Slot(slot) => assert_eq!(case.plan.slots()[slot], value.class()),
                Place::History(at) => {
                    assert_eq!(case.plan.histories().nth(at).unwrap().class(), value.class())
                }
                Place::External => assert!(kind(end.0).external),
            }
            assert_eq!(case.is_remembered(end), case.plan.histories().any(|kept| end_of(kept) == end));
        }
    });
}

#[test]
fn a_graph_that_is_declared_in_another_order_gives_the_same_plan_and_no_difference() {
    for_each_seed(|rng| {
        let subject = Subject::random(rng, false);
        let roots = subject.some_nodes(rng, 8);
        let (again, roots_again) = subject.redeclared(rng, &roots);
        let Ok(plan) = subject.graph.compile(&Request::new().roots(roots)) else { return };
        let again = again.graph.compile(&Request::new().roots(roots_again)).unwrap();
        for format in [Format::Json, Format::Svg] {
            assert_eq!(plan.export(format), again.export(format));
        }
        assert!(again.diff(&plan).is_empty());
    });
}
