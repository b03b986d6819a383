//! Which crate may depend on what. A synth user compiles no wgpu, a renderer user no cpal, and a server neither.

use std::process::Command;

use serde_json::{Value, json};

const FILES: &str = "patchlight-files";
const GRAPH: &str = "patchlight-graph";
const RENDER: &str = "patchlight-render";
const AUDIO: &str = "patchlight-audio";
const SHOW: &str = "patchlight-show";
const INPUT: &str = "patchlight-input";
const UI: &str = "patchlight-ui";
const NET: &str = "patchlight-net";
const SCHEMA: &str = "patchlight-schema";
const APP: &str = "patchlight";
const WORLD: &str = "patchlight-world";
const CLI: &str = "patchlight-cli";
const SAMPLES: &str = "patchlight-samples";

/// The libraries that cost a user build time or system packages. Each stands for its family: `wgpu-core` too.
const HEAVY: &[&str] = &["wgpu", "cpal", "sdl3"];

/// Only `APP` knows the window library or watches files.
const ONLY_APP_NAMES: &[&str] = &["sdl3", "notify"];

struct Room {
    name: &'static str,
    /// The Patchlight crates that it may depend on.
    imports: &'static [&'static str],
    /// The `HEAVY` libraries that its default build may hold, directly or not.
    reaches: &'static [&'static str],
}

const HOUSE: &[Room] = &[
    Room { name: FILES, imports: &[], reaches: &[] },
    Room { name: GRAPH, imports: &[FILES], reaches: &[] },
    Room { name: RENDER, imports: &[FILES, GRAPH], reaches: &["wgpu"] },
    Room { name: AUDIO, imports: &[FILES, GRAPH], reaches: &["cpal"] },
    Room { name: SHOW, imports: &[FILES, GRAPH, RENDER, AUDIO], reaches: &["wgpu", "cpal"] },
    Room { name: INPUT, imports: &[FILES], reaches: &[] },
    Room { name: UI, imports: &[RENDER, INPUT], reaches: &["wgpu"] },
    Room { name: SCHEMA, imports: &[FILES], reaches: &[] },
    // Only its tests build the generator.
    Room { name: NET, imports: &[FILES, SCHEMA], reaches: &[] },
    Room { name: APP, imports: &[FILES, GRAPH, RENDER, AUDIO, SHOW, INPUT, UI, NET], reaches: HEAVY },
    Room { name: WORLD, imports: &[FILES, GRAPH, RENDER, INPUT, APP], reaches: &[] },
    Room { name: CLI, imports: &[FILES, GRAPH, RENDER, AUDIO, INPUT, UI, NET, APP, WORLD], reaches: HEAVY },
    Room { name: "patchlight-manual", imports: &[SCHEMA, NET, APP, WORLD], reaches: &[] },
    Room { name: "patchlight-probe", imports: &[RENDER, AUDIO, APP, WORLD], reaches: HEAVY },
    Room {
        name: SAMPLES,
        imports: &[FILES, GRAPH, RENDER, AUDIO, INPUT, UI, SCHEMA, NET, APP, WORLD, CLI],
        reaches: HEAVY,
    },
];

fn in_family(name: &str, family: &str) -> bool {
    name.strip_prefix(family).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
}

fn name(package: &Value) -> &str {
    package["name"].as_str().expect("cargo names every package")
}

fn list(value: &Value) -> &[Value] {
    value.as_array().expect("cargo gives a list here")
}

/// Every breach of the house, given `cargo metadata` and a way to list one crate's tree, a package a line.
fn breaches(metadata: &Value, tree: impl Fn(&str) -> String) -> Vec<String> {
    let mut found = Vec::new();
    for package in list(&metadata["packages"]) {
        let own = name(package);
        let Some(room) = HOUSE.iter().find(|room| room.name == own) else {
            found.push(format!("{own} is missing from the table of the house"));
            continue;
        };
        for dependency in list(&package["dependencies"]).iter().map(name) {
            if in_family(dependency, APP) && dependency != own && !room.imports.contains(&dependency) {
                found.push(format!("{own} may not depend on {dependency}"));
            }
            if own != APP && ONLY_APP_NAMES.iter().any(|family| in_family(dependency, family)) {
                found.push(format!("{own} names {dependency}, which only {APP} may"));
            }
        }
        let tree = tree(own);
        let reached: Vec<&str> = tree.lines().filter_map(|line| line.split(' ').next()).collect();
        assert_eq!(reached.first(), Some(&own), "the tree is not in the expected form:\n{tree}");
        for family in HEAVY.iter().filter(|family| !room.reaches.contains(family)) {
            if let Some(heavy) = reached.iter().find(|name| in_family(name, family)) {
                found.push(format!("{own} may not reach {heavy}; see `cargo tree -p {own} -i {heavy}`"));
            }
        }
    }
    found
}

fn cargo(arguments: &str) -> String {
    let mut command = Command::new(env!("CARGO"));
    command
        .args(arguments.split(' '))
        .args(["--locked", "--color=never"])
        .current_dir(env!("CARGO_MANIFEST_DIR"));
    let output = command.output().expect("cargo runs");
    assert!(output.status.success(), "cargo {arguments}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

#[test]
fn every_crate_keeps_to_its_place_in_the_house() {
    let metadata: Value = serde_json::from_str(&cargo("metadata --format-version=1 --no-deps")).unwrap();
    assert!(list(&metadata["packages"]).iter().any(|package| name(package) == GRAPH));
    // One crate at a time, since the tree in the metadata has the features of the whole workspace unified.
    let found = breaches(&metadata, |name| cargo(&format!("tree -p {name} --edges=normal --prefix=none")));
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn each_kind_of_breach_is_found() {
    let metadata = json!({ "packages": [
        { "name": GRAPH, "dependencies": [{ "name": FILES }, { "name": AUDIO }] },
        { "name": "patchlight-attic", "dependencies": [] },
        { "name": AUDIO, "dependencies": [{ "name": "cpal" }, { "name": "scope" }] },
        { "name": CLI, "dependencies": [{ "name": APP }, { "name": "sdl3-sys" }] },
        { "name": APP, "dependencies": [{ "name": "sdl3" }] },
    ]});
    let tree = |name: &str| match name {
        GRAPH => format!("{name} v0.1.0"),
        _ => format!("{name} v0.1.0\ncpal v0.18.0\nscope v1.0.0\nwgpu-core v31.0.0"),
    };
    assert_eq!(
        breaches(&metadata, tree),
        [
            "patchlight-graph may not depend on patchlight-audio",
            "patchlight-attic is missing from the table of the house",
            "patchlight-audio may not reach wgpu-core; see `cargo tree -p patchlight-audio -i wgpu-core`",
            "patchlight-cli names sdl3-sys, which only patchlight may",
        ]
    );
}

#[test]
fn a_client_builds_no_database_or_hashing_and_a_server_of_our_crates_only_files() {
    let has = |features: &str, families: &[&str]| {
        let tree = cargo(&format!("tree -p {NET} --edges=normal --prefix=none --features={features}"));
        let names = Vec::from_iter(tree.lines().skip(1).filter_map(|line| line.split(' ').next()));
        families.iter().filter(|family| names.iter().any(|name| in_family(name, family))).count()
    };
    let of_a_server = ["rusqlite", "tokio-postgres", "argon2", "tokio"];
    assert_eq!([has("", &of_a_server), has("postgres", &of_a_server)], [0, 4]);
    assert_eq!(has("postgres", &[HEAVY, &[GRAPH, RENDER, AUDIO, INPUT, UI, WORLD]].concat()), 0);
}
