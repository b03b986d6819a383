//! Switching a renderable off, so that its input passes through.

use patchlight_graph::{Edit, NodeId, PortType};

use super::Frame;
use super::payload::{self, Payload};
use super::wiring::Outlet;
use crate::Result;
use crate::renderable::declaration::under;
use crate::renderable::{ONTO, fresh_stamp};
use crate::target::{BUFFER, Holding, Layout, PICTURE};

impl Frame {
    /// Switches a renderable, or a whole subframe or effect, on or off. It may come from a file.
    ///
    /// While it is off, its readers get the target that it goes onto, or else the first one that it reads, or else an
    /// empty one. It loses its previous frames.
    ///
    /// ```
    /// # use patchlight_render::*;
    /// let mut frame = Frame::new();
    /// frame.add(Canvas::new("world"));
    /// frame.add(Composite::new("small").layer("world").scale(0.25));
    /// frame.output("small");
    /// frame.switch("small", false)?;
    /// assert_eq!(frame.plan()?.len(), 1);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn switch(&mut self, name: &str, on: bool) -> Result<()> {
        if !self.has_node(name) {
            return Err(self.unknown(name));
        }
        if self.is_on(name) != on {
            self.off.retain(|off| off != name);
            self.off.extend((!on).then(|| name.into()));
            self.edition = fresh_stamp();
        }
        Ok(())
    }

    /// Whether it has not been [switched](Self::switch) off.
    pub fn is_on(&self, name: &str) -> bool {
        !self.off.iter().any(|off| off == name)
    }

    /// The subgraphs of a file are known only by the names of what is in them.
    fn has_node(&self, name: &str) -> bool {
        fn inside<'a>(name: &'a str, outer: &str) -> Option<&'a str> {
            name.strip_prefix(outer)?.strip_prefix('/')
        }
        self.entries().any(|entry| {
            (!name.is_empty() && entry.name() == name)
                || inside(entry.name(), name).is_some()
                || inside(name, entry.name())
                    .zip(entry.0.frame())
                    .is_some_and(|(rest, inner)| inner.has_node(rest))
        })
    }
}

/// Moves the readers of each target of a node to what stands in for it, which leaves the node to be culled.
pub(super) fn bypass(edit: &mut Edit<Payload>, name: &str, offered: &mut [(String, Outlet)]) -> Result<()> {
    let node = edit.find(name)?;
    let node_type = edit.node(node)?.node_type().clone();
    for (output, port) in node_type.outputs().iter().enumerate() {
        let port_type = if port.port_type() == PortType::ANY { PICTURE } else { port.port_type() };
        if ![PICTURE, BUFFER].contains(&port_type) {
            continue;
        }
        let old = patchlight_graph::Chains::default().end(edit, (node, output))?;
        let input = node_type.input_index(&under(port.name()));
        let inputs = input.into_iter().chain(0..if output == 0 { node_type.inputs().len() } else { 0 });
        let new = match first_source(edit, node, inputs, port_type)? {
            Some(source) if input.is_some() || !goes_through_joint(edit, old)? => source,
            _ => (edit.add(payload::cleared(port_type, empty_class(port)).detail(name))?, 0),
        };
        edit.redirect(old, new)?;
        offered.iter_mut().filter(|offer| offer.1 == old).for_each(|offer| offer.1 = new);
    }
    Ok(())
}

fn first_source(
    edit: &Edit<Payload>,
    node: NodeId,
    inputs: impl Iterator<Item = usize>,
    port_type: PortType,
) -> Result<Option<Outlet>> {
    for input in inputs {
        let wanted = edit.node(node)?.node_type().inputs()[input].port_type();
        for edge in edit.edges_into((node, input))?.into_iter().filter(|edge| !edge.delayed) {
            let given = edit.node(edge.from.0)?.node_type().outputs()[edge.from.1].port_type();
            if [wanted, given].iter().all(|found| [port_type, PortType::ANY].contains(found)) {
                return Ok(Some(edge.from));
            }
        }
    }
    Ok(None)
}

/// A subframe goes onto a target by way of a joint, which must not draw the subframe's input in its place.
fn goes_through_joint(edit: &Edit<Payload>, outlet: Outlet) -> Result<bool> {
    Ok(edit.edges_from(outlet)?.iter().any(|edge| {
        let has_onto = edit
            .node(edge.to.0)
            .is_ok_and(|node| node.node_type().input_index(ONTO).is_some_and(|onto| onto != edge.to.1));
        has_onto && matches!(edit.payload(edge.to.0), Some(Payload::Over))
    }))
}

/// The target's own class, so that what goes onto it keeps its size. One that follows another target has none.
fn empty_class(port: &patchlight_graph::Output) -> patchlight_graph::Class {
    match Holding::of(port.least_class()) {
        Holding::Picture(layout) if layout.size.check().is_err() => {
            Layout { size: Layout::FRAME.size, ..layout }.class()
        }
        _ => port.least_class(),
    }
}
