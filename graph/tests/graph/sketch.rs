//! Small graphs from one line of text, and plans as text again.

use patchlight_graph::*;

pub const NUMBER: PortType = PortType::new("number");
pub const WORD: PortType = PortType::new("word");

pub fn terms() -> Input {
    Input::new("terms", NUMBER).many().optional()
}

pub fn side() -> Input {
    Input::new("side", NUMBER).optional()
}

pub fn out() -> Output {
    Output::new("out", NUMBER)
}

/// A type with the inputs `terms` and `side`, and one output.
pub fn giving(output: Output) -> NodeType {
    NodeType::new("sum", [terms(), side()], [output])
}

pub fn sum() -> NodeType {
    giving(out())
}

pub fn split() -> NodeType {
    NodeType::new("split", [terms()], [Output::new("low", NUMBER), Output::new("high", NUMBER)])
}

/// A type whose first input has a least delay.
pub fn line(ticks: u32) -> NodeType {
    NodeType::new("line", [terms().least_delay(ticks), side()], [out()])
}

/// `a>b` is an edge and `a~b` a delayed one. Edges chain, as in `a>b>c`, and `a.port` picks a port.
pub fn sketch(text: &str) -> Graph<u32> {
    sketch_with(&[], text)
}

/// Nodes are sums unless `types` says otherwise.
pub fn sketch_with(types: &[(&str, NodeType)], text: &str) -> Graph<u32> {
    let mut edit = Edit::default();
    for (name, node_type) in types {
        edit.add(Node::new(node_type, 0).named(name)).unwrap();
    }
    draw(&mut edit, text).unwrap();
    edit.commit().unwrap()
}

/// Adds the edges in `text`, and a sum for each name that is new.
pub fn draw(edit: &mut Edit<u32>, text: &str) -> Result<()> {
    for chain in text.split_whitespace() {
        let ends: Vec<&str> = chain.split(['>', '~']).collect();
        for name in ends.iter().flat_map(|end| end.split('.').next()) {
            if edit.named(name).is_none() {
                edit.add(Node::new(&sum(), 0).named(name))?;
            }
        }
        for (pair, arrow) in ends.windows(2).zip(chain.matches(['>', '~'])) {
            let connect = if arrow == "~" { Edit::connect_delayed } else { Edit::connect };
            connect(edit, port(edit, pair[0]), port(edit, pair[1]))?;
        }
    }
    Ok(())
}

pub fn port<'a, N>(graph: &Graph<N>, text: &'a str) -> Port<'a> {
    match text.split_once('.') {
        Some((node, port)) => (id(graph, node), port).into(),
        None => id(graph, text).into(),
    }
}

pub fn id<N>(graph: &Graph<N>, name: &str) -> NodeId {
    graph.find(name).unwrap()
}

/// A request for the roots with these names, which spaces part.
pub fn request<N>(graph: &Graph<N>, roots: &str) -> Request<'static> {
    Request::new().roots(roots.split_whitespace().map(|name| id(graph, name)))
}

pub fn compile<N>(graph: &Graph<N>, roots: &str) -> Plan {
    graph.compile(&request(graph, roots)).unwrap()
}

/// A step's name, or else its detail.
pub fn name(step: Step<'_>) -> &str {
    step.node().name().unwrap_or(step.node().detail())
}

pub fn names<'a>(steps: impl Iterator<Item = Step<'a>>) -> String {
    steps.map(name).collect::<Vec<_>>().join(" ")
}

pub fn step<'a>(plan: &'a Plan, wanted: &str) -> Step<'a> {
    plan.steps().find(|&step| name(step) == wanted).unwrap()
}

pub fn place(plan: &Plan, node: &str) -> Place {
    step(plan, node).output(0).place()
}

/// What a step reads, in order. `~` marks a delayed read, and `+` and `-` one that fades in or out.
pub fn reads(plan: &Plan, node: &str) -> String {
    let describe = |read: Read<'_>| {
        let fade = read.fade().map_or("", |fade| if fade == Fade::In { "+" } else { "-" });
        format!("{fade}{}{}", if read.is_delayed() { "~" } else { "" }, name(read.value().step()))
    };
    step(plan, node).reads().map(describe).collect::<Vec<_>>().join(" ")
}

/// All that can be seen of a graph from outside.
pub fn snapshot<N: std::fmt::Debug>(graph: &Graph<N>) -> String {
    let describe = |node: NodeRef<'_>| {
        let (id, node_type) = (node.id(), node.node_type());
        let into: Vec<_> = (0..node_type.inputs().len()).map(|port| graph.edges_into((id, port))).collect();
        let from: Vec<_> = (0..node_type.outputs().len()).map(|port| graph.edges_from((id, port))).collect();
        let (found, payload) = (node.name().map(|name| graph.named(name)), graph.payload(id));
        format!("{id:?} {node} {found:?} {} {payload:?} {into:?} {from:?}\n", node_type.name())
    };
    graph.nodes().map(describe).collect()
}
