use patchlight_files::{Result, Text};

use super::{Address, Change, Document, Editable, Field, RunningGraph};

/// Keeps a [`RunningGraph`] and its file in step. It needs the feature `editor`.
///
/// A change goes into the file's text where it can, so that it can be saved, and the graph loads that text or refuses it.
/// Any other is made as code would make it.
#[derive(Debug, Default)]
pub struct Session {
    document: Option<Document>,
}

impl Session {
    /// One that has yet to [follow](Self::follow) a graph.
    pub fn new() -> Self {
        Self::default()
    }

    /// The graph's file, if it has one.
    pub fn document(&self) -> Option<&Document> {
        self.document.as_ref()
    }

    /// [Saves](Document::save) that.
    pub fn save(&mut self) -> Result<()> {
        self.document.as_mut().map_or(Ok(()), Document::save)
    }

    /// Starts anew if the graph has another file, or if something else has written that and no change would be lost.
    ///
    /// It says whether it did. The changes so far are then to be [forgotten](super::History::forget).
    pub fn follow(&mut self, graph: &mut dyn RunningGraph) -> Result<bool> {
        let file = graph.source_file();
        let is_other = self.document.as_ref().map(Document::path) != file.map(|file| file.1);
        if !is_other && !self.document.as_ref().is_some_and(|it| it.is_saved() && it.is_outdated()) {
            return Ok(false);
        }
        let document = file.map(|(files, path)| Document::open(files, path, graph.catalog())).transpose()?;
        // The game may not be watching its file.
        if let Some(document) = document.as_ref().filter(|_| !is_other) {
            graph.reload_text(document.text())?;
        }
        self.document = document;
        Ok(true)
    }

    /// Gives up all changes that are not saved, for what the file holds now. They are then to be
    /// [forgotten](super::History::forget).
    pub fn revert(&mut self, graph: &mut dyn RunningGraph) -> Result<()> {
        let Some((files, path)) = graph.source_file() else { return Ok(()) };
        let document = Document::open(files, path, graph.catalog())?;
        graph.reload_text(document.text())?;
        self.document = Some(document);
        Ok(())
    }

    /// The form for a node: from the file if it is in that, and otherwise from the graph.
    pub fn fields(&self, graph: &mut dyn RunningGraph, node: &Address) -> Vec<Field> {
        self.document
            .as_ref()
            .and_then(|document| document.fields(node))
            .unwrap_or_else(|| graph.fields(node))
    }

    /// The two as one thing to change, for a [`History`](super::History).
    pub fn on<'a>(&'a mut self, graph: &'a mut dyn RunningGraph) -> impl Editable + 'a {
        InStep { document: self.document.as_mut(), graph }
    }
}

struct InStep<'a> {
    document: Option<&'a mut Document>,
    graph: &'a mut dyn RunningGraph,
}

impl Editable for InStep<'_> {
    fn apply(&mut self, change: &Change) -> Result<Change> {
        let Some(document) = &mut self.document else { return self.graph.apply(change) };
        let is_in_file = match change {
            _ if !self.graph.keeps_its_file() => true,
            Change::Set { node, .. } | Change::Connect { node, .. } | Change::Remove(node) => {
                document.has(node)
            }
            Change::Add { .. } | Change::Output(_) => true,
            Change::Switch(..) => false,
            Change::Restore(snapshot) => snapshot.state::<Text>().is_ok(),
        };
        match is_in_file {
            true => document.apply_if(change, |text| self.graph.reload_text(text)),
            false => self.graph.apply(change),
        }
    }
}
