//! Measures a valid module as a driver will see it: with every call inlined, and arrays copied part by part.

use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{AddressSpace, Block, Function, Module, Span, Statement, TypeInner};
use patchlight_files::{Result, Text};

use super::{arithmetic, own_offset};
use crate::budget::Bytes;

/// The most bytes in one value, such as a constant table.
const VALUE_LIMIT: u64 = 256 << 10;
/// The most bytes in the private variables, in the workgroup's, and in those of one function. Every thread in flight
/// has its own. WebGPU promises 8 KiB, and 16 KiB for a workgroup.
const VARIABLE_LIMIT: u64 = 64 << 10;
/// The most operations in a function and all that it calls. This bounds a driver's memory: Mesa's software one takes
/// up to 10 KB for each. What they cost in time is weighed in [`arithmetic`].
const OPERATION_LIMIT: u64 = 1 << 18;
/// One operation handles a `vec4f`.
const OPERATION_BYTES: u64 = 16;

struct Tally<'a> {
    text: &'a Text,
    module: &'a Module,
    /// By function: its operations. A valid module has each function before its callers.
    inlined: Vec<u64>,
    /// These two are of the current function.
    operations: u64,
    variable_bytes: u64,
}

pub(crate) fn check_inlined(text: &Text, module: &Module, info: &ModuleInfo) -> Result<()> {
    let mut tally = Tally { text, module, inlined: Vec::new(), operations: 0, variable_bytes: 0 };
    for space in [AddressSpace::Private, AddressSpace::WorkGroup] {
        tally.variable_bytes = 0;
        for (handle, global) in module.global_variables.iter().filter(|(_, global)| global.space == space) {
            tally.variable(&module.types[global.ty].inner, module.global_variables.get_span(handle))?;
        }
    }
    let functions = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
    let entries = module.entry_points.iter().enumerate();
    let mut weighed = Vec::new();
    for (function, info) in
        functions.chain(entries.map(|(at, entry)| (&entry.function, info.get_entry_point(at))))
    {
        tally.function(function, info)?;
        weighed.push(arithmetic::measure(text, module, function, info, &weighed)?);
    }
    Ok(())
}

impl Tally<'_> {
    fn function(&mut self, function: &Function, info: &FunctionInfo) -> Result<()> {
        let types = &self.module.types;
        self.operations = 0;
        self.variable_bytes = 0;
        for (handle, local) in function.local_variables.iter() {
            self.variable(&types[local.ty].inner, function.local_variables.get_span(handle))?;
        }
        for (handle, _) in function.expressions.iter() {
            let (bytes, span) =
                (self.bytes(info[handle].ty.inner_with(types)), function.expressions.get_span(handle));
            if bytes > VALUE_LIMIT {
                return self.too_large("this value takes", bytes, VALUE_LIMIT, span);
            }
            self.count(bytes.div_ceil(OPERATION_BYTES), span)?;
        }
        self.block(&function.body)?;
        self.inlined.push(self.operations);
        Ok(())
    }

    /// Recurses only as deep as blocks may nest.
    fn block(&mut self, block: &Block) -> Result<()> {
        for (statement, &span) in block.span_iter() {
            self.count(u64::from(!matches!(statement, Statement::Emit(_))), span)?;
            match statement {
                Statement::Call { function, .. } => {
                    self.count(self.inlined.get(function.index()).copied().unwrap_or(0), span)?;
                }
                Statement::Block(inner) => self.block(inner)?,
                Statement::If { accept: first, reject: second, .. }
                | Statement::Loop { body: first, continuing: second, .. } => {
                    self.block(first)?;
                    self.block(second)?;
                }
                Statement::Switch { cases, .. } => {
                    cases.iter().try_for_each(|case| self.block(&case.body))?
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn variable(&mut self, ty: &TypeInner, span: Span) -> Result<()> {
        self.variable_bytes += self.bytes(ty);
        if self.variable_bytes > VARIABLE_LIMIT {
            return self.too_large(
                "the variables up to here take",
                self.variable_bytes,
                VARIABLE_LIMIT,
                span,
            );
        }
        // It starts as zeros.
        self.count(self.bytes(ty).div_ceil(OPERATION_BYTES), span)
    }

    fn bytes(&self, ty: &TypeInner) -> u64 {
        ty.try_size(self.module.to_ctx()).unwrap_or(u32::MAX).into()
    }

    fn count(&mut self, operations: u64, span: Span) -> Result<()> {
        self.operations += operations;
        if self.operations <= OPERATION_LIMIT {
            return Ok(());
        }
        let message = format!(
            "with every call inlined, the function grows past the limit of {OPERATION_LIMIT} operations here; \
            repeat work in a loop, and keep large data in a buffer or a texture"
        );
        self.refuse(message, span)
    }

    fn too_large(&self, what: &str, bytes: u64, limit: u64, span: Span) -> Result<()> {
        let (bytes, limit) = (Bytes(bytes), Bytes(limit));
        self.refuse(
            format!("{what} {bytes} of memory, over the limit of {limit}; work on it in a buffer"),
            span,
        )
    }

    fn refuse(&self, message: String, span: Span) -> Result<()> {
        Err(self.text.locate(own_offset(self.text, span).unwrap_or(0)).error(message))
    }
}
