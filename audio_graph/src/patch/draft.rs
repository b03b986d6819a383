//! The graphs behind a [`Patch`](super::Patch).

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashMap;
use patchlight_files::{Files, suggestion};
use patchlight_graph::{Edit, Graph, Node, NodeId, NodeRef, NodeType, Output, Subgraph};

use super::feed::{Feed, Origin};
use super::outlet::{Outlet, Which};
use super::voice::OpenVoice;
use crate::arithmetic::{Gain, Sink};
use crate::handles::Key;
use crate::unit::{Dsp, Sheet, Unit, retime, types};
use crate::{Error, IntoNode, NodeTypes, Result};

/// The rate that nodes are described for until an engine says otherwise.
pub(crate) const NOMINAL_RATE: u32 = 48_000;

/// A node and the index of one of its outputs.
pub(crate) type Source = (NodeId, usize);

#[derive(Clone)]
pub(crate) struct Draft {
    pub outer: Sheet,
    /// While this is there, new nodes go into it.
    pub(super) voice: Option<OpenVoice>,
    pub rate: u32,
    pub error: Option<Error>,
    /// Where it was loaded from, unless code has edited it since it began to play.
    pub file: Option<Arc<(NodeTypes, Files, PathBuf)>>,
    /// What it offers when it is embedded, with what it plays first. While it has named none, this is empty.
    pub outputs: Arc<[(String, Source)]>,
    /// The nodes that handles stand for. It may be behind the graph, and is checked when used.
    keys: Arc<HashMap<Key, NodeId>>,
    /// The one that was added last, which is the likeliest to be asked for.
    newest: Option<NodeId>,
    /// The last node made of each type name. The next one is usually the same, and shares it.
    latest: HashMap<&'static str, (Arc<Dsp>, NodeType)>,
}

/// Adds an output node to a graph.
pub(crate) fn sheet(graph: Graph<Unit>) -> Sheet {
    let mut graph = Edit::new(graph);
    let output =
        graph.add(Dsp::new(Sink, NOMINAL_RATE).into_node()).expect("an unnamed sink is always admitted");
    Sheet { graph, output }
}

pub(super) fn finite(number: f32) -> Result<f32> {
    if number.is_finite() {
        Ok(number)
    } else {
        Err(Error::Invalid(format!("{number} cannot feed an inlet")))
    }
}

impl Default for Draft {
    fn default() -> Self {
        Self::new(sheet(Graph::new()))
    }
}

impl Draft {
    pub fn new(outer: Sheet) -> Self {
        let (outputs, keys, latest) = Default::default();
        Self {
            outer,
            voice: None,
            rate: NOMINAL_RATE,
            error: None,
            file: None,
            outputs,
            keys,
            newest: None,
            latest,
        }
    }

    /// The voice that is being built, or else the patch.
    pub(super) fn current(&mut self) -> &mut Sheet {
        self.voice.as_mut().map_or(&mut self.outer, |voice| &mut voice.sheet)
    }

    /// The graph that a node is in.
    pub(super) fn home(&mut self, node: NodeId) -> Result<&mut Edit<Unit>> {
        match &mut self.voice {
            Some(voice) if voice.sheet.graph.node(node).is_ok() => Ok(&mut voice.sheet.graph),
            _ if self.outer.graph.node(node).is_ok() => Ok(&mut self.outer.graph),
            _ => Err(foreign()),
        }
    }

    pub fn add(&mut self, node: Node<Unit>) -> Result<NodeId> {
        Ok(self.current().graph.add(node)?)
    }

    pub(super) fn add_outside(&mut self, name: &str, node: Node<Unit>) -> Result<NodeId> {
        let id = self.outer.graph.add(node.named(name))?;
        self.newest = Some(id);
        if let Some(keys) = Arc::get_mut(&mut self.keys) {
            keys.insert(Key::of(name), id);
        }
        Ok(id)
    }

    pub fn add_dsp<Kind>(&mut self, node: impl IntoNode<Kind>) -> Result<NodeId> {
        let node = self.dsp_node(node);
        self.add(node)
    }

    pub(super) fn dsp_node<Kind>(&mut self, node: impl IntoNode<Kind>) -> Node<Unit> {
        let dsp = Dsp::new(node, self.rate);
        let name = dsp.spec.name;
        if !self.latest.get(name).is_some_and(|(latest, _)| latest.is_like(&dsp)) {
            let node_type = dsp.node_type();
            self.latest.insert(name, (Arc::new(dsp), node_type));
        }
        let (dsp, node_type) = &self.latest[name];
        Node::new(node_type, Unit::Dsp(dsp.clone())).detail(&dsp.spec.detail)
    }

    /// Looks in the open voice first.
    pub fn find(&self, name: &str) -> Result<NodeId> {
        let current = &self.voice.as_ref().map_or(&self.outer, |voice| &voice.sheet).graph;
        match self.outer.graph.named(name) {
            Some(outside) => Ok(current.named(name).unwrap_or(outside)),
            None => find(current, name),
        }
    }

    pub fn locate(&self, outlet: &Outlet) -> Result<Source> {
        match &outlet.0 {
            Which::Named(name) => match name.split_once('.') {
                Some((name, outlet)) => self.outlet(self.find(name)?, outlet),
                None => Ok((self.find(name)?, 0)),
            },
            &Which::Numbered(id, index) => match self.node(id)? {
                node if index < node.node_type().outputs().len() => Ok((id, index)),
                node => Err(Error::Invalid(format!("{node} has no outlet number {index}"))),
            },
        }
    }

    pub(super) fn outlet(&self, node: NodeId, name: &str) -> Result<Source> {
        let node = self.node(node)?;
        let index = node.node_type().output_index(name).ok_or_else(|| {
            let hint = suggestion(name, node.node_type().outputs().iter().map(Output::name));
            Error::Invalid(format!("{node} has no outlet `{name}`{hint}"))
        })?;
        Ok((node.id(), index))
    }

    fn node(&self, id: NodeId) -> Result<NodeRef<'_>> {
        let in_voice = self.voice.as_ref().and_then(|voice| voice.sheet.graph.node(id).ok());
        in_voice.or_else(|| self.outer.graph.node(id).ok()).ok_or_else(foreign)
    }

    /// Adds a graph from a file, whose nodes are described for the nominal rate.
    pub fn include(&mut self, name: &str, part: Subgraph<Unit>) -> Result<NodeId> {
        let rate = self.rate;
        let graph = &mut self.current().graph;
        let node = graph.add_subgraph(name, part)?;
        retime(graph, rate).map(|()| node)
    }

    /// The node that a handle stands for.
    pub(super) fn by_key(&mut self, key: Key) -> Result<NodeId> {
        let graph = &self.outer.graph;
        let is_current =
            |id: &NodeId| graph.node(*id).is_ok_and(|node| node.name().map(Key::of) == Some(key));
        if let Some(id) = self.newest.filter(is_current) {
            return Ok(id);
        }
        if !self.keys.get(&key).is_some_and(is_current) {
            self.keys =
                Arc::new(graph.nodes().filter_map(|node| Some((Key::of(node.name()?), node.id()))).collect());
        }
        let missing = || Error::Invalid("a handle is used in a patch that has no node of its name".into());
        self.keys.get(&key).copied().ok_or_else(missing)
    }

    /// The output that a feed stands for. A number gets a node of its own.
    pub fn source(&mut self, feed: Feed) -> Result<Source> {
        match feed.0 {
            Origin::Output(source) => Ok(source),
            Origin::Handle(key) => Ok((self.by_key(key)?, 0)),
            Origin::Number(number) => {
                let node = Node::new(&types::NUMBER, Unit::Number(finite(number)?));
                Ok((self.add(node.detail(number.to_string()))?, 0))
            }
            Origin::Beats(beats) => {
                let length = self.outer.graph.add(Node::new(&types::BEAT_LENGTH, Unit::BeatLength))?;
                let product = self.add_dsp(Gain)?;
                self.connect(Feed(Origin::Output((length, 0))), (product, 0), false)?;
                self.connect(beats.into(), (product, 1), false)?;
                Ok((product, 0))
            }
        }
    }

    /// Adds an edge. One from the patch into the open voice goes through an input of the instrument.
    pub fn connect(&mut self, feed: Feed, to: (NodeId, usize), delayed: bool) -> Result<()> {
        let outside = self.outer.graph.node(to.0).is_ok();
        let hidden = if outside { self.voice.take() } else { None };
        let outcome = self.source(feed).and_then(|mut from| {
            if let (Some(voice), Ok(node)) = (&mut self.voice, self.outer.graph.node(from.0)) {
                from = (voice.import(node, from.1)?, 0);
            }
            let graph = &mut self.current().graph;
            graph.node(from.0).and(graph.node(to.0)).map_err(|_| foreign())?;
            Ok(if delayed { graph.connect_delayed(from, to) } else { graph.connect(from, to) }?)
        });
        self.voice = self.voice.take().or(hidden);
        outcome
    }

    /// The index of a node's input, or an error that suggests the nearest.
    pub(super) fn input(&mut self, node: NodeId, name: &str) -> Result<(NodeId, usize)> {
        let node = self.home(node)?.node(node)?;
        let index = node.node_type().input_index(name).ok_or_else(|| {
            let hint = suggestion(name, node.node_type().inputs().iter().map(|input| input.name()));
            Error::Invalid(format!("{node} has no inlet `{name}`{hint}"))
        })?;
        Ok((node.id(), index))
    }

    pub(super) fn set_output(&mut self, feed: Feed) -> Result<()> {
        let Sheet { graph, output } = self.current();
        let output = *output;
        graph.disconnect_all(output)?;
        self.connect(feed, (output, 0), false)
    }
}

fn find(graph: &Graph<Unit>, name: &str) -> Result<NodeId> {
    let is_poly =
        |outer: &&str| matches!(graph.named(outer).and_then(|node| graph.payload(node)), Some(Unit::Poly(_)));
    match name.rsplit_once('/').map(|(outer, _)| outer).filter(is_poly) {
        Some(poly) => Err(Error::Invalid(format!(
            "`{name}` is inside the voices of `{poly}`, which only `edit_voice` reaches"
        ))),
        None => Ok(graph.find(name)?),
    }
}

fn foreign() -> Error {
    Error::Invalid(
        "a signal is used outside the patch or voice that made it, or after its node was removed".into(),
    )
}
