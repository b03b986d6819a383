//! A frame and its patches as one graph, to look at.

use patchlight_graph::{Edit, Input, Node, NodeId, NodeType, Plan, PortType, Request, Subgraph};
use patchlight_render::{Frame, Result};

use crate::refused;
use crate::score::{Part, Score, name_in_patch};

/// The plan of a frame with each patch opened up in it: the patch's nodes are `song/osc` and so on, its outputs lead to
/// the meters, and the frame's parameters lead to its own.
///
/// It is for showing. The two run apart, each by a plan of its own, and `slots` counts the buffers with the textures.
pub fn plan(frame: &mut Frame) -> Result<Plan> {
    let (score, alone) = (Score::read(frame)?, frame.plan()?);
    if score.parts.is_empty() {
        return Ok(alone);
    }
    let mut graph = Edit::new(alone.outline());
    for part in &score.parts {
        open_up(&mut graph, part)?;
    }
    Ok(graph.compile(&Request::new().roots(alone.roots().map(|root| root.node().id())))?)
}

/// Puts the nodes of a patch in the place of the one that stands for it.
fn open_up(graph: &mut Edit<()>, part: &Part) -> Result<()> {
    let (patch, name) = (part.tuned()?, name_in_patch(&part.node));
    let outputs = patch.outputs();
    let inside = Subgraph::new(patch.plan().map_err(refused)?.outline());
    let inside = outputs.iter().try_fold(inside, |inside, (name, source)| inside.output(name, *source))?;

    let old = graph.find(&part.node)?;
    let ports = graph.node(old)?.node_type().clone();
    let edges_in = (0..ports.inputs().len()).map(|input| graph.edges_into((old, input)));
    let edges_out = (0..outputs.len()).map(|output| graph.edges_from((old, output)));
    let edges = edges_in.chain(edges_out).collect::<Result<Vec<_>, _>>()?.concat();
    graph.remove(old)?;
    let new = graph.add_subgraph(&name, inside)?;
    for edge in edges {
        if edge.from.0 == old {
            graph.connect((new, edge.from.1), edge.to)?;
        } else if let Some(param) = ports.inputs()[edge.to.1].name().strip_prefix("params.") {
            // One inside a voice has no node here, and feeds its instrument.
            let path = format!("{name}/{param}");
            let mut holders = std::iter::successors(Some(&*path), |path| Some(path.rsplit_once('/')?.0));
            if let Some(holder) = holders.find_map(|path| graph.named(path)) {
                let input = add_input(graph, holder, param)?;
                graph.connect(edge.from, (holder, input))?;
            }
        }
    }
    Ok(())
}

/// Gives a node one more input, and returns its index.
fn add_input(graph: &mut Edit<()>, id: NodeId, name: &str) -> Result<usize> {
    let old = graph.node(id)?.node_type().clone();
    let inputs = old.inputs().iter().cloned().chain([Input::new(name, PortType::ANY)]);
    graph.replace(id, Node::new(&NodeType::new(old.name(), inputs, old.outputs().to_vec()), ()))?;
    Ok(old.inputs().len())
}
