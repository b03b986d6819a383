//! What a shader's inputs and parameters may be called.

use naga::keywords::wgsl::RESERVED;

use super::{Role, prelude};
use crate::renderable::ONTO;

/// The name of the port at which a shader reads the picture that its WGSL calls `name`.
pub(crate) fn input_port(name: &str) -> String {
    if name == ONTO { format!("inputs.{name}") } else { name.into() }
}

pub(crate) fn param_port(name: &str) -> String {
    format!("params.{name}")
}

pub(crate) fn check_name(name: &str) -> Result<(), String> {
    if RESERVED.contains(&name) {
        return Err(format!("`{name}` is a reserved word in WGSL; choose another name"));
    }
    let spelt_well = name.starts_with(|c: char| !c.is_numeric())
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
        && name != "_"
        && !name.starts_with("__");
    // Which other letters count is the compiler's business.
    if spelt_well && (name.is_ascii() || naga::front::wgsl::parse_str(&format!("const {name} = 0;")).is_ok())
    {
        return Ok(());
    }
    Err(format!("`{name}` is not a name in WGSL, which takes letters, digits and `_`; choose another name"))
}

pub(crate) fn check_input_name(name: &str, role: Role) -> Result<(), String> {
    if prelude::NAMES.contains(&name) || (role == Role::Quads && prelude::QUAD_NAMES.contains(&name)) {
        return Err(format!("`{name}` already has a meaning in every shader; choose another name"));
    }
    check_name(name)
}

/// Keeps out of the prelude whatever could not be the name of a type.
pub(crate) fn check_element(name: &str) -> Result<(), String> {
    let spelt_well = name.chars().all(|c| c.is_alphanumeric() || "_<>, ".contains(c));
    if spelt_well && name.starts_with(char::is_alphabetic) && name.len() <= 256 {
        return Ok(());
    }
    Err(format!("`{name}` is not a type in WGSL; name one such as `vec4f`, or a struct of your own"))
}
