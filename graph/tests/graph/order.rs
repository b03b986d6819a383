use patchlight_graph::*;

use crate::sketch::*;

#[test]
fn sources_run_first_by_root_then_by_port_then_by_fan_in() {
    let graph = sketch("s>z.side b>z a>z top>a top>b other");
    assert_eq!(names(compile(&graph, "z other").steps()), "top b a s z other");
    assert_eq!(names(compile(&graph, "other a z").steps()), "other top a b s z");
}

#[test]
fn the_order_of_declaration_changes_nothing_in_the_plan() {
    let edges = "a>c b>c c>d>e e~c.side b>e spare>unused a>unused";
    let exports = ["a b c d e spare unused", "unused e d spare c b a"].map(|nodes| {
        let plan = compile(&sketch(&format!("{nodes} {edges}")), "e");
        [Format::Json, Format::Svg].map(|format| plan.export(format))
    });
    assert_eq!(exports[0], exports[1]);
}

#[test]
fn what_no_root_depends_on_is_culled_and_has_no_slot() {
    let graph = sketch("a>z a>spare>after z>reader x~y~x");
    let plan = compile(&graph, "z");
    let culled: Vec<_> = plan.culled().filter_map(NodeRef::name).collect();
    assert_eq!(culled, ["spare", "after", "reader", "x", "y"]);
    assert_eq!((plan.slots().len(), plan.histories().len()), (2, 0));
    assert!(plan.value(id(&graph, "spare")).is_none());
}

#[test]
fn a_request_for_nothing_gives_an_empty_plan() {
    let plan = compile(&sketch("a>b"), "");
    assert!(plan.is_empty());
    assert_eq!((plan.groups().len(), plan.culled().count()), (0, 2));
}

#[test]
fn a_node_with_many_readers_runs_once() {
    assert_eq!(names(compile(&sketch("a>b>d a>c>d a>d"), "d d b").steps()), "a b c d");
}

#[test]
fn reads_are_found_by_input() {
    let plan = compile(&sketch("s>z.side a>z b>z a>z"), "z");
    let at = |input| names(step(&plan, "z").reads_at(input).map(|read| read.value().step()));
    assert_eq!([at(0), at(1), at(2)], ["a b a", "s", ""]);
}

#[test]
fn a_plan_does_not_change_when_its_graph_does() {
    let mut graph = sketch("a>b");
    let plan = compile(&graph, "b");
    graph.edit(|edit| edit.remove(id(edit, "a")).and_then(|()| draw(edit, "c>b"))).unwrap();
    drop(graph);
    assert_eq!(names(plan.steps()), "a b");
}

#[test]
fn plans_and_graphs_can_cross_threads() {
    fn crosses<T: Send + Sync>() {}
    crosses::<(Plan, Graph<u32>, Sweeps, Registry<u32>, Error)>();
}
