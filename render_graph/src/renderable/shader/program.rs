//! Validates a shader with no GPU, and reports mistakes at the user's own line.

use naga::front::wgsl::{ParseError, parse_str};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Expression, Function, Handle, Module};
use patchlight_files::{Error, Result, Text};

use super::code::count_name;
use super::elements::{self, ElementLayout};
use super::entries::{self, Entries};
use super::prelude::FRAME_FIELDS;
use super::{Interface, wording};
use crate::wgsl::{check_inlined, check_source, in_own_file, own_offset};

/// How naga starts its complaint about a name that nothing declares.
const UNKNOWN: &str = "no definition in scope";

/// A shader that is whole and valid.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Program {
    /// The user's part.
    pub text: String,
    pub interface: Interface,
    pub entries: Entries,
    /// Which fields of `frame` it reads. A change to any other is no reason to run it.
    pub reads_time: bool,
    pub reads_index: bool,
    pub reads_logical_size: bool,
    pub reads_pointer: bool,
    pub reads_delta: bool,
    pub reads_turn: bool,
    /// The pictures that it reads through a linear sampler.
    pub smoothed: Vec<String>,
    layouts: Vec<(String, ElementLayout)>,
}

impl Program {
    pub fn new(text: &Text, interface: Interface) -> Result<Self> {
        Self::compile(text, interface).map_err(|error| in_own_file(text, error))
    }

    fn compile(text: &Text, interface: Interface) -> Result<Self> {
        check_source(text)?;
        let wgsl = interface.complete(text.as_str(), &[]);
        let module = parse_str(&wgsl).map_err(|error| explain(text, &interface, &error))?;
        check_globals(text, &module, &interface)?;
        let entries = entries::check(text, &module, &interface)?;
        let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module);
        let info = info.map_err(|error| {
            // The spans run from the whole function down to the expression at fault.
            let offset = error.spans().filter_map(|(span, _)| own_offset(text, *span)).last();
            text.locate(offset.unwrap_or(0)).error(wording::causes(error.as_inner()))
        })?;
        check_inlined(text, &module, &info)?;
        let layout = |name: &String| Some((name.clone(), ElementLayout::of(&module, name)?));
        Ok(Self {
            text: text.as_str().into(),
            entries,
            reads_time: reads_frame(&module, "time"),
            reads_index: reads_frame(&module, "index"),
            reads_logical_size: reads_frame(&module, "logical_size"),
            reads_pointer: reads_frame(&module, "pointer") || reads_frame(&module, "pressed"),
            reads_delta: reads_frame(&module, "delta"),
            reads_turn: reads_frame(&module, "turn") || reads_frame(&module, "turns"),
            smoothed: smoothed(&module, &info),
            layouts: interface.globals().filter_map(|global| layout(&global.0)).collect(),
            interface,
        })
    }

    /// That of the elements of the buffer or array which WGSL knows as `name`.
    pub fn layout(&self, name: &str) -> Option<&ElementLayout> {
        self.layouts.iter().find(|layout| layout.0 == name).map(|layout| &layout.1)
    }
}

fn functions(module: &Module) -> impl Iterator<Item = &Function> {
    let functions = module.functions.iter().map(|(_, function)| function);
    functions.chain(module.entry_points.iter().map(|entry| &entry.function))
}

fn global_name<'a>(
    module: &'a Module,
    function: &Function,
    expression: Handle<Expression>,
) -> Option<&'a str> {
    let Expression::GlobalVariable(global) = function.expressions[expression] else { return None };
    module.global_variables[global].name.as_deref()
}

fn reads_frame(module: &Module, field: &str) -> bool {
    functions(module).any(|function| {
        let is_frame = |expression| global_name(module, function, expression) == Some("frame");
        function.expressions.iter().any(|(_, expression)| match *expression {
            Expression::AccessIndex { base, index } => {
                is_frame(base) && FRAME_FIELDS.get(index as usize) == Some(&field)
            }
            Expression::Load { pointer } => is_frame(pointer),
            _ => false,
        })
    })
}

fn smoothed(module: &Module, info: &ModuleInfo) -> Vec<String> {
    let name = |global: Handle<naga::GlobalVariable>| {
        module.global_variables[global].name.clone().unwrap_or_default()
    };
    let pairs = (0..module.entry_points.len()).flat_map(|entry| &info.get_entry_point(entry).sampling_set);
    let linear = pairs.filter(|pair| name(pair.sampler).starts_with("linear"));
    let mut names: Vec<String> = linear.map(|pair| name(pair.image)).collect();
    names.sort();
    names
}

fn explain(text: &Text, interface: &Interface, error: &ParseError) -> Error {
    let Some((span, label)) = error.labels().find(|(span, _)| own_offset(text, *span).is_some()) else {
        let mut elements = interface.globals().filter_map(|global| global.1.as_ref());
        if let Some(element) = elements.find(|element| error.message().contains(&format!("`{element}`"))) {
            return elements::unknown(text, element, error.message());
        }
        // Something was left open and ran on into the prelude, which the user has never seen.
        let alone = parse_str(text.as_str()).err().filter(|alone| !alone.message().starts_with(UNKNOWN));
        let end = text.locate(text.as_str().trim_end().len());
        return end.error(alone.as_ref().unwrap_or(error).message());
    };
    let range = span.to_range().unwrap_or_default();
    let mut message = error.message().to_owned();
    let word = text.as_str().get(range.clone()).unwrap_or_default();
    let hint = if message.starts_with("invalid field accessor") {
        wording::field_hint(text.as_str().get(..range.start).unwrap_or_default(), word, interface)
    } else {
        message.starts_with(UNKNOWN).then(|| wording::name_hint(word, interface))
    };
    match hint {
        Some(hint) => message += &hint,
        None if !label.is_empty() && !message.contains(label) => message += &format!(" ({label})"),
        None => {}
    }
    error.notes().for_each(|note| message += &format!("\n  {note}"));
    text.locate(range.start).error(wording::with_wgsl_types(&message))
}

fn check_globals(text: &Text, module: &Module, interface: &Interface) -> Result<()> {
    for (handle, _) in module.global_variables.iter().filter(|(_, global)| global.binding.is_some()) {
        if let Some(offset) = own_offset(text, module.global_variables.get_span(handle)) {
            let message = "inputs, samplers and parameters are declared for you; remove this binding";
            return Err(text.locate(offset).error(message));
        }
    }
    // An array's buffer has room to grow, and is never empty.
    for function in functions(module) {
        for (handle, expression) in function.expressions.iter() {
            if let Expression::ArrayLength(array) = *expression
                && let Some(name) = global_name(module, function, array)
                && interface.arrays.iter().any(|array| array.0 == name)
            {
                let offset = own_offset(text, function.expressions.get_span(handle)).unwrap_or(0);
                return Err(text
                    .locate(offset)
                    .error(format!("the length of `{name}` is `params.{}`", count_name(name))));
            }
        }
    }
    Ok(())
}
