//! The pages of the manual that the command writes.

use crate::folder::Folder;

#[test]
fn the_manuals_tables_of_keys_are_those_that_the_types_declare() {
    for kind in ["audio", "render"] {
        let (command, page) =
            (format!("nodes --kind {kind} --format markdown"), format!("docs/{kind}-keys.md"));
        let stored = std::fs::read_to_string(format!("{}/../{page}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let is_current = stored.replace("\r\n", "\n") == Folder::with(&[]).run(&command, 0).out;
        assert!(is_current, "the page is stale: cargo run --bin patchlight -- {command} > {page}");
    }
}

#[test]
fn every_key_of_every_type_says_what_it_means() {
    let tables = Folder::with(&[]).run("nodes --format markdown", 0).out;
    assert_eq!(tables.lines().find(|line| line.starts_with("| `") && line.ends_with("|  |")), None);
    assert_eq!(tables.lines().find(|line| line.starts_with('.')), None, "a type has no summary");
}
