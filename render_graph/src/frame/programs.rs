//! Validates every shader of a graph. That has to wait for the edges, which decide the types of parameters.

use std::collections::HashMap;
use std::sync::Arc;

use patchlight_files::Text;
use patchlight_graph::{Graph, NodeId, NodeRef};

use super::{Payload, Stack};
use crate::renderable::param::{Number, ParamType};
use crate::renderable::shader::{Code, Interface, Program, Setting, input_port, param_port};
use crate::renderable::{Entry, Param};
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
    let mut programs = Programs::new();
    // Only these can be at odds with what feeds them.
    let (mut with_buffers, mut composites) = (Vec::new(), Vec::new());
    for node in graph.nodes() {
        let Some(payload) = graph.payload(node.id()) else { continue };
        let Some(entry) = stack.entry(payload) else { continue };
        let Some(code) = entry.0.wgsl() else {
            composites.extend(entry.get::<Composite>().map(|_| node));
            if entry.declaration().is_root {
                check_params_alone(stack, graph, node)?;
            }
            continue;
        };
        if !code.arrays.is_empty() || code.inputs.iter().any(|input| input.1.is_some()) {
            with_buffers.push(node);
        }
        if is_up_to_date(stack, graph, node, entry, code)? {
            continue;
        }
        let Some(text) = &code.text else { continue };
        let types = param_types(stack, graph, node, code).collect::<Result<Vec<_>>>()?;
        let open: Vec<usize> = (0..types.len()).filter(|&index| types[index].is_none()).collect();
        let interface =
            code.interface(entry.declaration(), types.iter().map(|ty| ty.unwrap_or(ParamType::F32)));
        let program = match &code.program {
            Some(program) if program.interface == interface => Some(program.clone()),
            _ => compile(&mut programs, text, interface, open)?,
        };
        let Some(entry) = stack.entry_mut(payload) else { continue };
        entry.declaration_mut().checked.has_program = true;
        if let Some(code) = entry.0.wgsl_mut() {
            code.program = program;
        }
    }
    with_buffers.into_iter().try_for_each(|node| check_elements(stack, graph, node))?;
    composites.into_iter().try_for_each(|node| check_opacities(stack, graph, node))
}

/// One file often serves many nodes. The key has the text, and the parameters whose types are open.
type Programs = HashMap<(String, Interface, Vec<usize>), Option<Arc<Program>>>;

/// There is no program while the type of some parameter is `open`.
fn compile(
    programs: &mut Programs,
    text: &Text,
    interface: Interface,
    open: Vec<usize>,
) -> Result<Option<Arc<Program>>> {
    let key = (text.as_str().to_owned(), interface, open);
    if let Some(program) = programs.get(&key) {
        return Ok(program.clone());
    }
    let program = match key.2.is_empty() {
        true => Some(Arc::new(Program::new(text, key.1.clone())?)),
        false => guess(text, key.1.clone(), &key.2).map(|()| None)?,
    };
    Ok(programs.entry(key).or_insert(program).clone())
}

/// A quick proof, good for the shaders that an edit has not touched, that the program is still right.
fn is_up_to_date(
    stack: &Stack<'_, '_>,
    graph: &Graph<Payload>,
    node: NodeRef<'_>,
    entry: &Entry,
    code: &Code,
) -> Result<bool> {
    let Some(program) = code.program.as_ref().filter(|_| entry.declaration().checked.has_program) else {
        return Ok(false);
    };
    for (ty, known) in param_types(stack, graph, node, code).zip(&program.interface.params) {
        if ty? != Some(known.1) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The type of each parameter, unless that is up to whoever feeds an input.
fn param_types(
    stack: &Stack<'_, '_>,
    graph: &Graph<Payload>,
    node: NodeRef<'_>,
    code: &Code,
) -> impl Iterator<Item = Result<Option<ParamType>>> {
    code.params.iter().map(move |(name, setting)| match setting {
        Setting::Own(value) => Ok(Some(value.ty())),
        Setting::Follows(wanted) => fed_type(stack, graph, node, name, *wanted),
    })
}

fn check_opacities(stack: &Stack<'_, '_>, graph: &Graph<Payload>, node: NodeRef<'_>) -> Result<()> {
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

/// A live node that others read runs outside the frames, where it can follow only what the game sets.
fn check_params_alone(stack: &Stack<'_, '_>, graph: &Graph<Payload>, node: NodeRef<'_>) -> Result<()> {
    for input in node.node_type().inputs().iter().filter(|input| input.port_type() == NUMBERS) {
        let Some(((from, _), delayed)) = source(graph, node, input.name())? else { continue };
        let is_fit =
            |given: &Entry| given.get::<Param>().is_some_and(|param| param.value.ty() == ParamType::F32);
        if delayed || entry(stack, graph, from).is_some_and(|given| !is_fit(given)) {
            let (input, from) = (input.name(), graph.node(from)?);
            let message =
                format!("{node}: its `{input}` follows {from}, which is not a parameter of one number");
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
