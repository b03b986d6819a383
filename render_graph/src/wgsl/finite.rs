//! Keeps NaN and infinity out of targets.
//!
//! Blending and filtering multiply what a target holds, and zero times NaN or infinity is NaN. One such pixel would
//! outlast all that is drawn over it, and spread. So WGSL is rewritten to pass what it writes through `finite.wgsl`.

use naga::{Binding, BuiltIn, Module, Scalar, TypeInner, VectorSize};

use super::tokens::{offset, tokens};

/// Declares `patchlight_finite`.
pub(crate) const FINITE: &str = include_str!("finite.wgsl");

/// What a colour passes through on its way to a target.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Guard {
    Finite,
    /// That, and then [rounding](super::rounding) to half floats. The WGSL has to have [`ROUNDING`](super::ROUNDING).
    Rounded,
}

impl Guard {
    /// Formats that cannot be blended are for data, and take any bits. `rounds` is for a pass that reads its own results.
    pub fn of(format: wgpu::TextureFormat, rounds: bool) -> Option<Self> {
        use wgpu::TextureFormat::{R16Float, R32Float, Rg16Float, Rgba16Float, Rgba32Float};
        match format {
            R32Float | Rgba32Float => None,
            R16Float | Rg16Float | Rgba16Float if rounds => Some(Self::Rounded),
            _ => Some(Self::Finite),
        }
    }

    /// The start of a call.
    fn call(self) -> &'static str {
        match self {
            Self::Finite => "patchlight_finite(",
            Self::Rounded => "patchlight_rounded(",
        }
    }
}

/// Guards the depth that the entry point `entry` returns, and the colours at those locations that have a guard.
///
/// WGSL that does not parse is left for wgpu to refuse.
pub(crate) fn guard_fragment(wgsl: &str, entry: &str, guard_at: impl Fn(u32) -> Option<Guard>) -> String {
    let wgsl = with_finite(wgsl);
    let module = naga::front::wgsl::parse_str(&wgsl).ok();
    let Some(guard) = module.and_then(|module| guard_function(&module, entry, guard_at)) else { return wgsl };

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
fn guard_function(module: &Module, entry: &str, guard_at: impl Fn(u32) -> Option<Guard>) -> Option<String> {
    let result = module.entry_points.iter().find(|found| found.name == entry)?.function.result.as_ref()?;
    let color = TypeInner::Vector { size: VectorSize::Quad, scalar: Scalar::F32 };
    let guard = |binding: &Option<Binding>, ty: naga::Handle<naga::Type>| match binding.as_ref()? {
        Binding::Location { location, .. } if module.types[ty].inner == color => {
            Some((guard_at(*location)?.call(), "vec4f"))
        }
        Binding::BuiltIn(BuiltIn::FragDepth) => Some(("patchlight_finite_depth(", "f32")),
        _ => None,
    };
    let (ty, values) = match &module.types[result.ty] {
        naga::Type { name: Some(name), inner: TypeInner::Struct { members, .. } } => {
            let values = members.iter().map(|member| {
                let call = guard(&member.binding, member.ty).map_or("(", |(call, _)| call);
                format!("{call}patchlight_result.{}),", member.name.as_deref().unwrap_or_default())
            });
            (name.as_str(), format!("{name}({})", values.collect::<String>()))
        }
        _ => guard(&result.binding, result.ty).map(|(call, ty)| (ty, format!("{call}patchlight_result)")))?,
    };
    Some(format!("fn patchlight_guard(patchlight_result: {ty}) -> {ty} {{ return {values}; }}"))
}

/// Guards the value of each `textureStore` whose first word, the name of the texture, has a guard.
pub(crate) fn guard_stores(wgsl: &str, guard_of: impl Fn(&str) -> Option<Guard>) -> String {
    let wgsl = with_finite(wgsl);
    let (tokens, mut edits) = (tokens(&wgsl).collect::<Vec<_>>(), Vec::new());
    for (start, call) in tokens.array_windows().enumerate() {
        let ["textureStore", "(", texture] = *call else { continue };
        let Some(guard) = guard_of(texture) else { continue };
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
                    edits.extend((commas == 2).then(|| (offset(&wgsl, token) + 1, guard.call())));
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
