use std::panic::{AssertUnwindSafe, catch_unwind};

use patchlight_graph::*;

use crate::sketch::*;

/// The error of an edit, which must leave the graph as it was.
fn refusal<T>(graph: &mut Graph<u32>, change: impl FnOnce(&mut Edit<u32>) -> Result<T>) -> Error {
    let before = snapshot(graph);
    let error = graph.edit(change).err().expect("the edit is refused");
    assert_eq!(snapshot(graph), before);
    error
}

#[test]
fn a_cycle_is_refused_with_all_its_nodes_and_the_fix() {
    let error = refusal(&mut sketch("x>c>a>b>y"), |edit| draw(edit, "b>c"));
    assert_eq!(error.kind(), ErrorKind::Cycle);
    assert!(error.message().contains("cycle: `a` -> `b` -> `c` -> `a`\n"), "{error}");
    assert!(error.message().ends_with("\n  delay one of its edges"), "{error}");
    let hinted = error.with_hint("use a pencil");
    assert!(hinted.message().ends_with("delay one of its edges; use a pencil"), "{hinted}");
    assert_eq!(hinted.cycle_nodes().collect::<Vec<_>>(), ["a", "b", "c"]);
}

#[test]
fn a_node_that_reads_itself_is_a_cycle() {
    assert!(refusal(&mut sketch("a"), |edit| draw(edit, "a>a")).message().contains("`a` -> `a`"));
}

#[test]
fn a_cycle_may_stand_in_the_middle_of_an_edit() {
    let mut graph = sketch("a>b");
    let (a, b) = (id(&graph, "a"), id(&graph, "b"));
    graph.edit(|edit| edit.connect(b, a).and_then(|()| edit.disconnect(a, b))).unwrap();
    assert_eq!(names(compile(&graph, "a").steps()), "b a");
}

#[test]
fn an_edit_that_owns_its_graph_refuses_a_cycle_when_it_compiles_or_commits() {
    let mut edit = Edit::default();
    draw(&mut edit, "a>b>a").unwrap();
    assert_eq!(edit.compile(&Request::new()).unwrap_err().kind(), ErrorKind::Cycle);
    assert_eq!(edit.commit().unwrap_err().kind(), ErrorKind::Cycle);
}

#[test]
fn mismatched_ports_are_both_named_with_their_types() {
    let mut graph = sketch_with(&[("title", giving(Output::new("text", WORD)))], "total");
    let error = refusal(&mut graph, |edit| draw(edit, "title>total.side"));
    assert_eq!(error.kind(), ErrorKind::Mismatch);
    let wanted = "the output `text` of `title` gives word, but the input `side` of `total` takes number";
    assert!(error.message().ends_with(wanted), "{error}");
}

#[test]
fn a_port_of_any_type_fits_every_other() {
    let graph = sketch_with(&[("a", giving(Output::new("out", PortType::ANY)))], "a>b");
    assert_eq!(reads(&compile(&graph, "b"), "b"), "a");
}

#[test]
fn a_missing_input_is_named_and_matters_only_if_its_node_runs() {
    let needy = NodeType::new("needy", [terms(), Input::new("amount", NUMBER)], [out()]);
    let mut graph = sketch_with(&[("b", needy)], "a>b c");
    assert_eq!(names(compile(&graph, "c").steps()), "c");
    let error =
        refusal(&mut graph, |edit| draw(edit, "b>c").and_then(|()| edit.compile(&request(edit, "c"))));
    assert_eq!(error.kind(), ErrorKind::MissingInput);
    assert_eq!(error.message(), "`b` needs something connected to its input `amount`");
}

#[test]
fn a_missing_input_is_found_among_a_thousand() {
    let inputs = (0..1000).map(|index| Input::new(&format!("in{index}"), NUMBER));
    let edges: String =
        (0..1000).filter(|&index| index != 700).map(|index| format!("a>b.in{index} ")).collect();
    let mut graph = sketch_with(&[("b", NodeType::new("wide", inputs, [out()]))], &edges);
    assert!(graph.compile(&request(&graph, "b")).unwrap_err().message().ends_with("`in700`"));
    graph.edit(|edit| draw(edit, "a>b.in700")).unwrap();
    assert_eq!(step(&compile(&graph, "b"), "b").reads().len(), 1000);
}

#[test]
fn an_unknown_node_or_port_suggests_the_nearest() {
    let mut graph = sketch("price total");
    let error = graph.find("totl").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::UnknownNode);
    assert_eq!(error.message(), "no node is named `totl`; did you mean `total`?");
    let error = refusal(&mut graph, |edit| draw(edit, "price>total.trems"));
    assert_eq!(error.kind(), ErrorKind::UnknownPort);
    assert_eq!(error.message(), "`total` has no input `trems`; did you mean `terms`?");
}

#[test]
fn a_second_edge_into_a_single_input_names_the_first() {
    let error = refusal(&mut sketch("a>c.side b"), |edit| draw(edit, "b>c.side"));
    assert_eq!(error.kind(), ErrorKind::InputTaken);
    assert!(error.message().ends_with("has one from `a`"), "{error}");
}

#[test]
fn malformed_and_repeated_names_are_refused() {
    for name in ["", "a.b", "a/b", "a\nb", "taken"] {
        let error = refusal(&mut sketch("taken"), |edit| edit.add(Node::new(&sum(), 0).named(name)));
        assert_eq!(error.kind(), ErrorKind::BadName, "{name:?}");
    }
}

#[test]
fn malformed_types_are_refused() {
    let crowd = (0..=NodeType::PORT_LIMIT).map(|index| Output::new(&index.to_string(), NUMBER));
    for node_type in [
        NodeType::new("twins", [terms(), terms()], []),
        NodeType::new("crowd", [], crowd),
        giving(out().continues("nothing")),
        giving(out().widened_by(["nothing"])),
    ] {
        let error = refusal(&mut Graph::new(), |edit| edit.add(Node::new(&node_type, 0)));
        assert_eq!(error.kind(), ErrorKind::Unsupported);
    }
}

#[test]
fn disconnecting_removes_only_the_edges_between_two_ports() {
    let mut graph = sketch("a>d b>d a~d c>d a>d.side");
    let (a, d) = (id(&graph, "a"), id(&graph, "d"));
    graph.edit(|edit| edit.disconnect(a, d)).unwrap();
    assert_eq!(reads(&compile(&graph, "d"), "d"), "b c a");
    assert_eq!(refusal(&mut graph, |edit| edit.disconnect(a, d)).kind(), ErrorKind::NotConnected);
    graph.edit(|edit| edit.disconnect_all(d)).unwrap();
    assert_eq!(reads(&compile(&graph, "d"), "d"), "a");
}

#[test]
fn the_id_of_a_removed_node_never_stands_for_its_successor() {
    let mut graph = sketch("a>b");
    let (a, b) = (id(&graph, "a"), id(&graph, "b"));
    graph.edit(|edit| edit.remove(a).and_then(|()| draw(edit, "a"))).unwrap();
    assert_eq!(graph.edges_into(b).unwrap(), []);
    assert_eq!(graph.payload(a), None);
    assert_eq!(graph.compile(&Request::new().root(a)).unwrap_err().kind(), ErrorKind::Stale);
    assert_eq!(refusal(&mut graph, |edit| edit.connect(a, b)).kind(), ErrorKind::Stale);
    assert!(compile(&graph, "a").step_of(a).is_none());
}

#[test]
fn an_id_from_another_graph_or_from_a_refused_edit_is_stale() {
    let (mut graph, mut leaked) = (sketch("a"), None);
    assert_eq!(graph.node(id(&sketch("a"), "a")).unwrap_err().kind(), ErrorKind::Stale);
    refusal(&mut graph, |edit| {
        leaked = edit.add(Node::new(&sum(), 0)).ok();
        draw(edit, "a>a")
    });
    graph.edit(|edit| draw(edit, "b")).unwrap();
    assert_eq!(graph.node(leaked.unwrap()).unwrap_err().kind(), ErrorKind::Stale);
}

#[test]
fn an_edit_that_panics_leaves_no_trace() {
    let mut graph = sketch("a>b>c");
    let before = snapshot(&graph);
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        graph.edit(|edit| -> Result<()> {
            *edit.payload_mut(id(edit, "a")).unwrap() = 9;
            edit.remove(id(edit, "b"))?;
            draw(edit, "c>d")?;
            panic!("on purpose")
        })
    }));
    assert!(outcome.is_err());
    assert_eq!(snapshot(&graph), before);
}

#[test]
fn a_replacement_keeps_the_id_and_the_name_and_finds_its_ports_by_name() {
    let mut graph = sketch("a>m b>m c>m.side m>z");
    let m = id(&graph, "m");
    let mirrored = NodeType::new("mirrored", [side(), terms()], [Output::new("other", NUMBER)]);
    graph.edit(|edit| edit.replace(m, Node::new(&mirrored, 7))).unwrap();
    let plan = compile(&graph, "z");
    assert_eq!((id(&graph, "m"), graph[m]), (m, 7));
    assert_eq!([reads(&plan, "m"), reads(&plan, "z")], ["c a b", "m"]);
}

#[test]
fn a_replacement_that_would_lose_an_edge_is_refused() {
    let mut graph = sketch("a>m b>m c>m.side");
    let m = id(&graph, "m");
    let error = refusal(&mut graph, |edit| edit.replace(m, Node::new(&split(), 0)));
    assert!(error.message().starts_with("`m` has an edge at its input `side`"), "{error}");
    let narrow = NodeType::new("narrow", [Input::new("terms", NUMBER), side()], [out()]);
    assert_eq!(
        refusal(&mut graph, |edit| edit.replace(m, Node::new(&narrow, 0))).kind(),
        ErrorKind::InputTaken
    );
}

#[test]
fn replacing_the_only_delay_in_a_loop_is_a_cycle() {
    let mut graph = sketch_with(&[("line", line(4))], "a>line>a");
    let error = refusal(&mut graph, |edit| edit.replace(id(edit, "line"), Node::new(&sum(), 0)));
    assert_eq!(error.kind(), ErrorKind::Cycle);
}

#[test]
fn redirecting_splices_a_node_in_and_keeps_each_place_in_a_fan_in() {
    let mut graph = sketch("x>z a>z y>z a~w a>new");
    graph.edit(|edit| edit.redirect(id(edit, "a"), id(edit, "new"))).unwrap();
    let plan = compile(&graph, "z w");
    assert_eq!([reads(&plan, "z"), reads(&plan, "w"), reads(&plan, "new")], ["x new y", "~new", "a"]);
}

#[test]
fn renaming_keeps_the_id_and_the_edges_and_frees_the_old_name() {
    let mut graph = sketch("a>b");
    let a = id(&graph, "a");
    assert_eq!(refusal(&mut graph, |edit| edit.rename(a, "b")).kind(), ErrorKind::BadName);
    graph.edit(|edit| edit.rename(a, "c")).unwrap();
    assert_eq!((graph.named("a"), graph.named("c")), (None, Some(a)));
    assert_eq!(reads(&compile(&graph, "b"), "b"), "c");
}

#[test]
fn unused_nodes_are_the_unnamed_ones_that_nothing_named_or_kept_reads() {
    let mut edit = Edit::new(sketch("named"));
    let [read, kept, behind_kept, lost, in_lost_loop] =
        [(); 5].map(|()| edit.add(Node::new(&sum(), 0)).unwrap());
    edit.connect_delayed(read, id(&edit, "named")).unwrap();
    edit.connect(behind_kept, kept).unwrap();
    edit.connect(lost, in_lost_loop).unwrap();
    edit.connect_delayed(in_lost_loop, lost).unwrap();
    edit.remove_unused(&[kept]);
    let left: Vec<_> = edit.nodes().map(NodeRef::id).collect();
    assert_eq!(left, [id(&edit, "named"), read, kept, behind_kept]);
}
