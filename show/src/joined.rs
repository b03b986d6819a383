//! A frame and its patches as one graph, to look at.

use patchlight_graph::{Edit, Input, Node, NodeId, NodeType, Plan, PortType, Request, Step, Subgraph};
use patchlight_render::{Frame, Result};

use crate::patch_node::{PARAM_PREFIX, SIGNAL};
use crate::refused;
use crate::score::{Part, Score, name_in_patch};

/// The plan of a frame with each patch opened up in it. The frame's parameters lead to the patch's nodes, which are
/// `song/osc` and so on, and those to the node `song`, which the meters read.
///
/// It is for showing. The two run apart, each by a plan of its own, and `slots` counts the buffers with the textures.
pub fn plan(frame: &mut Frame) -> Result<Plan> {
    let (score, alone) = (Score::read(frame)?, frame.plan()?);
    if score.parts.is_empty() {
        return Ok(alone);
    }
    let mut graph = Edit::new(alone.outline());
    let patches = score.parts.iter().map(|part| open_up(&mut graph, part)).collect::<Result<Vec<_>>>()?;
    let keeps_a_patch = |root: &Step<'_>| root.reads().any(|read| read.value().port().port_type() == SIGNAL);
    let others = alone.roots().filter(|root| !keeps_a_patch(root)).map(|root| root.node().id());
    Ok(graph.compile(&Request::new().roots(patches).roots(others))?)
}

/// Puts the nodes of a patch before the one that stands for it, whose new id is returned.
fn open_up(graph: &mut Edit<()>, part: &Part) -> Result<NodeId> {
    let (patch, prefix) = (part.tuned()?, name_in_patch(&part.node));
    let outputs = patch.outputs();
    let inside = Subgraph::new(patch.plan().map_err(refused)?.outline());
    let inside = outputs.iter().try_fold(inside, |inside, (name, source)| inside.output(name, *source))?;

    let node = graph.find(&part.node)?;
    let old = graph.node(node)?.node_type().clone();
    let mut followed = Vec::new();
    for (index, input) in old.inputs().iter().enumerate() {
        let param = input.name().trim_start_matches(PARAM_PREFIX);
        followed.extend(graph.edges_into((node, index))?.iter().map(|edge| (param, edge.from)));
        graph.disconnect_all((node, index))?;
    }
    let inputs = outputs.iter().map(|output| Input::new(&output.0, SIGNAL).optional());
    graph.replace(node, Node::new(&NodeType::new(old.name(), inputs, old.outputs().to_vec()), ()))?;

    // The subgraph has the node's name for a moment, which gives its members theirs.
    let is_its_own = prefix == part.node;
    if is_its_own {
        graph.rename(node, &format!("{prefix} itself"))?;
    }
    let subgraph = graph.add_subgraph(&prefix, inside)?;
    // An output that is neither heard nor metered does not run.
    for index in (0..outputs.len()).filter(|&index| index == 0 || part.metered[index].is_some()) {
        graph.connect((subgraph, index), (node, index))?;
    }
    graph.dissolve(subgraph)?;
    if is_its_own {
        graph.rename(node, &part.node)?;
    }

    for (param, source) in followed {
        // One inside a voice has no node here, and feeds its instrument.
        let path = format!("{prefix}/{param}");
        let mut holders = std::iter::successors(Some(&*path), |path| Some(path.rsplit_once('/')?.0));
        if let Some(holder) = holders.find_map(|path| graph.named(path)) {
            let input = add_input(graph, holder, param)?;
            graph.connect(source, (holder, input))?;
        }
    }
    Ok(node)
}

/// Gives a node one more input, and returns its index.
fn add_input(graph: &mut Edit<()>, id: NodeId, name: &str) -> Result<usize> {
    let old = graph.node(id)?.node_type().clone();
    let inputs = old.inputs().iter().cloned().chain([Input::new(name, PortType::ANY)]);
    graph.replace(id, Node::new(&NodeType::new(old.name(), inputs, old.outputs().to_vec()), ()))?;
    Ok(old.inputs().len())
}
