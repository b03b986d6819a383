use std::fmt;
use std::path::Path;
use std::sync::Arc;

use patchlight_files::{Files, Result, Value, suggestion};

use super::loader::Loader;
use super::survey::Survey;
use super::{Catalog, Description, Key, KeyKind, Loading, NODE_LIMIT, SUBGRAPH, sharing};
use crate::{Edit, Node, NodeId, Subgraph};

type Build<N> = dyn Fn(&mut Loading<'_, N>) -> Result<Made<N>> + Send + Sync;
pub(super) type FromNumbers<N> = dyn Fn(&[f64]) -> Result<Node<N>, String> + Send + Sync;
type FromUnit<N> = dyn Fn(&Value, &mut Edit<N>) -> Result<NodeId> + Send + Sync;

pub(super) enum Made<N> {
    Node(Node<N>),
    Subgraph(Box<Subgraph<N>>),
}

/// How to make one type of node from the keys of its table in a file.
#[derive(Clone)]
pub struct Recipe<N> {
    pub(super) description: Arc<Description>,
    pub(super) includes: Option<&'static str>,
    pub(super) nodes: usize,
    pub(super) build: Arc<Build<N>>,
}

impl<N> Recipe<N> {
    /// `build` reads the node's settings. The loader then names the node, wires every input that has a key of
    /// the same name, and refuses the keys that nobody asked for.
    ///
    /// A name alone serves as the [`Description`] of a type that declares no keys.
    pub fn new(
        description: impl Into<Description>,
        build: impl Fn(&mut Loading<'_, N>) -> Result<Node<N>> + Send + Sync + 'static,
    ) -> Self {
        Self::with_build(description.into(), Arc::new(move |keys| build(keys).map(Made::Node)))
    }

    /// The same as [`Recipe::new`], for a type that is made of several nodes. A key replaces an input's default.
    pub fn subgraph(
        description: impl Into<Description>,
        build: impl Fn(&mut Loading<'_, N>) -> Result<Subgraph<N>> + Send + Sync + 'static,
    ) -> Self {
        let build = move |keys: &mut Loading<'_, N>| Ok(Made::Subgraph(Box::new(build(keys)?)));
        Self::with_build(description.into(), Arc::new(build))
    }

    fn with_build(description: Description, build: Arc<Build<N>>) -> Self {
        Self { description: Arc::new(description), includes: None, nodes: 1, build }
    }

    fn name(&self) -> &str {
        &self.description.name
    }

    /// Says that `key` holds the path of another graph file, which [`Loading::included`] loads.
    #[must_use]
    pub fn includes(self, key: &'static str) -> Self {
        Self { includes: Some(key), ..self }
    }

    /// Says how many nodes one of this type counts as against a file's limits, if it is made of several.
    #[must_use]
    pub fn counts_as(self, nodes: usize) -> Self {
        Self { nodes: nodes.clamp(1, NODE_LIMIT), ..self }
    }
}

/// The node types of one domain, and so all that is needed to read its graph files.
///
/// ```
/// # use patchlight_graph::*;
/// # use patchlight_files::Files;
/// # const NUMBER: PortType = PortType::new("number");
/// let total = || [Output::new("total", NUMBER)];
/// let sum = NodeType::new("sum", [Input::new("terms", NUMBER).many()], total());
/// let number = NodeType::new("number", [], total());
///
/// let mut registry = Registry::new("sheet");
/// registry.add(Recipe::new("sum", move |_| Ok(Node::new(&sum, 0.0))));
/// registry.constants(move |numbers| Ok(Node::new(&number, numbers.iter().sum())));
///
/// let text = "kind = 'sheet'\noutput = 'a'\n[nodes.a]\ntype = 'sum'\nterms = [1, 'b']";
/// let error = registry.load(&Files::embedded([("bill.toml", text)]), "bill.toml").unwrap_err();
/// assert!(error.to_string().starts_with("bill.toml:5:13: no node is named `b`"));
/// ```
#[derive(Clone)]
pub struct Registry<N> {
    pub(super) kind: &'static str,
    recipes: Vec<Recipe<N>>,
    pub(super) subgraph: Description,
    pub(super) shared: Vec<Key>,
    pub(super) constants: Option<Arc<FromNumbers<N>>>,
    pub(super) parameters: Option<Arc<FromNumbers<N>>>,
    pub(super) units: Vec<(Key, Arc<FromUnit<N>>)>,
    pub(super) joints: Option<Arc<dyn Fn() -> Node<N> + Send + Sync>>,
}

impl<N> Registry<N> {
    /// A registry for files that say `kind = "..."`, which so far knows only `subgraph`.
    pub fn new(kind: &'static str) -> Self {
        let numbers = KeyKind::list(KeyKind::NUMBER, 1..=usize::MAX);
        let subgraph = Description::new(SUBGRAPH, "another file's graph, with that file's outputs")
            .key(Key::new("path", KeyKind::Path, "a graph file of the same kind").required())
            .key(Key::new("inputs", KeyKind::map(KeyKind::Feed), "feeds that file's `[inputs]`"))
            .key(Key::new("params", KeyKind::map(numbers), "sets that file's `[params]`"))
            .outputs(&[]);
        let mut registry = Self {
            kind,
            recipes: Vec::new(),
            subgraph,
            shared: Vec::new(),
            constants: None,
            parameters: None,
            units: Vec::new(),
            joints: None,
        };
        registry.share(&sharing::keys());
        registry
    }

    /// Declares keys that every type has, and that the loader itself reads.
    fn share(&mut self, keys: &[Key]) {
        self.shared.extend_from_slice(keys);
        let recipes = self.recipes.iter_mut().map(|recipe| Arc::make_mut(&mut recipe.description));
        for description in recipes.chain([&mut self.subgraph]) {
            description.add_shared_keys(keys);
        }
    }

    /// Adds a node type, in place of any that has its name. Type names ignore letter case.
    pub fn add(&mut self, mut recipe: Recipe<N>) {
        Arc::make_mut(&mut recipe.description).add_shared_keys(&self.shared);
        self.recipes.retain(|other| !other.name().eq_ignore_ascii_case(recipe.name()));
        self.recipes.push(recipe);
    }

    /// Lets a number, or a list of only numbers, stand where a reference can. `make` gives its unnamed node.
    pub fn constants(&mut self, make: impl Fn(&[f64]) -> Result<Node<N>, String> + Send + Sync + 'static) {
        self.constants = Some(Arc::new(make));
    }

    /// Lets `{ key = value }` stand where a reference can. `make` adds unnamed nodes for it, and gives the last.
    pub fn unit(
        &mut self,
        key: Key,
        make: impl Fn(&Value, &mut Edit<N>) -> Result<NodeId> + Send + Sync + 'static,
    ) {
        self.units.retain(|unit| unit.0.name != key.name);
        self.units.push((key, Arc::new(make)));
    }

    /// Allows `[params]`. `make` gives the node for each entry, which then bears the entry's name.
    pub fn parameters(&mut self, make: impl Fn(&[f64]) -> Result<Node<N>, String> + Send + Sync + 'static) {
        self.parameters = Some(Arc::new(make));
    }

    /// Allows `onto` on nodes that have no input of that name.
    ///
    /// `make` gives a node that takes the shared value so far and the node's own, as [`Chains::link`] describes.
    ///
    /// [`Chains::link`]: crate::Chains::link
    pub fn joints(&mut self, make: impl Fn() -> Node<N> + Send + Sync + 'static) {
        self.joints = Some(Arc::new(make));
    }

    /// The names of the node types.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.recipes.iter().map(Recipe::name).chain([SUBGRAPH])
    }

    /// All that its files can say, for manuals and editors.
    pub fn catalog(&self) -> Catalog {
        let types = self.recipes.iter().map(|recipe| &*recipe.description).chain([&self.subgraph]);
        let units = self.units.iter().map(|unit| unit.0.clone());
        Catalog { kind: self.kind, types: types.cloned().collect(), units: units.collect() }
    }

    /// Reads a graph file and the files that it includes.
    ///
    /// The file's `[inputs]` are the subgraph's inputs, with any defaults connected, and its `output` or
    /// `[outputs]` are the outputs.
    pub fn load(&self, files: &Files, path: impl AsRef<Path>) -> Result<Subgraph<N>> {
        let survey = Survey::take(self, files, path.as_ref())?;
        Loader { registry: self, files, survey: &survey }.load(survey.document(files, path.as_ref())?)
    }

    /// The recipe that a `type` key names. A subgraph has none.
    pub(super) fn recipe(&self, type_key: &Value) -> Result<Option<&Recipe<N>>> {
        let name = type_key.text()?;
        match self.recipes.iter().find(|recipe| recipe.name().eq_ignore_ascii_case(name)) {
            None if !name.eq_ignore_ascii_case(SUBGRAPH) => {
                Err(type_key.error(format!("unknown node type `{name}`{}", suggestion(name, self.names()))))
            }
            found => Ok(found),
        }
    }
}

impl<N> fmt::Debug for Recipe<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Recipe").field(&self.name()).finish()
    }
}

impl<N> fmt::Debug for Registry<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Registry").field("kind", &self.kind).field("recipes", &self.recipes).finish()
    }
}
