//! Validates every shader of a graph. That has to wait for the edges, which decide the types of parameters.

use std::collections::HashMap;
use std::sync::Arc;

use patchlight_files::Text;
use patchlight_graph::{Graph, NodeRef};

use super::{Payload, Stack};
use crate::renderable::Param;
use crate::renderable::shader::{Interface, Program, param_port};
use crate::{Error, Result, Shader};

/// The most combinations of types that are tried for the parameters that unfed inputs leave open.
const GUESS_LIMIT: usize = 256;

pub(super) fn validate(stack: &mut Stack<'_, '_>, graph: &Graph<Payload>) -> Result<()> {
    // One file often serves many nodes.
    let mut known: HashMap<(String, Interface), Arc<Program>> = HashMap::new();
    for node in graph.nodes() {
        let Some(payload) = graph.payload(node.id()) else { continue };
        let Some(shader) = stack.entry(payload).and_then(|entry| entry.get::<Shader>()) else { continue };
        let Some(text) = &shader.text else { continue };

        let mut interface = Interface { inputs: shader.inputs.clone(), params: Vec::new() };
        let mut open = Vec::new();
        for (index, (name, own)) in shader.params.iter().enumerate() {
            let width = match own {
                Some(value) => Some(value.numbers().len()),
                None => fed_width(stack, graph, node, name)?,
            };
            open.extend(width.is_none().then_some(index));
            interface.params.push((name.clone(), width.unwrap_or(1)));
        }
        if shader.program.as_ref().is_some_and(|program| program.interface == interface) {
            continue;
        }
        let key = (text.as_str().to_owned(), interface);
        let program = match known.get(&key) {
            Some(program) => Some(program.clone()),
            None if open.is_empty() => {
                let program = Arc::new(Program::new(text, key.1.clone())?);
                Some(known.entry(key).or_insert(program).clone())
            }
            None => guess(text, key.1, &open).map(|()| None)?,
        };
        if let Some(shader) = stack.entry_mut(payload).and_then(|entry| entry.get_mut::<Shader>()) {
            shader.program = program;
        }
    }
    Ok(())
}

/// How many numbers reach a parameter, unless that is up to whoever feeds an input.
fn fed_width(
    stack: &Stack<'_, '_>,
    graph: &Graph<Payload>,
    node: NodeRef<'_>,
    name: &str,
) -> Result<Option<usize>> {
    let mut edges = graph.edges_into((node.id(), param_port(name).as_str()))?;
    while let Some(edge) = edges.first() {
        if edge.delayed {
            let message =
                format!("{node} reads the parameter `{name}` from the previous frame; only targets can be");
            return Err(Error::invalid(message).or_at(node.location()));
        }
        match graph.payload(edge.from.0).map(|payload| stack.entry(payload)?.get::<Param>()) {
            Some(Some(param)) => return Ok(Some(param.value.numbers().len())),
            Some(_) => break,
            None => edges = graph.edges_into(edge.from.0)?,
        }
    }
    Ok(None)
}

/// Passes a shader if some choice of types for its `open` parameters does.
fn guess(text: &Text, mut interface: Interface, open: &[usize]) -> Result<()> {
    let Some(choices) = 4_usize.checked_pow(open.len() as u32).filter(|&count| count <= GUESS_LIMIT) else {
        return Ok(());
    };
    let mut errors = Vec::new();
    for choice in 0..choices {
        for (digit, &param) in open.iter().enumerate() {
            interface.params[param].1 = 1 + (choice >> (2 * digit) & 3);
        }
        match Program::new(text, interface.clone()) {
            Ok(_) => return Ok(()),
            Err(error) => errors.push(error),
        }
    }
    // The choice that got furthest is the likeliest to be the one that was meant.
    let furthest =
        errors.into_iter().rev().max_by_key(|error| error.location().map(|at| (at.line(), at.column())));
    furthest.map_or(Ok(()), |error| Err(error.into()))
}
