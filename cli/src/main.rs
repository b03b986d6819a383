//! The `patchlight` command: a thin shell over the library.

mod arguments;
mod components;
mod failure;
mod inspect;
mod kind;
mod midi;
mod new;
mod nodes;
mod notices;
mod pack;
mod play;
mod render;
mod replay;
mod serve;
mod settings;
mod view;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use crate::arguments::Command;
use crate::failure::{Failure, Outcome};

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::New(arguments) => new::new(&arguments).and_then(|text| print(&text)),
        Command::Pack(arguments) => pack::pack(&arguments).and_then(|text| print(&text)),
        Command::Serve(arguments) => serve::serve(&arguments),
        Command::Render(arguments) => render::render(&arguments),
        Command::Play(arguments) => play::play(&arguments),
        Command::Nodes(arguments) => nodes::nodes(&arguments).and_then(|text| print(&text)),
        Command::Devices => play::devices().and_then(|text| print(&text)),
        Command::Input { bindings, replay } => {
            replay::edges(&bindings, &replay).and_then(|text| print(&text))
        }
        Command::Check { file } => inspect::check(&file),
        Command::Plan { file, format } => {
            inspect::plan(&file).and_then(|plan| print(&plan.export(format.into())))
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}

/// A reader that has seen enough, such as `head`, is no failure.
fn print(text: &str) -> Outcome {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Failure::from(error)),
        _ => Ok(()),
    }
}
