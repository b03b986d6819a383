//! The graph of a whole stack. The next one is an edit of it, which wires only the layers that have changed.

use foldhash::HashMap;
use patchlight_graph::{Edit, Graph, Node, NodeId, PortType};

use super::Purpose;
use super::part::Part;
use crate::frame::payload::{self, LAYERS, Payload};
use crate::frame::wiring::Outlet;
use crate::frame::{BELOW, FrameLayer};
use crate::renderable::ONTO;
use crate::target::PICTURE;
use crate::{Error, Result};

pub(in crate::frame) struct Joined {
    pub graph: Graph<Payload>,
    pub shown: Option<Outlet>,
    /// By layer.
    parts: Vec<Part>,
    /// The nodes between the layers, which are made anew each time.
    joints: Vec<NodeId>,
}

impl Joined {
    pub(super) fn new(layers: &mut [FrameLayer<'_>], old: Option<&Self>, purpose: Purpose) -> Result<Self> {
        let mut leftover: HashMap<Option<&str>, &Part> =
            old.iter().flat_map(|old| &old.parts).map(|part| (part.name.as_deref(), part)).collect();
        let mut kept = Vec::with_capacity(layers.len());
        for layer in layers.iter() {
            let part = leftover.get(&layer.name).copied().filter(|part| part.stands_for(layer.frame));
            if let Some(part) = part {
                leftover.remove(&part.name.as_deref());
            }
            kept.push(part);
        }

        let mut edit = Edit::default();
        if let Some(old) = old.filter(|_| kept.iter().any(Option::is_some)) {
            edit = Edit::new(old.graph.clone());
            let is_leftover = |part: &&Part| leftover.contains_key(&part.name.as_deref());
            let changed = old.parts.iter().filter(is_leftover).filter_map(|part| part.subgraph);
            old.joints.iter().copied().chain(changed).try_for_each(|node| edit.remove(node))?;
        }
        let mut parts = Vec::with_capacity(layers.len());
        for (index, (layer, kept)) in layers.iter_mut().zip(kept).enumerate() {
            parts.push(match kept {
                Some(part) => part.carry_over(&mut edit, index)?,
                None => Part::add(&mut edit, layer, index, purpose)?,
            });
        }

        let mut stacking = Stacking { edit, joints: Vec::new(), below: None };
        let shows_one = parts.iter().filter(|part| part.output.is_some()).count() == 1;
        for part in &parts {
            stacking.feed(part, purpose)?;
            stacking.cover(part, shows_one)?;
        }
        let Stacking { edit, joints, below } = stacking;
        Ok(Self { graph: edit.commit()?, shown: below, parts, joints })
    }

    /// What is shown comes last, so that it holds its slot for the least time.
    pub fn roots(&self) -> impl Iterator<Item = NodeId> {
        let exports = self.parts.iter().flat_map(|part| &part.exports).copied();
        exports.chain(self.shown.map(|(node, _)| node))
    }
}

/// Lays the parts on each other, from the bottom up.
struct Stacking {
    edit: Edit<Payload>,
    joints: Vec<NodeId>,
    /// The picture so far.
    below: Option<Outlet>,
}

impl Stacking {
    fn feed(&mut self, part: &Part, purpose: Purpose) -> Result<()> {
        for (input, name) in &part.open_inputs {
            let source = match self.below {
                Some(below) if name == BELOW => below,
                None if name == BELOW => (self.add(payload::blank(PICTURE).detail(name))?, 0),
                _ if purpose == Purpose::Check => (self.add(payload::blank(PortType::ANY).detail(name))?, 0),
                _ => continue,
            };
            self.edit.connect(source, *input)?;
        }
        Ok(())
    }

    /// Puts a part's output over the picture so far.
    fn cover(&mut self, part: &Part, is_only_one: bool) -> Result<()> {
        let Some(output) = part.output else { return Ok(()) };
        if part.goes_onto_below || (is_only_one && part.makes_own_picture) {
            self.below = Some(output);
            return Ok(());
        }
        let over = if self.below.is_some() { payload::over_onto() } else { payload::over() };
        let over = self.add(over.detail(part.name.as_deref().unwrap_or("the output")))?;
        self.edit.connect(output, (over, LAYERS)).map_err(|_| not_a_picture(&self.edit, output))?;
        if let Some(below) = self.below.replace((over, 0)) {
            self.edit.connect(below, (over, ONTO))?;
        }
        Ok(())
    }

    fn add(&mut self, joint: Node<Payload>) -> Result<NodeId> {
        Ok(*self.joints.push_mut(self.edit.add(joint)?))
    }
}

fn not_a_picture(edit: &Edit<Payload>, (node, _): Outlet) -> Error {
    match edit.node(node) {
        Ok(node) => Error::invalid(format!("the output must be a picture, and {node} gives none"))
            .or_at(node.location()),
        Err(error) => error.into(),
    }
}
