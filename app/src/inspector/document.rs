//! A graph file under edit. Comments and layout stay as they are.

use std::io::Write;
use std::path::PathBuf;

use toml_edit::{DocumentMut, InlineTable, Item, TableLike, Value};

use super::change::{Address, Change, wrong};
use crate::Result;
use crate::files::{self, Files};

/// Text under these names no node.
const NO_SOURCES: [&str; 6] = ["type", "path", "voice", "format", "blend", "shape"];

pub(super) struct Document {
    files: Files,
    pub path: PathBuf,
    /// What the file held when it was last read or written.
    saved: String,
    pub text: String,
}

impl Document {
    pub fn open((files, path): (Files, PathBuf)) -> Result<Self> {
        let text = files.read_text(&path)?.as_str().to_owned();
        Ok(Self { files, path, saved: text.clone(), text })
    }

    pub fn is_saved(&self) -> bool {
        self.text == self.saved
    }

    /// Whether something else has written the file since.
    pub fn is_outdated(&self) -> bool {
        self.files.read_text(&self.path).is_ok_and(|now| now.as_str() != self.saved)
    }

    pub fn save(&mut self) -> Result<()> {
        let path = self.path.display();
        let root = self.files.root().ok_or_else(|| wrong(format!("{path} is built into the program")))?;
        if self.is_outdated() {
            return Err(wrong(format!("{path} has changed on disk; undo your changes to follow it")));
        }
        files::save(root.join(&self.path), |file| file.write_all(self.text.as_bytes()))?;
        self.saved.clone_from(&self.text);
        Ok(())
    }

    /// Whether a node is declared here. Code can add others to a frame from a file.
    pub fn has(&self, node: &Address) -> bool {
        let Some((name, document)) = node.name().ok().zip(self.text.parse::<DocumentMut>().ok()) else {
            return false;
        };
        ["nodes", "params"]
            .iter()
            .any(|&table| document.get(table).and_then(|table| table.get(name)).is_some())
    }

    /// The keys of a node with their values, those of inner tables as `params.fade`. A parameter has one with no name.
    pub fn keys(&self, node: &str) -> Vec<(String, String)> {
        let Ok(document) = self.text.parse::<DocumentMut>() else { return Vec::new() };
        let written = |item: &Item| item.as_value().map(|value| value.clone().decorated("", "").to_string());
        let entry = |table: &str| document.get(table)?.get(node);
        let mut keys = Vec::from_iter(entry("params").and_then(written).map(|value| (String::new(), value)));
        for (key, item) in entry("nodes").and_then(Item::as_table_like).iter().flat_map(|table| table.iter())
        {
            match item.as_table_like().filter(|_| ["params", "inputs"].contains(&key)) {
                Some(inner) => keys.extend(
                    inner.iter().filter_map(|(name, item)| Some((format!("{key}.{name}"), written(item)?))),
                ),
                None => keys.extend(written(item).map(|value| (key.to_owned(), value))),
            }
        }
        keys
    }

    /// Its text as it would be after a change.
    pub fn changed(&self, change: &Change) -> Result<String> {
        let mut document: DocumentMut = self.text.parse().map_err(wrong)?;
        let root = document.as_table_mut();
        match change {
            Change::Set { node, key, value } if key.is_empty() => {
                set(table(root, "params")?, node.name()?, value.trim().parse().map_err(wrong)?)
            }
            Change::Set { node, key, value } => {
                let node = table(table(root, "nodes")?, node.name()?)?;
                let (holder, key) = match key.split_once('.') {
                    Some((inner, key)) => (table(node, inner)?, key),
                    None => (node, key.as_str()),
                };
                match value.trim() {
                    "" => _ = holder.remove(key),
                    value => set(holder, key, value.parse().map_err(wrong)?),
                }
            }
            Change::Connect { from, node, input, old, .. } => {
                let (node, from) = (table(table(root, "nodes")?, node.name()?)?, from.name()?);
                let is_inner = node.get("inputs").is_some_and(|inputs| inputs.get(input).is_some());
                let holder = if is_inner { table(node, "inputs")? } else { node };
                let is_own = holder.contains_key(input);
                let mut items = holder
                    .iter_mut()
                    .filter(|(key, _)| if is_own { key == input } else { !NO_SOURCES.contains(&key.get()) });
                let is_swapped = old
                    .as_ref()
                    .and_then(|old| old.name().ok())
                    .is_some_and(|old| items.any(|(_, item)| swap(item, old, from)));
                drop(items);
                if !is_swapped {
                    set(holder, input, from.into());
                }
            }
            Change::Add { node, kind, keys } => {
                let nodes = table(root, "nodes")?;
                if nodes.contains_key(node) {
                    return Err(wrong(format!("there is a node named `{node}` already")));
                }
                let is_sectioned = nodes.iter().any(|(_, item)| item.is_table());
                let item = Item::Value(inline(kind, keys)?);
                nodes.insert(
                    node,
                    if is_sectioned { item.into_table().map_or_else(|item| item, Item::Table) } else { item },
                );
            }
            Change::Remove(node) => {
                let (nodes, node) = (table(root, "nodes")?, node.name()?);
                let gone =
                    nodes.remove(node).ok_or_else(|| wrong(format!("`{node}` is no node of this file")))?;
                let inputs = gone.get("inputs").and_then(Item::as_table_like);
                let first = gone.get("input").or_else(|| Some(inputs?.iter().next()?.1));
                if let Some(source) = first.and_then(Item::as_str) {
                    nodes.iter_mut().for_each(|(_, item)| _ = swap(item, node, source));
                    root.iter_mut()
                        .filter(|(key, _)| key.starts_with("output"))
                        .for_each(|(_, item)| _ = swap(item, node, source));
                }
            }
            Change::Output(node) => set(root, "output", node.name()?.into()),
            Change::Switch(..) => {}
        }
        Ok(document.to_string())
    }
}

/// The text of a graph file with one node, and the names outside it that the node reads, which are its inputs.
pub(super) fn of_one_node(
    domain: &str,
    kind: &str,
    keys: &str,
    is_outside: impl Fn(&str) -> bool,
) -> Result<(String, Vec<String>)> {
    let (mut node, mut inputs) = (Item::Value(inline(kind, keys)?), Vec::new());
    visit(&mut node, &mut |value| {
        let name = value.as_str().filter(|name| is_outside(name) && inputs.iter().all(|known| known != name));
        inputs.extend(name.map(String::from));
    });
    let mut name = kind.trim().to_lowercase();
    while inputs.contains(&name) {
        name.push('_');
    }
    let mut document = DocumentMut::new();
    let root = document.as_table_mut();
    set(root, "kind", domain.into());
    set(root, "output", name.as_str().into());
    for input in &inputs {
        set(table(root, "inputs")?, input, InlineTable::new().into());
    }
    table(root, "nodes")?.insert(&name, node);
    Ok((document.to_string(), inputs))
}

fn inline(kind: &str, keys: &str) -> Result<Value> {
    let comma = if keys.trim().is_empty() { "" } else { ", " };
    format!("{{ type = {}{comma}{keys} }}", Value::from(kind.trim())).parse().map_err(wrong)
}

fn table<'a>(holder: &'a mut dyn TableLike, key: &str) -> Result<&'a mut dyn TableLike> {
    let item = holder.entry(key).or_insert(Item::Value(InlineTable::new().into()));
    item.as_table_like_mut().ok_or_else(|| wrong(format!("`{key}` is no table")))
}

fn set(holder: &mut dyn TableLike, key: &str, value: Value) {
    match holder.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => overwrite(old, value),
        None => _ = holder.insert(key, Item::Value(value)),
    }
}

fn overwrite(old: &mut Value, mut value: Value) {
    *value.decor_mut() = old.decor().clone();
    *old = value;
}

/// Makes the references to one source refer to another, and says whether there were any.
fn swap(item: &mut Item, old: &str, new: &str) -> bool {
    let mut is_found = false;
    visit(item, &mut |value| {
        if value.as_str() == Some(old) {
            overwrite(value, new.into());
            is_found = true;
        }
    });
    is_found
}

/// Shows every text that may name a node. The parser has limited the depth.
fn visit(item: &mut Item, see: &mut dyn FnMut(&mut Value)) {
    fn in_value(value: &mut Value, see: &mut dyn FnMut(&mut Value)) {
        match value {
            Value::String(_) => see(value),
            Value::Array(all) => all.iter_mut().for_each(|value| in_value(value, see)),
            Value::InlineTable(table) => in_table(table, see),
            _ => {}
        }
    }
    fn in_table(table: &mut dyn TableLike, see: &mut dyn FnMut(&mut Value)) {
        let sources =
            table.iter_mut().filter(|(key, item)| !(item.is_str() && NO_SOURCES.contains(&key.get())));
        sources.for_each(|(_, item)| visit(item, see));
    }
    match item {
        Item::Value(value) => in_value(value, see),
        Item::Table(table) => in_table(table, see),
        Item::ArrayOfTables(all) => all.iter_mut().for_each(|table| in_table(table, see)),
        Item::None => {}
    }
}
