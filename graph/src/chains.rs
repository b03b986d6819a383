//! Several nodes that add to one value, as a chain whose end is all that readers see.

use foldhash::HashMap;
use patchlight_files::Location;

use crate::{Edit, Error, ErrorKind, Graph, Input, Node, NodeId, Output, Port, Result};

/// A node and the index of one of its outputs.
type Outlet = (NodeId, usize);

/// Where the chains of one graph end. A chain is a value and the nodes that go onto it, one after another.
///
/// [Link](Self::link) the chains first, and then connect each reader to the [end](Self::end) of what it names.
///
/// ```
/// # use patchlight_graph::*;
/// # const PAGE: PortType = PortType::new("page");
/// let onto = Input::new(Chains::ONTO, PAGE).optional();
/// let stamp = NodeType::new("stamp", [onto], [Output::new("out", PAGE).continues(Chains::ONTO)]);
/// let mut edit = Edit::default();
/// let page = edit.add(Node::new(&stamp, ()).named("page"))?;
/// let seal = edit.add(Node::new(&stamp, ()).named("seal"))?;
/// let text = edit.add(Node::new(&stamp, ()).named("text"))?;
///
/// let mut chains = Chains::default();
/// let additions = [Addition::new(seal, (page, 0)).order(1.0), Addition::new(text, (page, 0))];
/// chains.link(&mut edit, additions, || None)?;
/// assert_eq!(chains.end(&edit, page)?, (seal, 0));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Chains {
    /// By the output that starts the chain.
    ends: HashMap<Outlet, Outlet>,
}

/// A node that goes onto another's value, for [`Chains::link`].
#[derive(Clone, Debug)]
pub struct Addition {
    node: NodeId,
    onto: Outlet,
    order: f64,
    location: Option<Location>,
}

impl Addition {
    /// `node` goes onto an output, which is given as its node and its index.
    pub fn new(node: NodeId, onto: (NodeId, usize)) -> Self {
        Self { node, onto, order: 0.0, location: None }
    }

    /// Its turn in the chain: lowest first, and then by name. The default is 0.
    #[must_use]
    pub fn order(self, order: f64) -> Self {
        Self { order, ..self }
    }

    /// Where a file asks for it. Errors about it are reported there.
    #[must_use]
    pub fn at(self, location: &Location) -> Self {
        Self { location: Some(location.clone()), ..self }
    }
}

impl Chains {
    /// The name of the input at which a node or a subgraph takes the value so far.
    pub const ONTO: &'static str = "onto";

    /// Puts the additions at the ends of their chains, in an order that does not depend on how they are listed.
    ///
    /// A node with no input named [`ONTO`](Self::ONTO) goes through a node from `joint`, and is refused if that
    /// gives none. A joint takes the value so far at its own `ONTO`, or else at its first input, and then the
    /// node's value at its first other input.
    ///
    /// An input named `onto NAME` makes the node's output `NAME` go onto the output of that name, if the node that
    /// starts the chain has one. If the two ports differ in type, the node only borrows the value so far.
    ///
    /// An error leaves some of the additions linked, so give up the edit and these chains.
    pub fn link<N>(
        &mut self,
        edit: &mut Edit<N>,
        additions: impl IntoIterator<Item = Addition>,
        joint: impl Fn() -> Option<Node<N>>,
    ) -> Result<()> {
        let mut additions: Vec<_> = additions.into_iter().collect();
        let name = |addition: &Addition| edit.node(addition.node).ok().and_then(|node| node.name());
        additions.sort_by(|a, b| a.order.total_cmp(&b.order).then_with(|| name(a).cmp(&name(b))));
        // A subgraph's output is that of the member that makes it.
        let maker = |node: NodeId| outlet(edit, node.into()).map_or(node, |(maker, _)| maker);
        let adders = additions.iter().map(|addition| (maker(addition.node), addition.node)).collect();
        additions.iter().try_for_each(|addition| {
            self.append(edit, addition, &adders, &joint).map_err(|e| e.blaming(addition.location.as_ref()))
        })
    }

    /// What a reader of `output` should be connected to: the end of its chain, or itself if it starts none.
    pub fn end<'p, N>(&self, graph: &Graph<N>, output: impl Into<Port<'p>>) -> Result<(NodeId, usize)> {
        let start = outlet(graph, output.into())?;
        Ok(self.ends.get(&start).copied().unwrap_or(start))
    }

    /// Whether `input` brings what the output at `index` goes onto.
    pub(crate) fn brings(input: &Input, index: usize, output: &Output) -> bool {
        match input.name().strip_prefix(Self::ONTO) {
            Some(rest) if index > 0 => rest.strip_prefix(' ') == Some(output.name()),
            rest => rest == Some(""),
        }
    }

    fn append<N>(
        &mut self,
        edit: &mut Edit<N>,
        &Addition { node, onto, ref location, .. }: &Addition,
        adders: &HashMap<NodeId, NodeId>,
        joint: impl Fn() -> Option<Node<N>>,
    ) -> Result<()> {
        let (start, so_far) = (outlet(edit, onto.into())?, self.end(edit, onto)?);
        if let Some(&adder) = adders.get(&start.0) {
            let (node, adder) = (edit.node(node)?, edit.node(adder)?);
            let message = format!(
                "{node} cannot go onto {adder}: {adder} goes onto a node itself; name that one, and use `order`"
            );
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let end = if let Some(input) = edit.node(node)?.node_type().input_index(Self::ONTO) {
            // This takes away the default of a subgraph's input.
            edit.disconnect_all((node, input))?;
            edit.connect(so_far, (node, input))?;
            self.append_others(edit, node, start.0)?;
            node
        } else if let Some(joint) = joint() {
            let onto = joint.node_type().input_index(Self::ONTO);
            let joint = edit.add(location.iter().fold(joint, |joint, at| joint.at(at)))?;
            edit.connect(so_far, (joint, onto.unwrap_or(0)))?;
            edit.connect(node, (joint, usize::from(onto == Some(0))))?;
            joint
        } else {
            let message = format!("{} is of a type that cannot go onto another node", edit.node(node)?);
            return Err(Error::new(ErrorKind::Unsupported, message));
        };
        self.ends.insert(start, outlet(edit, end.into())?);
        Ok(())
    }

    fn append_others<N>(&mut self, edit: &mut Edit<N>, node: NodeId, first: NodeId) -> Result<()> {
        let (ours, theirs) = (edit.node(node)?.node_type().clone(), edit.node(first)?.node_type().clone());
        for (output, port) in ours.outputs().iter().enumerate().skip(1) {
            if let Some((input, start)) = ours.onto_input(output).zip(theirs.output_index(port.name())) {
                edit.connect(self.end(edit, (first, start))?, (node, input))?;
                if ours.extends_chain(output) {
                    self.ends.insert((first, start), outlet(edit, (node, output).into())?);
                }
            }
        }
        Ok(())
    }
}

fn outlet<N>(graph: &Graph<N>, output: Port<'_>) -> Result<Outlet> {
    graph.shape.output(output).map(|(node, output)| (node.id(), output))
}
