//! A program, with its assets beside it.

use std::fs;
use std::path::Path;

use super::{Archive, Built, Contents, Package, copy_assets};
use crate::failure::{Outcome, at};

pub(super) fn build(package: &Package) -> Outcome<Built> {
    package.build(None, |cargo| _ = cargo.arg("--release"))
}

pub(super) fn fill(folder: &Path, package: &Package, built: &Built, archive: Archive) -> Outcome<Contents> {
    let file_name = built.executable.file_name().unwrap_or_default();
    fs::copy(&built.executable, folder.join(file_name)).map_err(at(&built.executable))?;
    copy_assets(package, &folder.join("assets"))?;
    Ok(Contents { archive, built: vec![file_name.into()] })
}
