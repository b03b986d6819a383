//! `nodes`.

use patchlight_audio::Library;
use patchlight_files::suggestion;

use crate::failure::{Failure, Outcome};

type Keys = &'static [(&'static str, &'static str)];

const TARGET: Keys = &[
    ("scale", "a multiple of the frame's size, or of an image's own, rounded up; default 1"),
    ("size", "a fixed size in pixels, [w, h]"),
    ("format", "Rgba16Float, Rgba8UnormSrgb or Rgba8Unorm; default Rgba16Float"),
];
const ONTO: Keys = &[
    ("onto", "the node whose value this one adds its work to"),
    ("order", "its turn among those that go onto one node, lowest first; default 0"),
];
const BLEND: Keys = &[("blend", "how it goes onto a target: normal or add; default normal")];

const IMAGE: Keys = &[("path", "a PNG or JPEG file; required")];
const SHADER: Keys = &[
    ("path", "a WGSL file; required"),
    ("inputs", "a table of the textures that it reads, as name = reference"),
    ("params", "a table of name = number, list of 2 to 4, or the name of a parameter"),
];
const COMPOSITE: Keys = &[
    ("layers", "a list of references, lowest first; required"),
    ("blends", "a list with normal or add for each layer; default normal"),
];
const SUBGRAPH: Keys = &[
    ("path", "a graph file of the same kind; required"),
    ("inputs", "a table that feeds that file's [inputs]"),
    ("params", "a table that sets that file's [params]"),
];

/// The entries of all node types, or of those with one name.
pub fn manual(name: Option<&str>) -> Outcome<String> {
    let sections = sections();
    let Some(name) = name else {
        let section = |(title, entries): &(&str, Vec<Entry>)| {
            format!(
                "# {title}\n\n{}",
                entries.iter().map(|entry| &*entry.text).collect::<Vec<_>>().join("\n")
            )
        };
        return Ok(sections.iter().map(section).collect::<Vec<_>>().join("\n"));
    };
    let entries = || sections.iter().flat_map(|section| &section.1);
    let found = entries().find(|entry| entry.name.eq_ignore_ascii_case(name));
    found.map(|entry| entry.text.clone()).ok_or_else(|| {
        let hint = suggestion(name, entries().map(|entry| entry.name));
        let hint = if hint.is_empty() { "; `patchlight nodes` lists them all" } else { &hint };
        Failure::Input(format!("there is no node type `{name}`{hint}"))
    })
}

struct Entry {
    name: &'static str,
    text: String,
}

fn sections() -> [(&'static str, Vec<Entry>); 3] {
    let library = Library::new();
    let audio =
        library.listings().iter().map(|listing| Entry { name: listing.name(), text: format!("{listing}\n") });
    let render = vec![
        entry("image", "a picture at its own size", &[IMAGE, TARGET, ONTO, BLEND], "its target"),
        entry(
            "shader",
            "a fragment shader, run once per pixel",
            &[SHADER, TARGET, ONTO, BLEND],
            "its target",
        ),
        entry("composite", "layers, each over the one before", &[COMPOSITE, TARGET, ONTO], "its target"),
    ];
    let both = vec![entry("subgraph", "another file's graph", &[SUBGRAPH, ONTO], "that file's outputs")];
    [("In audio graphs", audio.collect()), ("In render graphs", render), ("In both", both)]
}

/// In the form of an audio node's listing.
fn entry(name: &'static str, summary: &str, keys: &[Keys], out: &str) -> Entry {
    let keys: String =
        keys.concat().iter().map(|(key, meaning)| format!("  key  {key:12} {meaning}\n")).collect();
    Entry { name, text: format!("{name}: {summary}\n{keys}  out  {out}\n") }
}
