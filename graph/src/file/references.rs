//! What may stand at an input: `"node"`, `"node.port"`, `{ previous = "node" }`, numbers, or a list of those.

use foldhash::HashMap;
use patchlight_files::{Result, Value};

use super::registry::{FromNumbers, Registry};
use crate::{Edit, Node, NodeId, Port};

pub(super) struct Wirer<'a, N> {
    pub edit: Edit<N>,
    pub registry: &'a Registry<N>,
    /// For each output that nodes are drawn `onto`, the last value of that chain.
    pub chain_ends: HashMap<(NodeId, usize), (NodeId, usize)>,
}

impl<N> Wirer<'_, N> {
    pub fn feed(&mut self, input: (NodeId, usize), value: &Value) -> Result<()> {
        match value.items() {
            [] if self.edit.node(input.0)?.node_type().inputs()[input.1].required => {
                Err(value.error("the list is empty, and this input needs something"))
            }
            items @ [_, ..] if items.iter().all(Value::is_number) => self.feed_one(input, value),
            items => items.iter().try_for_each(|item| self.feed_one(input, item)),
        }
    }

    fn feed_one(&mut self, input: (NodeId, usize), value: &Value) -> Result<()> {
        let (source, delayed) = if value.is_text() {
            (self.resolve(value)?, false)
        } else if let Ok(table) = value.table() {
            table.allow_only(&["previous"])?;
            (self.resolve(table.require("previous")?)?, true)
        } else {
            let Some(make) = &self.registry.constants else {
                return Err(value.expected("a node's name or `{ previous = \"...\" }`"));
            };
            if !value.items().iter().all(Value::is_number) {
                return Err(value.expected("a node's name, a number or `{ previous = \"...\" }`"));
            }
            ((self.edit.add(from_numbers(value, &**make)?.at(value.location()))?, 0), false)
        };
        self.edit.join(source.into(), input.into(), delayed).map_err(|error| value.error(error.message()))
    }

    /// The output that a reader of `reference` sees: the end of its chain, if it has one.
    pub fn resolve(&self, reference: &Value) -> Result<(NodeId, usize)> {
        let output = self.find(reference)?;
        Ok(self.chain_ends.get(&output).copied().unwrap_or(output))
    }

    /// The output that `reference` names.
    pub fn find(&self, reference: &Value) -> Result<(NodeId, usize)> {
        let text = reference.text()?;
        let (name, port) = text.split_once('.').map_or((text, None), |(name, port)| (name, Some(port)));
        if let Some((subgraph, _)) = name.split_once('/') {
            let message =
                format!("`{name}` reaches into a subgraph; read one of its outputs, as `{subgraph}.NAME`");
            return Err(reference.error(message));
        }
        if self.edit.named(name).is_none() && text.trim().parse::<f64>().is_ok_and(f64::is_finite) {
            return Err(reference.error(format!("no node is named `{text}`; write a number without quotes")));
        }
        let output = self.edit.find(name).and_then(|node| {
            let port: Port<'_> = port.map_or(node.into(), |port| (node, port).into());
            self.edit.shape.output(port)
        });
        output.map(|(node, output)| (node.id(), output)).map_err(|error| reference.error(error.message()))
    }
}

/// Makes a node from a number or a list of numbers.
pub(super) fn from_numbers<N>(value: &Value, make: &FromNumbers<N>) -> Result<Node<N>> {
    let numbers = value.items().iter().map(Value::number).collect::<Result<Vec<_>>>()?;
    if numbers.is_empty() {
        return Err(value.error("the list is empty"));
    }
    let detail = numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(", ");
    let node = make(&numbers).map_err(|message| value.error(message))?;
    Ok(if node.label.detail.is_empty() { node.detail(detail) } else { node })
}
