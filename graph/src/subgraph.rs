use smol_str::SmolStr;

use crate::{Chains, Error, ErrorKind, Graph, Input, NodeId, NodeType, Output, Port, Result};

/// A graph with ports of its own, which [`Edit::add_subgraph`](crate::Edit::add_subgraph) puts into another.
///
/// ```
/// # use patchlight_graph::*;
/// # const PICTURE: PortType = PortType::new("picture");
/// # let filter = NodeType::new("filter", [Input::new("input", PICTURE)], [Output::new("out", PICTURE)]);
/// let mut inside = Edit::default();
/// let source = inside.add(Node::relay(Input::new("input", PICTURE)).named("source"))?;
/// let blur = inside.add(Node::new(&filter, ()).named("blur"))?;
/// inside.connect(source, blur)?;
/// let bloom = Subgraph::new(inside.commit()?).input(source)?.output("glow", blur)?;
///
/// let mut frame = Edit::default();
/// let bloom = frame.add_subgraph("bloom", bloom)?;
/// let tint = frame.add(Node::new(&filter, ()))?;
/// frame.connect((bloom, "glow"), tint)?;
/// assert_eq!(frame.edges_into(tint)?[0].from.0, frame.find("bloom/blur")?);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Subgraph<N> {
    pub(crate) graph: Graph<N>,
    pub(crate) inputs: Vec<NodeId>,
    pub(crate) outputs: Vec<(SmolStr, (NodeId, usize))>,
    pub(crate) chains: Chains,
}

impl<N> Subgraph<N> {
    /// A subgraph with no ports yet.
    pub fn new(graph: Graph<N>) -> Self {
        Self { graph, inputs: Vec::new(), outputs: Vec::new(), chains: Chains::default() }
    }

    /// Makes a named [relay](crate::Node::relay) the next input. The port bears the relay's name.
    pub fn input(mut self, relay: NodeId) -> Result<Self> {
        let node = self.graph.node(relay)?;
        if !node.is_relay() || node.name().is_none() {
            let message = format!("{node} cannot be a subgraph's input, which must be a relay with a name");
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        self.inputs.push(relay);
        Ok(self)
    }

    /// Makes an output of one of the nodes the next output.
    pub fn output<'p>(mut self, name: &str, port: impl Into<Port<'p>>) -> Result<Self> {
        let (node, output) = self.graph.shape.output(port.into())?;
        self.outputs.push((name.into(), (node.id(), output)));
        Ok(self)
    }

    /// The relays that are the inputs.
    pub fn inputs(&self) -> &[NodeId] {
        &self.inputs
    }

    /// Each output's name, node and output index. One that comes from a file has at least one.
    pub fn outputs(&self) -> impl Iterator<Item = (&str, (NodeId, usize))> {
        self.outputs.iter().map(|(name, port)| (name.as_str(), *port))
    }

    /// Where the chains that its file made with `onto` end. One that was built in code has none.
    pub fn chains(&self) -> &Chains {
        &self.chains
    }

    /// The nodes.
    pub fn graph(&self) -> &Graph<N> {
        &self.graph
    }

    /// The nodes, to use as a graph in its own right.
    pub fn into_graph(self) -> Graph<N> {
        self.graph
    }

    pub(crate) fn node_type(&self) -> Result<NodeType> {
        let input = |&relay: &NodeId| {
            let relay = self.graph.node(relay)?;
            Ok(Input {
                name: relay.name().unwrap_or_default().into(),
                ..relay.node_type().inputs()[0].clone()
            })
        };
        let output = |(name, (node, output)): (&str, (NodeId, usize))| {
            Ok(Output::new(name, self.graph.node(node)?.node_type().outputs()[output].port_type))
        };
        let inputs: Vec<Input> = self.inputs.iter().map(input).collect::<Result<_>>()?;
        Ok(NodeType::new("subgraph", inputs, self.outputs().map(output).collect::<Result<Vec<_>>>()?))
    }
}
