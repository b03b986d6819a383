//! `new`.

use std::fs;
use std::path::{Path, PathBuf};

use patchlight_graph::Catalog;
use toml_writer::ToTomlValue;

use crate::arguments::{New, Template};
use crate::failure::{Failure, Outcome, at};
use crate::nodes;

type Sources = &'static [(&'static str, &'static str)];

macro_rules! sources {
    ($from:literal, $folder:literal: [$($file:literal),*]) => {
        &[$((concat!($folder, $file), include_str!(concat!($from, $file)))),*]
    };
}

const GAME: Sources = sources!("../templates/game/", "": ["src/main.rs", "assets/waves.wgsl"]);
const SYNTH: Sources =
    sources!("../templates/synth/", "": ["src/main.rs", "assets/patch.toml", "assets/voice.toml"]);
const ONLINE: Sources = sources!(
    "../templates/online/src/",
    "src/": ["field.rs", "game.fbs", "game.rs", "hosting.rs", "main.rs", "meadow.toml", "panels.rs", "run.txt", "scenery.rs", "tests.rs"]
);
const BUILD: &str = "fn main() -> Result<(), patchlight_schema::Error> {\n    patchlight_schema::compile(\"src/game.fbs\")\n}\n";

/// Tells Taplo, which Even Better TOML runs, and Tombi which schema is for graph files.
const EDITORS: Sources = &[
    (".taplo.toml", include_str!("../templates/taplo.toml.in")),
    ("tombi.toml", include_str!("../templates/tombi.toml.in")),
];

/// Cargo refuses these as names of programs, or they would hide a dependency.
const RESERVED: [&str; 9] =
    ["build", "core", "deps", "examples", "fastrand", "incremental", "std", "tempfile", "test"];

pub fn new(arguments: &New) -> Outcome<String> {
    let folder = &arguments.name;
    let name = folder.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let is_plain = name.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
    if !is_plain
        || !name.starts_with(|it: char| it.is_ascii_alphabetic())
        || RESERVED.contains(&name)
        || name.starts_with("patchlight")
    {
        return Err(Failure::Usage(format!(
            "`{}` cannot name a package: start with a letter, use letters, digits, `-` and `_`, and avoid patchlight*, {}",
            folder.display(),
            RESERVED.join(", ")
        )));
    }
    if fs::read_dir(folder).map_or(folder.exists(), |mut entries| entries.next().is_some()) {
        return Err(Failure::Input(format!("{} is there already", folder.display())));
    }
    let has_checkout = arguments.path.is_some() || (arguments.git.is_none() && !is_packaged());
    let checkout = has_checkout.then(|| checkout(arguments.path.as_deref())).transpose()?;
    let source = |crate_folder: &str| match (&checkout, &arguments.git) {
        (Some(root), _) => format!("path = {}", root.join(crate_folder).to_string_lossy().to_toml_value()),
        (None, Some(url)) => format!("git = {}", url.to_toml_value()),
        (None, None) => format!("version = {}", env!("CARGO_PKG_VERSION").to_toml_value()),
    };
    let (sources, dependencies) = match arguments.template {
        Template::Game => (GAME, format!("patchlight = {{ {} }}", source("app"))),
        Template::Synth => (SYNTH, format!("patchlight = {{ {} }}", source("app"))),
        Template::Online => {
            let text = include_str!("../templates/online/dependencies.toml.in");
            (
                ONLINE,
                ["app", "world", "schema"].iter().fold(text.trim().into(), |text: String, it| {
                    text.replace(&format!("%{it}%"), &source(it))
                }),
            )
        }
    };
    let manifest = include_str!("../templates/Cargo.toml.in")
        .replace("%name%", name)
        .replace("%dependencies%", &dependencies);
    // With the checkout's versions, it builds as that does.
    let lock = checkout.and_then(|root| fs::read_to_string(root.join("Cargo.lock")).ok());
    let mut files =
        vec![("Cargo.toml", manifest.as_str()), (".gitignore", "/accounts.sqlite*\n/dist\n/target\n")];
    let schema = Catalog::json_schema(&nodes::catalogs(None));
    files.push(("graph.schema.json", &schema));
    files.extend(lock.as_deref().map(|lock| ("Cargo.lock", lock)));
    files.extend((arguments.template == Template::Online).then_some(("build.rs", BUILD)));
    for (path, text) in files.iter().chain(EDITORS).chain(sources) {
        let path = folder.join(path);
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(&path, text))
            .map_err(at(&path))?;
    }
    Ok(format!("Made {0}. To play it: cd {0} && cargo run\n", folder.display()))
}

/// Whether the command was built from its package, in whose manifest cargo has spelled the version out.
fn is_packaged() -> bool {
    !include_str!("../Cargo.toml").contains("version.workspace")
}

fn checkout(given: Option<&Path>) -> Outcome<PathBuf> {
    let root = given.unwrap_or(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/..")));
    let found = dunce::canonicalize(root).ok().filter(|root| root.join("app/Cargo.toml").is_file());
    found.ok_or_else(|| {
        Failure::Input(format!(
            "{} is no checkout of Patchlight; give one with --path, or use --git",
            root.display()
        ))
    })
}
