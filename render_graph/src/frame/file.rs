//! Frames from `kind = "render"` files.

use std::mem;
use std::path::Path;
use std::sync::Arc;

use patchlight_files::Files;
use patchlight_graph::{Edit, Graph, NodeId, NodeRef};

use super::payload::{self, LAYERS, Payload};
use super::wiring::Outlet;
use super::{Frame, Origin, recipes};
use crate::Result;
use crate::renderable::ONTO;

/// The graph of a file, which the renderables from code are added to.
#[derive(Clone, Debug, Default)]
pub(super) struct Loaded {
    /// Its addresses start inside the frame.
    graph: Graph<Payload>,
    pub inputs: Vec<NodeId>,
    pub outputs: Vec<(String, Outlet)>,
}

impl Loaded {
    /// A copy of the graph for the frame that `address` leads to.
    pub fn graph_at(&self, address: &[usize]) -> Graph<Payload> {
        let mut graph = self.graph.clone();
        for node in self.graph.nodes() {
            if let Some(Payload::Member(inner)) = graph.payload_mut(node.id()) {
                *inner = [address, inner].concat();
            }
        }
        graph
    }
}

impl Frame {
    /// Reads a frame file and all the files that it names, and [checks](Self::check) them.
    ///
    /// Code can [set](Self::set) its `[params]`, [find](Self::find) its nodes, and add renderables that read them.
    ///
    /// ```
    /// # use patchlight_render::*;
    /// let text = "kind = 'render'\noutput = 'a'\n[nodes.a]\ntype = 'shader'\npath = 'a.wgsl'";
    /// let wgsl = "@fragment\nfn main(pixel: Pixel) -> @location(0) vec4f {\n    return nowhere;\n}";
    /// let files = patchlight_files::Files::embedded([("frame.toml", text), ("a.wgsl", wgsl)]);
    /// let error = Frame::load(&files, "frame.toml").unwrap_err();
    /// assert!(error.to_string().starts_with("a.wgsl:3:12: "));
    /// ```
    pub fn load(files: &Files, path: impl AsRef<Path>) -> Result<Self> {
        let subgraph = recipes::registry().load(files, path)?;
        let inputs = subgraph.inputs().to_vec();
        let outputs = subgraph.outputs().map(|(name, outlet)| (name.to_owned(), outlet)).collect();

        let mut frame = Self::with_files(files);
        let mut edit = Edit::new(subgraph.into_graph());
        for id in edit.nodes().map(NodeRef::id).collect::<Vec<_>>() {
            let name = edit.node(id)?.name().unwrap_or_default().to_owned();
            let Some(payload) = edit.payload_mut(id) else { continue };
            match mem::replace(payload, Payload::Over) {
                Payload::Unplaced(mut entry) => {
                    entry.declaration_mut().name = name;
                    *payload = Payload::member(&[], frame.insert(*entry, Origin::File).0);
                }
                _ => split_joint(&mut edit, id)?,
            }
        }
        frame.loaded = Some(Arc::new(Loaded { graph: edit.commit()?, inputs, outputs }));
        frame.check()?;
        Ok(frame)
    }
}

/// The loader puts a subgraph onto a target through one input. With two, the target's class is passed on.
fn split_joint(edit: &mut Edit<Payload>, joint: NodeId) -> Result<()> {
    let [so_far, own] = edit.edges_into(joint)?[..] else { return Ok(()) };
    let location = edit.node(joint)?.location().cloned();
    edit.disconnect_all(joint)?;
    edit.replace(joint, location.iter().fold(payload::over_onto(), |node, at| node.at(at)))?;
    edit.connect(so_far.from, (joint, ONTO))?;
    Ok(edit.connect(own.from, (joint, LAYERS))?)
}
