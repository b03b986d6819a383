//! What lies under a value, what goes onto it, and what could stand in for it.

use patchlight_graph::*;

use crate::sketch::*;

/// It can go onto another node with both of its outputs. With `WORD`, it only borrows the second value.
fn stamp(note: PortType) -> NodeType {
    let onto = |name| Input::new(name, NUMBER).optional();
    NodeType::new(
        "stamp",
        [terms(), onto("onto note"), onto(Chains::ONTO)],
        [out(), Output::new("note", note)],
    )
}

/// `b`, `c` and `d` go onto `a`, and `z` reads the result. `d` only borrows the note.
fn chained() -> Graph<u32> {
    let types = [("a", stamp(NUMBER)), ("b", stamp(NUMBER)), ("c", stamp(NUMBER)), ("d", stamp(WORD))];
    let mut edit = Edit::new(sketch_with(&types, "x>b d>z"));
    let additions = ["b", "c", "d"].map(|name| Addition::new(id(&edit, name), (id(&edit, "a"), 0)));
    Chains::default().link(&mut edit, additions, || None).unwrap();
    edit.commit().unwrap()
}

fn outlets(graph: &Graph<u32>, outlets: impl IntoIterator<Item = (NodeId, usize)>) -> String {
    let describe = |(node, output)| format!("{}{output}", graph.node(node).unwrap().name().unwrap());
    outlets.into_iter().map(describe).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_graph_lists_what_lies_under_an_output() {
    let graph = chained();
    let under = |output| outlets(&graph, graph.chain_under(port(&graph, output)).unwrap());
    assert_eq!([under("d"), under("c.note"), under("a"), under("z")], ["c0 b0 a0", "b1 a1", "", ""]);
}

#[test]
fn a_value_knows_both_ends_of_its_chain_and_a_borrower_ends_none() {
    let graph = chained();
    let plan = compile(&graph, "z");
    let ends = |output| {
        let value = plan.value(port(&graph, output)).unwrap();
        let values = [Some(value.chain_start()), value.onto().map(Read::value), Some(value.chain_end())];
        outlets(&graph, values.into_iter().flatten().map(|value| (value.step().node().id(), value.output())))
    };
    assert_eq!([ends("a"), ends("c"), ends("x")], ["a0 d0", "a0 b0 d0", "x0 x0"]);
    assert_eq!([ends("a.note"), ends("d.note")], ["a1 c1", "a1 c1 d1"]);
}

#[test]
fn a_chain_stops_at_a_delay() {
    let graph = sketch_with(&[("a", stamp(NUMBER)), ("b", stamp(NUMBER))], "a>b.onto b~a.onto");
    assert_eq!(outlets(&graph, graph.chain_under(id(&graph, "b")).unwrap()), "a0");
    let plan = compile(&graph, "b");
    assert_eq!(name(step(&plan, "b").output(0).chain_start().step()), "a");
}

#[test]
fn what_a_node_goes_onto_stands_in_for_it_before_what_it_reads() {
    let graph = chained();
    let stand_ins = |output| outlets(&graph, graph.stand_ins(port(&graph, output), NUMBER).unwrap());
    assert_eq!([stand_ins("b"), stand_ins("b.note"), stand_ins("a")], ["a0 x0 a1", "a1", ""]);
}

#[test]
fn nothing_stands_in_from_behind_a_delay_at_an_auxiliary_input_or_with_another_type() {
    let anything = Input::new("any", PortType::ANY).many();
    let lookup = NodeType::new("lookup", [side().auxiliary(), anything], [out()]);
    let types = [("z", lookup), ("word", giving(Output::new("out", WORD)))];
    let graph = sketch_with(&types, "table>z.side late~z.any word>z.any a>z.any");
    let stand_ins = |wanted| outlets(&graph, graph.stand_ins(id(&graph, "z"), wanted).unwrap());
    assert_eq!([stand_ins(NUMBER), stand_ins(WORD)], ["a0", "word0"]);
}
