//! Keeps NaN and infinity out of targets.
//!
//! Blending and filtering multiply what a target holds, and zero times NaN or infinity is NaN. One such pixel would
//! outlast all that is drawn over it, and spread. So WGSL is rewritten to pass what it writes through `finite.wgsl`.

use naga::{Binding, BuiltIn, Module, Scalar, TypeInner, VectorSize};

use super::tokens::{offset, tokens};

/// Declares `patchlight_finite`.
pub(crate) const FINITE: &str = include_str!("finite.wgsl");

/// Guards the depth that the entry point `entry` returns, and the colours at those locations that `is_color`.
///
/// WGSL that does not parse is left for wgpu to refuse.
pub(crate) fn guard_fragment(wgsl: &str, entry: &str, is_color: impl Fn(u32) -> bool) -> String {
    let wgsl = with_finite(wgsl);
    let module = naga::front::wgsl::parse_str(&wgsl).ok();
    let Some(guard) = module.and_then(|module| guard_function(&module, entry, is_color)) else { return wgsl };

    let mut tokens = tokens(&wgsl);
    let (mut previous, mut depth, mut is_returning, mut edits) = ("", 0, false, Vec::new());
    tokens.find(|&token| (std::mem::replace(&mut previous, token), token) == ("fn", entry));
    for token in tokens {
        match token {
            "{" => depth += 1,
            "}" if depth == 1 => break,
            "}" => depth -= 1,
            "return" => {
                edits.push((offset(&wgsl, token) + token.len(), " patchlight_guard("));
                is_returning = true;
            }
            ";" if std::mem::take(&mut is_returning) => edits.push((offset(&wgsl, token), ")")),
            _ => {}
        }
    }
    insert(&wgsl, &edits) + &guard
}

/// `patchlight_guard`, which takes and gives the entry point's result.
fn guard_function(module: &Module, entry: &str, is_color: impl Fn(u32) -> bool) -> Option<String> {
    let result = module.entry_points.iter().find(|found| found.name == entry)?.function.result.as_ref()?;
    let color = TypeInner::Vector { size: VectorSize::Quad, scalar: Scalar::F32 };
    let guard = |binding: &Option<Binding>, ty: naga::Handle<naga::Type>| match binding.as_ref()? {
        Binding::Location { location, .. } if is_color(*location) && module.types[ty].inner == color => {
            Some(("patchlight_finite", "vec4f"))
        }
        Binding::BuiltIn(BuiltIn::FragDepth) => Some(("patchlight_finite_depth", "f32")),
        _ => None,
    };
    let (ty, values) = match &module.types[result.ty] {
        naga::Type { name: Some(name), inner: TypeInner::Struct { members, .. } } => {
            let values = members.iter().map(|member| {
                let function = guard(&member.binding, member.ty).map_or("", |(function, _)| function);
                format!("{function}(patchlight_result.{}),", member.name.as_deref().unwrap_or_default())
            });
            (name.as_str(), format!("{name}({})", values.collect::<String>()))
        }
        _ => guard(&result.binding, result.ty)
            .map(|(function, ty)| (ty, format!("{function}(patchlight_result)")))?,
    };
    Some(format!("fn patchlight_guard(patchlight_result: {ty}) -> {ty} {{ return {values}; }}"))
}

/// Guards the value of each `textureStore` whose first word, the name of the texture, `is_color`.
pub(crate) fn guard_stores(wgsl: &str, is_color: impl Fn(&str) -> bool) -> String {
    let wgsl = with_finite(wgsl);
    let (tokens, mut edits) = (tokens(&wgsl).collect::<Vec<_>>(), Vec::new());
    for (start, call) in tokens.array_windows().enumerate() {
        if !matches!(*call, ["textureStore", "(", texture] if is_color(texture)) {
            continue;
        }
        let (mut depth, mut commas, mut in_template) = (0, 0, false);
        for &[previous, token] in tokens[start..].array_windows() {
            match (previous, token) {
                // The comma in `array<vec2i, 2>(..)` parts no arguments.
                ("array", "<") => in_template = true,
                (_, "(") => (depth, in_template) = (depth + 1, in_template && previous != ">"),
                (_, ")") if depth == 1 => {
                    edits.extend((commas >= 2).then(|| (offset(&wgsl, token), ")")));
                    break;
                }
                (_, ")") => depth -= 1,
                (_, ",") if depth == 1 && !in_template => {
                    commas += 1;
                    edits.extend((commas == 2).then(|| (offset(&wgsl, token) + 1, "patchlight_finite(")));
                }
                _ => {}
            }
        }
    }
    insert(&wgsl, &edits)
}

/// Effects call it themselves, and so have it already.
fn with_finite(wgsl: &str) -> String {
    if wgsl.contains(FINITE) { wgsl.into() } else { format!("{wgsl}{FINITE}") }
}

/// `edits` are offsets in rising order, each with what goes there.
fn insert(text: &str, edits: &[(usize, &str)]) -> String {
    let (mut edited, mut done) = (String::with_capacity(text.len()), 0);
    for &(offset, addition) in edits {
        edited += &text[done..offset];
        edited += addition;
        done = offset;
    }
    edited + &text[done..]
}
