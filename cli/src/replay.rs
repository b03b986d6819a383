//! `input`.

use std::path::Path;

use patchlight_files::Files;
use patchlight_input::{Bindings, Trace};

use crate::failure::Outcome;

/// One line for each edge that the trace fires.
pub fn edges(bindings: &Path, trace: &Path) -> Outcome<String> {
    let files = Files::new();
    let bindings = Bindings::load(&files, bindings)?;
    Ok(Trace::load(&files, trace)?.replay(&bindings).map(|line| line + "\n").collect())
}
