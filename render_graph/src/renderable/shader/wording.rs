//! Puts the shader compiler's complaints in the terms of the user's own WGSL.

use std::error::Error;

use naga::{ImageClass, ImageDimension, Scalar, ScalarKind, TypeInner, VectorSize};
use patchlight_files::{nearest, suggestion};

use super::Interface;
use super::prelude::{FRAME_FIELDS, GLOBALS, PIXEL_FIELDS};
use crate::renderable::param::ParamType;

/// The end of a message about `word`, a field that does not exist. `before` is the text up to it.
pub(super) fn field_hint(before: &str, word: &str, interface: &Interface) -> Option<String> {
    match last_word(before.trim_end().strip_suffix('.')?) {
        "params" => Some(suggestion(word, interface.params.iter().map(|param| &param.0))),
        "frame" => Some(suggestion(word, FRAME_FIELDS)),
        owner if interface.params.contains(&(owner.into(), ParamType::Camera)) => {
            Some(suggestion(word, ParamType::CAMERA_MATRICES.into_iter().chain(["position"])))
        }
        owner => is_pixel(before, owner).then(|| suggestion(word, PIXEL_FIELDS)),
    }
}

/// The end of a message about `word`, a name that nothing declares.
pub(super) fn name_hint(word: &str, interface: &Interface) -> String {
    if word == "params" {
        return "; this shader was given none".into();
    }
    let params = || interface.params.iter().map(|param| param.0.as_str());
    let inputs = || interface.globals().map(|global| global.0.as_str());
    match nearest(word, inputs().chain(params()).chain(GLOBALS.iter().copied())) {
        Some(near) if params().any(|param| param == near) && inputs().all(|input| input != near) => {
            format!("; did you mean `params.{near}`?")
        }
        Some(near) => format!("; did you mean `{near}`?"),
        None if inputs().next().is_none() => {
            "; a shader sees only the targets that it reads, and this one reads none".into()
        }
        None => format!("; this shader's inputs are `{}`", inputs().collect::<Vec<_>>().join("`, `")),
    }
}

fn last_word(text: &str) -> &str {
    text.trim_end().rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}

/// Whether `text` declares `name: Pixel`.
fn is_pixel(text: &str, name: &str) -> bool {
    let mut declared =
        text.match_indices("Pixel").filter_map(|(at, _)| text[..at].trim_end().strip_suffix(':'));
    declared.any(|before| last_word(before) == name)
}

/// The causes of a validation error, less those that only say which part of the module holds the next.
pub(super) fn causes(error: &dyn Error) -> String {
    let mut causes = vec![error.to_string()];
    let mut next = error.source();
    while let Some(cause) = next {
        causes.pop_if(|outer| outer.ends_with("is invalid"));
        causes.push(cause.to_string());
        next = cause.source();
    }
    without_handles(&with_wgsl_types(&causes.join(": ")))
}

/// Respells the types that the compiler prints as its own data structures.
pub(super) fn with_wgsl_types(message: &str) -> String {
    const SIZES: [VectorSize; 3] = [VectorSize::Bi, VectorSize::Tri, VectorSize::Quad];
    let scalars = [
        (Scalar::F32, "f32"),
        (Scalar::F16, "f16"),
        (Scalar::I32, "i32"),
        (Scalar::U32, "u32"),
        (Scalar::BOOL, "bool"),
        (Scalar::ABSTRACT_FLOAT, "AbstractFloat"),
        (Scalar::ABSTRACT_INT, "AbstractInt"),
    ];
    let mut message = message.to_owned();
    let mut respell = |raw: &dyn std::fmt::Debug, name: &str| {
        message = message.replace(&format!("{raw:?}"), &format!("`{name}`"));
    };
    for (scalar, name) in scalars {
        for size in SIZES {
            respell(&TypeInner::Vector { size, scalar }, &format!("vec{}<{name}>", size as u8));
            for rows in SIZES {
                let matrix = format!("mat{}x{}<{name}>", size as u8, rows as u8);
                respell(&TypeInner::Matrix { columns: size, rows, scalar }, &matrix);
            }
        }
        respell(&TypeInner::Scalar(scalar), name);
        respell(&scalar, name);
    }
    let class = ImageClass::Sampled { kind: ScalarKind::Float, multi: false };
    respell(&TypeInner::Image { dim: ImageDimension::D2, arrayed: false, class }, "texture_2d<f32>");
    respell(&TypeInner::Sampler { comparison: false }, "sampler");
    message
}

/// Takes out `[7]` and `Some([7])`, which are places in the compiler's own tables.
fn without_handles(message: &str) -> String {
    let is_handle = |word: &str| {
        let word = word.strip_prefix("Some(").and_then(|word| word.strip_suffix(')')).unwrap_or(word);
        let index = word.strip_prefix('[').and_then(|word| word.strip_suffix(']'));
        index.is_some_and(|index| index.parse::<u32>().is_ok())
    };
    let mut words: Vec<&str> = Vec::new();
    for word in message.split(' ') {
        match words.last().copied() {
            _ if !is_handle(word) => words.push(word),
            // This one counts a call's arguments.
            Some("Argument") => words.push(word),
            Some("of" | "in" | "with" | "and" | "to") => words.push("a value"),
            _ => {}
        }
    }
    words.join(" ")
}
