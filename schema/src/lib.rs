//! Turns FlatBuffers schemas into messages for `patchlight-net`, from a build script and with no `flatc`.
//!
//! ```no_run
//! // In the `main` of build.rs:
//! patchlight_schema::compile("game.fbs")?;
//! # Ok::<(), patchlight_schema::Error>(())
//! ```
//!
//! The game then says `patchlight_net::include_schema!("game");`.
//!
//! | in the schema | in Rust |
//! | --- | --- |
//! | `table`, `struct` | a struct with public fields and `Default`; a table is a `Message` |
//! | `enum` | an enum, whose `Default` is its first value |
//! | `union` of tables | an enum with `From` for its members; a `Message`, which travels as `table { value: TheUnion; }` |
//! | `string`, `[T]` | `String` and `Vec<T>`, which are empty if absent |
//! | a field that is a table, a struct or a union, or `= null` | `Option<T>`, or `T` if it is `(required)`; boxed if it holds its holder |
//!
//! Namespaces are left out of the names. Fixed arrays, bit flags and vectors of unions are refused.

mod emit;
mod sources;
mod types;

use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

/// A schema that cannot be read or translated.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(String);

/// Translates a schema for `include_schema!`, which takes its file's name without the extension.
///
/// Cargo runs the build script again when the schema changes, or one that it includes.
///
/// # Errors
///
/// Mistakes in the schema's grammar and types are also written to standard error, each with its line.
pub fn compile(schema: impl AsRef<Path>) -> Result<(), Error> {
    let schema = schema.as_ref();
    let folder =
        env::var_os("OUT_DIR").ok_or_else(|| Error("`compile` has to run in a build script".into()))?;
    for text in sources::read(schema)? {
        println!("cargo::rerun-if-changed={}", text.path().display());
    }
    let target = PathBuf::from(folder).join(schema.file_name().unwrap_or_default()).with_extension("rs");
    fs::write(&target, translate(schema)?).map_err(|error| Error(format!("{}: {error}", target.display())))
}

/// The Rust for a schema. It expects `codec` to name the module `patchlight_net::codec`, of exactly this version.
#[doc(hidden)]
pub fn translate(schema: impl AsRef<Path>) -> Result<String, Error> {
    let schema = schema.as_ref();
    let at_schema = |problem: String| Error(format!("{}: {problem}", schema.display()));
    let no_copy = |error: std::io::Error| at_schema(format!("cannot make a copy for the parser: {error}"));
    let (texts, scratch) = (sources::read(schema)?, tempfile::tempdir().map_err(no_copy)?);
    let start = sources::for_parser(&texts, scratch.path()).map_err(no_copy)?;
    let declarations = planus_translation::translate_files(&[start])
        .ok_or_else(|| at_schema("the schema has mistakes, which are listed above".into()))?;
    emit::module(&types::Types::new(&declarations).map_err(at_schema)?).map_err(at_schema)
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A build script that returns it prints this.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
