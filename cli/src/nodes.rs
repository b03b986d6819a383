//! `nodes`.

use patchlight_audio::NodeTypes;
use patchlight_files::suggestion;

use crate::failure::{Failure, Outcome};

type Keys = &'static [(&'static str, &'static str)];

const TARGET: Keys = &[
    ("scale", "a multiple of the frame's size, or of an image's own, rounded up; default 1"),
    ("size", "a fixed size in pixels, [w, h]"),
    (
        "format",
        "Rgba16Float, Rgba8UnormSrgb, Rgba8Unorm, Rgba32Float, Rg16Float, R16Float, R32Float, R8Unorm or \
         Depth32Float; default Rgba16Float",
    ),
];
const ONTO: Keys = &[
    ("onto", "the node whose value this one adds its work to"),
    ("order", "its turn among those that go onto one node, lowest first; default 0"),
];
const BLEND: Keys =
    &[("blend", "how it goes onto a target: normal, add, multiply or screen; default normal")];

const IMAGE: Keys = &[("path", "a PNG or JPEG file; required")];
const TILEMAP: Keys = &[("path", "a .tmx file; required")];
const WGSL: Keys = &[
    ("path", "a WGSL file; required"),
    ("inputs", "a table of the textures that it reads, as name = reference"),
    ("buffers", "a table of the buffers that it reads, as name = { input = reference, element = \"Type\" }"),
    (
        "params",
        "a table of name = number, list of 2 to 4, 9 or 16, { i32 = .. }, { u32 = .. } or a parameter's name",
    ),
];
const MORE: Keys = &[("targets", "a table of further targets, as name = format")];
const COMPUTE: Keys = &[
    ("buffer", "{ element = \"Type\", count = N } makes its target a buffer; default a picture"),
    ("targets", "a table of further targets, as name = format, or name = { element = \"Type\", count = N }"),
    ("threads", "how many run, N or [x, y, z]; default one for each pixel or element"),
];
const QUADS: Keys = &[
    ("count", "how many are drawn; default one for each element of its first buffer"),
    ("solid", "whether they write its depth target; default false"),
];
const COMPOSITE: Keys = &[
    (
        "layers",
        "a list, lowest first, of references or of { input, blend, opacity, rect or area, filter }; required",
    ),
    ("blends", "a list with normal, add, multiply or screen for each layer; default normal"),
];
const EFFECT: Keys = &[("input", "the target that it works on; required")];
const BLUR: Keys = &[("radius", "the standard deviation in logical pixels; default 8")];
const BLOOM: Keys = &[
    ("strength", "how much of the light above the threshold is added as glow; default 0.5"),
    ("threshold", "the level above which light glows; default 1"),
    ("knee", "how far below the threshold the glow fades in; default 0.5"),
    ("spread", "from 0 for a tight glow to 1 for a wide haze; default 0.7"),
    ("limit", "a brighter pixel glows as if it had this level; default 64"),
    ("levels", "how often the picture is halved, 2 to 12; default 6"),
];
const TONE_MAP: Keys = &[
    ("curve", "aces, neutral, hable, reinhard or clamp; default aces"),
    ("exposure", "in stops; default 0"),
];
const GRADE: Keys = &[
    ("path", "a .cube file or a PNG strip; required"),
    ("strength", "from 0 for no change to 1; default 1"),
];
const FXAA: Keys = &[
    ("threshold", "the least contrast of an edge, as a share of its brighter side; default 0.125"),
    ("softness", "how much details of one pixel are blended away, 0 to 1; default 0.5"),
];
const VIGNETTE: Keys = &[
    ("strength", "how far the colour takes over, 0 to 1; default 0.6"),
    ("radius", "where the fade starts, from 0 at the centre to 1 in the corners; default 0.4"),
    ("softness", "how much further out it is complete; default 0.6"),
    ("color", "linear and premultiplied, [r, g, b, a]; default [0, 0, 0, 1]"),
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
    let types = NodeTypes::new();
    let audio =
        types.listings().iter().map(|listing| Entry { name: listing.name(), text: format!("{listing}\n") });
    let node =
        |name, summary, keys: &[Keys]| entry(name, summary, &[keys, &[TARGET, ONTO]].concat(), "its target");
    let render = vec![
        node("image", "a picture at its own size", &[IMAGE, BLEND]),
        node("shader", "a fragment shader, run once per pixel", &[WGSL, MORE, BLEND]),
        node("compute", "a compute shader, run once per pixel or element", &[WGSL, COMPUTE]),
        node("quads", "a quad for each element of a buffer, by its own WGSL", &[WGSL, QUADS, MORE, BLEND]),
        node("composite", "layers, each over the one before", &[COMPOSITE]),
        node("tilemap", "the visible layers of a Tiled map, at its own size", &[TILEMAP]),
        node("blur", "a Gaussian blur", &[EFFECT, BLUR]),
        node("bloom", "its input, with a glow around all that is bright", &[EFFECT, BLOOM]),
        node("tonemap", "brings bright light into the range of a screen", &[EFFECT, TONE_MAP]),
        node("grade", "colour grading by a look-up table", &[EFFECT, GRADE]),
        node("fxaa", "smooths jagged edges", &[EFFECT, FXAA]),
        node("vignette", "fades the picture towards its corners", &[EFFECT, VIGNETTE]),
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
