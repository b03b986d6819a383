//! Huge graphs on a small stack. Anything that recurses overflows it, and anything quadratic never ends.

use patchlight_files::Files;
use patchlight_graph::*;

use crate::file_form::registry;
use crate::sketch::*;

fn on_a_small_stack(test: fn()) {
    std::thread::Builder::new().stack_size(256 << 10).spawn(test).unwrap().join().unwrap();
}

/// Unnamed nodes in a row, with the first and the last.
fn chain(length: u32, node_type: &NodeType) -> (Graph<u32>, NodeId, NodeId) {
    let mut edit = Edit::default();
    let ids: Vec<_> = (0..length).map(|at| edit.add(Node::new(node_type, at)).unwrap()).collect();
    ids.windows(2).for_each(|pair| edit.connect(pair[0], pair[1]).unwrap());
    (edit.commit().unwrap(), ids[0], ids[ids.len() - 1])
}

fn is_in_order(graph: &Graph<u32>, plan: &Plan) -> bool {
    plan.steps().map(|step| graph[step.node().id()]).eq(0..graph.len() as u32)
}

#[test]
fn a_chain_of_a_million_nodes_compiles_sweeps_diffs_and_drops() {
    on_a_small_stack(|| {
        let (graph, _, last) = chain(1_000_000, &sum());
        let plan = graph.compile(&Request::new().root(last)).unwrap();
        assert!(is_in_order(&graph, &plan));
        assert_eq!(plan.slots().len(), 2);
        let mut sweeps = Sweeps::new(&plan);
        sweeps.backward(&plan, |_, _| true);
        assert!(sweeps.is_needed(plan.step(0)));

        let (shorter, _, last) = chain(999_999, &sum());
        assert_eq!(plan.diff(&shorter.compile(&Request::new().root(last)).unwrap()).added().count(), 1);
    });
}

#[test]
fn a_huge_loop_is_refused_without_a_delay_and_one_group_with_it() {
    on_a_small_stack(|| {
        let (mut graph, first, last) =
            chain(200_000, &giving(out().continues("terms").widened_by(["terms"])));
        let error = graph.edit(|edit| edit.connect(last, first)).unwrap_err();
        assert_eq!(error.message().matches(" -> ").count(), 200_000);

        let old = graph.compile(&Request::new().root(last)).unwrap();
        graph.edit(|edit| edit.connect_delayed(last, first)).unwrap();
        let plan = graph.compile(&Request::new().root(first)).unwrap();
        assert!(is_in_order(&graph, &plan));
        assert_eq!(plan.groups().map(Group::stride).collect::<Vec<_>>(), [Some(1)]);
        assert_eq!(plan.diff(&old).transition().unwrap().plan().len(), 200_000);
    });
}

#[test]
fn a_long_chain_exports_in_every_format() {
    on_a_small_stack(|| {
        let (graph, _, last) = chain(30_000, &sum());
        let plan = graph.compile(&Request::new().root(last)).unwrap();
        for format in [Format::Text, Format::Json, Format::Dot, Format::Svg] {
            assert!(plan.export(format).contains("sum.29999"), "{format:?}");
        }
    });
}

#[test]
fn a_long_chain_of_relays_dissolves() {
    on_a_small_stack(|| {
        let mut edit = Edit::new(sketch("a z"));
        let last = (0..100_000).fold(id(&edit, "a"), |source, _| {
            let relay = edit.add(Node::relay(terms())).unwrap();
            edit.connect(source, relay).unwrap();
            relay
        });
        edit.connect(last, id(&edit, "z")).unwrap();
        assert_eq!(reads(&compile(&edit.commit().unwrap(), "z"), "z"), "a");
    });
}

#[test]
fn a_relay_between_a_crowd_of_sources_and_a_crowd_of_readers_is_refused() {
    let mut edit = Edit::default();
    let (relay, sum) = (edit.add(Node::relay(terms())).unwrap(), sum());
    let mut request = Request::new();
    for _ in 0..100_000 {
        let [source, reader] = [(); 2].map(|()| edit.add(Node::new(&sum, ())).unwrap());
        edit.connect(source, relay).and_then(|()| edit.connect(relay, reader)).unwrap();
        request = request.root(reader);
    }
    assert_eq!(edit.compile(&request).unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn a_chain_grows_at_both_ends_one_edit_at_a_time() {
    let (mut graph, mut first, mut last) = chain(2, &sum());
    for _ in 0..50_000 {
        let grow = |edit: &mut Edit<u32>| {
            let (before, after) = (edit.add(Node::new(&sum(), 0))?, edit.add(Node::new(&sum(), 0))?);
            edit.connect(before, first)?;
            edit.connect(last, after).map(|()| (before, after))
        };
        (first, last) = graph.edit(grow).unwrap();
    }
    assert_eq!(graph.compile(&Request::new().root(last)).unwrap().len(), 100_002);
}

#[test]
fn a_file_of_a_hundred_thousand_nodes_loads_in_linear_time() {
    on_a_small_stack(|| {
        let seconds_for = |count: usize| {
            let mut text = format!("kind = 'sheet'\noutput = 'n{count}'\n[params]\nn0 = 1\n");
            for at in (1..=count).rev() {
                text += &format!("[nodes.n{at}]\ntype = 'sum'\nterms = 'n{}'\nside = 2\n", at - 1);
            }
            let (files, start) = (Files::embedded([("main.toml", text)]), std::time::Instant::now());
            let graph = registry().load(&files, "main.toml").unwrap().into_graph();
            assert_eq!(compile(&graph, &format!("n{count}")).len(), 2 * count + 1);
            start.elapsed().as_secs_f64()
        };
        // Linear time gives a ratio of 100, and quadratic time 10,000.
        assert!(seconds_for(100_000) / seconds_for(1_000) < 2_000.0);
    });
}
