//! What has been done to all the graphs of a game, in one undo log.

use std::collections::HashMap;

use super::sight::{GraphId, Sight};
use crate::graph::editor::{Change, Editable, History, RunningGraph, Session};
use crate::{Error, Result};

#[derive(Default)]
pub(super) struct Edits {
    /// One for each graph that has been looked at, so that looking at another loses nothing.
    sessions: HashMap<GraphId, Session>,
    pub history: History<GraphId>,
    /// Goes up whenever a form may have come to show old values.
    pub revision: u64,
}

pub(super) enum Request {
    Change(Change),
    /// One move of a slider.
    Slide(Change),
    Undo,
    Redo,
    Save,
    Revert,
}

impl Edits {
    pub fn session(&mut self, graph: &GraphId) -> &mut Session {
        self.sessions.entry(graph.clone()).or_default()
    }

    /// Forgets the graphs whose layers have left.
    pub fn prune(&mut self, sight: &mut Sight<'_>) {
        self.sessions.retain(|id, _| sight.graph(id).is_some());
        self.history.forget(|id| !self.sessions.contains_key(id));
    }

    /// Keeps up with a graph's file.
    pub fn follow(&mut self, id: &GraphId, graph: &mut dyn RunningGraph) -> Result<()> {
        if self.session(id).follow(graph)? {
            self.history.forget(|other| other == id);
            self.revision += 1;
        }
        Ok(())
    }

    /// `shown` is the graph in view. To undo or redo may be for another.
    pub fn carry_out(&mut self, request: Request, shown: &GraphId, sight: &mut Sight<'_>) -> Result<()> {
        let id = match request {
            Request::Undo => self.history.next_undo(),
            Request::Redo => self.history.next_redo(),
            _ => Some(shown),
        };
        let Some(id) = id.cloned() else { return Ok(()) };
        let mut live = sight.graph(&id).ok_or_else(|| Error::Invalid(format!("{id} is gone")))?;
        let (session, history) = (self.sessions.entry(id.clone()).or_default(), &mut self.history);
        if let Request::Save = request {
            return Ok(session.save()?);
        }
        if let Request::Revert = request {
            session.revert(live.graph())?;
            history.forget(|other| *other == id);
            self.revision += 1;
            return Ok(());
        }
        let is_in_form = matches!(request, Request::Slide(_) | Request::Change(Change::Set { .. }));
        let editable: &mut dyn Editable = &mut session.on(live.graph());
        match request {
            Request::Change(change) => history.apply(id, editable, change),
            Request::Slide(change) => history.amend(id, editable, change),
            Request::Undo => history.undo(editable),
            _ => history.redo(editable),
        }?;
        self.revision += u64::from(!is_in_form);
        Ok(())
    }
}
