//! Puts the frames of all layers into one graph, and compiles it.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::LazyLock;

use patchlight_graph::{Edit, NodeId, PortType, Subgraph};

use super::memory::SMALL_WINDOW;
use super::payload::{self, LAYERS, Payload};
use super::wiring::{Outlet, within};
use super::{BELOW, Compiled, FrameLayer, programs};
use crate::renderable::{Entry, ONTO};
use crate::target::PICTURE;
use crate::{Composite, Error, Result};

/// The layers, from the bottom up.
pub(crate) struct Stack<'s, 'a>(pub &'s mut [FrameLayer<'a>]);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Draw,
    /// Inputs that nothing feeds get stand-ins.
    Check,
}

impl Stack<'_, '_> {
    /// Stays the same for as long as a plan does.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = foldhash::quality::FixedState::default().build_hasher();
        for layer in self.0.iter() {
            layer.name.hash(&mut hasher);
            layer.frame.hash_structure(&mut hasher);
        }
        hasher.finish()
    }

    /// The renderable or parameter that a node stands for.
    pub(super) fn entry(&self, payload: &Payload) -> Option<&Entry> {
        static OVER: LazyLock<Entry> = LazyLock::new(|| Entry::new(Composite::plain()));
        let Payload::Member(address) = payload else {
            return matches!(payload, Payload::Over).then(|| &*OVER);
        };
        let [layer, outer @ .., index] = address.as_slice() else { return None };
        let mut frame = &*self.0.get(*layer)?.frame;
        for &index in outer {
            frame = frame.members.get(index)?.as_ref()?.entry.0.frame()?;
        }
        Some(&frame.members.get(*index)?.as_ref()?.entry)
    }

    pub(super) fn entry_mut(&mut self, payload: &Payload) -> Option<&mut Entry> {
        let Payload::Member(address) = payload else { return None };
        let [layer, outer @ .., index] = address.as_slice() else { return None };
        let mut frame = &mut *self.0.get_mut(*layer)?.frame;
        for &index in outer {
            frame = frame.members.get_mut(index)?.as_mut()?.entry.0.frame_mut()?;
        }
        Some(&mut frame.members.get_mut(*index)?.as_mut()?.entry)
    }

    pub fn begin(&mut self, time: f32) {
        self.0.iter_mut().for_each(|layer| layer.frame.begin(Some(layer.clock.map_or(time, |own| own.0))));
    }

    /// Empties every canvas, drawn or not, and reports any use of a stale handle.
    pub fn finish(&mut self) -> Result<()> {
        let mut outcome = Ok(());
        for layer in self.0.iter_mut() {
            if layer.frame.finish() {
                let message = "a handle was used whose renderable was removed, or belongs to another frame";
                outcome =
                    Err(layer.name.into_iter().fold(Error::invalid(message), |e, name| within(name, e)));
            }
        }
        outcome
    }

    pub fn compile_to_draw(&mut self) -> Result<Compiled> {
        self.compile(Purpose::Draw)
    }

    pub(super) fn compile(&mut self, purpose: Purpose) -> Result<Compiled> {
        let mut wired = Vec::new();
        for (index, FrameLayer { name, frame, .. }) in self.0.iter_mut().enumerate() {
            let subgraph = frame.wire(&[index], 1);
            wired
                .push((*name, subgraph.map_err(|error| name.iter().fold(error, |e, name| within(name, e)))?));
        }
        let shown = wired.iter().filter(|(_, subgraph)| subgraph.outputs().next().is_some()).count();

        let mut edit = Edit::default();
        let mut below: Option<Outlet> = None;
        for (name, subgraph) in wired {
            let as_it_is = shown == 1 && makes_its_own_picture(&subgraph);
            let has_below = goes_onto_below(&subgraph);
            let output = place(&mut edit, name, subgraph, below, purpose)?;
            below = match (output, below) {
                (None, _) => below,
                (Some(_), None) if as_it_is => output,
                (Some(_), _) if has_below => output,
                (Some(output), _) => {
                    let over = if below.is_some() { payload::over_onto() } else { payload::over() };
                    let over = edit.add(over.detail(name.unwrap_or("the output")))?;
                    edit.connect(output, (over, LAYERS)).map_err(|_| not_a_picture(&edit, output))?;
                    below.map(|below| edit.connect(below, (over, ONTO))).transpose()?;
                    Some((over, 0))
                }
            };
        }
        let compiled = Compiled::new(edit.commit()?, below)?;
        programs::validate(self, &compiled.graph)?;
        for step in compiled.plan.steps() {
            let checked = compiled.entry(self, step).map_or(Ok(()), |entry| entry.0.check_step(step));
            checked.map_err(|error| error.or_at(step.node().location()))?;
        }
        if purpose == Purpose::Check {
            compiled.check_memory(self, SMALL_WINDOW)?;
        }
        Ok(compiled)
    }
}

/// Whether the output is drawn onto `below`, and so has all that lies under it already.
fn goes_onto_below(subgraph: &Subgraph<Payload>) -> bool {
    let graph = subgraph.graph();
    let chain = subgraph.outputs().next().and_then(|(_, output)| graph.chain_under(output).ok());
    chain.is_some_and(|mut chain| chain.any(|(node, _)| graph.named(BELOW) == Some(node)))
}

/// Whether the output can be the root of a plan, with no pass to copy it.
fn makes_its_own_picture(subgraph: &Subgraph<Payload>) -> bool {
    subgraph.outputs().any(|(_, (node, output))| {
        subgraph
            .graph()
            .node(node)
            .is_ok_and(|node| node.node_type().outputs()[output].port_type() == PICTURE)
    })
}

fn not_a_picture(edit: &Edit<Payload>, (node, _): Outlet) -> Error {
    match edit.node(node) {
        Ok(node) => Error::invalid(format!("the output must be a picture, and {node} gives none"))
            .or_at(node.location()),
        Err(error) => error.into(),
    }
}

/// Adds one layer and feeds its inputs. Returns its output.
fn place(
    edit: &mut Edit<Payload>,
    name: Option<&str>,
    subgraph: Subgraph<Payload>,
    below: Option<Outlet>,
    purpose: Purpose,
) -> Result<Option<Outlet>> {
    let inner = subgraph.graph();
    let mut open = Vec::new();
    for (index, &relay) in subgraph.inputs().iter().enumerate() {
        if inner.edges_into(relay)?.is_empty() {
            let is_output = subgraph.outputs().any(|(_, (node, _))| node == relay);
            if is_output || !inner.edges_from(relay)?.is_empty() {
                open.push((index, relay, inner.node(relay)?.name().unwrap_or_default().to_owned()));
            }
        }
    }
    let mut output = subgraph.outputs().next().map(|(_, outlet)| outlet);
    let mut outline: Option<NodeId> = None;
    match name {
        Some(name) => outline = Some(edit.add_subgraph(name, subgraph)?),
        None => *edit = Edit::new(subgraph.into_graph()),
    }
    for (index, relay, name) in open {
        let source = match below {
            Some(below) if name == BELOW => below,
            None if name == BELOW => (edit.add(payload::blank(PICTURE).detail(name))?, 0),
            _ if purpose == Purpose::Check => (edit.add(payload::blank(PortType::ANY).detail(name))?, 0),
            _ => continue,
        };
        edit.connect(source, outline.map_or((relay, 0), |outline| (outline, index)))?;
    }
    if let Some(outline) = outline {
        output = output.and(Some((outline, 0)));
    }
    Ok(output)
}
