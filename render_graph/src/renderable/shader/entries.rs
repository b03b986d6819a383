//! Refuses entry points that are valid WGSL, but would not fit the pipeline.

use naga::{Binding, BuiltIn, EntryPoint, Handle, Module, Scalar, ShaderStage, Type, TypeInner, VectorSize};
use patchlight_files::{Result, Text};

use super::{Interface, Role};

/// What the pipeline has to know of the entry points.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Entries {
    /// How many colours the fragment stage returns.
    pub colors: usize,
    pub returns_depth: bool,
    pub workgroup: [u32; 3],
}

pub(super) fn check(text: &Text, module: &Module, interface: &Interface) -> Result<Entries> {
    let complain = |name: &str, message: String| {
        text.locate(text.as_str().find(&format!("fn {name}")).unwrap_or(0)).error(message)
    };
    let needs = |name: &str, signature: &str| complain(name, format!("a shader needs `{signature}`"));
    let find = |stage: ShaderStage, name: &str, signature: &str| {
        let found = module.entry_points.iter().find(|entry| entry.name == name && entry.stage == stage);
        found.ok_or_else(|| needs(name, signature))
    };
    let (name, signature) = match interface.role {
        Role::Pixels => ("main", "@fragment fn main(pixel: Pixel) -> @location(0) vec4f"),
        Role::Quads => {
            find(ShaderStage::Vertex, "vertex", "@vertex fn vertex(quad: Quad) -> Pixel")?;
            ("fragment", "@fragment fn fragment(pixel: Pixel) -> @location(0) vec4f")
        }
        Role::Compute => {
            let signature =
                "@compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u)";
            let entry = find(ShaderStage::Compute, "main", signature)?;
            return match entry.workgroup_size_overrides {
                Some(_) => Err(complain("main", "`@workgroup_size` takes constants, not overrides".into())),
                None => Ok(Entries { workgroup: entry.workgroup_size, ..Entries::default() }),
            };
        }
    };
    let entry = find(ShaderStage::Fragment, name, signature)?;
    let takes_pixel = interface.role != Role::Pixels || takes_pixel(module, entry);
    let entries = returned(module, entry).filter(|_| takes_pixel).ok_or_else(|| needs(name, signature))?;
    match (entries.colors, *interface.colors.end()) {
        (given, _) if interface.colors.contains(&given) => Ok(entries),
        (0, 1) => Err(needs(name, signature)),
        (given, wanted) => {
            let counts = format!("`{name}` returns {given} colours for {wanted} colour targets");
            Err(complain(name, format!("{counts}; return a `vec4f` for each, from `@location(0)` on")))
        }
    }
}

/// An argument or a result, or else the members of its struct.
fn parts<'a>(
    module: &'a Module,
    binding: &'a Option<Binding>,
    ty: Handle<Type>,
) -> Vec<(&'a Binding, &'a TypeInner)> {
    let part =
        |binding: &'a Option<Binding>, ty: Handle<Type>| Some((binding.as_ref()?, &module.types[ty].inner));
    match &module.types[ty].inner {
        TypeInner::Struct { members, .. } => {
            members.iter().filter_map(|member| part(&member.binding, member.ty)).collect()
        }
        _ => part(binding, ty).into_iter().collect(),
    }
}

fn floats(size: VectorSize) -> TypeInner {
    TypeInner::Vector { size, scalar: Scalar::F32 }
}

fn takes_pixel(module: &Module, entry: &EntryPoint) -> bool {
    let arguments = entry.function.arguments.iter();
    arguments.flat_map(|argument| parts(module, &argument.binding, argument.ty)).all(|part| match part {
        (Binding::Location { location, .. }, ty) => *location == 0 && *ty == floats(VectorSize::Bi),
        _ => true,
    })
}

fn returned(module: &Module, entry: &EntryPoint) -> Option<Entries> {
    let (result, mut entries, mut end) = (entry.function.result.as_ref()?, Entries::default(), 0);
    for part in parts(module, &result.binding, result.ty) {
        match part {
            (Binding::Location { location, .. }, ty) if *ty == floats(VectorSize::Quad) => {
                (entries.colors, end) = (entries.colors + 1, end.max(*location as usize + 1));
            }
            (Binding::Location { .. }, _) => return None,
            (builtin, _) => entries.returns_depth |= *builtin == Binding::BuiltIn(BuiltIn::FragDepth),
        }
    }
    (end == entries.colors).then_some(entries)
}
