use std::path::{Path, PathBuf};

use patchlight_files::{Files, Result, Value};

use super::{Address, Editable};
use crate::{Catalog, Key, Plan};

/// A graph that is in use, such as a playing patch or a frame. As an [`Editable`], it is changed as code would change it.
pub trait RunningGraph: Editable {
    /// Its plan as it is now.
    fn current_plan(&mut self) -> Result<Plan>;

    /// The node types that it can have.
    fn catalog(&self) -> Catalog;

    /// The values of a node that [`Change::Set`](super::Change::Set) can reach without a file.
    fn fields(&mut self, node: &Address) -> Vec<Field>;

    /// Whether a node is switched on, if it has a [switch](super::Change::Switch).
    fn is_switched_on(&mut self, _node: &Address) -> Option<bool> {
        None
    }

    /// The file that it was loaded from.
    fn source_file(&self) -> Option<(&Files, &Path)>;

    /// Loads that file again, as if it held `text`. After an error, all is as it was.
    fn reload_text(&mut self, text: &str) -> Result<()>;

    /// Whether it still follows its file once code has changed it.
    fn keeps_its_file(&self) -> bool;
}

/// One row of the form for a node.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// As in [`Change::Set`](super::Change::Set).
    pub key: String,
    /// None if it is left to its default.
    pub value: Option<Value>,
    /// What the node's type says about it.
    pub declared: Option<Key>,
}

impl Field {
    /// A row for `key`.
    pub fn new(key: &str, value: Option<Value>, declared: Option<&Key>) -> Self {
        Self { key: key.into(), value, declared: declared.cloned() }
    }
}

/// A graph file of one node. Including that is how a graph from code takes a [`Change::Add`](super::Change::Add).
#[derive(Debug)]
#[non_exhaustive]
pub struct LoneNode {
    /// The files that it was given, and this one.
    pub files: Files,
    /// Its path among those.
    pub path: PathBuf,
    /// Its `[inputs]`, each of which is to be fed by the node of that name.
    pub inputs: Vec<String>,
}

impl LoneNode {
    /// `keys` is the node's table. What that refers to becomes an input if `exists` says so, and is otherwise a mistake.
    pub fn new(catalog: &Catalog, files: &Files, keys: &Value, exists: impl Fn(&str) -> bool) -> Self {
        let mut inputs: Vec<String> = Vec::new();
        for reference in catalog.references(keys) {
            if exists(reference.target) && inputs.iter().all(|input| input != reference.target) {
                inputs.push(reference.target.into());
            }
        }
        let mut name = catalog.type_of(keys).map_or("node".into(), |description| description.name.clone());
        while inputs.contains(&name) {
            name.push('_');
        }
        let open = inputs.iter().map(|input| (input, Value::from_entries::<&str>([])));
        let text = format!(
            "kind = {}\noutput = {}\ninputs = {}\nnodes = {}\n",
            Value::from(catalog.kind),
            Value::from(name.as_str()),
            Value::from_entries(open),
            Value::from_entries([(&name, keys.clone())])
        );
        let path = PathBuf::from("<new node>");
        Self { files: files.with_draft(&path, &text), path, inputs }
    }
}
