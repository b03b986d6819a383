//! Validates a shader with no GPU, and reports mistakes at the user's own line.

use naga::front::wgsl::{ParseError, parse_str};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Binding, Expression, Module, Scalar, ShaderStage, Span, TypeInner, VectorSize};
use patchlight_files::{Error, Result, Text};

use super::{Interface, depth, wording};

const SIGNATURE: &str = "@fragment fn main(pixel: Pixel) -> @location(0) vec4f";

/// A shader that is whole and valid.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Program {
    pub wgsl: String,
    pub interface: Interface,
    /// It reads neither `frame.time` nor `frame.index`.
    pub is_timeless: bool,
}

impl Program {
    pub fn new(text: &Text, interface: Interface) -> Result<Self> {
        depth::check(text)?;
        // WGSL takes declarations in any order. With ours last, every offset is one in the user's file.
        let wgsl = format!("{}\n{interface}", text.as_str());
        let module = parse_str(&wgsl).map_err(|error| explain(text, &interface, &error))?;
        check_interface(text, &module)?;
        Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).map_err(
            |error| {
                // The spans run from the whole function down to the expression at fault.
                let offset = error.spans().filter_map(|(span, _)| own_offset(text, *span)).last();
                text.locate(offset.unwrap_or(0)).error(wording::causes(error.as_inner()))
            },
        )?;
        Ok(Self { wgsl, interface, is_timeless: is_timeless(&module) })
    }
}

fn is_timeless(module: &Module) -> bool {
    let functions = module.functions.iter().map(|(_, function)| function);
    functions.chain(module.entry_points.iter().map(|entry| &entry.function)).all(|function| {
        let is_frame = |expression| match function.expressions[expression] {
            Expression::GlobalVariable(global) => {
                module.global_variables[global].name.as_deref() == Some("frame")
            }
            _ => false,
        };
        function.expressions.iter().all(|(_, expression)| match *expression {
            Expression::AccessIndex { base, index } => index == 0 || !is_frame(base),
            Expression::Load { pointer } => !is_frame(pointer),
            _ => true,
        })
    })
}

/// Where a span starts, unless it lies in the prelude.
fn own_offset(text: &Text, span: Span) -> Option<usize> {
    span.to_range().map(|range| range.start).filter(|&start| start < text.as_str().len())
}

fn explain(text: &Text, interface: &Interface, error: &ParseError) -> Error {
    let Some((span, label)) = error.labels().find(|(span, _)| own_offset(text, *span).is_some()) else {
        // Something was left open and ran on into the prelude, which the user has never seen.
        let alone = parse_str(text.as_str()).err();
        let end = text.locate(text.as_str().trim_end().len());
        return end.error(alone.as_ref().unwrap_or(error).message());
    };
    let range = span.to_range().unwrap_or_default();
    let mut message = error.message().to_owned();
    let word = text.as_str().get(range.clone()).unwrap_or_default();
    let hint = if message.starts_with("invalid field accessor") {
        wording::field_hint(text.as_str().get(..range.start).unwrap_or_default(), word, interface)
    } else {
        message.starts_with("no definition in scope").then(|| wording::name_hint(word, interface))
    };
    match hint {
        Some(hint) => message += &hint,
        None if !label.is_empty() && !message.contains(label) => message += &format!(" ({label})"),
        None => {}
    }
    error.notes().for_each(|note| message += &format!("\n  {note}"));
    text.locate(range.start).error(wording::with_wgsl_types(&message))
}

/// Refuses what is valid WGSL, but would not fit the pipeline.
fn check_interface(text: &Text, module: &Module) -> Result<()> {
    for (handle, _) in module.global_variables.iter().filter(|(_, global)| global.binding.is_some()) {
        if let Some(offset) = own_offset(text, module.global_variables.get_span(handle)) {
            let message = "inputs, samplers and parameters are declared for you; remove this binding";
            return Err(text.locate(offset).error(message));
        }
    }
    let fits = |binding: &Option<Binding>, ty: naga::Handle<naga::Type>, size: VectorSize| match binding {
        Some(Binding::Location { location, .. }) => {
            *location == 0 && module.types[ty].inner == TypeInner::Vector { size, scalar: Scalar::F32 }
        }
        _ => true,
    };
    let all_fit = |binding: &Option<Binding>, ty, size| match &module.types[ty].inner {
        TypeInner::Struct { members, .. } => {
            members.iter().all(|member| fits(&member.binding, member.ty, size))
        }
        _ => fits(binding, ty, size),
    };
    let is_main = |entry: &naga::EntryPoint| {
        let naga::Function { arguments, result, .. } = &entry.function;
        (entry.name == "main" && entry.stage == ShaderStage::Fragment)
            && arguments.iter().all(|argument| all_fit(&argument.binding, argument.ty, VectorSize::Bi))
            && result.as_ref().is_some_and(|result| all_fit(&result.binding, result.ty, VectorSize::Quad))
    };
    if module.entry_points.iter().any(is_main) {
        return Ok(());
    }
    let offset = text.as_str().find("fn main").unwrap_or(0);
    Err(text.locate(offset).error(format!("a shader needs `{SIGNATURE}`")))
}
