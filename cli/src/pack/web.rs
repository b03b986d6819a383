//! A page that plays from any static host.

mod c_library;
mod compression;
mod decoders;
mod module;
mod operands;
#[cfg(test)]
mod unpacker;

use std::fs;
use std::path::Path;

use flate2::Crc;
use patchlight_files::Files;
use serde_json::json;

use super::cargo::add_rustflags;
use super::{Archive, Built, Contents, Package, copy_assets};
use crate::failure::{Outcome, at};

const TARGET: &str = "wasm32-unknown-unknown";

/// For a game with no `[profile.web]` of its own. Libraries are as small as can be, and the game's own code is small.
const PROFILE: [&str; 6] = [
    "inherits = 'release'",
    "lto = true",
    "codegen-units = 1",
    "strip = 'debuginfo'",
    "opt-level = 's'",
    "package.'*'.opt-level = 'z'",
];

/// The levels of optimisation for the libraries that run for each sample, sprite or body, and for those of ours that do not.
const LEVELS: [(&str, &[&str]); 3] = [
    ("3", &["patchlight-audio", "fearless_simd"]),
    ("'s'", &["patchlight-render", "glam", "hecs", "mlua-sys", "parry2d", "rapier2d", "rustfft"]),
    (
        "'z'",
        &[
            "patchlight",
            "patchlight-files",
            "patchlight-graph",
            "patchlight-input",
            "patchlight-net",
            "patchlight-show",
            "patchlight-ui",
            "patchlight-world",
        ],
    ),
];

pub(super) fn build(package: &Package) -> Outcome<Built> {
    let package = &package.with_library_features(&decoders::needed(&package.root));
    let libraries = package.target_folder.join("patchlight/c");
    fs::create_dir_all(&libraries).map_err(at(&libraries))?;
    let needed = package.needs(TARGET)?;
    let c_settings = match needed.contains("mlua-sys") {
        true => c_library::prepare(&libraries)?,
        false => Vec::new(),
    };
    let manifest = Files::new().read_toml(package.workspace.join("Cargo.toml"))?;
    let has_profile = manifest.section("profile")?.iter().any(|profile| profile.key == "web");
    let levels = LEVELS.iter().flat_map(|(level, names)| {
        let names = names.iter().filter(|&&name| needed.contains(name));
        names.map(move |name| format!("package.{name}.opt-level = {level}"))
    });
    let profile = PROFILE.map(String::from).into_iter().chain(levels).filter(|_| !has_profile);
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
        cargo.args(profile.map(|line| format!("--config=profile.web.{line}")));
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
    write(&code.join("game.lz"), compression::compress(&wasm)?)?;
    write(
        &code.join("unpacker.wasm"),
        compression::unpacker(&package.target_folder.join("patchlight/unpacker"))?,
    )?;
    write(&code.join("loader.js"), include_str!("web/loader.js"))?;
    copy_assets(package, &folder.join("assets"))?;

    // Each address has a checksum in it, so that a cache gives no part of an older version.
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
    let (size, versioned) = (files.read("code/game.lz")?.len(), format!("code-{:08x}", version.sum()));
    fs::rename(&code, folder.join(&versioned)).map_err(at(&code))?;
    let manifest = json!({ "name": package.program, "arguments": arguments, "size": size, "assets": assets });
    let page = include_str!("web/index.html")
        .replace("%name%", &package.program)
        .replace("%code%", &versioned)
        .replace("%manifest%", &manifest.to_string().replace('<', "\\u003c"));
    write(&folder.join("index.html"), page)?;
    // For hosts that serve a repository. Git would change line ends, and GitHub's would leave out names that start with `_`.
    write(&folder.join(".gitattributes"), "* -text\n")?;
    write(&folder.join(".nojekyll"), "")?;
    Ok(Contents { archive: Archive::FlatZip, built: vec!["index.html".into()] })
}

fn write(path: &Path, content: impl AsRef<[u8]>) -> Outcome {
    fs::write(path, content).map_err(at(path))
}
