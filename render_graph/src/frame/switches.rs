//! Switching a renderable off, so that its input passes through.

use patchlight_graph::{Chains, Class, Edge, Edit, NodeRef, Output, PortType};

use super::Frame;
use super::payload::{self, Payload};
use super::wiring::Outlet;
use crate::renderable::fresh_stamp;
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
    pub(super) fn has_node(&self, name: &str) -> bool {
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
        let goes_onto = node_type.onto_input(output).is_some();
        let source = stand_in(edit, (node, output), port_type, class)?;
        let new = match source.filter(|_| goes_onto || !is_read_by(edit, old, is_joined)) {
            // What goes onto it must find the size that it would have had.
            Some(source) if !goes_onto && port_type == PICTURE && is_read_by(edit, old, is_drawn_onto) => {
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

/// Depth does not stand in for colour.
fn stand_in(
    edit: &Edit<Payload>,
    outlet: Outlet,
    port_type: PortType,
    class: Class,
) -> Result<Option<Outlet>> {
    let is_depth =
        |class| Holding::of(class).layout().is_some_and(|layout| layout.format == TargetFormat::Depth32Float);
    let is_color = |&(node, output): &Outlet| {
        edit.node(node).is_ok_and(|node| !is_depth(node.node_type().outputs()[output].least_class()))
    };
    Ok(edit.stand_ins(outlet, port_type)?.into_iter().find(|source| is_depth(class) || is_color(source)))
}

/// Whether an output reaches an input that `is_meant`.
fn is_read_by(
    edit: &Edit<Payload>,
    outlet: Outlet,
    is_meant: fn(&Edit<Payload>, NodeRef<'_>, usize) -> bool,
) -> bool {
    let edges = edit.edges_from(outlet).unwrap_or_default();
    edges
        .iter()
        .any(|&Edge { to: (node, input), .. }| edit.node(node).is_ok_and(|node| is_meant(edit, node, input)))
}

fn is_drawn_onto(_: &Edit<Payload>, reader: NodeRef<'_>, input: usize) -> bool {
    reader.node_type().onto_input(0) == Some(input)
}

/// A subframe goes onto a target by way of a joint, which must not draw the subframe's input in its place.
fn is_joined(edit: &Edit<Payload>, reader: NodeRef<'_>, input: usize) -> bool {
    matches!(edit.payload(reader.id()), Some(Payload::Over))
        && reader.node_type().onto_input(0).is_some_and(|onto| onto != input)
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
