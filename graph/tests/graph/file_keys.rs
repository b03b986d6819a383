//! Node types that declare their keys.

use patchlight_files::{Files, Result};
use patchlight_graph::{Description, Key, KeyKind, Node, Recipe, Registry};

use crate::file_form::registry;
use crate::sketch::sum;

const SHAPES: [(&str, u32); 2] = [("round", 100), ("square", 200)];

/// With the type `cake`, whose payload is its shape, plus its slices, plus the sizes of its tiers.
pub fn bakery() -> Registry<u32> {
    let tier = KeyKind::Source.or(KeyKind::Table(vec![
        Key::new("of", KeyKind::Source, "what it is made of").required(),
        Key::new("size", KeyKind::Whole(1..=9), "how wide").default(3),
        Key::new("label", KeyKind::Text, "what is written on it"),
    ]));
    let cake = Description::new("cake", "a cake")
        .key(Key::new("terms", KeyKind::Feed, "what goes in"))
        .key(Key::new("shape", KeyKind::choice(&SHAPES), "from above").default("round"))
        .key(Key::new("slices", KeyKind::Whole(1..=12), "how many").default(8))
        .key(Key::new("heat", KeyKind::Number(0.2..=2.5), "of the oven").unit("kW").excludes("raw"))
        .key(Key::new("raw", KeyKind::Flag, "whether it stays cold"))
        .key(Key::new("fan", KeyKind::Flag, "whether it blows").needs("heat"))
        .key(Key::new("tin", KeyKind::list(KeyKind::POSITIVE, 2..=2), "[width, height]"))
        .key(Key::new("tiers", KeyKind::list(tier, 0..=3), "lowest first"))
        .key(Key::new("notes", KeyKind::map(KeyKind::Text), "by author"))
        .key(Key::new("unread", KeyKind::Flag, "the recipe never asks for it"));
    let mut registry = registry();
    registry.add(Recipe::new(cake, |keys| {
        let mut total = keys.value("shape")?.choice(&SHAPES)? + keys.value("slices")?.number()? as u32;
        for tier in keys.get("tiers").iter().flat_map(|tiers| tiers.items()) {
            if let Some(table) = tier.table().ok().filter(|table| table.get("of").is_some()) {
                total += keys.inner_value("tiers", table, "size")?.number()? as u32;
            }
        }
        let _ = ["heat", "raw", "fan", "tin", "notes"].map(|key| keys.get(key));
        Ok(Node::new(&sum(), total))
    }));
    registry
}

fn bake(keys: &str) -> Result<u32> {
    let text = format!("kind = 'sheet'\noutput = 'a'\n[nodes.a]\ntype = 'cake'\n{keys}");
    let graph = bakery().load(&Files::embedded([("a.toml", text)]), "a.toml")?.into_graph();
    Ok(graph[graph.find("a")?])
}

#[test]
fn an_absent_key_has_its_declared_default_also_in_an_inner_table() -> Result<()> {
    assert_eq!(bake("")?, 108);
    assert_eq!(bake("shape = 'SQUARE'\nslices = 2.0")?, 202);
    assert_eq!(bake("tiers = [{ of = 'a' }, { of = 'a', size = 9 }, { previous = 'a' }]")?, 120);
    assert_eq!(bake("tiers = { of = 'a' }")?, 111);
    assert_eq!(bake("heat = 0.2\nfan = true\ntin = [1, 2]\nnotes.me = 'good'")?, 108);
    Ok(())
}

#[test]
fn what_breaks_the_declaration_is_refused_in_place() {
    for (keys, place, words) in [
        ("slcies = 3", "5:1", "did you mean `slices`"),
        ("slices = 13", "5:10", "from 1 to 12"),
        ("heat = 2.6", "5:8", "`heat` is from 0.2 to 2.5, not 2.6"),
        ("shape = 'rund'", "5:9", "did you mean `round`"),
        ("raw = 1", "5:7", "true or false"),
        ("fan = true", "5:7", "only beside `heat`"),
        ("raw = true\nheat = 1", "6:8", "`raw` or `heat`, not both"),
        ("tin = [1]", "5:7", "[width, height]"),
        ("tin = 1", "5:7", "a list of 2"),
        ("tin = [1, 0]", "5:11", "above 0"),
        ("tiers = [{ size = 1 }]", "5:10", "`of` is missing"),
        ("tiers = [{ of = 'a', sise = 1 }]", "5:22", "did you mean `size`"),
        ("tiers = ['a', { of = 'a', size = 0 }]", "5:34", "from 1 to 9"),
        ("tiers = [true]", "5:10", "expected a reference, or `{ of, size, label }`"),
        ("notes.me = 1", "5:12", "text in quotes"),
        ("unread = true", "5:1", "`unread` has no meaning"),
    ] {
        let error = bake(keys).unwrap_err().to_string();
        assert!(error.starts_with(&format!("a.toml:{place}: ")) && error.contains(words), "{keys}: {error}");
    }
}

#[test]
fn a_description_prints_every_key_with_its_unit_and_default() {
    let entry = bakery().catalog().get("Cake").unwrap().to_string();
    for line in [
        "cake: a cake",
        "  in   terms        what goes in",
        "  key  heat         a number from 0.2 to 2.5, kW: of the oven; not with `raw`",
        "  key  tiers[].size a whole number from 1 to 9, default 3: how wide",
        "  out  out",
    ] {
        assert!(entry.lines().any(|it| it == line), "{line} is not in {entry}");
    }
}
