//! Running a plan gives what the graph means.

use std::collections::HashMap;

use fastrand::Rng;
use patchlight_graph::*;

use super::for_each_seed;
use super::interpreter::{Interpreter, evaluate};
use super::model::{End, Model, Wire};
use super::planning::{Case, end_of};

const TICKS: usize = 16;

/// Runs in batches of random lengths, and holds each value in `kept` to that of an output in the model.
fn check_run(
    interpreter: &mut Interpreter<'_>,
    mut batch: impl FnMut() -> usize,
    model: &Model,
    kept: &[(Value<'_>, End)],
) {
    let (values, mut known) = (kept.iter().map(|pair| pair.0).collect::<Vec<_>>(), HashMap::new());
    while interpreter.now < TICKS {
        let ticks = interpreter.now..interpreter.now + batch();
        for (found, (value, end)) in interpreter.run(ticks.len(), &values).into_iter().zip(kept) {
            let meant: Vec<_> = ticks.clone().map(|tick| evaluate(model, *end, tick, &mut known)).collect();
            assert_eq!(found, meant, "{value:?} at {ticks:?}");
        }
    }
}

fn check_plans(longest_batch: usize) {
    for_each_seed(|rng| {
        let Some(Case { subject, plan, pins, taps, live, .. }) = Case::random(rng, false) else { return };
        let pinned = pins.iter().filter_map(|&pin| plan.value(pin));
        let kept: Vec<_> =
            plan.roots().flat_map(Step::outputs).chain(pinned).map(|v| (v, end_of(v))).collect();
        let mut interpreter = Interpreter::new(&plan, |step| subject.graph[step.node().id()]);
        check_run(&mut interpreter, || rng.usize(1..=longest_batch), &subject.model, &kept);

        let known = &mut HashMap::new();
        for (number, &tap) in taps.iter().enumerate() {
            let meant =
                || (0..interpreter.now).map(|tick| evaluate(&subject.model, tap, tick, known)).collect();
            assert_eq!(interpreter.tapped.get(&number).cloned(), live.contains(&tap.0).then(meant));
        }
    });
}

#[test]
fn running_tick_by_tick_gives_what_the_naive_evaluator_does() {
    check_plans(1);
}

#[test]
fn running_in_batches_by_group_and_stride_gives_what_the_naive_evaluator_does() {
    check_plans(Interpreter::LONGEST_BATCH);
}

#[test]
fn skipping_what_the_sweeps_allow_changes_no_result() {
    for_each_seed(|rng| {
        let Some(Case { mut subject, plan, pins, .. }) = Case::random(rng, true) else { return };
        let mut interpreter = Interpreter::new(&plan, |step| subject.graph[step.node().id()]);
        let (mut activity, mut need) = (Sweeps::new(&plan), Sweeps::new(&plan));
        for round in 0..6 {
            let changed = subject.some_nodes(rng, 1);
            for (id, member) in subject.model.nodes.iter_mut().filter(|node| changed.contains(&node.0)) {
                member.payload = rng.u64(..);
                plan.step_of(*id).iter().for_each(|step| interpreter.payloads[step.index()] = member.payload);
            }
            activity.forward(&plan, |step, fed| fed || round == 0 || changed.contains(&step.node().id()));
            need.backward(&plan, |_, read| {
                activity.is_active(read.value().step()) || !pins.contains(&end_of(read.value()))
            });
            plan.steps()
                .filter(|&step| need.is_needed(step))
                .for_each(|step| interpreter.run_step(step, 0..1));
            for value in plan.roots().flat_map(Step::outputs) {
                let meant = evaluate(&subject.model, end_of(value), 0, &mut HashMap::new());
                assert_eq!(interpreter.entries(value)[1], meant, "{value:?} in round {round}");
            }
        }
    });
}

/// The graph after some edits. Half of the time it is declared afresh, so that no id helps the matching.
fn edited(rng: &mut Rng, old: &Case, most_edits: usize) -> Option<Case> {
    let mut subject = old.subject.clone();
    for _ in 0..rng.usize(1..=most_edits) {
        subject.edit(rng);
    }
    let mut roots = old.roots.clone();
    roots.retain(|&root| subject.model.get(root).is_some_and(|node| !node.kind.is_relay()));
    if rng.u8(..4) == 0 {
        roots = subject.some_nodes(rng, 3);
    }
    let (subject, roots) = if rng.bool() { subject.redeclared(rng, &roots) } else { (subject, roots) };
    Case::new(rng, subject, roots)
}

#[test]
fn a_plan_with_slots_like_an_old_one_computes_the_same_within_its_spare_slots() {
    let mut took_a_spare = 0;
    for_each_seed(|rng| {
        let Some(old) = Case::random(rng, false) else { return };
        let Some(Case { subject, plan: tight, roots, pins, .. }) = edited(rng, &old, 4) else { return };
        let request = pins.iter().copied().fold(Request::new().roots(roots), Request::pin);
        let spare_slots = rng.usize(..4);
        let plan = subject.graph.compile(&request.slots_like(&old.plan, spare_slots)).unwrap();
        assert!(plan.slots().len() <= tight.slots().len() + spare_slots);
        took_a_spare += usize::from(plan.slots().len() > tight.slots().len());

        let pinned = pins.iter().filter_map(|&pin| plan.value(pin));
        let kept: Vec<_> =
            plan.roots().flat_map(Step::outputs).chain(pinned).map(|v| (v, end_of(v))).collect();
        let mut interpreter = Interpreter::new(&plan, |step| subject.graph[step.node().id()]);
        check_run(&mut interpreter, || rng.usize(1..=Interpreter::LONGEST_BATCH), &subject.model, &kept);
    });
    assert!(took_a_spare > 0);
}

/// Whether the edges of both plans together form a cycle. Kept nodes go by their new ids.
fn union_has_cycle(old: &Case, new: &Case, diff: &Diff<'_>) -> bool {
    // An old node whose id lives on in a node of another type needs an id of its own.
    let mut spare = Edit::default();
    let ids = old.plan.steps().map(|step| match diff.new_step(step) {
        Some(kept) => kept.node().id(),
        None => spare.add(Node::relay(crate::sketch::terms()) as Node<()>).unwrap(),
    });
    let ids: Vec<_> = ids.collect();
    let moved = |(node, port): End| (ids[old.plan.step_of(node).unwrap().index()], port);
    let mut union = Model { nodes: new.subject.model.nodes.clone(), wires: new.wires.clone() };
    let member = |step: Step<'_>| old.subject.model.get(step.node().id()).unwrap().clone();
    union.nodes.extend(diff.removed().map(|step| (ids[step.index()], member(step))));
    union.wires.extend(old.wires.iter().map(|wire| Wire {
        from: moved(wire.from),
        to: moved(wire.to),
        ..*wire
    }));
    union.has_cycle()
}

#[test]
fn a_transition_with_its_fades_at_either_end_is_the_old_or_the_new_plan() {
    for_each_seed(|rng| {
        let Some(old) = Case::random(rng, false) else { return };
        let Some(new) = edited(rng, &old, 11) else { return };
        let diff = new.plan.diff(&old.plan);
        let transition = diff.transition();
        assert_eq!(transition.is_none(), union_has_cycle(&old, &new, &diff));
        let Some(transition) = transition else { return };
        let plan = transition.plan();
        assert!(plan.len() <= new.plan.len() + diff.removed().count());

        check_end(rng, plan, Fade::In, &old, |step| transition.old_step(step));
        check_end(rng, plan, Fade::Out, &new, |step| transition.new_step(step));
    });
}

#[test]
fn an_overlay_with_its_fades_at_either_end_is_the_old_or_the_new_plan() {
    let mut with_old_edges = 0;
    for_each_seed(|rng| {
        let Some(old) = Case::random(rng, false) else { return };
        for _ in 0..10 {
            let Some(new) = edited(rng, &old, 3) else { continue };
            let diff = new.plan.diff(&old.plan);
            let Some(plan) = diff.overlay() else { continue };
            let fading = plan.steps().filter(|step| step.reads().any(|read| read.fade().is_some()));
            assert!(plan.fading_steps().into_iter().map(Step::index).eq(fading.map(Step::index)));
            let outline = |step: Step<'_>| (step.node().id(), step.arrival());
            assert!(plan.steps().map(outline).eq(new.plan.steps().map(outline)));
            check_end(rng, &plan, Fade::In, &old, |step| diff.old_step(step));
            check_end(rng, &plan, Fade::Out, &new, |step| Some(new.plan.step(step.index())));
            with_old_edges +=
                plan.steps().flat_map(Step::reads).filter(|read| read.fade() == Some(Fade::Out)).count();
        }
    });
    assert!(with_old_edges > 0);
}

/// Without its `muted` edges, a plan that blends two others must give the roots of `case`.
fn check_end<'a>(
    rng: &mut Rng,
    plan: &Plan,
    muted: Fade,
    case: &Case,
    origin: impl Fn(Step<'_>) -> Option<Step<'a>>,
) {
    let node = |step| origin(step).map(|origin| origin.node().id());
    let mut interpreter = Interpreter::new(plan, |step| node(step).map_or(1, |id| case.subject.graph[id]));
    interpreter.muted = Some(muted);
    let roots = case.roots.iter().map(|&root| (root, plan.roots().find(|&step| node(step) == Some(root))));
    let kept = roots.flat_map(|(root, step)| step.unwrap().outputs().map(move |v| (v, (root, v.output()))));
    let kept: Vec<_> = kept.collect();
    check_run(&mut interpreter, || rng.usize(1..=Interpreter::LONGEST_BATCH), &case.subject.model, &kept);
}
