//! A whole patch as a part of another.

use std::sync::Arc;

use patchlight_graph::{Edit, Node, NodeId, Subgraph};

use super::draft::{Draft, Source, finite};
use super::{Feed, Patch, Signal};
use crate::arithmetic::Mix;
use crate::directory::Directory;
use crate::unit::{Unit, retime, types};
use crate::{Amount, Result};

impl Patch {
    /// Offers a signal by name, as `[outputs]` in a file does, for when this patch is [embedded](Self::embed).
    pub fn named_output(&self, name: &str, signal: impl Into<Feed>) {
        self.attempt(|draft| {
            let (source, mut outputs) = (draft.source(signal.into())?, draft.offered());
            draft.outer.graph.node(source.0)?;
            match outputs.iter_mut().find(|output| output.0 == name) {
                Some(output) => output.1 = source,
                None => outputs.push((name.into(), source)),
            }
            draft.outputs = outputs.into();
            Ok(())
        });
    }

    /// The name of each output, with its node in the [plan](Self::plan) and the index of an outlet.
    ///
    /// The first is what the patch plays, which is named `out` unless its file says otherwise.
    pub fn outputs(&self) -> Vec<(String, (NodeId, usize))> {
        self.draft.borrow().offered()
    }

    /// Adds a copy of another patch, whose names then start with `name/`. Its outputs are the node's outlets.
    ///
    /// ```
    /// # use patchlight_audio::*;
    /// let drone = Patch::new();
    /// drone.output(drone.param("height", 0.25));
    ///
    /// let patch = Patch::new();
    /// patch.output(patch.embed("left", &drone) + patch.embed("right", &drone));
    /// patch.set_param("right/height", 0.5)?;
    /// assert_eq!(Audio::detached(patch, 48_000)?.1.render(1), [0.75]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn embed(&self, name: &str, part: &Patch) -> Signal<'_> {
        let part = part.draft.borrow().clone();
        self.signal_from(|draft| {
            let outputs = part.offered();
            let graph = part.error.map_or_else(|| Ok(part.outer.graph.commit()?), Err)?;
            let mut outputs = outputs.iter();
            let part =
                outputs.try_fold(Subgraph::new(graph), |part, (name, source)| part.output(name, *source))?;
            let (rate, graph) = (draft.rate, &mut draft.current().graph);
            let node = graph.add_subgraph_at_path(name, part)?;
            retime(graph, rate).map(|()| (node, 0))
        })
    }

    /// Adds a parameter that takes the place of `others`, so that they are one. Its name may have several parts.
    ///
    /// Returns those that stay as they are, since they are inside voices.
    pub fn merge_params(&self, name: &str, value: f32, others: &[String]) -> Vec<String> {
        let merged = self.signal_from(|draft| {
            let (path, own) = name.rsplit_once('/').unwrap_or(("", name));
            let param =
                Node::new(&types::PARAM, Unit::Param(finite(value)?)).detail(value.to_string()).named(own);
            if path.is_empty() {
                return Ok((draft.outer.graph.add(param)?, 0));
            }
            let mut alone = Edit::default();
            let param = alone.add(param)?;
            Ok(draft.outer.graph.graft(path, Subgraph::new(alone.commit()?).output(own, param)?)?[0])
        });
        let is_outside = |other: &&String| {
            let graph = &self.draft.borrow().outer.graph;
            matches!(graph.named(other).and_then(|id| graph.payload(id)), Some(Unit::Param(_)))
        };
        let (outside, inside): (Vec<_>, Vec<_>) = others.iter().partition(is_outside);
        for other in outside {
            self.node(other).replace(Mix).with("input", merged);
        }
        inside.into_iter().cloned().collect()
    }

    /// Changes the value that a parameter starts with. One in a subgraph or a voice is `outer/inner`.
    pub fn set_param(&self, name: &str, value: impl Into<Amount>) -> Result<()> {
        let draft = &mut *self.draft.borrow_mut();
        if !restate(&mut draft.outer.graph, name, finite(value.into().0)?)? {
            Directory::new(Arc::new(draft.clone())).param(name)?;
        }
        Ok(())
    }
}

impl Draft {
    fn offered(&self) -> Vec<(String, Source)> {
        match &*self.outputs {
            [] => vec![("out".into(), (self.outer.output, 0))],
            outputs => outputs.to_vec(),
        }
    }
}

/// Returns whether there is such a parameter.
fn restate(graph: &mut Edit<Unit>, name: &str, value: f32) -> Result<bool> {
    if let Some(id) = graph.named(name).filter(|&id| matches!(graph.payload(id), Some(Unit::Param(_)))) {
        let node = Node::new(&types::PARAM, Unit::Param(value)).detail(value.to_string());
        graph.replace(id, graph.node(id)?.location().into_iter().fold(node, Node::at))?;
        return Ok(true);
    }
    for (slash, _) in name.match_indices('/') {
        if let Some(Unit::Poly(instrument)) = graph.named(&name[..slash]).and_then(|id| graph.payload_mut(id))
        {
            return restate(&mut Arc::make_mut(instrument).voice.graph, &name[slash + 1..], value);
        }
    }
    Ok(false)
}
