use patchlight_graph::*;

use crate::sketch::*;

/// The added steps, the removed steps and the rewired inputs.
fn changes(new: &Plan, old: &Plan) -> [String; 3] {
    let diff = new.diff(old);
    let rewired: Vec<_> = diff.rewired().map(|(step, input)| format!("{}.{input}", name(step))).collect();
    [names(diff.added()), names(diff.removed()), rewired.join(" ")]
}

fn named(text: &str) -> Plan {
    compile(&sketch(text), "z")
}

/// A tree of unnamed nodes, from reverse Polish notation: `2 3 add/2` is an `add` that reads two numbers.
///
/// The type of a node is its first letter, and its detail is the word.
fn unnamed(text: &str) -> Plan {
    let (mut edit, mut stack) = (Edit::default(), Vec::new());
    for word in text.split_whitespace() {
        let (detail, node_type, count) = match word.split_once('/') {
            Some((word, count)) => {
                (word, NodeType::new(&word[..1], [terms()], [out()]), count.parse().unwrap())
            }
            None => (word, NodeType::new("number", [], [out()]), 0),
        };
        let node = edit.add(Node::new(&node_type, ()).detail(detail)).unwrap();
        for source in stack.split_off(stack.len() - count) {
            edit.connect(source, node).unwrap();
        }
        stack.push(node);
    }
    edit.compile(&Request::new().roots(stack)).unwrap()
}

#[test]
fn the_same_graph_built_twice_has_no_difference() {
    assert!(named("a>b>z b~a").diff(&named("z b a b~a a>b>z")).is_empty());
}

#[test]
fn added_removed_and_rewired_nodes_are_listed() {
    let (new, old) = (named("a>new>z s>z.side"), named("a>old>z s>z.side"));
    assert_eq!(changes(&new, &old), ["new", "old", "z.0"]);
    assert!(!new.diff(&old).is_empty());
}

#[test]
fn a_node_that_becomes_culled_counts_as_removed() {
    assert_eq!(changes(&named("a z"), &named("a>z")), ["", "a", "z.0"]);
}

#[test]
fn a_new_delay_a_new_order_or_another_output_is_a_rewire() {
    assert_eq!(changes(&named("a~z"), &named("a>z")), ["", "", "z.0"]);
    assert_eq!(changes(&named("a>z b>z"), &named("b>z a>z")), ["", "", "z.0"]);
    let [new, old] = ["a.low>z", "a.high>z"].map(|text| compile(&sketch_with(&[("a", split())], text), "z"));
    assert_eq!(changes(&new, &old), ["", "", "z.0"]);
}

#[test]
fn other_roots_are_a_difference() {
    let graph = sketch("a>z");
    assert!(!compile(&graph, "a z").diff(&compile(&graph, "z")).is_empty());
}

#[test]
fn a_name_with_another_type_is_another_node() {
    let mut graph = sketch("a>z");
    let old = compile(&graph, "z");
    graph.edit(|edit| edit.replace(id(edit, "a"), Node::new(&split(), 0))).unwrap();
    assert_eq!(changes(&compile(&graph, "z"), &old), ["a", "a", "z.0"]);
}

#[test]
fn a_changed_payload_is_no_difference() {
    let mut graph = sketch("a>z");
    let old = compile(&graph, "z");
    graph.edit(|edit| edit.replace(id(edit, "a"), Node::new(&sum(), 5))).unwrap();
    assert!(compile(&graph, "z").diff(&old).is_empty());
}

#[test]
fn a_history_is_found_again_by_the_name_of_its_port() {
    let grown = NodeType::new("sum", [side(), terms()], [Output::new("extra", NUMBER), out()]);
    let (new, old) = (compile(&sketch_with(&[("a", grown)], "x>a.terms a.out~z"), "z"), named("x>a~z"));
    let diff = new.diff(&old);
    assert_eq!(diff.old_value(new.histories().next().unwrap()).unwrap().place(), Place::History(0));
    assert!(diff.old_value(step(&new, "a").output(0)).is_none());
    assert_eq!((diff.rewired().count(), diff.is_empty()), (0, false));
}

#[test]
fn unnamed_nodes_of_one_graph_are_matched_by_id() {
    let mut edit = Edit::new(sketch("z"));
    let (z, twins) = (id(&edit, "z"), [(); 2].map(|()| edit.add(Node::new(&sum(), 0)).unwrap()));
    twins.iter().for_each(|&twin| edit.connect(twin, z).unwrap());
    let old = compile(&edit, "z");
    edit.disconnect(twins[0], z).unwrap();
    let new = compile(&edit, "z");
    assert_eq!(new.diff(&old).removed().map(|step| step.node().id()).collect::<Vec<_>>(), [twins[0]]);
}

#[test]
fn a_changed_constant_is_no_rewire() {
    let old = unnamed("220 wave/1 440 wave/1 mix/2 0.5 gain/2");
    for (a, b, c) in [(220, 440, 0.25), (1, 2, 3.0), (440, 440, 0.5), (440, 660, 0.5)] {
        let new = unnamed(&format!("{a} wave/1 {b} wave/1 mix/2 {c} gain/2"));
        assert!(new.diff(&old).is_empty(), "{a} {b} {c}: {:?}", changes(&new, &old));
    }
}

#[test]
fn an_unnamed_node_in_the_middle_leaves_both_sides_matched() {
    let (with, without) = (unnamed("220 wave/1 filter/1 0.5 gain/2"), unnamed("220 wave/1 0.5 gain/2"));
    assert_eq!(changes(&with, &without), ["filter", "", "gain.0"]);
    assert_eq!(changes(&without, &with), ["", "filter", "gain.0"]);
}

#[test]
fn unnamed_nodes_of_one_type_are_told_apart_by_what_they_read() {
    let (new, old) = (unnamed("1 w1/1 3 w3/1 mix/2"), unnamed("1 w1/1 2 w2/1 3 w3/1 mix/3"));
    assert_eq!(changes(&new, &old), ["", "2 w2", "mix.0"]);
}

#[test]
fn a_constant_may_change_beside_a_rewire() {
    let (new, old) = (unnamed("330 wave/1 7 noise/1 mix/2"), unnamed("220 wave/1 mix/1"));
    assert_eq!(changes(&new, &old), ["7 noise", "", "mix.0"]);
}

#[test]
fn a_node_whose_variant_changes_is_another_node() {
    let with = |variant| compile(&sketch_with(&[("a", sum().variant(variant))], "a>z"), "z");
    assert!(with(1).diff(&with(1)).is_empty());
    assert_eq!(changes(&with(2), &with(1)), ["a", "a", "z.0"]);
}

#[test]
fn an_edge_is_kept_if_its_value_its_delay_and_its_input_are() {
    let kept = |new: &str, old: &str| {
        let (new, old) = (named(new), named(old));
        let pairs = new.diff(&old).kept_reads(step(&new, "z"));
        let describe = |(now, before): &(Read<'_>, Read<'_>)| {
            assert_eq!(name(now.value().step()), name(before.value().step()));
            format!("{}{}{}", name(now.value().step()), now.index(), before.index())
        };
        pairs.iter().map(describe).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(kept("a>z b>z", "a>z b>z"), "a00 b11");
    assert_eq!(kept("b>z c>z a>z", "a>z b>z"), "b01 a20");
    assert_eq!(kept("a~z b>z.side c>z", "a>z b>z c>z"), "c12");
    assert_eq!(kept("a>z a>z", "a>z"), "a00");
    assert_eq!(kept("a>b>z", "b>z"), "b10");
}

#[test]
fn an_edge_is_kept_at_an_input_that_has_moved() {
    let turned = NodeType::new("sum", [side(), terms()], [out()]);
    let (new, old) =
        (compile(&sketch_with(&[("z", turned)], "a>z.terms b>z.side"), "z"), named("a>z c>z.side"));
    let [(now, before)] = new.diff(&old).kept_reads(step(&new, "z"))[..] else { panic!("one edge is kept") };
    assert_eq!((name(now.value().step()), now.input(), before.input()), ("a", 1, 0));
}

#[test]
fn slots_are_taken_over_so_that_the_fewest_values_move() {
    // Two slots take turns along a row, so all the values on one side of a gap have to move.
    let old = named("a>b>c>d>e>f>z");
    for (text, moved) in [("a>c>d>e>f>z", "a"), ("a>b>c>d>e>z", "z"), ("a>b>c>d>e>f>z", "")] {
        let new = named(text);
        let old_slots = new.diff(&old).old_slots();
        let moves = |step: &Step<'_>| match step.output(0).place() {
            Place::Slot(slot) => old_slots[slot].map(Place::Slot) != Some(place(&old, name(*step))),
            _ => true,
        };
        assert_eq!(names(new.steps().filter(moves)), moved);
    }
}

#[test]
fn a_slot_is_taken_over_only_once_and_only_by_its_class() {
    assert_eq!(named("a>z b>z").diff(&named("a>x>b>z")).old_slots(), [Some(0), None, Some(1)]);
    let wide = compile(&sketch_with(&[("z", giving(out().class(Class(2))))], "z"), "z");
    assert_eq!(wide.diff(&named("z")).old_slots(), [None]);
}
