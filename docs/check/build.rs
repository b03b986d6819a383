//! Cuts the Rust out of the manual.

use std::error::Error;
use std::fs;
use std::path::PathBuf;

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let (out, mut names) = (PathBuf::from(std::env::var("OUT_DIR")?), Vec::new());
    let mut pages = vec![PathBuf::from("../../README.md")];
    for entry in fs::read_dir("..")? {
        pages.extend(Some(entry?.path()).filter(|path| path.extension().is_some_and(|it| it == "md")));
    }
    println!("cargo::rerun-if-changed=..\ncargo::rerun-if-changed=../../README.md");
    for path in pages {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase().replace('-', "_");
        let page = fs::read_to_string(&path)?.replace("\r\n", "\n");
        let rust = blocks(&page, "rust");
        if name == "tutorial" {
            fs::write(out.join("tutorial.rs"), rust.concat())?;
        } else if !rust.is_empty() {
            // In arms of their own, blocks can move the same variable.
            let arms =
                rust.iter().enumerate().map(|(number, block)| format!("{number} => _ = {{\n{block}}},\n"));
            let text = format!("{{ match any::<u8>() {{\n{}_ => {{}} }} Ok(()) }}", String::from_iter(arms));
            fs::write(out.join(format!("{name}.rs")), text)?;
            names.push(name);
        }
        if let [schema] = blocks(&page, "fbs")[..] {
            let file = out.join("game.fbs");
            // The compiler has cargo watch this file, so writing it in each build would never let that rest.
            if fs::read_to_string(&file).ok().as_deref() != Some(schema) {
                fs::write(&file, schema)?;
            }
            patchlight_schema::compile(file)?;
        }
    }
    names.sort();
    Ok(fs::write(out.join("pages.rs"), format!("&[{}]", names.join(", ")))?)
}
