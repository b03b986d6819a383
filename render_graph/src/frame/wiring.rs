//! Turns the names in one frame into nodes and edges.

use std::collections::HashSet;

use patchlight_graph::{Addition, Chains, Edit, Input, Node, NodeId, NodeRef, PortType, Subgraph};

use super::payload::{self, LAYERS, Payload};
use super::{BELOW, Frame, Origin, repeats, switches};
use crate::renderable::declaration::no_output;
use crate::renderable::effect::INPUT;
use crate::renderable::{Declaration, Param};
use crate::{Error, Result};

/// A node and the index of one of its outputs.
pub(super) type Outlet = (NodeId, usize);

struct Wiring {
    edit: Edit<Payload>,
    chains: Chains,
}

impl Frame {
    /// The frame's graph, with at most `outputs` of its outputs. `address` leads to the frame.
    pub(super) fn wire(&mut self, address: &[usize], outputs: usize) -> Result<Subgraph<Payload>> {
        let loaded = self.loaded.as_deref().cloned().unwrap_or_default();
        let mut wiring = Wiring { edit: Edit::new(loaded.graph_at(address)), chains: loaded.chains };
        let nodes = self.add_nodes(&mut wiring.edit, address)?;
        let inputs = self.add_inputs(&mut wiring.edit, address, loaded.inputs)?;

        let declared = nodes.iter().filter_map(|&(index, node)| Some((node, self.members[index].as_ref()?)));
        let declared: Vec<_> = declared.map(|(node, member)| (node, member.entry.declaration())).collect();
        for &(node, declaration) in &declared {
            wiring.drop_defaults(node, declaration).map_err(|error| declaration.error(error))?;
        }
        wiring.chain(&declared)?;
        for &(node, declaration) in &declared {
            wiring.feed(node, declaration).map_err(|error| declaration.error(error))?;
            repeats::declare(&mut wiring.edit, node, declaration)?;
        }

        let mut offered = loaded.outputs;
        for (position, (name, target)) in self.outputs.iter().enumerate() {
            let outlet =
                wiring.resolve(target).map_err(|error| Error::invalid(format!("the output: {error}")))?;
            offered.retain(|other| other.0 != *name);
            offered.insert(position, (name.clone(), outlet));
        }
        wiring
            .overlay(&self.overlays, &mut offered)
            .map_err(|error| Error::invalid(format!("an overlay: {error}")))?;
        if let (Some(overlay), true) = (self.overlays.first(), offered.is_empty() && self.exports.is_empty())
        {
            patchlight_files::report!(
                warn,
                "a pass reads `{overlay}`, but the frame has no output and shows nothing; call `output`"
            );
        }
        for export in &self.exports {
            let target =
                wiring.resolve(export).map_err(|error| Error::invalid(format!("an export: {error}")))?;
            let root = wiring.edit.add(payload::export().detail(export))?;
            wiring.edit.connect(target, root)?;
        }
        for root in self.entries().filter(|entry| entry.declaration().is_root && self.runs(entry.name())) {
            let keeper = wiring.edit.add(payload::export().detail(root.name()))?;
            wiring.edit.connect(wiring.edit.find(root.name())?, keeper)?;
        }
        let turns = self.unroll(&mut wiring.edit, address)?;
        for name in &self.off {
            let node = wiring.edit.find(name)?;
            for turn in turns.iter().filter(|pair| pair.0 == node).map(|pair| pair.1).chain([node]) {
                let name = wiring.edit.node(turn)?.name().unwrap_or_default().to_owned();
                switches::bypass(&mut wiring.edit, &name, &mut offered)?;
            }
        }
        let subgraph = inputs.into_iter().try_fold(Subgraph::new(wiring.edit.commit()?), Subgraph::input)?;
        let mut offered = offered.iter().take(outputs);
        Ok(offered.try_fold(subgraph, |subgraph, (name, outlet)| subgraph.output(name, *outlet))?)
    }

    /// Gives the index and the node of each member that code declared.
    fn add_nodes(&mut self, edit: &mut Edit<Payload>, address: &[usize]) -> Result<Vec<(usize, NodeId)>> {
        let mut nodes = Vec::new();
        for (index, member) in self.members.iter_mut().enumerate() {
            let Some(member) = member.as_mut().filter(|member| member.origin == Origin::Code) else {
                continue;
            };
            let entry = &mut member.entry;
            let node = match entry.0.frame_mut() {
                Some(inner) => {
                    let subgraph = inner.wire(&[address, &[index]].concat(), usize::MAX);
                    edit.add_subgraph(entry.name(), subgraph.map_err(|error| within(entry.name(), error))?)?
                }
                None => {
                    let node = Node::new(&entry.0.ports(&self.files)?, Payload::member(address, index));
                    edit.add(node.named(entry.name()))?
                }
            };
            nodes.push((index, node));
        }
        Ok(nodes)
    }

    fn add_inputs(
        &self,
        edit: &mut Edit<Payload>,
        address: &[usize],
        mut relays: Vec<NodeId>,
    ) -> Result<Vec<NodeId>> {
        let relay = |name: &str| Node::relay(Input::new("input", PortType::ANY).many()).named(name);
        for (name, default) in &self.inputs {
            let relay = *relays.push_mut(edit.add(relay(name))?);
            if let Some(index) = *default {
                let default = edit.add(Node::new(&Param::ports(), Payload::member(address, index)))?;
                edit.connect(default, relay)?;
            }
        }
        if edit.named(BELOW).is_none() {
            relays.push(edit.add(relay(BELOW))?);
        }
        Ok(relays)
    }
}

/// Says in which layer or subframe a mistake is, unless a file's line already does.
pub(super) fn within(name: &str, error: Error) -> Error {
    if error.location().is_some() { error } else { Error::invalid(format!("in `{name}`: {error}")) }
}

impl Wiring {
    /// Takes away the defaults of those inputs of a subframe that it is given.
    fn drop_defaults(&mut self, node: NodeId, declaration: &Declaration) -> Result<()> {
        if self.edit.payload(node).is_some() {
            return Ok(());
        }
        let mut given = declaration.reads.iter();
        Ok(given.try_for_each(|(input, _)| self.edit.disconnect_all((node, input.as_str())))?)
    }

    /// Chains the renderables that draw onto another's target.
    fn chain(&mut self, declared: &[(NodeId, &Declaration)]) -> Result<()> {
        if declared.iter().all(|(_, declaration)| declaration.onto.is_none()) {
            return Ok(());
        }
        let from_code: HashSet<NodeId> = declared.iter().map(|(node, _)| *node).collect();
        let from_file = |node: NodeRef<'_>| match node.is_relay() {
            true => node.location().is_some(),
            false => !from_code.contains(&node.id()),
        };
        let mut additions = Vec::new();
        for &(node, declaration) in declared {
            let Some(onto) = &declaration.onto else { continue };
            let start = self.find(onto).map_err(|error| declaration.error(error))?;
            // The file's own readers are wired already, and would not see the addition.
            if from_file(self.edit.node(start.0)?) {
                let message = format!("`{onto}` comes from a file; put both in a `Composite` instead");
                return Err(declaration.error(message));
            }
            additions.push(Addition::new(node, start).order(declaration.order));
        }
        Ok(self.chains.link(&mut self.edit, additions, || Some(payload::over_onto()))?)
    }

    /// Puts targets over the first output, except those that the frame's own wiring takes somewhere.
    fn overlay(&mut self, targets: &[String], offered: &mut Vec<(String, Outlet)>) -> Result<()> {
        let mut layers = Vec::from_iter(offered.first().map(|(_, shown)| *shown));
        let mut names = Vec::new();
        for target in targets {
            let overlay = self.resolve(target)?;
            let is_read = self.edit.edges_from(overlay)?.iter().any(|edge| edge.to.0 != overlay.0);
            if !is_read && !layers.contains(&overlay) {
                layers.push(overlay);
                names.push(target.as_str());
            }
        }
        let shown = match layers[..] {
            [] => return Ok(()),
            [only] => only,
            _ => {
                // A new target, because the output may be small, or be read again in the next frame.
                let over = self.edit.add(payload::over().detail(names.join(", ")))?;
                layers.into_iter().try_for_each(|layer| self.edit.connect(layer, (over, LAYERS)))?;
                (over, 0)
            }
        };
        match offered.first_mut() {
            Some(first) => first.1 = shown,
            None => offered.push(("out".into(), shown)),
        }
        Ok(())
    }

    fn feed(&mut self, node: NodeId, declaration: &Declaration) -> Result<()> {
        let mut given = declaration.reads.iter().filter(|read| read.0 == INPUT).map(|read| &read.1.name);
        if let Some((first, second)) = given.next().zip(given.next()) {
            let message = format!("it works on one target; put `{first}` and `{second}` in a `Composite`");
            return Err(Error::invalid(message));
        }
        for (input, source) in &declaration.reads {
            match (self.resolve(&source.name)?, (node, input.as_str())) {
                (from, to) if source.previous => self.edit.connect_delayed(from, to)?,
                (from, to) => self.edit.connect(from, to)?,
            }
        }
        if self.edit.payload(node).is_none() {
            for (index, input) in self.edit.node(node)?.node_type().inputs().iter().enumerate() {
                if input.name() != BELOW && self.edit.edges_into((node, index))?.is_empty() {
                    let name = input.name();
                    let advice = if name == INPUT { ", or `.reads(..)` if it is an effect" } else { "" };
                    return Err(Error::invalid(format!("it needs `.input(\"{name}\", ..)`{advice}")));
                }
            }
        }
        Ok(())
    }

    /// The output that a reader of `reference` sees: the end of its chain, if it has one.
    fn resolve(&self, reference: &str) -> Result<Outlet> {
        Ok(self.chains.end(&self.edit, self.find(reference)?)?)
    }

    /// The output that `"node"` or `"node.port"` names.
    fn find(&self, reference: &str) -> Result<Outlet> {
        if let Some((outer, _)) = reference.split_once('/') {
            let message = format!("`{reference}` reaches into a subframe; read an output, as `{outer}.NAME`");
            return Err(Error::invalid(message));
        }
        let Some((name, port)) = reference.split_once('.') else {
            return Ok((self.edit.find(reference)?, 0));
        };
        let node = self.edit.node(self.edit.find(name)?)?;
        let output = node.node_type().output_index(port).ok_or_else(|| no_output(node, port))?;
        Ok((node.id(), output))
    }
}
