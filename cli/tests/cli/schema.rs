//! The JSON Schema of graph files, held to the loaders.
#![allow(clippy::unwrap_used, reason = "a helper that panics fails its test")]

mod validator;

use std::fs;
use std::path::Path;

use patchlight_files::{Files, Table, Text, Value};
use patchlight_graph::{Catalog, Description, KeyKind};
use patchlight_render::Frame;
use serde_json::Value as Json;

use self::validator::is_valid;
use crate::folder::Folder;

/// Something for every kind of key, and beside each end of every range. `b` is a node, and `p` a parameter.
const PROBES: &str = r#"[
    true, -1, 0, 0.0078125, 0.05, 0.2, 0.25, 0.5, 1, 2, 2.5, 7, 8, 9, 13, 61, 5000, 1e10,
    "b", "p", "", "C4", "1/3", "input", "nonsense", "SINE", "mono", "major", "soft", "hable", "Add", "Nearest", "r16float",
    [], [1], [1, 2], [0, 0], [1, 2, 3], [1, 0, 0, 1], [1, 2, 3, 4, 5], ["b", 1], [true], [[0, 1], [1, 0]], [[1]],
    {}, { previous = "b" }, { previous = 1 }, { db = -6 }, { note = "C4" }, { note = 200 }, { db = 1, beats = 1 },
    { x = "b" }, { x = 1 }, { x = true }, { x = "R16Float" }, { x = { i32 = 1 } }, { x = { i32 = 0.5 } },
    { element = "f32", count = 4 }, { element = "f32" }, { x = { input = "b" } }, { x = { input = "b", elemnt = "f32" } },
    [{ input = "b", opacity = 2 }], [{ input = "b", opacity = "p", rect = [0, 0, 1, 1] }], [{ input = "b", rect = [0] }],
    [{ input = "b", rect = [0, 0, 1, 1], area = [0, 0, 1, 1] }], [{ opacity = 1 }], [{ previous = "b" }],
]"#;

const SHADER: &str = "@fragment fn main(pixel: Pixel) -> @location(0) vec4f { return vec4f(1.0); }";

const COMPUTE: &str = "@compute @workgroup_size(1) fn main() { textureStore(output, vec2(0), vec4f(1.0)); }";

fn schema(arguments: &str) -> Json {
    serde_json::from_str(&Folder::with(&[]).run(&format!("nodes --format schema{arguments}"), 0).out).unwrap()
}

fn as_json(value: &Value) -> Json {
    match value.table() {
        Ok(table) => table_as_json(table),
        Err(_) if value.is_list() => value.items().iter().map(as_json).collect(),
        Err(_) => serde_json::from_str(&value.to_string()).unwrap(),
    }
}

fn table_as_json(table: &Table) -> Json {
    table.entries().iter().map(|entry| (entry.key.clone(), as_json(&entry.value))).collect()
}

fn passes(schema: &Json, text: &str) -> bool {
    is_valid(schema, &table_as_json(&Table::parse(&Text::new("a.toml", text)).unwrap()))
}

/// The files that nodes name.
fn assets() -> Folder {
    let folder = Folder::with(&[
        ("audio.toml", "kind = 'audio'\noutput = 'a'\nparams.y = 1\nnodes.a.type = 'sine'"),
        ("render.toml", "kind = 'render'\noutput = 'a'\nnodes.a = { type = 'image', path = 'a.png' }"),
        ("shader.wgsl", SHADER),
        ("compute.wgsl", COMPUTE),
        ("a.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1"),
    ]);
    folder.run("render audio.toml -o a.wav --seconds 0.01", 0);
    image::RgbaImage::new(1, 1).save(folder.path("a.png")).unwrap();
    folder
}

/// A node with its required keys. None if it needs a file that is more work to make than it would show.
fn least_node(kind: &str, description: &Description) -> Option<Vec<(&'static str, Value)>> {
    let mut node = vec![("type", description.name.as_str().into())];
    for key in description.keys.iter().filter(|key| key.is_required) {
        let value: Value = match (description.name.as_str(), key.name) {
            ("sample" | "convolve", "path") => "a.wav".into(),
            ("poly", "voice") | ("subgraph", "path") => format!("{kind}.toml").as_str().into(),
            ("patch", "path") => "audio.toml".into(),
            ("image", "path") => "a.png".into(),
            ("shader", "path") => "shader.wgsl".into(),
            ("compute", "path") => "compute.wgsl".into(),
            ("grade", "path") => "a.cube".into(),
            (_, "path") => return None,
            (_, "steps") => "C4".into(),
            (_, "cycles") => [0, 1].into(),
            (_, "index" | "channels") => 1.into(),
            (_, "input") if key.kind == KeyKind::Reference => "song".into(),
            _ => "b".into(),
        };
        node.push((key.name, value));
    }
    Some(node)
}

/// Loads a file, and gives the message if that fails.
type Load<'a> = &'a dyn Fn(&Files) -> Option<String>;

/// Gives each key of each type every probe. `others` are nodes for it to read.
fn probe_types(catalog: &Catalog, others: &str, load: Load<'_>) {
    let (folder, schema, probes) = (assets(), schema(""), Value::parse(PROBES).unwrap());
    let refusal = |text: &str| load(&Files::folder(folder.path("")).with_draft("a.toml", text));
    let file = |node: &Value, output: &str| {
        format!(
            "kind = '{}'\noutput = '{output}'\nparams.p = 1\nnodes = {{ {others}, a = {node} }}",
            catalog.kind
        )
    };
    let mut tried = Vec::new();
    for description in &catalog.types {
        let Some(least) = least_node(catalog.kind, description) else { continue };
        assert_eq!(refusal(&file(&Value::from_entries(least.clone()), "b")), None);
        let unknown = Value::from_entries(least.iter().cloned().chain([("unknown", 1.into())]));
        assert!(
            !passes(&schema, &file(&unknown, "b")) && refusal(&file(&unknown, "b")).is_some(),
            "{unknown}"
        );
        for key in &description.keys {
            let mut beside = Vec::from_iter(least.iter().filter(|entry| entry.0 != key.name).cloned());
            if let Some(needed) =
                key.needs.and_then(|needed| description.get(needed)).filter(|it| !it.is_required)
            {
                beside.push((needed.name, if needed.kind.is_reference() { "b".into() } else { 2.into() }));
            }
            // What an effect reads is looked at only if it runs.
            let output = if key.kind == KeyKind::Source { "a" } else { "b" };
            let (is_new, mut is_read) = (!tried.contains(&key), false);
            tried.push(key);
            for probe in probes.items() {
                let node = Value::from_entries(beside.iter().cloned().chain([(key.name, probe.clone())]));
                let (text, is_as_declared) =
                    (file(&node, output), description.check(node.table().unwrap()).is_ok());
                if is_new && passes(&schema, &text) {
                    assert!(is_as_declared, "the schema lets {node} pass");
                } else if is_new {
                    assert!(refusal(&text).is_some(), "only the schema refuses {node}");
                }
                is_read = is_read
                    || is_as_declared && !refusal(&text).is_some_and(|why| why.contains("has no meaning"));
            }
            assert!(is_read, "`{}` declares `{}` and takes no value for it", description.name, key.name);
        }
    }
}

#[test]
fn for_audio_the_schema_refuses_only_what_the_loader_does_and_all_that_the_declarations_do() {
    let types = patchlight_audio::NodeTypes::new();
    probe_types(&types.catalog(), "b.type = 'sine'", &|files| {
        Some(types.plan(files, "a.toml").err()?.to_string())
    });
}

#[test]
fn for_frames_the_schema_refuses_only_what_the_loader_does_and_all_that_the_declarations_do() {
    let types = patchlight_world::node_types().and(patchlight::show::node_types());
    let others = "b = { type = 'image', path = 'a.png' }, song = { type = 'patch', path = 'audio.toml' }";
    probe_types(&types.catalog(), others, &|files| {
        Some(Frame::load_with(files, "a.toml", &types).err()?.to_string())
    });
}

#[test]
fn a_wrong_head_or_input_is_refused_by_both() {
    let (folder, schema) = (assets(), schema(" --kind audio"));
    let good = "kind = 'Audio'\noutput = 'a'\ninputs.i = {}\nparams.p = 1\nnodes.a = { type = 'GAIN', input = ['i', { db = 1 }] }";
    folder.write("a.toml", good);
    folder.run("check a.toml", 0);
    assert!(passes(&schema, good));
    for (old, new) in [
        ("'Audio'", "'render'"),
        ("output = 'a'", ""),
        ("output = 'a'", "output = 'a'\noutputs.b = 'a'"),
        ("output = 'a'", "output = 'a'\nformat = 2"),
        ("params", "parms"),
        ("p = 1", "p = 'i'"),
        ("i = {}", "i = true"),
        ("nodes.a", "nodes.'b.c'.type = 'sine'\nnodes.a"),
        ("type = 'GAIN', ", ""),
        ("GAIN", "gian"),
        (", input = ['i', { db = 1 }]", ""),
        ("db = 1", "dB = 1"),
        ("db = 1", "db = 1, previous = 'a'"),
        ("'i', {", "true, {"),
        ("input = ", "order = 1, input = "),
    ] {
        let text = good.replace(old, new);
        folder.write("a.toml", &text);
        folder.run("check a.toml", 1);
        assert!(!passes(&schema, &text), "{text}");
    }
}

fn toml_texts(folder: &Path, found: &mut Vec<(String, String)>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let (name, read) =
            (path.display().to_string(), || fs::read_to_string(&path).unwrap().replace("\r\n", "\n"));
        match path.extension().and_then(|ending| ending.to_str()) {
            _ if path.is_dir() => toml_texts(&path, found),
            Some("toml") => found.push((name, read())),
            Some("md") => {
                let page = read();
                let blocks = page.split("```").filter_map(|block| block.strip_prefix("toml\n"));
                found.extend(
                    blocks
                        .filter(|it| it.contains("\noutput") || it.contains("\n[outputs]"))
                        .map(|it| (name.clone(), it.into())),
                );
            }
            _ => {}
        }
    }
}

#[test]
fn every_file_of_the_samples_the_templates_and_the_manual_passes() {
    let (schema, mut texts) = (schema(""), Vec::new());
    for folder in ["../samples", "templates", "../docs"] {
        toml_texts(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), &mut texts);
    }
    assert!(texts.iter().filter(|(_, text)| text.contains("[nodes")).count() >= 12);
    for (name, text) in texts {
        assert!(passes(&schema, &text), "{name}:\n{text}");
    }
}

#[test]
fn a_new_project_has_the_schema_where_its_editors_are_told_to_look() {
    let folder = Folder::with(&[]);
    folder.run("new game", 0);
    let read = |path: &str| fs::read_to_string(folder.path("game").join(path)).unwrap();
    for (file, pointer) in [(".taplo.toml", "/rule/0/schema/path"), ("tombi.toml", "/schemas/0/path")] {
        let settings = table_as_json(&Table::parse(&Text::new(file, &read(file))).unwrap());
        let written: Json =
            serde_json::from_str(&read(settings.pointer(pointer).unwrap().as_str().unwrap())).unwrap();
        assert!(written == schema(""));
    }
}
