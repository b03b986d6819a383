//! A frame and its patches as one graph, to look at.

use patchlight_graph::{Edit, Input, Node, NodeId, NodeType, Plan, PortType, Request, Step, Subgraph};
use patchlight_render::{Frame, Result};

use crate::frame_sound::{FrameSound, Part};
use crate::patch_node::{PARAM_PREFIX, SIGNAL};
use crate::refused;

/// The plan of a frame with each patch opened up in it. The frame's parameters lead to the patch's nodes, which are
/// `song/osc` and so on, and those to the node `song`, which the meters read.
///
/// It is for showing. The two run apart, each by a plan of its own, and `slots` counts the buffers with the textures.
pub fn plan(frame: &mut Frame) -> Result<Plan> {
    let (sound, alone) = FrameSound::read(frame)?;
    if sound.parts.is_empty() {
        return Ok(alone);
    }
    // The limits of a patch hold for all of them together.
    sound.patch()?.0.plan().map_err(refused)?;
    let mut graph = Edit::new(alone.outline());
    let patches = sound.parts.iter().map(|part| open_up(&mut graph, part)).collect::<Result<Vec<_>>>()?;
    let keeps_a_patch = |root: &Step<'_>| root.reads().any(|read| read.value().port().port_type() == SIGNAL);
    let others = alone.roots().filter(|root| !keeps_a_patch(root)).map(|root| root.node().id());
    Ok(graph.compile(&Request::new().roots(patches).roots(others))?)
}

/// Puts the nodes of a patch before the one that stands for it, whose id is returned.
fn open_up(graph: &mut Edit<()>, part: &Part) -> Result<NodeId> {
    let (patch, prefix) = (part.with_constants()?, &part.node);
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

    for (index, source) in graph.graft(prefix, inside)?.into_iter().enumerate() {
        // An output that is neither heard nor metered does not run.
        if index == 0 || part.metered[index].is_some() {
            graph.connect(source, (node, index))?;
        }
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
