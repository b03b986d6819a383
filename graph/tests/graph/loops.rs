use patchlight_graph::*;

use crate::sketch::*;

/// The groups, parted by bars. A loop shows its stride.
fn groups(plan: &Plan) -> String {
    let describe = |group: Group<'_>| match group.stride() {
        Some(stride) => format!("{} /{stride}", names(group.steps())),
        None => names(group.steps()),
    };
    plan.groups().map(describe).collect::<Vec<_>>().join(" | ")
}

fn late(plan: &Plan, node: &str) -> Vec<bool> {
    step(plan, node).reads().map(Read::is_late).collect()
}

#[test]
fn a_loop_runs_tick_by_tick_and_nothing_outside_it_does() {
    let plan = compile(&sketch("x>y>a>b>c>z c~a"), "z");
    assert_eq!(groups(&plan), "x y | a b c /1 | z");
}

#[test]
fn a_loop_is_ordered_by_its_undelayed_edges_wherever_it_is_entered() {
    assert_eq!(groups(&compile(&sketch("a>b>c~a"), "a")), "a b c /1");
}

#[test]
fn a_node_that_reads_its_own_past_is_a_loop() {
    assert_eq!(groups(&compile(&sketch("a~a>z"), "z")), "a /1 | z");
}

#[test]
fn a_delayed_edge_outside_a_loop_keeps_its_source_alive_and_first() {
    assert_eq!(groups(&compile(&sketch("z a>b~z"), "z")), "a b z");
}

#[test]
fn loops_that_a_delayed_edge_joins_one_way_stay_apart_and_in_order() {
    assert_eq!(groups(&compile(&sketch("c>d~c a>b~a b~c"), "d")), "a b /1 | c d /1");
}

#[test]
fn loops_that_share_a_node_are_one_group() {
    assert_eq!(groups(&compile(&sketch("a>b~a b>c~b"), "c")), "a b c /1");
}

#[test]
fn a_value_that_is_read_delayed_lives_in_one_history_and_in_no_slot() {
    let plan = compile(&sketch_with(&[("own", giving(out().external()))], "a~z a~z a>z own~z"), "z");
    assert_eq!(names(plan.histories().map(Value::step)), "a own");
    assert_eq!([place(&plan, "a"), place(&plan, "own")], [Place::History(0), Place::History(1)]);
    assert_eq!(plan.slots().len(), 1);
}

#[test]
fn a_least_delay_closes_a_loop_with_a_late_read_and_no_history() {
    let plan = compile(&sketch_with(&[("line", line(64))], "x>line x>mix>line>mix"), "mix");
    assert_eq!(groups(&plan), "x | line mix /64");
    assert_eq!(late(&plan, "line"), [false, true]);
    assert_eq!(plan.histories().len(), 0);
}

#[test]
fn a_least_delay_outside_a_loop_is_an_ordinary_input() {
    let plan = compile(&sketch_with(&[("line", line(64))], "a>line"), "line");
    assert_eq!((groups(&plan).as_str(), late(&plan, "line")), ("a line", vec![false]));
}

#[test]
fn a_loops_stride_is_its_smallest_delay() {
    let stride = |text| {
        let plan = compile(&sketch_with(&[("long", line(64)), ("short", line(5))], text), "a");
        plan.groups().find_map(Group::stride)
    };
    assert_eq!(stride("a>long>a a>short>a"), Some(5));
    assert_eq!(stride("a>long>a a~a"), Some(1));
    assert_eq!(stride("a~short>a"), Some(5));
    assert_eq!(stride("a>long>a x>short>a x~a"), Some(64));
}

#[test]
fn a_value_that_is_read_late_lasts_to_the_end_of_its_loop() {
    let plan = compile(&sketch_with(&[("line", line(8))], "line>a>b>c>d a>line d>line"), "d");
    assert_eq!(plan.values().filter(|value| value.place() == place(&plan, "a")).count(), 1);
}
