//! Patches in files.

mod listing;
pub(crate) mod loaded;
mod poly;
mod units;

use std::fmt;
use std::path::Path;
use std::sync::Mutex;

use patchlight_files::Files;
use patchlight_graph::{Catalog, Description, KeyKind, Node, NodeKeys, Plan, Recipe, Registry, Subgraph};

pub(crate) use self::listing::InletHelp;
pub use self::listing::Listing;
use crate::arithmetic::Mix;
use crate::patch::{Draft, NOMINAL_RATE, sheet};
use crate::unit::{Dsp, Sheet, Unit, types};
use crate::{IntoNode, Patch, Result, Signal};

/// The node types that patch files can use. Add your own to the built-in ones.
///
/// ```
/// # use patchlight_audio::*;
/// # use patchlight_files::Files;
/// let longest = Key::new("longest", KeyKind::Number(1.0..=60.0), "its longest time").unit("s").default(10);
/// let canyon = Listing::of(nodes::Delay::default(), "a long delay").named("canyon").key(longest);
/// let types = NodeTypes::new()
///     .with(canyon, |keys| Ok(nodes::Delay::within(0.0..=keys.value("longest")?.number()? as f32)));
///
/// let text = "kind = 'audio'\noutput = 'a'\nnodes.a = { type = 'canyon', input = 0.5 }";
/// let files = Files::embedded([("a.toml", text)]);
/// let patch = Patch::load_with(&files, "a.toml", &types)?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct NodeTypes {
    registry: Registry<Unit>,
}

impl NodeTypes {
    /// The built-in node types.
    pub fn new() -> Self {
        let total = |numbers: &[f64]| match numbers.iter().sum::<f64>() as f32 {
            total if total.is_finite() => Ok(total),
            _ => Err("the sum is too large".to_owned()),
        };
        let mut registry = Registry::new("audio");
        registry.constants(move |numbers| Ok(Node::new(&types::NUMBER, Unit::Number(total(numbers)?))));
        registry.parameters(move |numbers| match numbers {
            [_] => Ok(Node::new(&types::PARAM, Unit::Param(total(numbers)?))),
            _ => Err("a parameter of a patch is one number".into()),
        });
        registry.joints(|| Dsp::new(Mix, NOMINAL_RATE).into_node());
        units::register(&mut registry);
        let mut node_types = Self { registry };
        poly::register(&mut node_types);
        crate::nodes::register(&mut node_types);
        node_types
    }

    /// Adds a node type, in place of any of its name. `make` reads the keys that are not inlets.
    ///
    /// If the description declares none but inlets, `make` may ask for any.
    #[must_use]
    pub fn with<Kind, T: IntoNode<Kind>>(
        mut self,
        mut description: Description,
        make: impl Fn(&mut NodeKeys<'_>) -> Result<T> + Send + Sync + 'static,
    ) -> Self {
        description.is_open |= description.keys.iter().all(|key| key.kind == KeyKind::Feed);
        self.add(description, move |keys| {
            make(keys).map_err(|error| match error {
                crate::Error::File(error) => error,
                other => keys.location().error(other.to_string()),
            })
        });
        self
    }

    pub(crate) fn add<Kind, T: IntoNode<Kind>>(
        &mut self,
        description: Description,
        make: impl Fn(&mut NodeKeys<'_>) -> patchlight_files::Result<T> + Send + Sync + 'static,
    ) {
        // Most nodes of a type are alike, and then share one description.
        let latest: Mutex<Option<(Dsp, Node<Unit>)>> = Mutex::default();
        let recipe = Recipe::new(description, move |keys| {
            let dsp = Dsp::new(make(keys)?, NOMINAL_RATE);
            let Ok(mut latest) = latest.lock() else { return Ok(dsp.into_node()) };
            latest.take_if(|latest| !latest.0.is_like(&dsp));
            Ok(latest.get_or_insert_with(|| (dsp.at_rate(NOMINAL_RATE), dsp.into_node())).1.clone())
        });
        self.registry.add(recipe);
    }

    /// Adds a node type that has no keys but its inlets.
    pub(crate) fn add_plain<Kind>(
        &mut self,
        node: impl IntoNode<Kind> + Clone + Send + Sync + 'static,
        summary: &'static str,
        inlets: &[InletHelp],
    ) {
        self.add(Listing::of(node.clone(), summary).explain(inlets), move |_| Ok(node.clone()));
    }

    /// The description of every node type, and all else that a patch file can say.
    pub fn catalog(&self) -> Catalog {
        self.registry.catalog()
    }

    /// Compiles a patch file that may be only a part: a voice, or a subgraph whose inputs nothing feeds.
    pub fn plan(&self, files: &Files, path: impl AsRef<Path>) -> Result<Plan> {
        let part = self.load(files, path)?;
        let inputs = part.inputs().to_vec();
        let mut sheet = plug_in(part)?;
        for input in inputs {
            if sheet.graph.edges_into(input)?.is_empty() {
                let name = sheet.graph.node(input)?.name().unwrap_or_default().to_owned();
                let silence = sheet
                    .graph
                    .add(Node::new(&types::NUMBER, Unit::Number(0.0)).detail(format!("({name})")))?;
                sheet.graph.connect(silence, input)?;
            }
        }
        Patch::from(Draft::new(sheet)).plan()
    }

    fn load(&self, files: &Files, path: impl AsRef<Path>) -> patchlight_files::Result<Subgraph<Unit>> {
        loaded::during(|| self.registry.load(files, path))
    }
}

/// Connects a file's first output to an output node.
fn plug_in(part: Subgraph<Unit>) -> patchlight_graph::Result<Sheet> {
    let first = part.outputs().next().map(|(_, port)| port);
    let mut sheet = sheet(part.into_graph());
    first.map_or(Ok(()), |port| sheet.graph.connect(port, sheet.output))?;
    Ok(sheet)
}

impl Patch {
    /// Reads a patch file and all the files that it names. [`Audio::reload`](crate::Audio::reload) reads them again.
    pub fn load(files: &Files, path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(files, path, &NodeTypes::new())
    }

    /// As [`load`](Self::load), for a file that may use further types of node.
    pub fn load_with(files: &Files, path: impl AsRef<Path>, types: &NodeTypes) -> Result<Self> {
        let part = types.load(files, &path)?;
        let mut outputs = Vec::from_iter(part.outputs().map(|(name, source)| (name.to_owned(), source)));
        let mut draft = Draft::new(plug_in(part)?);
        if let Some(first) = outputs.first_mut() {
            first.1 = (draft.outer.output, 0);
        }
        draft.outputs = outputs.into();
        draft.file = Some(std::sync::Arc::new((types.clone(), files.clone(), path.as_ref().into())));
        Ok(draft.into())
    }

    /// Adds a patch file as a subgraph. Feed its `[inputs]` with [`Signal::with`].
    ///
    /// ```
    /// # use patchlight_audio::*;
    /// let text = "kind = 'audio'\noutput = 'a'\ninputs.dry = {}\nnodes.a = { type = 'gain', input = 'dry', gain = 3 }";
    /// let (patch, files) = (Patch::new(), Files::embedded([("louder.toml", text)]));
    /// patch.output(patch.include("louder", &files, "louder.toml").with("dry", 0.25));
    /// assert_eq!(Audio::detached(patch, 44_100)?.1.render(1), [0.75]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn include(&self, name: &str, files: &Files, path: impl AsRef<Path>) -> Signal<'_> {
        self.include_with(name, files, path, &NodeTypes::new())
    }

    /// As [`include`](Self::include), for a file that may use further types of node.
    pub fn include_with(
        &self,
        name: &str,
        files: &Files,
        path: impl AsRef<Path>,
        types: &NodeTypes,
    ) -> Signal<'_> {
        self.signal_from(|draft| Ok((draft.include(name, types.load(files, path)?)?, 0)))
    }
}

impl Default for NodeTypes {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for NodeTypes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.registry.names()).finish()
    }
}
