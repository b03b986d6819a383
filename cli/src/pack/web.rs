//! A page that plays from any static host.

mod c_library;
mod module;

use std::fs;
use std::io::Write;
use std::path::Path;

use flate2::write::GzEncoder;
use flate2::{Compression, Crc};
use patchlight_files::Files;
use serde_json::json;

use super::cargo::add_rustflags;
use super::{Archive, Built, Contents, Package, copy_assets};
use crate::failure::{Outcome, at};

const TARGET: &str = "wasm32-unknown-unknown";

/// For a game with no `[profile.web]` of its own: small, but for the code that runs for each sample and each sprite.
const PROFILE: [&str; 9] = [
    "inherits = 'release'",
    "lto = true",
    "codegen-units = 1",
    "strip = true",
    "opt-level = 's'",
    "package.patchlight-audio.opt-level = 3",
    "package.patchlight-render.opt-level = 's'",
    "package.naga.opt-level = 'z'",
    "package.wgpu-core.opt-level = 'z'",
];

pub(super) fn build(package: &Package) -> Outcome<Built> {
    let libraries = package.target_folder.join("patchlight/c");
    fs::create_dir_all(&libraries).map_err(at(&libraries))?;
    let c_settings = match package.needs("mlua-sys", TARGET)? {
        true => c_library::prepare(&libraries)?,
        false => Vec::new(),
    };
    let manifest = Files::new().read_toml(package.workspace.join("Cargo.toml"))?;
    let has_profile = manifest.section("profile")?.iter().any(|profile| profile.key == "web");
    let flags = [
        "-Ctarget-feature=+simd128".into(),
        // Otherwise every call from the page would run the constructors of C libraries again.
        "-Clink-arg=--export=__wasm_call_ctors".into(),
        // That of a desktop's main thread.
        "-Clink-arg=-zstack-size=8388608".into(),
        format!("-Lnative={}", libraries.display()),
    ];
    package.build(Some(TARGET), |cargo| {
        cargo.arg("--profile=web").envs(c_settings);
        cargo
            .args(PROFILE.iter().filter(|_| !has_profile).map(|line| format!("--config=profile.web.{line}")));
        add_rustflags(cargo, TARGET, &flags);
    })
}

pub(super) fn fill(
    folder: &Path,
    package: &Package,
    built: &Built,
    arguments: &[String],
) -> Outcome<Contents> {
    let code = folder.join("code");
    let wasm = module::bind(&built.executable, &code)?;
    // Compressed here, since many hosts would not. Its extension keeps those that would from doing so again.
    let mut packed = GzEncoder::new(Vec::new(), Compression::best());
    packed.write_all(&wasm)?;
    write(&code.join("game.bin"), packed.finish()?)?;
    write(&code.join("loader.js"), include_str!("web/loader.js"))?;
    copy_assets(package, &folder.join("assets"))?;

    // Each address has a checksum in it, so that no cache can mix the parts of two versions.
    let (files, mut version, mut assets) = (Files::folder(folder), Crc::new(), Vec::new());
    for path in files.under("")? {
        let (bytes, mut checksum) = (files.read(&path)?, Crc::new());
        if path.starts_with("code") {
            version.update(&bytes);
        } else if path.starts_with("assets") {
            checksum.update(&bytes);
            let path = Vec::from_iter(path.iter().map(|name| name.to_string_lossy())).join("/");
            assets.push(json!({ "path": path, "size": bytes.len(), "checksum": checksum.sum() }));
        }
    }
    let (size, versioned) = (files.read("code/game.bin")?.len(), format!("code-{:08x}", version.sum()));
    fs::rename(&code, folder.join(&versioned)).map_err(at(&code))?;
    let manifest = json!({ "name": package.program, "arguments": arguments, "size": size, "assets": assets });
    let page = include_str!("web/index.html")
        .replace("%name%", &package.program)
        .replace("%code%", &versioned)
        .replace("%manifest%", &manifest.to_string().replace('<', "\\u003c"));
    write(&folder.join("index.html"), page)?;
    Ok(Contents { archive: Archive::FlatZip, built: vec!["index.html".into()] })
}

fn write(path: &Path, content: impl AsRef<[u8]>) -> Outcome {
    fs::write(path, content).map_err(at(path))
}
