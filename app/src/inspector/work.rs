//! What has been done to one graph, and the way back.

use web_time::Instant;

use super::change::{Change, Undo};
use super::document::Document;
use super::sight::Live;
use crate::Result;
use crate::files::Files;

#[derive(Default)]
pub(super) struct Work {
    pub document: Option<Document>,
    history: Vec<(Change, Undo, Instant)>,
}

pub(super) enum Wish {
    Change(Change),
    Undo,
    Save,
}

impl Work {
    pub fn last_edit(&self) -> Option<Instant> {
        self.history.last().map(|edit| edit.2)
    }

    /// Starts anew if the graph has another file, or if something else has written that. Says whether it did.
    pub fn follow(&mut self, live: &mut Live<'_>) -> Result<bool> {
        let file = live.file();
        let is_other = self.document.as_ref().map(|it| &it.path) != file.as_ref().map(|file| &file.1);
        if !is_other && !self.document.as_ref().is_some_and(|it| it.is_saved() && it.is_outdated()) {
            return Ok(false);
        }
        *self = Self { document: file.map(Document::open).transpose()?, history: Vec::new() };
        // The game may not be watching its file.
        self.document.iter().filter(|_| !is_other).try_for_each(|document| live.reload_as(&document.text))?;
        Ok(true)
    }

    pub fn grant(&mut self, wish: Wish, live: &mut Live<'_>, files: &Files) -> Result<()> {
        match wish {
            Wish::Save => self.document.as_mut().map_or(Ok(()), Document::save),
            Wish::Change(change) => {
                // Editing a patch in code would part it from its file.
                let is_in_file = |document: &&Document| match &change {
                    _ if matches!(live, Live::Audio(_)) => true,
                    Change::Set { node, .. } | Change::Connect { node, .. } | Change::Remove(node) => {
                        document.has(node)
                    }
                    Change::Add { .. } | Change::Output(_) => true,
                    Change::Switch(..) => false,
                };
                let undo = match self.document.as_ref().filter(is_in_file) {
                    Some(document) => Undo::Text(self.rewrite(document.changed(&change)?, live)?),
                    None => live.apply(&change, files)?,
                };
                if !self.history.last().is_some_and(|before| change.continues(&before.0)) {
                    self.history.push((change, undo, Instant::now()));
                }
                Ok(())
            }
            Wish::Undo => match (self.history.pop().map(|edit| edit.1), live) {
                (Some(Undo::Text(text)), live) => self.rewrite(text, live).map(drop),
                (Some(Undo::Change(change)), live) => live.apply(&change, files).map(drop),
                (Some(Undo::Feed { node, input, source }), Live::Frame(frame)) => {
                    Ok(frame.edit(|frame| frame.feed(&node, &input, source))?)
                }
                (Some(Undo::Delete(name)), Live::Frame(frame)) => {
                    Ok(frame.edit(|frame| frame.remove(&name))?)
                }
                (Some(Undo::Show(target)), Live::Frame(frame)) => Ok(frame.edit(|frame| {
                    frame.remove_output();
                    target.iter().for_each(|target| frame.output(target));
                    Ok(())
                })?),
                (Some(Undo::Patch(patch)), Live::Audio(audio)) => Ok(audio.replace(*patch)?),
                _ => Ok(()),
            },
        }
    }

    /// Gives the text that there was.
    fn rewrite(&mut self, text: String, live: &mut Live<'_>) -> Result<String> {
        live.reload_as(&text)?;
        Ok(self
            .document
            .as_mut()
            .map(|document| std::mem::replace(&mut document.text, text))
            .unwrap_or_default())
    }
}
