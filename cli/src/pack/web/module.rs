//! From what the compiler has made to a module that a page and its workers can load.

use std::fs;
use std::path::Path;

use walrus::{ImportKind, ModuleConfig};
use wasm_bindgen_cli_support::Bindgen;

use crate::failure::{Failure, Outcome, at};

/// WASI's `EBADF`. To the C library, it also ends the list of folders that it has been given.
const BAD_DESCRIPTOR: i32 = 8;

/// Writes its scripts into `folder`, and gives the module.
pub(super) fn bind(executable: &Path, folder: &Path) -> Outcome<Vec<u8>> {
    let failed = |error| Failure::Input(format!("{}: {error:#}", executable.display()));
    let mut settings = ModuleConfig::new();
    settings.generate_name_section(false).generate_producers_section(false);
    let mut module = settings.parse_file(executable).map_err(failed)?;
    // Under its own name it would run as the module loads, also in the worker that makes the sound.
    for export in module.exports.iter_mut().filter(|export| export.name == "main") {
        export.name = "gameMain".into();
    }
    // With this, wasm-bindgen would take Lua's exceptions for a Rust that unwinds, and wrap every call to the page.
    let flag = module.exports.iter().find(|export| export.name == "__instance_terminated").map(|it| it.id());
    flag.into_iter().for_each(|flag| module.exports.delete(flag));
    // The C library asks a system for files and the like. Lua's sandbox reaches none of that.
    let asked = module.imports.iter().filter(|import| import.module == "wasi_snapshot_preview1");
    let asked = asked.filter_map(|it| if let ImportKind::Function(id) = it.kind { Some(id) } else { None });
    for function in Vec::from_iter(asked) {
        let returns = !module.types.results(module.funcs.get(function).ty()).is_empty();
        module
            .replace_imported_func(function, |(body, _)| {
                _ = if returns { body.i32_const(BAD_DESCRIPTOR) } else { body.unreachable() }
            })
            .map_err(failed)?;
    }
    if let Some(import) = module.imports.iter().find(|import| import.module == "env") {
        return Err(Failure::Input(format!(
            "the game calls the C function `{}`, which a browser does not have",
            import.name
        )));
    }
    let mut bindgen = Bindgen::new();
    bindgen.input_module("game", module).web(true).map_err(failed)?;
    bindgen.generate(folder).map_err(failed)?;
    let path = folder.join("game_bg.wasm");
    let wasm = fs::read(&path).map_err(at(&path))?;
    fs::remove_file(&path).map_err(at(&path))?;
    Ok(wasm)
}
