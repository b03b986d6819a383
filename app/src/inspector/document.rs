//! A graph file under edit. Comments and layout stay as they are.

use std::io::Write;
use std::path::PathBuf;

use toml_edit::{DocumentMut, InlineTable, Item, TableLike, Value};

use super::change::Change;
use crate::files::{self, Files};
use crate::{Error, Result};

/// Text under these names no node.
const NO_SOURCES: [&str; 6] = ["type", "path", "voice", "format", "blend", "shape"];

pub(super) struct Document {
    files: Files,
    pub path: PathBuf,
    /// What the file held when it was last read or written.
    saved: String,
    pub text: String,
}

fn wrong(error: impl ToString) -> Error {
    Error::Invalid(error.to_string())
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
                set(table(root, "params")?, node, value.trim().parse().map_err(wrong)?)
            }
            Change::Set { node, key, value } => {
                let node = table(table(root, "nodes")?, node)?;
                let (holder, key) = match key.split_once('.') {
                    Some((inner, key)) => (table(node, inner)?, key),
                    None => (node, key.as_str()),
                };
                match value.trim() {
                    "" => _ = holder.remove(key),
                    value => set(holder, key, value.parse().map_err(wrong)?),
                }
            }
            Change::Connect { from, node, input, old } => {
                let (node, from) = (table(table(root, "nodes")?, outer(node))?, outer(from));
                let is_inner = node.get("inputs").is_some_and(|inputs| inputs.get(input).is_some());
                let holder = if is_inner { table(node, "inputs")? } else { node };
                let is_own = holder.contains_key(input);
                let mut items = holder
                    .iter_mut()
                    .filter(|(key, _)| if is_own { key == input } else { !NO_SOURCES.contains(&key.get()) });
                let is_swapped =
                    old.as_ref().is_some_and(|old| items.any(|(_, item)| swap(item, outer(old), from)));
                drop(items);
                if !is_swapped {
                    set(holder, input, from.into());
                }
            }
            Change::Add { node, kind, keys } => {
                let comma = if keys.trim().is_empty() { "" } else { ", " };
                let value: Value = format!("{{ type = {}{comma}{keys} }}", Value::from(kind.trim()))
                    .parse()
                    .map_err(wrong)?;
                let nodes = table(root, "nodes")?;
                if nodes.contains_key(node) {
                    return Err(wrong(format!("there is a node named `{node}` already")));
                }
                let is_sectioned = nodes.iter().any(|(_, item)| item.is_table());
                let item = Item::Value(value);
                nodes.insert(
                    node,
                    if is_sectioned { item.into_table().map_or_else(|item| item, Item::Table) } else { item },
                );
            }
            Change::Remove(node) => {
                let nodes = table(root, "nodes")?;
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
            Change::Output(node) => set(root, "output", outer(node).into()),
            Change::Switch(..) => {}
        }
        Ok(document.to_string())
    }
}

/// A part of an effect or a subgraph is reached through the whole.
pub(super) fn outer(name: &str) -> &str {
    name.split_once('/').map_or(name, |(outer, _)| outer)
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
    fn in_value(value: &mut Value, old: &str, new: &str) -> bool {
        match value {
            Value::String(text) if text.value() == old => {
                overwrite(value, new.into());
                true
            }
            Value::Array(all) => all.iter_mut().map(|it| in_value(it, old, new)).filter(|&is| is).count() > 0,
            Value::InlineTable(table) => in_table(table, old, new),
            _ => false,
        }
    }
    fn in_table(table: &mut dyn TableLike, old: &str, new: &str) -> bool {
        let sources =
            table.iter_mut().filter(|(key, item)| !(item.is_str() && NO_SOURCES.contains(&key.get())));
        sources.map(|(_, item)| swap(item, old, new)).filter(|&is| is).count() > 0
    }
    match item {
        Item::Value(value) => in_value(value, old, new),
        Item::Table(table) => in_table(table, old, new),
        Item::ArrayOfTables(all) => {
            all.iter_mut().map(|it| in_table(it, old, new)).filter(|&is| is).count() > 0
        }
        Item::None => false,
    }
}
