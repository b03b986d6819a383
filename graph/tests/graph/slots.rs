use patchlight_graph::*;

use crate::sketch::*;

fn in_place() -> NodeType {
    giving(out().continues("terms"))
}

fn is_in_place(plan: &Plan, node: &str) -> bool {
    step(plan, node).output(0).is_in_place()
}

fn pinning(graph: &Graph<u32>, roots: &str, pin: &str) -> Plan {
    graph.compile(&request(graph, roots).pin(id(graph, pin))).unwrap()
}

/// The steps that write to the place of `node`'s value.
fn sharers(plan: &Plan, node: &str) -> String {
    names(plan.values().filter(|value| value.place() == place(plan, node)).map(Value::step))
}

#[test]
fn a_chain_of_any_length_takes_turns_in_two_slots() {
    let plan = compile(&sketch("a>b>c>d>e>f"), "f");
    assert_eq!([sharers(&plan, "a"), sharers(&plan, "b")], ["a c e", "b d f"]);
}

#[test]
fn a_value_keeps_its_slot_until_its_last_reader_is_done() {
    assert_eq!(sharers(&compile(&sketch("a>b>c>d>e a>d.side"), "e"), "a"), "a e");
}

#[test]
fn the_values_of_a_root_outlive_the_run() {
    assert_eq!(sharers(&compile(&sketch("a>b>c>d"), "a d"), "a"), "a");
}

#[test]
fn an_output_that_nobody_reads_has_a_slot_for_one_step() {
    let plan = compile(&sketch_with(&[("a", split())], "a.low>b"), "b");
    assert_eq!(step(&plan, "a").output(1).place(), place(&plan, "b"));
}

#[test]
fn only_values_of_one_class_share_a_slot() {
    let big = || giving(out().class(Class(9)));
    let plan = compile(&sketch_with(&[("a", big()), ("d", big())], "a>b>c>d>e"), "e");
    assert_eq!(sharers(&plan, "a"), "a d");
    assert_eq!(plan.slots(), [Class(9), Class(0), Class(0)]);
}

#[test]
fn an_external_value_takes_no_slot() {
    let plan = compile(&sketch_with(&[("a", giving(out().external())), ("b", in_place())], "a>b"), "b");
    assert_eq!((place(&plan, "a"), plan.slots().len()), (Place::External, 1));
    assert!(!is_in_place(&plan, "b"));
}

#[test]
fn a_chain_of_continued_values_lives_in_one_slot() {
    let plan = compile(&sketch_with(&[("b", in_place()), ("c", in_place())], "a>b>c"), "c");
    assert_eq!(plan.slots().len(), 1);
    assert!(is_in_place(&plan, "b") && is_in_place(&plan, "c"));
}

#[test]
fn a_value_that_is_still_needed_is_not_worked_on_in_place() {
    for (text, roots) in [("a>b>z a>z", "z"), ("a>b", "a b"), ("a>b a>b.side", "b"), ("a>b>z a~z", "z")] {
        let plan = compile(&sketch_with(&[("b", in_place())], text), roots);
        assert_ne!(place(&plan, "a"), place(&plan, "b"), "{text}");
        assert!(!is_in_place(&plan, "b"), "{text}");
        assert_eq!(name(step(&plan, "b").output(0).continues().unwrap().value().step()), "a");
    }
}

#[test]
fn a_value_of_another_class_is_not_worked_on_in_place() {
    let graph = sketch_with(&[("b", giving(out().continues("terms").class(Class(1))))], "a>b");
    assert!(!is_in_place(&compile(&graph, "b"), "b"));
}

#[test]
fn a_late_read_is_not_in_place_even_if_it_comes_to_share_the_slot() {
    let line = NodeType::new("line", [terms().least_delay(4)], [out().continues("terms")]);
    let plan = compile(&sketch_with(&[("line", line), ("b", in_place())], "line>b>line"), "b");
    assert_eq!(place(&plan, "line"), place(&plan, "b"));
    assert!(!is_in_place(&plan, "line"));
}

#[test]
fn a_pinned_value_has_a_slot_of_its_own() {
    let graph = sketch_with(&[("d", in_place())], "a>b>c>d>e>f");
    assert_eq!(sharers(&pinning(&graph, "f", "c"), "c"), "c");
}

#[test]
fn a_pin_keeps_no_node_alive() {
    assert_eq!(pinning(&sketch("a spare"), "a", "spare").slots().len(), 1);
}

#[test]
fn a_chain_that_ends_in_a_pinned_value_is_made_in_its_slot() {
    let graph = sketch_with(&[("b", in_place()), ("c", in_place())], "a>b>c>d>e>f");
    assert_eq!(sharers(&pinning(&graph, "f", "c"), "c"), "a b c");
}

#[test]
fn a_node_that_others_need_stays_out_of_a_pinned_slot() {
    // Running `a` for the sake of `other` would wipe out the value of a skipped `c`.
    let graph = sketch_with(&[("b", in_place()), ("c", in_place())], "a>other>z a>b>c>z");
    assert_eq!(sharers(&pinning(&graph, "z", "c"), "c"), "b c");
}

#[test]
fn an_output_is_as_wide_as_the_widest_at_the_inputs_that_it_names() {
    let of = |class| giving(out().class(Class(class)));
    let follows = || giving(out().class(Class(1)).widened_by(["terms"]));
    let types = [("two", of(2)), ("six", of(6)), ("a", follows()), ("b", follows()), ("c", follows())];
    let plan = compile(&sketch_with(&types, "zero>a two>a six>a.side a~b zero>c"), "b c");
    assert_eq!(["a", "b", "c"].map(|node| step(&plan, node).output(0).class().0), [2, 2, 1]);
}

#[test]
fn width_spreads_all_the_way_round_a_loop() {
    let follows = || giving(out().widened_by(["terms"]));
    let types =
        [("wide", giving(out().class(Class(2)))), ("a", follows()), ("b", follows()), ("c", follows())];
    let plan = compile(&sketch_with(&types, "c~b~a~c wide>c"), "c");
    assert!(plan.values().all(|value| value.class() == Class(2)));
}

#[test]
fn a_tap_is_served_at_its_producer_and_moves_nothing() {
    let graph = sketch_with(&[("a", split()), ("b", in_place())], "a.high>b>c spare");
    let taps = ["b", "spare", "a.high", "b"].map(|tap| port(&graph, tap));
    let plan = graph.compile(&taps.into_iter().fold(request(&graph, "c"), Request::tap)).unwrap();
    let taps = |node| step(&plan, node).taps().map(|(tap, value)| (tap, value.output())).collect::<Vec<_>>();
    assert_eq!([taps("a"), taps("b"), taps("c")], [vec![(2, 1)], vec![(0, 0), (3, 0)], vec![]]);
    assert_eq!(plan.export(Format::Json), compile(&graph, "c").export(Format::Json));
}

#[test]
fn a_class_can_be_widened_in_some_of_its_bits() {
    let part = giving(out().class(Class(0x10)).widened_by(["terms"]).widened_in(0x0f));
    let plan = compile(&sketch_with(&[("a", giving(out().class(Class(0x23)))), ("b", part)], "a>b"), "b");
    assert_eq!(step(&plan, "b").output(0).class(), Class(0x13));
}

#[test]
fn a_spare_slot_lets_all_values_stay_but_the_one_after_a_gap() {
    let (graph, old) = (sketch("a>b>c>e>f>g>h>z"), compile(&sketch("a>b>c>d>e>f>g>h>z"), "z"));
    let moved = |spare_slots| {
        let new = graph.compile(&request(&graph, "z").slots_like(&old, spare_slots)).unwrap();
        let old_slots = new.diff(&old).old_slots();
        let moves = |step: &Step<'_>| match step.output(0).place() {
            Place::Slot(slot) => old_slots[slot].map(Place::Slot) != Some(place(&old, name(*step))),
            _ => true,
        };
        (names(new.steps().filter(moves)), new.slots().len())
    };
    assert_eq!([moved(1), moved(0)], [("e".into(), 3), ("a b c".into(), 2)]);
}
