//! A graph file under edit.

use std::path::{Path, PathBuf};

use patchlight_files::{Draft, Error, Files, Result, Table, Text, Value};

use super::{Address, Change, Editable, Field};
use crate::{Catalog, Key, KeyKind};

/// A graph file under edit, whose comments, layout and line ends stay. It needs the feature `editor`.
///
/// It only writes what it is told. A [`Session`](super::Session) also has the graph check that, and play it.
#[derive(Debug)]
pub struct Document {
    files: Files,
    path: PathBuf,
    catalog: Catalog,
    /// What the file held when it was last read or written.
    saved: Text,
    text: Text,
}

impl Document {
    /// Reads a file whose node types are in `catalog`.
    pub fn open(files: &Files, path: impl AsRef<Path>, catalog: Catalog) -> Result<Self> {
        // Reading through the graph's own list would hide a save from whoever watches it.
        let (files, path) = (files.fork(), path.as_ref().to_owned());
        let saved = files.read_text(&path)?;
        Ok(Self { files, path, catalog, text: saved.clone(), saved })
    }

    /// The file's path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its text with all changes.
    pub fn text(&self) -> &str {
        self.text.as_str()
    }

    /// Whether that is what was last read or written.
    pub fn is_saved(&self) -> bool {
        self.text() == self.saved.as_str()
    }

    /// Whether something else has written the file since.
    pub fn is_outdated(&self) -> bool {
        self.files.read_text(&self.path).is_ok_and(|now| now.as_str() != self.saved.as_str())
    }

    /// Writes the file, unless it is [outdated](Self::is_outdated).
    pub fn save(&mut self) -> Result<()> {
        if self.is_outdated() {
            return Err(Error::in_file(
                &self.path,
                "it has changed on disk; revert your changes to follow it",
            ));
        }
        self.text.save(self.files.on_disk(&self.path)?)?;
        self.saved = self.text.clone();
        Ok(())
    }

    /// Whether a node or a parameter is declared here.
    pub fn has(&self, node: &Address) -> bool {
        self.fields(node).is_some()
    }

    /// Every key that a node has or could have, if it is declared here. Each entry of a table such as `params` is a
    /// field of its own, `params.fade`.
    pub fn fields(&self, node: &Address) -> Option<Vec<Field>> {
        let (root, name) = (Table::parse(&self.text).ok()?, node.name().ok()?);
        if let Some(value) = find(&root, &["params", name]) {
            return Some(vec![Field::new("", Some(value.clone()), None)]);
        }
        let node = find(&root, &["nodes", name])?;
        let (table, keys) = (node.table().ok()?, self.catalog.type_of(node).map_or(&[][..], |it| &it.keys));
        let undeclared = table.entries().iter().filter(|entry| keys.iter().all(|key| key.name != entry.key));
        let mut fields =
            Vec::from_iter(undeclared.map(|it| Field::new(&it.key, Some(it.value.clone()), None)));
        for key in keys {
            let KeyKind::Map(kind) = &key.kind else {
                fields.push(Field::new(key.name, table.get(key.name).cloned(), Some(key)));
                continue;
            };
            let inner = Key::new(key.name, (**kind).clone(), key.help);
            for entry in table.section(key.name).unwrap_or_default() {
                fields.push(Field::new(
                    &format!("{}.{}", key.name, entry.key),
                    Some(entry.value.clone()),
                    Some(&inner),
                ));
            }
        }
        Some(fields)
    }

    /// Makes a change, if `check` has no objection to the new text.
    pub(super) fn apply_if(
        &mut self,
        change: &Change,
        check: impl FnOnce(&str) -> Result<()>,
    ) -> Result<Change> {
        let text = self.changed(change)?;
        check(text.as_str())?;
        Ok(Change::restore(std::mem::replace(&mut self.text, text)))
    }

    fn changed(&self, change: &Change) -> Result<Text> {
        let (root, mut draft) = (Table::parse(&self.text)?, Draft::new(&self.text)?);
        let table_of = |name: &str| {
            find(&root, &["nodes", name])
                .ok_or_else(|| Error::new(format!("`{name}` is no node of this file")))
        };
        match change {
            Change::Set { node, key, value } => {
                let mut keys = vec!["params", node.name()?];
                if !key.is_empty() {
                    table_of(node.name()?)?;
                    keys = Vec::from_iter(["nodes", node.name()?].into_iter().chain(key.splitn(2, '.')));
                }
                match value {
                    Some(value) => draft.set(&keys, &value.to_string())?,
                    None => _ = draft.remove_leaving_comments(&keys, true),
                }
            }
            Change::Connect { from, node, input, old, .. } => {
                let old = old.as_ref().and_then(|old| old.name().ok());
                let path = self.place_of_cable(table_of(node.name()?)?, input, old)?;
                draft.set(&in_node(node.name()?, &path), &quoted(from.name()?))?;
            }
            Change::Add { name, keys, .. } => {
                if ["nodes", "params", "inputs"].iter().any(|section| find(&root, &[section, name]).is_some())
                {
                    return Err(Error::new(format!("there is a node named `{name}` already")));
                }
                draft.set(&["nodes", name], &keys.to_string())?;
            }
            Change::Remove(node) => {
                let name = node.name()?;
                if let Some(source) = self.main_source(table_of(name)?) {
                    for keys in self.readers(&root, name) {
                        draft.set(&keys, &quoted(source))?;
                    }
                }
                draft.remove_leaving_comments(&["nodes", name], false);
            }
            Change::Output(node) => {
                let first = root.section("outputs")?.first();
                let keys = first.map_or(vec!["output"], |first| vec!["outputs", &first.key]);
                draft.set(&keys, &quoted(node.name()?))?;
            }
            Change::Switch(..) => return Err(Error::new("a file has no switches")),
            Change::Restore(snapshot) => return snapshot.state().cloned(),
        }
        Ok(draft.text())
    }

    /// Where in a node's table the cable from `old` to `input` is written, or else where a new one belongs.
    fn place_of_cable(&self, node: &Value, input: &str, old: Option<&str>) -> Result<Vec<String>> {
        let mut own = Vec::from_iter(input.splitn(2, '.').map(String::from));
        let is_written = |keys: &[&str]| node.table().is_ok_and(|table| find(table, keys).is_some());
        if let Some(holder) = ["inputs", "buffers"].into_iter().find(|holder| is_written(&[holder, input])) {
            own.insert(0, holder.into());
        }
        // An input may stand under another name, as a composite's do in `layers`.
        let is_named = is_written(&Vec::from_iter(own.iter().map(String::as_str)));
        let mut cables = self.catalog.references(node);
        cables.retain(|cable| !is_named || cable.path.starts_with(&own));
        // A first output may be written with its name or without.
        let same_node =
            |target: &str| old.is_some_and(|old| target.split('.').next() == old.split('.').next());
        let alike = Vec::from_iter(cables.iter().filter(|cable| same_node(cable.target)));
        match (cables.iter().rfind(|cable| Some(cable.target) == old), &alike[..]) {
            (Some(cable), _) | (None, &[cable]) => Ok(cable.path.clone()),
            _ if is_named && cables.len() > 1 => Err(Error::new(format!(
                "`{input}` has several cables, and the one to replace is not among them"
            ))),
            _ => Ok(own),
        }
    }

    /// What a node works on, as opposed to what only sets it.
    fn main_source<'a>(&'a self, node: &'a Value) -> Option<&'a str> {
        // The past cannot stand for the present.
        let references = self.catalog.references(node).into_iter();
        let mut references = references.filter(|it| it.path.last().is_some_and(|last| last != "previous"));
        let main = references
            .find(|it| *it.kind == KeyKind::Source || ["input", "inputs"].contains(&&*it.path[0]))?;
        // One of a sum cannot stand for all of it.
        let is_summed = *main.kind == KeyKind::Feed && main.path.last()?.parse::<usize>().is_ok();
        (!is_summed).then_some(main.target)
    }

    /// The keys, from the top of the file, of every reference to `name`.
    fn readers(&self, root: &Table, name: &str) -> Vec<Vec<String>> {
        let (mut found, names_it) =
            (Vec::new(), |target: &str| target.strip_suffix(".out").unwrap_or(target) == name);
        for node in root.section("nodes").unwrap_or_default() {
            let references = self.catalog.references(&node.value).into_iter();
            found.extend(references.filter(|it| names_it(it.target)).map(|it| in_node(&node.key, &it.path)));
        }
        let outputs = root.section("outputs").unwrap_or_default().iter();
        for keys in outputs.map(|output| vec!["outputs", &output.key]).chain([vec!["output"]]) {
            if find(root, &keys).is_some_and(|value| value.text().is_ok_and(names_it)) {
                found.push(keys.into_iter().map(String::from).collect());
            }
        }
        found
    }
}

impl Editable for Document {
    fn apply(&mut self, change: &Change) -> Result<Change> {
        self.apply_if(change, |_| Ok(()))
    }
}

fn in_node(name: &str, path: &[String]) -> Vec<String> {
    [&["nodes".into(), name.into()], path].concat()
}

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

fn find<'a>(root: &'a Table, keys: &[&str]) -> Option<&'a Value> {
    let (first, rest) = keys.split_first()?;
    rest.iter().try_fold(root.get(first)?, |value, key| value.table().ok()?.get(key))
}
