//! `check` and `plan`.

use std::path::Path;

use patchlight_audio::NodeTypes;
use patchlight_files::Files;
use patchlight_graph::Plan;
use patchlight_input::{Bindings, Input};

use crate::failure::{Failure, Outcome};
use crate::kind::{Kind, load_frame};

pub fn check(file: &Path) -> Outcome {
    match Kind::of(file)? {
        Kind::Input => check_bindings(file)?,
        Kind::World(_) => {
            let warnings = match crate::components::quoted_words(file) {
                Some(words) => patchlight_world::check_with(&Files::new(), file, words),
                None => patchlight_world::check(&Files::new(), file),
            }?;
            warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
        }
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
        Kind::Audio => Ok(NodeTypes::new().plan(&Files::new(), file)?),
        Kind::Render => Ok(patchlight::show::plan(&mut load_frame(&Files::new(), file)?)?),
        other => Err(not_a_graph(other, file)),
    }
}

pub fn not_a_graph(kind: Kind, file: &Path) -> Failure {
    let what =
        if let Kind::World(what) = kind { format!("this is {what}") } else { "these are bindings".into() };
    Failure::Input(format!("{}: {what}, not an audio or render graph", file.display()))
}
