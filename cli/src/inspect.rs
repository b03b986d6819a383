//! `check` and `plan`.

use std::path::Path;

use patchlight_audio::Library;
use patchlight_files::Files;
use patchlight_graph::Plan;
use patchlight_input::{Bindings, Input};
use patchlight_render::Frame;

use crate::failure::{Failure, Outcome};
use crate::kind::Kind;

pub fn check(file: &Path) -> Outcome {
    match Kind::of(file)? {
        Kind::Input => check_bindings(file)?,
        kind => drop(plan_of(kind, file)?),
    }
    eprintln!("{}: ok", file.display());
    Ok(())
}

/// A conflict may be meant, so it is only a warning.
fn check_bindings(file: &Path) -> Outcome {
    let mut input = Input::new();
    input.bind_all(&Bindings::load(&Files::new(), file)?);
    for conflict in input.conflicts() {
        eprintln!("{}: warning: {conflict}", file.display());
    }
    Ok(())
}

pub fn plan(file: &Path) -> Outcome<Plan> {
    plan_of(Kind::of(file)?, file)
}

fn plan_of(kind: Kind, file: &Path) -> Outcome<Plan> {
    match kind {
        Kind::Audio => Ok(Library::new().plan(&Files::new(), file)?),
        Kind::Render => Ok(Frame::load(&Files::new(), file)?.plan()?),
        Kind::Input => Err(not_a_graph(file)),
    }
}

pub fn not_a_graph(file: &Path) -> Failure {
    Failure::Input(format!("{}: these are bindings, not an audio or render graph", file.display()))
}
