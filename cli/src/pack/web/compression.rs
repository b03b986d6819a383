//! The game's module is compressed here, since many hosts would not do that.
//!
//! LZMA takes a quarter less than gzip, which is all that every browser can undo. So the page brings its own unpacker.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use lzma_rust2::{LzipOptions, LzipWriter};
use wasmparser::{Parser, Payload};

use super::{TARGET, operands, write};
use crate::failure::{Outcome, at};
use crate::pack::cargo::{cargo, output};

const MANIFEST: &str = r#"
workspace = {}
package = { name = "unpacker", version = "0.0.0", edition = "2024" }
lib = { path = "unpacker.rs", crate-type = ["cdylib"] }
dependencies.lzma-rust2 = { version = "=0.27.0", default-features = false, features = ["lzip", "optimization", "std"] }
profile.release = { lto = true, codegen-units = 1, strip = true, opt-level = "s" }
"#;

pub(super) fn compress(module: &[u8]) -> io::Result<Vec<u8>> {
    let code_end = Parser::new(0).parse_all(module).find_map(|part| match part {
        Ok(Payload::CodeSectionStart { range, .. }) => Some(range.end),
        _ => None,
    });
    let (code, data) = module.split_at(code_end.unwrap_or_default());
    let mut options = LzipOptions::with_preset(7);
    options.lzma_options.nice_len = 273;
    let mut packed = LzipWriter::new(Vec::new(), options);
    packed.write_all(&operands::split(code, data))?;
    packed.finish()
}

/// Builds it in `folder`.
pub(super) fn unpacker(folder: &Path) -> Outcome<Vec<u8>> {
    fs::create_dir_all(folder).map_err(at(folder))?;
    write(&folder.join("Cargo.toml"), MANIFEST)?;
    write(&folder.join("unpacker.rs"), include_str!("unpacker.rs"))?;
    write(&folder.join("operands.rs"), include_str!("operands.rs"))?;
    output(cargo(folder, "build").args(["--quiet", "--release", "--target-dir=target", "--target", TARGET]))?;
    let module = folder.join("target").join(TARGET).join("release/unpacker.wasm");
    fs::read(&module).map_err(at(&module))
}

#[cfg(test)]
mod tests {
    use super::super::unpacker::{bytes, resize, unpack};

    #[test]
    fn the_unpacker_gives_back_what_was_compressed_and_nothing_for_a_cut_download() {
        let mut module = walrus::Module::default();
        let mut function = walrus::FunctionBuilder::new(&mut module.types, &[], &[]);
        (0..1000).for_each(|number| _ = function.func_body().i32_const(number).drop());
        function.finish(Vec::new(), &mut module.funcs);
        let module = module.emit_wasm();
        let packed = super::compress(&module).unwrap();
        for (length, expected) in [(packed.len(), &module[..]), (packed.len() - 1, &[])] {
            resize(length);
            bytes().copy_from_slice(&packed[..length]);
            resize(unpack());
            assert_eq!(*bytes(), expected);
        }
    }
}
