//! The licence notices of the packages in a program.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Lists packages as `cargo metadata` describes them, and then gives each text once, after those that it is for.
pub fn gather<'a>(packages: impl Iterator<Item = &'a Value>) -> String {
    let (mut out, mut texts) =
        (String::from("This program was built from these packages.\n\n"), BTreeMap::new());
    for package in packages {
        let title = format!("{} {}", text(&package["name"]), text(&package["version"]));
        let source = package["repository"]
            .as_str()
            .map(|url| format!(", with its source at {url}"))
            .unwrap_or_default();
        out +=
            &format!("{title}: {}{source}\n", package["license"].as_str().unwrap_or("no licence is stated"));
        let folder = Path::new(text(&package["manifest_path"])).parent().unwrap_or(Path::new("."));
        // Bundled fonts and C libraries have theirs further down, and a member of a workspace at its root.
        let mut files = find(folder, 2);
        files.extend(
            folder
                .parent()
                .filter(|above| above.join("Cargo.toml").is_file())
                .into_iter()
                .flat_map(|above| find(above, 0)),
        );
        files.extend(package["license_file"].as_str().map(|file| folder.join(file)));
        for notice in files.iter().filter_map(|file| fs::read(file).ok()) {
            if notice.contains(&0) {
                continue;
            }
            // Many copies of a licence differ only in how their lines are broken.
            let notice = String::from_utf8_lossy(&notice);
            let entry = texts.entry(String::from_iter(notice.split_whitespace()));
            entry.or_insert_with(|| (notice.trim().to_owned(), Vec::new())).1.push(title.clone());
        }
    }
    for (notice, mut titles) in texts.into_values() {
        titles.dedup();
        out += &format!("\n{}\nFor {}:\n\n{notice}\n", "=".repeat(80), titles.join(", "));
    }
    out
}

fn find(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        if path.is_dir() {
            if depth > 0 && !name.starts_with('.') && !["dist", "target", "tests"].contains(&name.as_str()) {
                found.extend(find(&path, depth - 1));
            }
        } else if ["licen", "unlicen", "copying", "copyright", "notice", "ofl"]
            .iter()
            .any(|start| name.starts_with(start))
            && !name.ends_with(".rs")
        {
            found.push(path);
        }
    }
    found
}
