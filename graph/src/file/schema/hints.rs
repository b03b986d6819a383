//! The half of a schema that editors complete from, and show under the pointer.
//!
//! Taplo offers all that any branch of an `anyOf` has, and Tombi what the branches have that the text fits so far. So
//! each branch asks for nothing but its own `kind` or `type`, and one that fits everything comes last.

use super::{Schema, any_of, object, open_table};
use crate::{Catalog, Description, Key, KeyKind};

pub(super) fn for_files(catalogs: &[Catalog]) -> Schema {
    or_anything(catalogs.iter().map(file))
}

fn file(catalog: &Catalog) -> Schema {
    let names = catalog.types.iter().map(|description| option(&description.name, description.summary));
    let mut node = open_table(vec![("type", object(or_anything(names)))]);
    node.extend(or_anything(catalog.types.iter().map(node_of_type)));
    let nodes = vec![
        ("description", "the nodes by name, in any order".into()),
        ("type", "object".into()),
        ("additionalProperties", object(node)),
    ];
    let mut keys = properties(&catalog.file_keys());
    keys.retain(|key| key.0 != "kind");
    keys.push(("nodes", object(nodes)));
    branch("kind", option(catalog.kind, "a graph file"), keys)
}

fn node_of_type(description: &Description) -> Schema {
    branch("type", option(&description.name, description.summary), properties(&description.keys))
}

/// A table that is known by the `option` at one key.
fn branch(key: &'static str, option: Schema, mut properties: Schema) -> Schema {
    properties.push((key, object(option)));
    [open_table(properties), vec![("required", [key].into())]].concat()
}

fn properties(keys: &[Key]) -> Schema {
    let property = |key: &Key| {
        let unit = if key.unit.is_empty() { String::new() } else { format!(", in {}", key.unit) };
        let absent = Some(key.when_absent()).filter(|absent| !absent.is_empty());
        let absent =
            absent.map(|it| if key.is_required { format!("; {it}") } else { format!("; default {it}") });
        let help = format!("{}: {}{unit}{}", key.meaning(), key.kind, absent.unwrap_or_default());
        let mut schema = offers(&key.kind);
        schema.push(("description", help.trim_start_matches(": ").into()));
        schema.extend(key.default.clone().map(|default| ("default", default)));
        (key.name, object(schema))
    };
    keys.iter().map(property).collect()
}

/// An input offers nothing, or Taplo would list `.previous` and each unit after every key.
fn offers(kind: &KeyKind) -> Schema {
    let inner =
        |keyword, kind| Some(offers(kind)).filter(|it| !it.is_empty()).map(|it| vec![(keyword, object(it))]);
    let options = kind.alternatives().iter().flat_map(|kind| match kind {
        KeyKind::Flag => vec![vec![("type", "boolean".into())]],
        KeyKind::Choice(names) => names.iter().map(|&name| vec![("const", name.into())]).collect(),
        KeyKind::List(item, _) => Vec::from_iter(inner("items", item)),
        KeyKind::Map(value) => Vec::from_iter(inner("additionalProperties", value)),
        KeyKind::Table(keys) if !keys.is_empty() => vec![open_table(properties(keys))],
        _ => Vec::new(),
    });
    let options = Vec::from_iter(options);
    if options.is_empty() { Vec::new() } else { or_anything(options) }
}

fn option(name: &str, help: &str) -> Schema {
    vec![("const", name.into()), ("description", help.into())]
}

fn or_anything(branches: impl IntoIterator<Item = Schema>) -> Schema {
    any_of(branches.into_iter().chain([Vec::new()]))
}
