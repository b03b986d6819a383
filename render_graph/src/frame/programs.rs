//! Validates every shader of a graph. That has to wait for the edges, which decide the types of parameters.

use std::collections::HashMap;
use std::sync::Arc;

use patchlight_files::Text;
use patchlight_graph::{Graph, NodeId, NodeRef};

use super::{Payload, Stack};
use crate::renderable::Entry;
use crate::renderable::param::{Number, ParamType};
use crate::renderable::shader::{Code, Interface, Program, Setting, input_port, param_port};
use crate::target::NUMBERS;
use crate::wgsl::check_source;
use crate::{Composite, Error, Result};

/// The most combinations of types that are tried for the parameters that unfed inputs leave open.
const GUESS_LIMIT: usize = 512;
/// The most tokens and copied numbers that are compiled for those.
const GUESS_WORK_LIMIT: u64 = 1 << 23;
const GUESSES: [ParamType; 8] = [
    ParamType::F32,
    ParamType::Vector(Number::Float, 2),
    ParamType::Vector(Number::Float, 3),
    ParamType::Vector(Number::Float, 4),
    ParamType::U32,
    ParamType::Vector(Number::Signed, 1),
    ParamType::Matrix(4),
    ParamType::Camera,
];

pub(super) fn validate(stack: &mut Stack<'_, '_>, graph: &Graph<Payload>) -> Result<()> {
    // One file often serves many nodes.
    let mut known: HashMap<(String, Interface, Vec<usize>), Option<Arc<Program>>> = HashMap::new();
    for node in graph.nodes() {
        let Some(payload) = graph.payload(node.id()) else { continue };
        let Some(entry) = stack.entry(payload) else { continue };
        let Some(code @ Code { text: Some(text), .. }) = entry.0.wgsl() else { continue };

        let types = code.params.iter().map(|(name, setting)| match setting {
            Setting::Own(value) => Ok(Some(value.ty())),
            Setting::Follows(wanted) => fed_type(stack, graph, node, name, *wanted),
        });
        let types = types.collect::<Result<Vec<_>>>()?;
        let open: Vec<usize> = (0..types.len()).filter(|&index| types[index].is_none()).collect();
        let interface =
            code.interface(entry.declaration(), types.iter().map(|ty| ty.unwrap_or(ParamType::F32)));
        if code.program.as_ref().is_some_and(|program| program.interface == interface) {
            continue;
        }
        let key = (text.as_str().to_owned(), interface, open.clone());
        let program = match known.get(&key) {
            Some(program) => program.clone(),
            None => {
                let program = match open.is_empty() {
                    true => Some(Arc::new(Program::new(text, key.1.clone())?)),
                    false => guess(text, key.1.clone(), &open).map(|()| None)?,
                };
                known.entry(key).or_insert(program).clone()
            }
        };
        if let Some(code) = stack.entry_mut(payload).and_then(|entry| entry.0.wgsl_mut()) {
            code.program = program;
        }
    }
    graph
        .nodes()
        .try_for_each(|node| check_elements(stack, graph, node).and(check_opacities(stack, graph, node)))
}

fn check_opacities(stack: &Stack<'_, '_>, graph: &Graph<Payload>, node: NodeRef<'_>) -> Result<()> {
    if entry(stack, graph, node.id()).and_then(Entry::get::<Composite>).is_none() {
        return Ok(());
    }
    for input in node.node_type().inputs().iter().filter(|input| input.port_type() == NUMBERS) {
        let Some(((from, _), delayed)) = source(graph, node, input.name())? else { continue };
        let given = entry(stack, graph, from).and_then(Entry::number_type);
        if delayed || given.is_some_and(|given| given != ParamType::F32) {
            let message = format!("{node}: an opacity follows a parameter of one number");
            return Err(Error::invalid(message).or_at(node.location()));
        }
    }
    Ok(())
}

fn entry<'s>(stack: &'s Stack<'_, '_>, graph: &Graph<Payload>, node: NodeId) -> Option<&'s Entry> {
    stack.entry(graph.payload(node)?)
}

/// The output that feeds an input by way of any relays, and whether it is read a frame late.
fn source(graph: &Graph<Payload>, node: NodeRef<'_>, port: &str) -> Result<Option<((NodeId, usize), bool)>> {
    let (mut edges, mut delayed) = (graph.edges_into((node.id(), port))?, false);
    // Relays that feed each other in a ring lead nowhere.
    for _ in graph.nodes() {
        let Some(edge) = edges.first() else { break };
        delayed |= edge.is_delayed;
        if graph.payload(edge.from.0).is_some() {
            return Ok(Some((edge.from, delayed)));
        }
        edges = graph.edges_into(edge.from.0)?;
    }
    Ok(None)
}

/// The type that reaches a parameter, unless that is up to whoever feeds an input.
fn fed_type(
    stack: &Stack<'_, '_>,
    graph: &Graph<Payload>,
    node: NodeRef<'_>,
    name: &str,
    wanted: Option<ParamType>,
) -> Result<Option<ParamType>> {
    let Some(((from, _), delayed)) = source(graph, node, &param_port(name))? else { return Ok(wanted) };
    let given = entry(stack, graph, from).and_then(Entry::number_type);
    let message = match (wanted, given) {
        _ if delayed => {
            format!("{node} reads the parameter `{name}` from the previous frame; only targets can be")
        }
        (Some(wanted), Some(given)) if wanted != given => {
            format!("{node} takes `{wanted}` as its `{name}`, and follows a `{given}`")
        }
        _ => return Ok(given.or(wanted)),
    };
    Err(Error::invalid(message).or_at(node.location()))
}

/// Holds arrays to their structs, and the struct that a buffer is read as to the one that it is written as.
fn check_elements(stack: &Stack<'_, '_>, graph: &Graph<Payload>, node: NodeRef<'_>) -> Result<()> {
    let code_of = |node: NodeId| entry(stack, graph, node)?.0.wgsl();
    let Some(code @ Code { program: Some(program), .. }) = code_of(node.id()) else { return Ok(()) };
    let refuse = |why: String| Error::invalid(format!("{node}: {why}")).or_at(node.location());
    for array in &code.arrays {
        let layout = program.layout(&array.name);
        layout.map_or(Ok(()), |layout| layout.check(array, &array.contents.types)).map_err(refuse)?;
    }
    for (name, element) in &code.inputs {
        if let (Some(element), Some(read)) = (element, program.layout(name))
            && let Some(((from, output), _)) = source(graph, node, &input_port(name))?
            && let Some(Code { program: Some(writer), targets, .. }) = code_of(from)
            && let Some(written) = targets.get(output).and_then(|target| writer.layout(&target.0))
            && (read.is_struct && written.is_struct && read.stride != written.stride)
        {
            let (ours, theirs, from) = (read.stride, written.stride, graph.node(from)?);
            return Err(refuse(format!(
                "its `{element}` has a stride of {ours} bytes, and {from} writes `{name}` with one of {theirs}"
            )));
        }
    }
    Ok(())
}

/// Passes a shader if some choice of types for its `open` parameters does.
fn guess(text: &Text, mut interface: Interface, open: &[usize]) -> Result<()> {
    let choices = GUESSES.len().checked_pow(open.len() as u32);
    let most = GUESS_LIMIT.min((GUESS_WORK_LIMIT / check_source(text)?.max(1)) as usize);
    let Some(choices) = choices.filter(|&count| count <= most) else { return Ok(()) };
    let mut errors = Vec::new();
    for mut choice in 0..choices {
        for &param in open {
            interface.params[param].1 = GUESSES[choice % GUESSES.len()];
            choice /= GUESSES.len();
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
