//! Where WGSL puts the fields of the elements of a buffer or an array.

use naga::{ArraySize, Handle, Module, ScalarKind, Type, TypeInner};
use patchlight_files::{Result, Text};

use super::prelude::TYPES;
use crate::renderable::param::{Array, Contents, Number, ParamType};
use crate::wgsl::{check_source, in_own_file, next_token};

/// No tuple has more, so a larger struct need not be listed to its end.
const FIELD_LIMIT: usize = 1024;

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct ElementLayout {
    /// In bytes.
    pub stride: usize,
    pub is_struct: bool,
    /// With those of inner structs and arrays in their places.
    fields: Vec<Field>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct Field {
    /// As `.color` or `.corners[2]`.
    path: String,
    offset: usize,
    /// There is none if no Rust type converts to it.
    ty: Option<ParamType>,
}

impl ElementLayout {
    /// That of the elements of a global array.
    pub fn of(module: &Module, global: &str) -> Option<Self> {
        let mut globals = module.global_variables.iter().map(|(_, global)| global);
        let array = globals.find(|found| found.name.as_deref() == Some(global))?;
        let TypeInner::Array { base, stride, .. } = module.types[array.ty].inner else { return None };
        let is_struct = matches!(module.types[base].inner, TypeInner::Struct { .. });
        let mut layout = Self { stride: (stride as usize).max(4), is_struct, fields: Vec::new() };
        layout.add(module, base, String::new(), 0);
        Some(layout)
    }

    fn add(&mut self, module: &Module, ty: Handle<Type>, path: String, offset: usize) {
        if self.fields.len() >= FIELD_LIMIT {
            return;
        }
        let vector = |scalar: naga::Scalar, width| match (scalar.kind, scalar.width) {
            (ScalarKind::Float, 4) => Some(ParamType::Vector(Number::Float, width)),
            (ScalarKind::Sint, 4) => Some(ParamType::Vector(Number::Signed, width)),
            (ScalarKind::Uint, 4) => Some(ParamType::Vector(Number::Unsigned, width)),
            _ => None,
        };
        let ty = match module.types[ty].inner {
            TypeInner::Struct { ref members, .. } => {
                for member in members {
                    let path = format!("{path}.{}", member.name.as_deref().unwrap_or_default());
                    self.add(module, member.ty, path, offset + member.offset as usize);
                }
                return;
            }
            TypeInner::Array { base, size: ArraySize::Constant(count), stride } => {
                for index in 0..(count.get() as usize).min(FIELD_LIMIT) {
                    self.add(module, base, format!("{path}[{index}]"), offset + index * stride as usize);
                }
                return;
            }
            TypeInner::Scalar(scalar) => vector(scalar, 1),
            TypeInner::Vector { size, scalar } => vector(scalar, size as u8),
            TypeInner::Matrix { columns, rows, .. } if columns == rows && rows as u8 > 2 => {
                Some(ParamType::Matrix(rows as u8))
            }
            _ => None,
        };
        self.fields.push(Field { path, offset, ty });
    }

    /// Says how elements with fields of these types differ from the array's own.
    pub fn check(&self, array: &Array, types: &[ParamType]) -> Result<(), String> {
        let Array { name, element, .. } = array;
        if types.is_empty() {
            return Ok(());
        }
        for (index, Field { path, ty, .. }) in self.fields.iter().enumerate() {
            let complaint = match (ty, types.get(index)) {
                (Some(ty), Some(given)) if ty == given => continue,
                (Some(ty), Some(given)) => format!("is `{ty}`, and was given `{given}`"),
                (Some(ty), None) => format!("is `{ty}`, and was given nothing"),
                (None, _) => "cannot be set; use 32-bit numbers, vectors, `mat3x3f` and `mat4x4f`".into(),
            };
            return Err(format!("in the array `{name}`, `{element}{path}` {complaint}"));
        }
        match (self.fields.len(), types.len()) {
            (has, given) if has == given => Ok(()),
            (has, given) => {
                Err(format!("in the array `{name}`, `{element}` has {has} fields, and was given {given}"))
            }
        }
    }

    /// The words of [checked](Self::check) elements, as the GPU has them.
    pub fn spread(&self, contents: &Contents) -> Vec<u32> {
        let (mut words, mut rest) = (vec![0; contents.count * self.stride / 4], contents.words.as_slice());
        for element in words.chunks_exact_mut(self.stride / 4) {
            for (field, ty) in self.fields.iter().zip(&contents.types) {
                let given;
                (given, rest) = rest.split_at(ty.words());
                element[field.offset / 4..][..given.len()].copy_from_slice(given);
            }
        }
        words
    }
}

/// The bytes from one `element` to the next.
///
/// A buffer's size is needed before the edges say what types the parameters have, and so before functions can be
/// compiled. Only the declarations of types and constants are read.
pub(super) fn stride(text: &Text, element: &str) -> Result<usize> {
    check_source(text)?;
    let kept = types_only(text.as_str());
    let wgsl = format!("{kept}{TYPES}@group(0) @binding(0) var<storage> patchlight_probe: array<{element}>;");
    let module = naga::front::wgsl::parse_str(&wgsl).map_err(|error| {
        let offsets = error.labels().filter_map(|(span, _)| Some(span.to_range()?.start));
        match offsets.min().filter(|&offset| offset < kept.len()) {
            Some(offset) => in_own_file(text, text.locate(offset).error(error.message())),
            None => unknown(text, element, error.message()),
        }
    })?;
    Ok(ElementLayout::of(&module, "patchlight_probe").map_or(4, |layout| layout.stride))
}

pub(super) fn unknown(text: &Text, element: &str, why: &str) -> patchlight_files::Error {
    text.locate(0).error(format!("this WGSL has to declare the element type `{element}`: {why}"))
}

/// The text with spaces in place of all else, so that offsets stay.
fn types_only(text: &str) -> String {
    let (mut kept, mut rest, mut depth, mut first) = (String::new(), text, 0_usize, None);
    while let Some(token) = next_token(&mut rest) {
        let keyword = *first.get_or_insert(token);
        depth = (depth + usize::from(token == "{")).saturating_sub(usize::from(token == "}"));
        if depth == 0 && ["}", ";"].contains(&token) {
            let item = &text[kept.len()..text.len() - rest.len()];
            match keyword {
                "struct" | "alias" | "const" | "enable" => kept.push_str(item),
                _ => kept.extend(std::iter::repeat_n(' ', item.len())),
            }
            first = None;
        }
    }
    kept
}
