//! The files that the manual shows, to run as they stand.

use patchlight_render::Files;

/// Each block of `render.md` whose first line is a comment with the name of a file.
pub fn files() -> Files {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/render.md"))
        .expect("the manual is beside the crate");
    let file = |block: &str| {
        let (_language, text) = block.split_once('\n')?;
        let name = text.lines().next()?.trim_start_matches(['#', '/', ' ']);
        (name.ends_with(".toml") || name.ends_with(".wgsl")).then(|| (name.to_owned(), text.to_owned()))
    };
    Files::embedded(page.split("```").skip(1).step_by(2).filter_map(file))
}
