//! Finds the texts in a node's table that name other nodes, by what its type declares.

use patchlight_files::{Table, Value};

use crate::{Catalog, Description, Key, KeyKind};

#[cfg_attr(
    not(feature = "editor"),
    allow(dead_code, reason = "only a document needs to know where they are")
)]
pub(super) struct Reference<'a> {
    /// The keys, and the indices in lists, that lead from the node to the text.
    pub path: Vec<String>,
    /// `node` or `node.port`.
    pub target: &'a str,
    /// That of the value which it is, or is a part of.
    pub kind: &'a KeyKind,
}

impl Catalog {
    /// The type of the node with this table.
    pub(super) fn type_of(&self, node: &Value) -> Option<&Description> {
        self.get(node.table().ok()?.get("type")?.text().ok()?)
    }

    /// Those of the node with this table, in the order in which they are written.
    pub(super) fn references<'a>(&'a self, node: &'a Value) -> Vec<Reference<'a>> {
        let mut found = Vec::new();
        if let Some((description, table)) = self.type_of(node).zip(node.table().ok()) {
            in_table(&description.keys, table, &[], &mut found);
        }
        found
    }
}

fn in_table<'a>(keys: &'a [Key], table: &'a Table, path: &[String], found: &mut Vec<Reference<'a>>) {
    for entry in table.entries() {
        if let Some(key) = keys.iter().find(|key| key.name == entry.key) {
            in_value(&key.kind, &entry.value, under(path, key.name), found);
        }
    }
}

fn in_value<'a>(kind: &'a KeyKind, value: &'a Value, path: Vec<String>, found: &mut Vec<Reference<'a>>) {
    let Some(kind) = kind.meant_by(value) else { return };
    let mut in_items = |item: &'a KeyKind| {
        for (index, value) in value.items().iter().enumerate() {
            in_value(item, value, under(&path, &index.to_string()), found);
        }
    };
    match (kind, value.table()) {
        (KeyKind::List(item, _), _) if value.is_list() => in_items(item),
        (KeyKind::Feed, _) if value.is_list() => in_items(kind),
        (KeyKind::List(item, _), _) => in_value(item, value, path, found),
        (KeyKind::Table(keys), Ok(table)) => in_table(keys, table, &path, found),
        (KeyKind::Map(inner), Ok(table)) => {
            for entry in table.entries() {
                in_value(inner, &entry.value, under(&path, &entry.key), found);
            }
        }
        (KeyKind::Source | KeyKind::Feed, Ok(table)) => {
            let target = table.get("previous").and_then(|target| target.text().ok());
            found.extend(target.map(|target| Reference { path: under(&path, "previous"), target, kind }));
        }
        _ if kind.is_reference() => found.extend(value.text().map(|target| Reference { path, target, kind })),
        _ => {}
    }
}

fn under(path: &[String], key: &str) -> Vec<String> {
    [path, &[key.into()]].concat()
}
