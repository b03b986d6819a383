//! What may stand at an input: `"node"`, `"node.port"`, `{ previous = "node" }`, numbers, or a list of those.

use patchlight_files::{Error, Result, Value};

use super::registry::{FromNumbers, Registry};
use crate::{Chains, Edit, Node, NodeId, Port, PortType};

pub(super) struct Wirer<'a, N> {
    pub edit: Edit<N>,
    pub registry: &'a Registry<N>,
    pub chains: Chains,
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
            (self.resolve(value).map_err(|error| self.offer_number(input, value, error))?, false)
        } else if let Ok(table) = value.table() {
            let units = &self.registry.units;
            table
                .allow_only(&units.iter().map(|unit| unit.0.name).chain(["previous"]).collect::<Vec<_>>())?;
            match units.iter().find_map(|(key, make)| Some((key.name, make, table.get(key.name)?))) {
                Some((key, make, amount)) => {
                    table
                        .allow_only(&[key])
                        .map_err(|_| value.error(format!("`{key}` has to stand alone")))?;
                    ((make(amount, &mut self.edit)?, 0), false)
                }
                None => (self.resolve(table.require("previous")?)?, true),
            }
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

    /// Adds to the error about text that resembles no node's name, if the input could take a constant.
    fn offer_number(&self, (node, input): (NodeId, usize), value: &Value, error: Error) -> Error {
        let text = value.text().unwrap_or_default();
        let name = text.split(['.', '/']).next().unwrap_or(text);
        if self.edit.named(name).is_some() || is_number(text) || error.message().ends_with('?') {
            return error;
        }
        let constant = self.registry.constants.as_ref().and_then(|make| make(&[1.0]).ok());
        let given = constant.and_then(|constant| Some(constant.node_type.outputs().first()?.port_type));
        let wanted = self.edit.node(node).map(|node| node.node_type().inputs()[input].port_type);
        match (given, wanted) {
            (Some(given), Ok(wanted)) if wanted == given || wanted == PortType::ANY => {
                let units: String = self
                    .registry
                    .units
                    .iter()
                    .map(|unit| format!(", or as `{{ {} = .. }}`", unit.0.name))
                    .collect();
                value.error(format!(
                    "{}\n  a number would do here too, with no quotes or unit{units}",
                    error.message()
                ))
            }
            _ => error,
        }
    }

    /// The output that a reader of `reference` sees: the end of its chain, if it has one.
    pub fn resolve(&self, reference: &Value) -> Result<(NodeId, usize)> {
        Ok(self.chains.end(&self.edit, self.find(reference)?)?)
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
        if self.edit.named(name).is_none() && is_number(text) {
            return Err(reference.error(format!("no node is named `{text}`; write a number without quotes")));
        }
        // The dot of `0.5s` parts no node from a port.
        let is_quantity = self.edit.named(name).is_none() && is_number(name);
        let output = self.edit.find(if is_quantity { text } else { name }).and_then(|node| {
            let port: Port<'_> = port.map_or(node.into(), |port| (node, port).into());
            self.edit.shape.output(port)
        });
        output.map(|(node, output)| (node.id(), output)).map_err(|error| reference.error(error.message()))
    }
}

fn is_number(text: &str) -> bool {
    text.trim().parse::<f64>().is_ok_and(f64::is_finite)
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
