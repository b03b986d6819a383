//! What a whole plan costs, against petgraph's bare topological sort.

use std::hint::black_box;

use fastrand::Rng;
use patchlight_benchmarks::{race, report};
use patchlight_graph::{Edit, Graph, Input, Node, NodeType, Output, Plan, PortType, Request};
use petgraph::algo::{DfsSpace, toposort};
use petgraph::graph::{DiGraph, NodeIndex};

const SIZES: [usize; 3] = [1_000, 10_000, 100_000];
const EDGES_PER_NODE: usize = 3;
const DELAYED_PERCENT: usize = 1;

#[derive(Clone, Copy)]
struct Edge {
    from: usize,
    to: usize,
    delayed: bool,
}

fn main() {
    report("compile_over_toposort", SIZES.map(measure).into_iter().fold(0.0, f64::max));
}

fn measure(size: usize) -> f64 {
    let edges = random_edges(size, &mut Rng::with_seed(size as u64));
    let (graph, request) = ours(size, &edges);
    let floor = theirs(size, &edges);
    // The sort at its best: the plain graph type with no weights, and scratch space that is reused.
    let mut space = DfsSpace::new(&floor);

    let plan = graph.compile(&request).expect("the graph compiles");
    let sorted = toposort(&floor, Some(&mut space)).expect("only delayed edges close loops");
    check_order(size, &edges, plan.steps().map(|step| graph[step.node().id()]));
    check_order(size, &edges, sorted.into_iter().map(NodeIndex::index));
    let summary = summarise(&plan);
    drop(plan);

    let [compile, sort] = race(
        (2_000_000 / size).max(60),
        [&mut || drop(black_box(black_box(&graph).compile(&request))), &mut || {
            drop(black_box(toposort(black_box(&floor), Some(&mut space))))
        }],
    );
    let (ratio, [compile, sort]) = (compile / sort, [compile * 1e6, sort * 1e6]);
    eprintln!("{size:>7} nodes: compile {compile:7.1} µs, sort {sort:7.1} µs, ratio {ratio:.2} ({summary})");
    ratio
}

/// The edges of a random graph, node by node as a file would give them. Node numbers say nothing about the order.
fn random_edges(size: usize, rng: &mut Rng) -> Vec<Edge> {
    let total = EDGES_PER_NODE * size;
    let delayed = total * DELAYED_PERCENT / 100;
    let mut sources = vec![Vec::new(); size];
    let mut edges = Vec::new();
    for to in (1..size).cycle().take(total - delayed) {
        let from = rng.usize(..to);
        sources[to].push(from);
        edges.push(Edge { from, to, delayed: false });
    }
    // Each delayed edge leads a few nodes back upstream, so it closes a loop.
    for _ in 0..delayed {
        let from = rng.usize(1..size);
        let to = (0..rng.usize(1..=3)).fold(from, |at, _| rng.choice(&sources[at]).map_or(at, |&up| up));
        edges.push(Edge { from, to, delayed: true });
    }

    let mut numbers: Vec<usize> = (0..size).collect();
    rng.shuffle(&mut numbers);
    for edge in &mut edges {
        (edge.from, edge.to) = (numbers[edge.from], numbers[edge.to]);
    }
    edges.sort_by_key(|edge| edge.to);
    edges
}

/// The graph, with each node's number as its payload, and a request for every sink.
fn ours(size: usize, edges: &[Edge]) -> (Graph<usize>, Request<'static>) {
    const VALUE: PortType = PortType::new("value");
    let sum =
        NodeType::new("sum", [Input::new("terms", VALUE).many().optional()], [Output::new("out", VALUE)]);
    let mut edit = Edit::default();
    let ids: Vec<_> = (0..size).map(|number| edit.add(Node::new(&sum, number)).expect("a node")).collect();
    let mut is_sink = vec![true; size];
    for &Edge { from, to, delayed } in edges {
        let connect = if delayed { Edit::connect_delayed } else { Edit::connect };
        connect(&mut edit, ids[from], ids[to]).expect("an edge");
        is_sink[from] &= delayed;
    }
    let sinks = ids.iter().zip(is_sink).filter_map(|(&id, is_sink)| is_sink.then_some(id));
    (edit.commit().expect("only delayed edges close loops"), Request::new().roots(sinks))
}

/// The same graph without its delayed edges, which a bare sort would refuse.
fn theirs(size: usize, edges: &[Edge]) -> DiGraph<(), ()> {
    let mut graph = DiGraph::with_capacity(size, edges.len());
    let nodes: Vec<_> = (0..size).map(|_| graph.add_node(())).collect();
    for edge in edges.iter().filter(|edge| !edge.delayed) {
        graph.add_edge(nodes[edge.from], nodes[edge.to], ());
    }
    graph
}

fn check_order(size: usize, edges: &[Edge], order: impl Iterator<Item = usize>) {
    let mut positions = vec![None; size];
    for (position, node) in order.enumerate() {
        assert!(positions[node].replace(position).is_none(), "node {node} is in the order twice");
    }
    assert!(positions.iter().all(Option::is_some), "a node is missing from the order");
    let in_order = |edge: &Edge| edge.delayed || positions[edge.from] < positions[edge.to];
    assert!(edges.iter().all(in_order), "a node stands before its source");
}

fn summarise(plan: &Plan) -> String {
    let loops = plan.groups().filter(|group| group.stride().is_some());
    let looped: usize = loops.map(|group| group.steps().len()).sum();
    assert!(looped > 0, "the delayed edges form no loop");
    format!("{looped} nodes in loops, {} slots", plan.slots().len())
}
