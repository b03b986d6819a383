//! What the generated types do is tested in `patchlight-net`. These are the schemas that are refused.

use std::fs;

fn refusal(files: &[(&str, &[u8])]) -> String {
    let folder = tempfile::tempdir().expect("there is a scratch folder");
    files
        .iter()
        .for_each(|(name, text)| fs::write(folder.path().join(name), text).expect("it can be written"));
    let error =
        patchlight_schema::translate(folder.path().join("game.fbs")).expect_err("it is refused").to_string();
    error.replace(&format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR), "")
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
fn an_included_file_that_is_missing_or_not_plain_utf8_is_named() {
    let game = ("game.fbs", &b"include \"game.fbs\";\r\ninclude \"items.fbs\";"[..]);
    assert!(refusal(&[game]).starts_with("items.fbs: "));
    for text in [&b"\xef\xbb\xbftable A {}"[..], b"\xff\xfet\0", b"t\0a\0"] {
        assert_eq!(
            refusal(&[game, ("items.fbs", text)]),
            "items.fbs: save it as UTF-8, with no byte order mark"
        );
    }
}

#[test]
fn a_schema_that_is_too_large_or_too_deep_is_refused() {
    let deep = format!("table A {{ a: {}int{}; }}", "[".repeat(100_000), "]".repeat(100_000));
    assert!(refusal(&[("game.fbs", deep.as_bytes())]).ends_with("nests 32 deep at most"));
    assert_eq!(refusal(&[("game.fbs", &vec![b' '; 2 << 20])]), "game.fbs: a schema has 1 MiB at most");
}
