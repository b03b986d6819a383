//! What the generated types do is tested in `patchlight-net`. These are the schemas that are refused.

use std::fs;

fn translate(files: &[(&str, &[u8])]) -> Result<String, String> {
    let folder = tempfile::tempdir().expect("there is a scratch folder");
    files
        .iter()
        .for_each(|(name, text)| fs::write(folder.path().join(name), text).expect("it can be written"));
    let prefix = format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR);
    patchlight_schema::translate(folder.path().join("game.fbs"))
        .map_err(|error| error.to_string().replace(&prefix, ""))
}

fn refusal(files: &[(&str, &[u8])]) -> String {
    translate(files).expect_err("it is refused")
}

#[test]
fn what_cannot_be_translated_is_named_with_its_place() {
    for (schema, error) in [
        ("table A {} union U { A } table B { all: [U]; }", "in `B`: `all` is a vector of unions"),
        ("struct S { x: int; } union U { S }", "in `U`: `S` is no table"),
        ("include \"b.fbs\"; namespace a; table Hit {}", "`a.Hit` and `b.Hit` would both be `Hit`"),
        ("table A { x: nothing; }", "the schema has mistakes"),
        ("table A {", "the schema has mistakes"),
    ] {
        let refusal = refusal(&[("game.fbs", schema.as_bytes()), ("b.fbs", b"namespace b; table Hit {}")]);
        assert!(refusal.starts_with(&format!("game.fbs: {error}")), "{refusal}");
    }
}

#[test]
fn an_included_file_reads_the_same_however_it_is_saved_and_a_missing_one_is_named() {
    let game = ("game.fbs", &b"include \"game.fbs\";\r\ninclude \"items.fbs\";"[..]);
    assert!(refusal(&[game]).starts_with("items.fbs: no such file"));
    let items = "// Things.\ntable Sword {}";
    let plain = translate(&[game, ("items.fbs", items.as_bytes())]).unwrap();
    assert!(plain.contains("struct Sword"));
    let marked = format!("\u{feff}{items}");
    let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [marked.into_bytes(), utf16, items.replace('\n', "\r").into_bytes()] {
        assert_eq!(translate(&[game, ("items.fbs", &bytes)]).as_ref(), Ok(&plain));
    }
}

#[test]
fn a_schema_that_is_too_large_or_too_deep_is_refused() {
    let deep = format!("table A {{ a: {}int{}; }}", "[".repeat(100_000), "]".repeat(100_000));
    assert!(refusal(&[("game.fbs", deep.as_bytes())]).ends_with("nests 32 deep at most"));
    assert_eq!(refusal(&[("game.fbs", &vec![b' '; 2 << 20])]), "game.fbs: a schema has 1 MiB at most");
}
