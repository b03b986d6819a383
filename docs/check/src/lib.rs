//! Every block of Rust in the manual is compiled here, inside a function of its page's name that declares what the
//! page takes for granted. The tutorial's blocks make one program, whose test is run.
#![cfg(test)]
#![allow(
    unused,
    non_local_definitions,
    clippy::all,
    clippy::unwrap_used,
    reason = "the blocks are fragments"
)]

/// Declares variables of which only the types matter.
macro_rules! given {
    ($($($name:ident),+: $type:ty;)*) => { $($(let mut $name: $type = any();)+)* };
}

macro_rules! page {
    ($name:literal) => {
        concat!(env!("OUT_DIR"), "/", $name, ".rs")
    };
}

mod game;
mod kit;
mod online;
mod picture;
mod sound;
mod tutorial {
    include!(page!("tutorial"));
}

use self::{game::*, kit::*, online::*, picture::*, sound::*};

type Outcome = Result<(), Box<dyn std::error::Error>>;

/// A page that has Rust and no function is an error here.
const PAGES: &[fn() -> Outcome] = include!(page!("pages"));

fn any<T>() -> T {
    unreachable!("the pages are compiled, and not run")
}
