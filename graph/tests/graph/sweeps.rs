use std::hint::black_box;

use patchlight_graph::*;

use crate::sketch::*;

/// The active steps, when the ones in `news` have changed.
fn forward(sweeps: &mut Sweeps, plan: &Plan, news: &[&str]) -> String {
    sweeps.forward(plan, |step, fed| fed || news.contains(&name(step)));
    names(plan.steps().filter(|&step| sweeps.is_active(step)))
}

/// Sweeps in which all activity has died down.
fn at_rest(plan: &Plan) -> Sweeps {
    let mut sweeps = Sweeps::new(plan);
    sweeps.forward(plan, |_, _| false);
    sweeps
}

#[test]
fn every_step_is_active_and_needed_until_a_sweep_says_otherwise() {
    let plan = compile(&sketch("a>b"), "b");
    let sweeps = Sweeps::new(&plan);
    assert!(plan.steps().all(|step| sweeps.is_active(step) && sweeps.is_needed(step)));
}

#[test]
fn news_makes_active_only_what_lies_downstream() {
    let plan = compile(&sketch("a>b>z c>d>z"), "z");
    let mut sweeps = Sweeps::new(&plan);
    assert_eq!(forward(&mut sweeps, &plan, &["c"]), "c d z");
    assert_eq!(forward(&mut sweeps, &plan, &[]), "");
}

#[test]
fn a_step_that_stays_idle_stops_the_news() {
    let plan = compile(&sketch("a>gate>z"), "z");
    let mut sweeps = Sweeps::new(&plan);
    sweeps.forward(&plan, |step, fed| name(step) == "a" || (fed && name(step) != "gate"));
    assert_eq!(names(plan.steps().filter(|&step| sweeps.is_active(step))), "a");
}

#[test]
fn an_always_active_node_keeps_its_readers_active() {
    let plan = compile(&sketch_with(&[("clock", sum().always_active())], "a>clock>z"), "z");
    assert_eq!(forward(&mut at_rest(&plan), &plan, &[]), "clock z");
}

#[test]
fn news_behind_a_delay_still_counts_in_the_next_sweep() {
    let plan = compile(&sketch("a~z"), "z");
    let mut sweeps = at_rest(&plan);
    assert_eq!([&["a"][..], &[], &[]].map(|news| forward(&mut sweeps, &plan, news)), ["a z", "z", ""]);
}

#[test]
fn news_goes_round_a_loop_one_sweep_later() {
    let plan = compile(&sketch("a>b~a x>b"), "b");
    let mut sweeps = at_rest(&plan);
    assert_eq!([&["x"][..], &[]].map(|news| forward(&mut sweeps, &plan, news)), ["x b", "a b"]);
}

#[test]
fn only_what_a_needed_step_wants_is_needed() {
    let plan = compile(&sketch("shared>a>z shared>b>muted>z"), "z");
    let mut sweeps = Sweeps::new(&plan);
    sweeps.backward(&plan, |step, _| name(step) != "muted");
    assert_eq!(names(plan.steps().filter(|&step| sweeps.is_needed(step))), "shared a muted z");
}

#[test]
fn need_goes_round_a_loop_but_a_loop_does_not_need_itself() {
    let plan = compile(&sketch("a>b>c~a x>c a>z"), "z");
    let mut sweeps = Sweeps::new(&plan);
    sweeps.backward(&plan, |_, _| true);
    assert!(plan.steps().all(|step| sweeps.is_needed(step)));
    sweeps.backward(&plan, |step, _| name(step) != "z");
    assert_eq!(names(plan.steps().filter(|&step| sweeps.is_needed(step))), "z");
}

#[test]
fn walking_and_sweeping_a_plan_allocates_nothing() {
    let types = [("line", line(4)), ("b", giving(out().continues("terms")).latency(3)), ("a", split())];
    let graph = sketch_with(&types, "a>b>c>line>c c~b.side c>z a.high>z spare");
    let plan = graph.compile(&request(&graph, "z").pin(id(&graph, "a")).tap(id(&graph, "b"))).unwrap();
    let (a, stale) = (id(&graph, "a"), id(&sketch("a"), "a"));
    let mut sweeps = Sweeps::new(&plan).clone();
    let counts = allocation_counter::measure(|| {
        sweeps.forward(&plan, |_, fed| fed);
        sweeps.backward(&plan, |_, _| true);
        for step in plan.groups().flat_map(Group::steps) {
            black_box((graph[step.node().id()], step.arrival(), step.taps().count(), step.reads_at(1).len()));
            for read in step.reads() {
                black_box((read.value().place(), read.is_late(), read.wait(), read.fade()));
            }
            for value in step.outputs() {
                black_box((value.is_in_place(), value.class(), value.port()));
            }
        }
        black_box((plan.histories().count(), plan.culled().count(), plan.value((a, "high"))));
        black_box((plan.step_of(stale), plan.value(stale), graph.payload(stale)));
    });
    assert_eq!(counts.count_total, 0);
}

#[test]
fn all_that_an_insisting_step_reads_is_needed_but_not_the_step_itself() {
    let plan = compile(&sketch("a>b>meter>z c>other>z"), "z");
    let mut sweeps = Sweeps::new(&plan);
    sweeps.backward_with(&plan, |step| name(step) == "meter", |step, _| name(step) == "b");
    assert_eq!(names(plan.steps().filter(|&step| sweeps.is_needed(step))), "a b z");
}

#[test]
fn a_backward_sweep_can_start_from_the_active_steps() {
    let plan = compile(&sketch("a>b>c>root x>y>c"), "root");
    let mut sweeps = Sweeps::new(&plan);
    sweeps.forward(&plan, |step, fed| fed || name(step) == "c");
    sweeps.backward_from(&plan, |_, active| active, |_, read| name(read.value().step()) != "y");
    assert_eq!(names(plan.steps().filter(|&step| sweeps.is_needed(step))), "a b c root");
}
