use patchlight_graph::*;

use crate::sketch::*;

fn relay(name: &str) -> Node<u32> {
    Node::relay(Input::new("input", PortType::ANY).many()).named(name)
}

/// The sketch as a subgraph, with the relay `in` as its input and the node `last` as its output.
fn effect(text: &str) -> Subgraph<u32> {
    let mut edit = Edit::default();
    let input = edit.add(relay("in")).unwrap();
    draw(&mut edit, text).unwrap();
    let last = id(&edit, "last");
    Subgraph::new(edit.commit().unwrap()).input(input).unwrap().output("out", last).unwrap()
}

/// The sketch around a subgraph that is named `fx`.
fn around(subgraph: Subgraph<u32>, text: &str) -> Graph<u32> {
    let mut edit = Edit::default();
    edit.add_subgraph("fx", subgraph).unwrap();
    draw(&mut edit, text).unwrap();
    edit.commit().unwrap()
}

fn nested() -> Subgraph<u32> {
    let mut edit = Edit::default();
    let input = edit.add(relay("in")).unwrap();
    let inner = edit.add_subgraph("inner", effect("in>blur>last")).unwrap();
    edit.connect(input, inner).unwrap();
    Subgraph::new(edit.commit().unwrap()).input(input).unwrap().output("out", inner).unwrap()
}

fn compile_error(graph: &Graph<u32>, root: &str) -> Error {
    graph.compile(&request(graph, root)).unwrap_err()
}

#[test]
fn nested_subgraphs_flatten_with_readable_names_and_no_relays() {
    let plan = compile(&around(nested(), "a>fx.in fx.out>z"), "z");
    assert_eq!(names(plan.steps()), "a fx/inner/blur fx/inner/last z");
    assert_eq!(plan.culled().count(), 0);
}

#[test]
fn two_copies_of_a_subgraph_share_nothing() {
    let subgraph = effect("in>last");
    let mut graph = around(subgraph.clone(), "a>fx");
    graph.edit(|edit| edit.add_subgraph("again", subgraph).and_then(|_| draw(edit, "fx>again"))).unwrap();
    assert_eq!(names(compile(&graph, "again").steps()), "a fx/last again/last");
}

#[test]
fn fan_in_through_a_relay_keeps_its_order_in_the_relays_place() {
    let graph = around(effect("first>last in>last third>last"), "c>fx a~fx b>fx");
    assert_eq!(reads(&compile(&graph, "fx"), "fx/last"), "fx/first c ~a b fx/third");
}

#[test]
fn a_subgraphs_ports_serve_for_pins_taps_and_values() {
    let graph = around(nested(), "a>fx>z");
    let fx = id(&graph, "fx");
    let plan = graph.compile(&request(&graph, "z").pin(fx).tap((fx, "out"))).unwrap();
    assert_eq!(name(plan.value(fx).unwrap().step()), "fx/inner/last");
    assert_eq!(step(&plan, "fx/inner/last").taps().count(), 1);
}

#[test]
fn removing_a_subgraph_removes_all_of_its_nodes_and_frees_its_name() {
    let mut graph = around(nested(), "a>fx>z");
    let blur = id(&graph, "fx/inner/blur");
    graph.edit(|edit| edit.remove(id(edit, "fx"))).unwrap();
    assert_eq!((graph.len(), graph.payload(blur)), (2, None));
    graph.edit(|edit| edit.add_subgraph("fx", nested())).unwrap();
}

#[test]
fn a_refused_edit_brings_a_removed_subgraph_back() {
    let mut graph = around(nested(), "a>fx>z");
    let before = snapshot(&graph);
    let outcome = graph.edit(|edit| {
        edit.remove(id(edit, "fx"))?;
        edit.add_subgraph("fx", effect("in>last"))?;
        draw(edit, "z>fx>z")
    });
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Cycle);
    assert_eq!(snapshot(&graph), before);
}

#[test]
fn redirecting_splices_a_subgraph_in() {
    let mut graph = around(nested(), "a>z a>fx");
    graph.edit(|edit| edit.redirect(id(edit, "a"), id(edit, "fx"))).unwrap();
    assert_eq!(names(compile(&graph, "z").steps()), "a fx/inner/blur fx/inner/last z");
}

#[test]
fn the_unnamed_output_of_a_subgraph_is_not_unused() {
    let mut inside = Edit::default();
    let last = inside.add(Node::new(&sum(), 0)).unwrap();
    let mut graph = around(Subgraph::new(inside.commit().unwrap()).output("out", last).unwrap(), "");
    graph
        .edit(|edit| {
            edit.remove_unused(&[]);
            draw(edit, "fx>z")
        })
        .unwrap();
}

#[test]
fn a_port_whose_node_was_removed_or_lost_its_input_is_an_error() {
    let mut edit = Edit::new(around(effect("in last"), "a"));
    edit.replace(id(&edit, "fx/in"), Node::new(&NodeType::new("source", [], [out()]), 0)).unwrap();
    assert_eq!(draw(&mut edit, "a>fx").unwrap_err().kind(), ErrorKind::UnknownPort);
    edit.remove(id(&edit, "fx/last")).unwrap();
    assert_eq!(draw(&mut edit, "fx>a").unwrap_err().kind(), ErrorKind::Stale);
}

#[test]
fn a_subgraph_cannot_be_replaced_or_renamed_and_its_inputs_are_relays() {
    let mut edit = Edit::new(around(nested(), "a"));
    let (fx, a) = (id(&edit, "fx"), id(&edit, "a"));
    assert_eq!(edit.replace(fx, Node::new(&sum(), 0)).unwrap_err().kind(), ErrorKind::Unsupported);
    assert_eq!(edit.rename(fx, "other").unwrap_err().kind(), ErrorKind::Unsupported);
    assert_eq!(Subgraph::new(edit.commit().unwrap()).input(a).unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn what_reaches_a_node_through_relays_is_checked_when_it_runs() {
    let empty = compile_error(&around(effect("in>last"), ""), "fx");
    assert_eq!((empty.kind(), empty.message()), (ErrorKind::MissingInput, "nothing is connected to `fx/in`"));
    let crowded = around(effect("in>last.side"), "a>fx b>fx");
    assert_eq!(compile_error(&crowded, "fx").kind(), ErrorKind::InputTaken);
    assert_eq!(names(compile(&crowded, "a").steps()), "a");

    let mut edit = Edit::new(sketch_with(&[("title", giving(Output::new("text", WORD)))], ""));
    edit.add_subgraph("fx", effect("in>last")).unwrap();
    draw(&mut edit, "title>fx").unwrap();
    assert_eq!(compile_error(&edit, "fx").kind(), ErrorKind::Mismatch);
}

#[test]
fn two_delays_with_only_a_relay_between_them_are_refused() {
    let error = compile_error(&around(effect("in~last"), "a~fx"), "fx");
    assert!(error.message().contains("two delays in a row"), "{error}");
}

#[test]
fn a_relay_cannot_be_a_root() {
    assert_eq!(compile_error(&around(nested(), "a>fx"), "fx/in").kind(), ErrorKind::Unsupported);
}

#[test]
fn relays_that_double_their_edges_again_and_again_are_refused() {
    let mut edit = Edit::new(sketch("r0 z"));
    for level in 1..=64 {
        edit.add(relay(&format!("r{level}"))).unwrap();
        draw(&mut edit, &format!("r{0}>r{level} r{0}>r{level}", level - 1)).unwrap();
    }
    draw(&mut edit, "r64>z").unwrap();
    assert!(compile_error(&edit, "z").message().starts_with("too many edges reach `z`"));
}

#[test]
fn a_subgraph_lists_its_members_and_a_node_has_none() {
    let graph = around(nested(), "a>fx>z");
    let mut members: Vec<_> = graph.members(id(&graph, "fx/inner")).filter_map(NodeRef::name).collect();
    members.sort_unstable();
    assert_eq!(members, ["fx/inner/blur", "fx/inner/in", "fx/inner/last"]);
    assert_eq!(graph.members(id(&graph, "fx")).count(), graph.len() - 3);
    assert_eq!(graph.members(id(&graph, "a")).count(), 0);
}
