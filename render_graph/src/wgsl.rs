//! What is done to any WGSL around its compiler, naga: includes, limits on what it may expand to, and a guard on what it writes.

mod arithmetic;
mod constants;
mod depth;
mod extent;
mod finite;
mod includes;
mod inlining;
mod rounding;
mod tokens;
mod weights;

use patchlight_files::{Result, Text};

pub(crate) use self::finite::{FINITE, Guard, guard_fragment, guard_stores};
pub(crate) use self::includes::{has_includes, in_own_file, with_includes};
pub(crate) use self::inlining::check_inlined;
pub(crate) use self::rounding::{HALF, ROUNDING, threshold};
pub(crate) use self::tokens::next_token;

/// Refuses a text on which naga's parser would run out of stack or memory. It has to pass before it is parsed.
///
/// Returns about how many expressions the parser will make of it.
pub(crate) fn check_source(text: &Text) -> Result<u64> {
    depth::check(text).and_then(|()| constants::check(text)).map_err(|error| in_own_file(text, error))
}

/// Where a span starts, unless it lies in the declarations that were put after the user's text.
pub(crate) fn own_offset(text: &Text, span: naga::Span) -> Option<usize> {
    span.to_range().map(|range| range.start).filter(|&start| start < text.as_str().len())
}
