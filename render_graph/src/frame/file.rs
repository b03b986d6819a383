//! Frames from `kind = "render"` files.

use std::collections::HashMap;
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use patchlight_files::{Files, Location};
use patchlight_graph::{Chains, Edit, Graph, Input, Node, NodeId, NodeRef, PortType, Subgraph};

use super::payload::Payload;
use super::wiring::Outlet;
use super::{BELOW, Frame, Member, NodeTypes, Origin, recipes};
use crate::renderable::{Entry, fresh_stamp};
use crate::{Canvas, Error, Image, Result};

type Read = fn(&mut Frame, &Path, &NodeTypes) -> Result<()>;

/// The graph of a file, which the renderables from code are added to.
#[derive(Clone, Debug, Default)]
pub(super) struct Loaded {
    /// Reads it again. As a pointer, it keeps the loader out of programs that load no frame.
    read: Option<Read>,
    path: PathBuf,
    pub types: NodeTypes,
    /// Its addresses start inside the frame.
    graph: Graph<Payload>,
    pub inputs: Vec<NodeId>,
    pub outputs: Vec<(String, Outlet)>,
    pub chains: Chains,
}

impl Loaded {
    /// A copy of the graph for the frame that `address` leads to.
    pub fn graph_at(&self, address: &[usize]) -> Graph<Payload> {
        let mut graph = self.graph.clone();
        for node in self.graph.nodes() {
            if let Some(Payload::Member(inner)) = graph.payload_mut(node.id()) {
                *inner = [address, inner].concat();
            }
        }
        graph
    }
}

impl Frame {
    /// Reads a frame file and all the files that it names, and [checks](Self::check) them.
    ///
    /// Code can [set](Self::set) its `[params]`, [find](Self::find) its nodes, and add renderables that read them.
    ///
    /// ```
    /// # use patchlight_render::*;
    /// let text = "kind = 'render'\noutput = 'a'\n[nodes.a]\ntype = 'shader'\npath = 'a.wgsl'";
    /// let wgsl = "@fragment\nfn main(pixel: Pixel) -> @location(0) vec4f {\n    return nowhere;\n}";
    /// let files = patchlight_files::Files::embedded([("frame.toml", text), ("a.wgsl", wgsl)]);
    /// let error = Frame::load(&files, "frame.toml").unwrap_err();
    /// assert!(error.to_string().starts_with("a.wgsl:3:12: "));
    /// ```
    pub fn load(files: &Files, path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(files, path, &NodeTypes::new())
    }

    /// As [`load`](Self::load), for a file that may use further types of node.
    pub fn load_with(files: &Files, path: impl AsRef<Path>, types: &NodeTypes) -> Result<Self> {
        let mut frame = Self::with_files(files);
        frame.read_file(path.as_ref(), types)?;
        frame.check().map(|()| frame)
    }

    /// Reads the frame's own file, shaders, images and tables again, as one [transaction](Self::edit).
    ///
    /// A node that keeps its name and type keeps its handles and previous frames. One from a file gets the file's
    /// parameters again, and a canvas keeps what code gave it: its marks, cameras and fonts.
    pub fn reload(&mut self) -> Result<()> {
        self.edit(Self::read_again)
    }

    /// The file that it was loaded from.
    pub fn file(&self) -> Option<(&Files, &Path)> {
        self.loaded.as_ref().map(|loaded| (&self.files, loaded.path.as_path()))
    }

    /// [Reloads](Self::reload) it as if its file held `text`.
    pub fn reload_as(&mut self, text: &str) -> Result<()> {
        let (files, path) =
            self.file().ok_or_else(|| Error::invalid("the frame was not loaded from a file"))?;
        let draft = files.with_draft(path, text);
        self.edit(|frame| {
            let files = mem::replace(&mut frame.files, draft);
            frame.read_again().map(|()| frame.files = files)
        })
    }

    fn read_again(&mut self) -> Result<()> {
        for member in self.members.iter_mut().flatten().filter(|member| member.origin == Origin::Code) {
            member.entry.0.forget();
            member.entry.0.frame_mut().map(Self::read_again).transpose()?;
        }
        self.edition = fresh_stamp();
        match self.loaded.clone().as_deref() {
            Some(Loaded { read: Some(read), path, types, .. }) => read(self, path, types),
            _ => Ok(()),
        }
    }

    /// Puts a file's nodes in the place of those that were read before.
    fn read_file(&mut self, path: &Path, types: &NodeTypes) -> Result<()> {
        let assets = recipes::SharedAssets::new();
        let subgraph = recipes::registry(types, &assets).load(&self.files, path)?;
        let textures = assets.lock().decode_pictures(&self.files)?;
        let inputs = subgraph.inputs().to_vec();
        let outputs = subgraph.outputs().map(|(name, outlet)| (name.to_owned(), outlet)).collect();

        let mut places = HashMap::new();
        for (index, member) in self.members.iter_mut().enumerate() {
            let Some(old) = member.take_if(|member| member.origin == Origin::File) else { continue };
            let identity = (old.entry.name().to_owned(), old.entry.as_any().type_id());
            self.vacant.extend(places.insert(identity, (index, old)).map(|(index, _)| index));
        }
        let chains = subgraph.chains().clone();
        let mut graph = subgraph.into_graph();
        for id in graph.nodes().map(NodeRef::id).collect::<Vec<_>>() {
            let name = graph.node(id)?.name().unwrap_or_default().to_owned();
            let Some(payload) = graph.payload_mut(id) else { continue };
            *payload = match mem::replace(payload, Payload::Blank) {
                Payload::Unplaced(mut entry) => {
                    entry.declaration_mut().name.clone_from(&name);
                    if let Some(image) = entry.get_mut::<Image>() {
                        image.take_decoded(&textures);
                    }
                    let index = match places.remove(&(name, entry.as_any().type_id())) {
                        Some((index, old)) => {
                            let entry = carried_over(old.entry, entry);
                            self.members[index] = Some(Member { entry, ..old });
                            index
                        }
                        None => self.insert(entry, Origin::File).0,
                    };
                    Payload::member(&[], index)
                }
                joint => joint,
            };
        }
        self.vacant.extend(places.into_values().map(|(index, _)| index));
        // A switch goes with its node.
        self.off = mem::take(&mut self.off).into_iter().filter(|name| self.has_node(name)).collect();
        self.loaded = Some(Arc::new(Loaded {
            read: Some(Self::read_file),
            path: path.into(),
            types: types.clone(),
            graph,
            inputs,
            outputs,
            chains,
        }));
        Ok(())
    }

    /// An effect's frame as a part of a file's graph. Its nodes carry their renderables until that is loaded, and
    /// their mistakes are at `location`.
    pub(super) fn into_file_part(mut self, location: &Location) -> Result<Subgraph<Payload>> {
        let wired = self.wire(&[], usize::MAX)?;
        let (graph, mut edit, mut moved) = (wired.graph(), Edit::default(), HashMap::new());
        for node in graph.nodes().filter(|node| node.name() != Some(BELOW)) {
            let member = match graph.payload(node.id()) {
                Some(Payload::Member(address)) => {
                    address.first().and_then(|&index| self.members[index].take())
                }
                _ => None,
            };
            let copy = match member {
                Some(member) => Node::new(node.node_type(), Payload::Unplaced(member.entry)),
                None => Node::relay(Input::new("input", PortType::ANY)),
            };
            moved.insert(node.id(), edit.add(copy.named(node.name().unwrap_or_default()).at(location))?);
        }
        for node in graph.nodes() {
            for input in 0..node.node_type().inputs().len() {
                for edge in graph.edges_into((node.id(), input))? {
                    edit.connect((moved[&edge.from.0], edge.from.1), (moved[&node.id()], input))?;
                }
            }
        }
        let mut inputs = wired.inputs().iter().filter_map(|relay| moved.get(relay).copied());
        let part = inputs.try_fold(Subgraph::new(edit.commit()?), Subgraph::input)?;
        let mut outputs = wired.outputs();
        Ok(outputs
            .try_fold(part, |part, (name, (node, output))| part.output(name, (moved[&node], output)))?)
    }
}

/// What a node is after a reload: the `new` one, but for a canvas that code fills.
fn carried_over(mut old: Entry, new: Entry) -> Entry {
    let is_filled_by_code = old.declaration().is_filled_by_code && new.declaration().is_filled_by_code;
    match old.get_mut::<Canvas>().zip(new.get::<Canvas>()) {
        Some((kept, declared)) if is_filled_by_code => {
            kept.take_settings(declared);
            old
        }
        _ => new,
    }
}
