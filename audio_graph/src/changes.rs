//! A playing patch as something that an editor changes.

use std::path::Path;

use patchlight_files::{Error, Files, Value};
use patchlight_graph::editor::{Address, Change, Editable, Field, LoneNode, RunningGraph};
use patchlight_graph::{Catalog, Edge, Graph, NodeId, Plan};

use crate::unit::Unit;
use crate::{Audio, NodeTypes, Outlet, Patch, Result};

impl From<Address> for Outlet {
    fn from(address: Address) -> Self {
        address.id().map_or_else(|| address.path().unwrap_or_default().into(), Self::from)
    }
}

/// But for a parameter's, the inverse of a change is the whole patch as it was.
impl Editable for Audio {
    fn apply(&mut self, change: &Change) -> patchlight_files::Result<Change> {
        apply(self, change).map_err(for_editor)
    }
}

impl RunningGraph for Audio {
    fn current_plan(&mut self) -> patchlight_files::Result<Plan> {
        Ok(self.plan().clone())
    }

    fn catalog(&self) -> Catalog {
        let file = self.patch().draft.into_inner().file;
        file.map_or_else(|| NodeTypes::new().catalog(), |file| file.0.catalog())
    }

    fn fields(&mut self, node: &Address) -> Vec<Field> {
        if let Some(value) = param_value(self, node) {
            return vec![Field::new("", Some(value.into()), None)];
        }
        let (draft, catalog) = (self.patch().draft.into_inner(), self.catalog());
        let graph = &draft.outer.graph;
        let found = draft.locate(&node.clone().into()).ok().and_then(|(id, _)| graph.node(id).ok());
        let Some(node) = found else { return Vec::new() };
        let description = catalog.get(node.node_type().name());
        let inputs = node.node_type().inputs().iter().enumerate().map(|(index, input)| {
            let edges = graph.edges_into((node.id(), index)).unwrap_or_default();
            let sum =
                edges.iter().filter_map(|edge| number_at(graph, edge.from.0)).reduce(|sum, it| sum + it);
            Field::new(input.name(), sum.map(Value::from), description.and_then(|it| it.get(input.name())))
        });
        inputs.collect()
    }

    fn source_file(&self) -> Option<(&Files, &Path)> {
        self.file()
    }

    fn reload_text(&mut self, text: &str) -> patchlight_files::Result<()> {
        self.reload_as(text).map_err(for_editor)
    }

    fn keeps_its_file(&self) -> bool {
        false
    }
}

fn for_editor(error: crate::Error) -> Error {
    match error {
        crate::Error::File(error) => error,
        crate::Error::Graph(error) => error.into(),
        other => Error::new(other.to_string()),
    }
}

fn apply(audio: &mut Audio, change: &Change) -> Result<Change> {
    let before = audio.patch();
    // What is typed has no place worth naming.
    let number = |value: &Value| value.number().map(|it| it as f32).map_err(|why| Error::new(why.message()));
    match change {
        Change::Set { node, key, value } if key.is_empty() => {
            let no_param = || Error::new("only a parameter has a value of its own, and it needs one");
            let (old, new) = param_value(audio, node).zip(value.as_ref()).ok_or_else(no_param)?;
            let (name, value) = (node.path().unwrap_or_default(), number(new)?);
            audio.set(name, value)?;
            let arrives_by = audio.frame() + u64::from(audio.rate() / 2);
            let edited = EditedParam { declared: declared_value(audio, name), value, arrives_by };
            audio.edited_params.retain(|(other, _)| other != name);
            audio.edited_params.push((name.into(), edited));
            return Ok(Change::set(node.clone(), "", old));
        }
        Change::Set { node, key, value } => {
            let number = value.as_ref().map(number).transpose()?;
            audio.edit(|patch| {
                keep_edges(patch, node, key, |graph, edges| edges.retain(|edge| !is_number(graph, edge)))?;
                if let Some(number) = number {
                    patch.node(node.clone()).also(key, number);
                }
                Ok(())
            })
        }
        Change::Connect { from, node, input, is_delayed, .. } => audio.edit(|patch| {
            keep_edges(patch, node, input, |graph, edges| {
                match edges.iter().rposition(|edge| !is_number(graph, edge)) {
                    Some(last_cable) => _ = edges.remove(last_cable),
                    None => edges.clear(),
                }
            })?;
            let mut source = patch.node(from.clone());
            if *is_delayed {
                let back = patch.feedback();
                back.close(source);
                source = *back;
            }
            patch.node(node.clone()).also(input, source);
            Ok(())
        }),
        Change::Add { name, keys, files } => {
            let exists = |name: &str| before.draft.borrow().find(name).is_ok();
            let lone = LoneNode::new(&NodeTypes::new().catalog(), &files.fork(), keys, exists);
            audio.edit(|patch| {
                let part = patch.include(name, &lone.files, &lone.path);
                for input in &lone.inputs {
                    part.with(input, patch.node(input));
                }
                Ok(())
            })
        }
        Change::Remove(node) => audio.edit(|patch| {
            patch.node(node.clone()).bypass();
            Ok(())
        }),
        Change::Output(node) => audio.edit(|patch| {
            patch.output(patch.node(node.clone()));
            Ok(())
        }),
        Change::Restore(snapshot) => audio.replace(snapshot.state::<Patch>()?.clone()),
        _ => Err(Error::new("a patch cannot be changed in that way").into()),
    }?;
    Ok(Change::restore(before))
}

/// What a change has set a parameter to. The patch itself keeps only what was declared.
pub(crate) struct EditedParam {
    declared: Option<f32>,
    value: f32,
    /// Until this frame is heard, a tap may still show the glide.
    arrives_by: u64,
}

/// A parameter's value as its scope has it, since the game may have set it, or else as it was last changed or declared.
fn param_value(audio: &mut Audio, node: &Address) -> Option<f32> {
    let name = node.path()?;
    let declared = declared_value(audio, name)?;
    let tap = audio.is_tapped(name).then(|| audio.tap(name).ok()).flatten();
    let edited =
        audio.edited_params.iter().find(|it| it.0 == name && it.1.declared == Some(declared)).map(|it| &it.1);
    let settled = tap.filter(|tap| edited.is_none_or(|edited| tap.position() >= edited.arrives_by));
    Some(settled.and_then(|tap| tap.scope(1).pop()).or(edited.map(|it| it.value)).unwrap_or(declared))
}

fn declared_value(audio: &Audio, name: &str) -> Option<f32> {
    let draft = audio.patch().draft.into_inner();
    if let &Unit::Param(value) = draft.outer.graph.payload(draft.find(name).ok()?)? {
        Some(value)
    } else {
        None
    }
}

/// The number that a node is, or that it passes on as the input of a subgraph.
fn number_at(graph: &Graph<Unit>, node: NodeId) -> Option<f32> {
    let own = |node| if let Some(&Unit::Number(number)) = graph.payload(node) { Some(number) } else { None };
    match graph.node(node).ok()?.is_relay() {
        true => graph.edges_into(node).ok()?.iter().map(|edge| own(edge.from.0)).sum(),
        false => own(node),
    }
}

fn is_number(graph: &Graph<Unit>, edge: &Edge) -> bool {
    number_at(graph, edge.from.0).is_some()
}

/// Leaves an inlet with those of its edges that `choose` leaves in the list.
fn keep_edges(
    patch: &Patch,
    node: &Address,
    inlet: &str,
    choose: impl FnOnce(&Graph<Unit>, &mut Vec<Edge>),
) -> Result<()> {
    let draft = &mut *patch.draft.borrow_mut();
    let input = (draft.locate(&node.clone().into())?.0, inlet);
    let graph = &mut draft.outer.graph;
    let mut edges = graph.edges_into(input)?;
    choose(graph, &mut edges);
    graph.disconnect_all(input)?;
    for Edge { from, to, is_delayed, .. } in edges {
        if is_delayed { graph.connect_delayed(from, to) } else { graph.connect(from, to) }?;
    }
    Ok(())
}
