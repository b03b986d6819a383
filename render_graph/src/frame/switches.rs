//! Switching a renderable off, so that its input passes through.

use patchlight_graph::{Chains, Class, Edge, Edit, NodeId, Output, PortType};

use super::Frame;
use super::payload::{self, LAYERS, Payload};
use super::wiring::Outlet;
use crate::renderable::declaration::under;
use crate::renderable::{ONTO, fresh_stamp};
use crate::target::{BUFFER, Holding, Layout, PICTURE};
use crate::{Result, TargetFormat};

impl Frame {
    /// Switches a renderable, or a whole subframe or effect, on or off. It may come from a file.
    ///
    /// While it is off, its readers get the target that it goes onto, or else the first colour that it reads (a canvas
    /// or a view has none), or else an empty one. It loses its previous frames.
    ///
    /// ```
    /// # use patchlight_render::*;
    /// let mut frame = Frame::new();
    /// frame.add(Canvas::new("world"));
    /// frame.add(Composite::new("small").layer("world").scale(0.25));
    /// frame.output("small");
    /// frame.set_enabled("small", false)?;
    /// assert_eq!(frame.plan()?.len(), 1);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn set_enabled(&mut self, name: &str, on: bool) -> Result<()> {
        if !self.has_node(name) {
            return Err(self.unknown(name));
        }
        for entry in self.entries_mut() {
            if let Some((rest, inner)) = inside(name, entry.name()).zip(entry.0.frame_mut()) {
                return inner.set_enabled(rest, on);
            }
        }
        if self.is_enabled(name) != on {
            self.off.retain(|off| off != name);
            self.off.extend((!on).then(|| name.into()));
            self.edition = fresh_stamp();
        }
        Ok(())
    }

    /// Whether there is such a renderable, and it has not been [switched](Self::set_enabled) off.
    pub fn is_enabled(&self, name: &str) -> bool {
        match self.entries().find_map(|entry| inside(name, entry.name()).zip(entry.0.frame())) {
            Some((rest, inner)) => inner.is_enabled(rest),
            None => self.has_node(name) && !self.off.iter().any(|off| off == name),
        }
    }

    /// The subgraphs of a file are known only by the names of what is in them.
    fn has_node(&self, name: &str) -> bool {
        self.entries().any(|entry| {
            (!name.is_empty() && entry.name() == name)
                || inside(entry.name(), name).is_some()
                || inside(name, entry.name())
                    .zip(entry.0.frame())
                    .is_some_and(|(rest, inner)| inner.has_node(rest))
        })
    }
}

/// What follows `outer/` in a name.
fn inside<'a>(name: &'a str, outer: &str) -> Option<&'a str> {
    name.strip_prefix(outer)?.strip_prefix('/')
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
        let old = Chains::default().end(edit, (node, output))?;
        let class = empty_class(&edit.node(old.0)?.node_type().outputs()[old.1]);
        let input = node_type.input_index(&under(port.name()));
        // What a canvas reads are its sprites, and what a view reads are its screens.
        let passes_through = output == 0 && !["canvas", "scene view"].contains(&node_type.name());
        let others = if passes_through { node_type.inputs().len() } else { 0 };
        let source = first_source(edit, node, input.into_iter().chain(0..others), port_type, class)?;
        let new = match source.filter(|_| input.is_some() || !is_read_at(edit, old, LAYERS, is_joint)) {
            // What goes onto it must find the size that it would have had.
            Some(source)
                if input.is_none() && port_type == PICTURE && is_read_at(edit, old, ONTO, |_, _| true) =>
            {
                let copy = edit.add(payload::over_as(class).detail(name))?;
                edit.connect(source, copy)?;
                (copy, 0)
            }
            Some(source) => source,
            None => (edit.add(payload::cleared(port_type, class).detail(name))?, 0),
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
    class: Class,
) -> Result<Option<Outlet>> {
    let is_depth =
        |class| Holding::of(class).layout().is_some_and(|layout| layout.format == TargetFormat::Depth32Float);
    for input in inputs {
        let wanted = edit.node(node)?.node_type().inputs()[input].port_type();
        for edge in edit.edges_into((node, input))?.into_iter().filter(|edge| !edge.is_delayed) {
            let given = &edit.node(edge.from.0)?.node_type().outputs()[edge.from.1];
            let fits =
                [wanted, given.port_type()].iter().all(|found| [port_type, PortType::ANY].contains(found));
            if fits && (is_depth(class) || !is_depth(given.least_class())) {
                return Ok(Some(edge.from));
            }
        }
    }
    Ok(None)
}

/// Whether an output reaches an input of this name, at a node that `is_meant`.
fn is_read_at(
    edit: &Edit<Payload>,
    outlet: Outlet,
    input: &str,
    is_meant: fn(&Edit<Payload>, NodeId) -> bool,
) -> bool {
    edit.edges_from(outlet).unwrap_or_default().iter().any(|&Edge { to: (node, port), .. }| {
        edit.node(node).is_ok_and(|node| node.node_type().inputs()[port].name() == input)
            && is_meant(edit, node)
    })
}

/// A subframe goes onto a target by way of a joint, which must not draw the subframe's input in its place.
fn is_joint(edit: &Edit<Payload>, node: NodeId) -> bool {
    matches!(edit.payload(node), Some(Payload::Over))
        && edit.node(node).is_ok_and(|node| node.node_type().input_index(ONTO).is_some())
}

/// The target's own class, so that what goes onto it keeps its size. One that follows another target has none.
fn empty_class(port: &Output) -> Class {
    match Holding::of(port.least_class()) {
        Holding::Picture(layout) if layout.size.check().is_err() => {
            Layout { size: Layout::FRAME.size, ..layout }.class()
        }
        _ => port.least_class(),
    }
}
