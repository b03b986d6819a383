//! The tab of one domain. Both have the same one, because they are one graph.

use std::collections::HashMap;
use std::time::Duration;

use super::cards;
use super::change::{Change, Undo, whole};
use super::document::Document;
use super::readings::{Readings, THUMBNAIL, let_go};
use super::side::Side;
use super::sight::{Live, Sight};
use crate::Result;
use crate::files::Files;
use crate::graph::Drawing;
use crate::ui::{Size, Ui};

const REFRESH: Duration = Duration::from_millis(125);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Domain {
    Frame,
    Audio,
}

pub(super) struct GraphTab {
    domain: Domain,
    owner: String,
    /// By owner, so that looking at another graph loses nothing.
    work: HashMap<String, Work>,
    drawing: Drawing,
    readings: Readings,
    side: Side,
    due: Duration,
    trouble: String,
}

#[derive(Default)]
struct Work {
    document: Option<Document>,
    history: Vec<(Change, Undo)>,
}

enum Wish {
    Change(Change),
    Undo,
    Save,
}

impl GraphTab {
    pub fn new(domain: Domain) -> Self {
        let (owner, work, drawing, readings, side, due, trouble) = Default::default();
        Self { domain, owner, work, drawing, readings, side, due, trouble }
    }

    pub fn has_taps(&self) -> bool {
        !self.readings.own_taps.is_empty()
    }

    pub fn leave(&mut self, sight: &mut Sight<'_>) {
        let mut taps = std::mem::take(&mut self.readings).own_taps;
        if let Some(Live::Audio(audio)) = sight.graph(self.domain, &self.owner) {
            taps.retain(|outlet| !let_go(audio, outlet));
            self.readings.own_taps = taps;
        }
        self.due = Duration::ZERO;
    }

    pub fn show(&mut self, ui: &mut Ui, sight: &mut Sight<'_>, now: Duration) {
        let (owners, mut wish) = (sight.owners(self.domain), None);
        self.work.retain(|owner, _| owners.contains(owner));
        let mut size = |owner: &String| sight.graph(self.domain, owner)?.plan().ok().map(|plan| plan.len());
        let known = owners.iter().position(|owner| *owner == self.owner);
        let Some(mut chosen) = known.or_else(|| (0..owners.len()).max_by_key(|&at| size(&owners[at]))) else {
            return;
        };
        ui.row().show(|ui| {
            ui.dropdown(
                "Graph",
                &mut chosen,
                &Vec::from_iter(owners.iter().map(|it| it.trim_start_matches('#'))),
            )
            .width(260.0);
            let work = self.work.get(&self.owner);
            let document = work.and_then(|work| work.document.as_ref());
            if ui.button("Undo").enabled(work.is_some_and(|work| !work.history.is_empty())).clicked() {
                wish = Some(Wish::Undo);
            }
            if ui.button("Save").enabled(document.is_some_and(|document| !document.is_saved())).clicked() {
                wish = Some(Wish::Save);
            }
            ui.note(document.map_or("built in code".into(), |document| document.path.display().to_string()));
            ui.spacer();
            ui.key("summary").note(match self.domain {
                Domain::Frame => self.readings.summary.clone(),
                Domain::Audio => {
                    let voices =
                        sight.mixer.voices() + sight.layers.iter().map(|it| it.audio.voices()).sum::<usize>();
                    format!(
                        "{voices} voices, {:.1}% load, {} underruns",
                        100.0 * sight.mixer.load(),
                        sight.mixer.underruns()
                    )
                }
            });
        });
        if owners[chosen] != self.owner {
            self.leave(sight);
        }
        if owners[chosen] != self.owner && !self.has_taps() {
            (self.owner, self.side, self.trouble) = (owners[chosen].clone(), Side::default(), String::new());
        }
        if now >= self.due && owners[chosen] == self.owner {
            self.due = now + REFRESH;
            if let Err(error) = self.refresh(sight) {
                self.trouble = error.to_string();
            }
        }
        if !self.trouble.is_empty() {
            let color = ui.theme().warning;
            ui.note(&self.trouble).color(color).max_lines(3);
        }
        let files = sight.files.clone();
        let Some(mut live) = sight.graph(self.domain, &self.owner) else { return };
        let (work, pick) = (self.work.entry(self.owner.clone()).or_default(), self.side.pick.clone());
        ui.row().height(Size::GROW).min_height(0.0).show(|ui| {
            let dragged = cards::show(ui, &self.drawing, &self.readings, &mut self.side.pick);
            let typed = self.side.show(ui, &self.drawing, &self.readings, work.document.as_ref(), &live);
            wish = wish.take().or(dragged.or(typed).map(Wish::Change));
        });
        if pick != self.side.pick {
            self.due = Duration::ZERO;
        }
        if let Some(wish) = wish {
            let is_typed = matches!(&wish, Wish::Change(Change::Set { .. }));
            let outcome = work.grant(wish, &mut live, &files);
            if outcome.is_ok() {
                self.side.forget(is_typed);
            }
            (self.trouble, self.due) =
                (outcome.err().map(|error| error.to_string()).unwrap_or_default(), Duration::ZERO);
        }
    }

    fn refresh(&mut self, sight: &mut Sight<'_>) -> Result<()> {
        let renderer = sight.renderer;
        let Some(mut live) = sight.graph(self.domain, &self.owner) else { return Ok(()) };
        let (work, file) = (self.work.entry(self.owner.clone()).or_default(), live.file());
        let is_other = work.document.as_ref().map(|it| &it.path) != file.as_ref().map(|file| &file.1);
        if is_other || work.document.as_ref().is_some_and(|it| it.is_saved() && it.is_outdated()) {
            *work = Work { document: file.map(Document::open).transpose()?, history: Vec::new() };
            self.side.forget(false);
        }
        let height = if self.domain == Domain::Frame { THUMBNAIL[1] as f32 } else { cards::SCOPE };
        self.drawing = live.plan()?.drawing([THUMBNAIL[0] as f32, height + cards::NOTE]);
        match live {
            Live::Frame(frame) => {
                self.readings.of_frame(&self.drawing, &self.side.pick, &self.owner, renderer, |name| {
                    frame.is_on(whole(name)) || !(frame.contains(name) || name.contains('/'))
                })?
            }
            Live::Audio(audio) => self.readings.of_audio(&self.drawing, &self.side.pick, audio),
        }
        Ok(())
    }
}

impl Work {
    fn grant(&mut self, wish: Wish, live: &mut Live<'_>, files: &Files) -> Result<()> {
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
                if !self.history.last().is_some_and(|(before, _)| change.continues(before)) {
                    self.history.push((change, undo));
                }
                Ok(())
            }
            Wish::Undo => match (self.history.pop().map(|(_, undo)| undo), live) {
                (Some(Undo::Text(text)), live) => self.rewrite(text, live).map(drop),
                (Some(Undo::Change(change)), live) => live.apply(&change, files).map(drop),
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
