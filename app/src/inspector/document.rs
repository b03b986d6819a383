//! A graph file under edit. Comments and layout stay as they are.

use std::path::PathBuf;

use super::change::{Address, Change, wrong};
use crate::Result;
use crate::files::{Draft, Files, Table, Text, Value};

/// Text under these names no node.
const NO_SOURCES: [&str; 6] = ["type", "path", "voice", "format", "blend", "shape"];

pub(super) struct Document {
    files: Files,
    pub path: PathBuf,
    /// What the file held when it was last read or written.
    saved: Text,
    pub text: String,
}

/// A text in the file that may name a node, with the keys that lead to it.
type Reference = (Vec<String>, String);

impl Document {
    pub fn open((files, path): (Files, PathBuf)) -> Result<Self> {
        let saved = files.read_text(&path)?;
        Ok(Self { files, path, text: saved.as_str().into(), saved })
    }

    pub fn is_saved(&self) -> bool {
        self.text == self.saved.as_str()
    }

    /// Whether something else has written the file since.
    pub fn is_outdated(&self) -> bool {
        self.files.read_text(&self.path).is_ok_and(|now| now.as_str() != self.saved.as_str())
    }

    pub fn save(&mut self) -> Result<()> {
        if self.is_outdated() {
            let path = self.path.display();
            return Err(wrong(format!("{path} has changed on disk; undo your changes to follow it")));
        }
        let text = self.saved.rewritten(&self.text);
        text.save(self.files.on_disk(&self.path)?)?;
        self.saved = text;
        Ok(())
    }

    /// Whether a node is declared here. Code can add others to a frame from a file.
    pub fn has(&self, node: &Address) -> bool {
        let Some((name, (root, _))) = node.name().ok().zip(self.parse().ok()) else { return false };
        ["nodes", "params"].iter().any(|section| find(&root, &[section, name]).is_some())
    }

    /// The keys of a node with their values, those of inner tables as `params.fade`. A parameter has one with no name.
    pub fn keys(&self, node: &str) -> Vec<(String, String)> {
        let Ok((root, draft)) = self.parse() else { return Vec::new() };
        let mut keys = Vec::from_iter(draft.get(&["params", node]).map(|value| (String::new(), value)));
        let own = find(&root, &["nodes", node]).and_then(|node| node.table().ok());
        for entry in own.iter().flat_map(|table| table.entries()) {
            let key = entry.key.as_str();
            match entry.value.table().ok().filter(|_| ["params", "inputs"].contains(&key)) {
                Some(inner) => keys.extend(inner.entries().iter().filter_map(|inner| {
                    Some((format!("{key}.{}", inner.key), draft.get(&["nodes", node, key, &inner.key])?))
                })),
                None => keys.extend(draft.get(&["nodes", node, key]).map(|value| (key.to_owned(), value))),
            }
        }
        keys
    }

    /// Its text as it would be after a change.
    pub fn changed(&self, change: &Change) -> Result<String> {
        let (root, mut draft) = self.parse()?;
        match change {
            Change::Set { node, key, value } if key.is_empty() => {
                draft.set(&["params", node.name()?], value)?
            }
            Change::Set { node, key, value } => {
                let keys = Vec::from_iter(["nodes", node.name()?].into_iter().chain(key.splitn(2, '.')));
                match value.trim() {
                    "" => _ = draft.remove(&keys),
                    value => draft.set(&keys, value)?,
                }
            }
            Change::Connect { from, node, input, old, .. } => {
                let (node, from) = (node.name()?, from.name()?);
                let mut holder = vec!["nodes", node];
                holder.extend(find(&root, &["nodes", node, "inputs", input]).map(|_| "inputs"));
                let own = [&holder[..], &[input]].concat();
                // An input that the file lists under another key, as a composite does its layers, is looked for in all.
                let cables = references(&root, if find(&root, &own).is_some() { &own } else { &holder });
                let old = old.as_ref().and_then(|old| old.name().ok());
                match cables.iter().find(|cable| Some(cable.1.as_str()) == old) {
                    Some((first, old)) => {
                        let beside = references(&root, &first[..=holder.len()]);
                        redirect(&mut draft, &beside, old, from)?;
                    }
                    None => draft.set(&own, &quoted(from))?,
                }
            }
            Change::Add { node, kind, keys } => {
                if find(&root, &["nodes", node]).is_some() {
                    return Err(wrong(format!("there is a node named `{node}` already")));
                }
                draft.set(&["nodes", node], &inline(kind, keys))?;
            }
            Change::Remove(node) => {
                let node = node.name()?;
                let first_input =
                    || Some(&find(&root, &["nodes", node, "inputs"])?.table().ok()?.entries().first()?.value);
                let source = find(&root, &["nodes", node, "input"]).or_else(first_input);
                if let Some(source) = source.and_then(|source| source.text().ok()) {
                    for section in ["nodes", "output", "outputs"] {
                        redirect(&mut draft, &references(&root, &[section]), node, source)?;
                    }
                }
                if !draft.remove(&["nodes", node]) {
                    return Err(wrong(format!("`{node}` is no node of this file")));
                }
            }
            Change::Output(node) => draft.set(&["output"], &quoted(node.name()?))?,
            Change::Switch(..) => {}
        }
        Ok(draft.text().as_str().into())
    }

    /// The text to look things up in, and to change.
    fn parse(&self) -> Result<(Table, Draft)> {
        let text = self.saved.rewritten(&self.text);
        Ok((Table::parse(&text)?, Draft::new(&text)?))
    }
}

/// The text of a graph file with one node, and the names outside it that the node reads, which are its inputs.
pub(super) fn of_one_node(
    domain: &str,
    kind: &str,
    keys: &str,
    is_outside: impl Fn(&str) -> bool,
) -> Result<(String, Vec<String>)> {
    let (node, mut inputs) = (inline(kind, keys), Vec::new());
    let alone = Table::parse(&Text::new("the new node", &format!("node = {node}")));
    for (_, name) in references(&alone.map_err(|error| wrong(error.message()))?, &["node"]) {
        if is_outside(&name) && !inputs.contains(&name) {
            inputs.push(name);
        }
    }
    let mut name = kind.trim().to_lowercase();
    while inputs.contains(&name) {
        name.push('_');
    }
    let mut draft = Draft::new(&Text::new("the new node", ""))?;
    draft.set(&["kind"], &quoted(domain))?;
    draft.set(&["output"], &quoted(&name))?;
    for input in &inputs {
        draft.set(&["inputs", input], "{}")?;
    }
    draft.set(&["nodes", &name], &node)?;
    Ok((draft.text().as_str().into(), inputs))
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

fn inline(kind: &str, keys: &str) -> String {
    let comma = if keys.trim().is_empty() { "" } else { ", " };
    format!("{{ type = {}{comma}{keys} }}", quoted(kind.trim()))
}

fn find<'a>(root: &'a Table, keys: &[impl AsRef<str>]) -> Option<&'a Value> {
    let (first, rest) = keys.split_first()?;
    rest.iter().try_fold(root.get(first.as_ref())?, |value, key| value.table().ok()?.get(key.as_ref()))
}

/// Makes those of the references that name one source name another.
fn redirect(draft: &mut Draft, references: &[Reference], old: &str, new: &str) -> Result<()> {
    for (keys, _) in references.iter().filter(|reference| reference.1 == old) {
        draft.set(keys, &quoted(new))?;
    }
    Ok(())
}

/// All that stand at or under these keys, in the order of the file.
fn references(root: &Table, keys: &[impl AsRef<str>]) -> Vec<Reference> {
    let start = Vec::from_iter(keys.iter().map(|key| key.as_ref().to_owned()));
    let (mut found, mut waiting) = (Vec::new(), Vec::from_iter(find(root, keys).map(|value| (start, value))));
    while let Some((keys, value)) = waiting.pop() {
        let under = |key: String| [&keys[..], &[key]].concat();
        if let Ok(table) = value.table() {
            let is_source = |key: &str, value: &Value| !(value.is_text() && NO_SOURCES.contains(&key));
            let sources = table.entries().iter().rev().filter(|entry| is_source(&entry.key, &entry.value));
            waiting.extend(sources.map(|entry| (under(entry.key.clone()), &entry.value)));
        } else if value.is_list() {
            let items = value.items().iter().enumerate().rev();
            waiting.extend(items.map(|(index, item)| (under(index.to_string()), item)));
        } else if let Ok(name) = value.text() {
            found.push((keys, name.into()));
        }
    }
    found
}
