//! The tab of one domain. Both have the same one, because they are one graph.

use std::collections::HashMap;
use std::time::Duration;

use web_time::Instant;

use super::cards::{Pick, View};
use super::change::{Address, Change, whole};
use super::face;
use super::readings::{Readings, THUMBNAIL, let_go};
use super::side::Side;
use super::sight::{Live, Sight};
use super::work::{Wish, Work};
use crate::graph::Drawing;
use crate::ui::{Size, Ui};
use crate::{Error, Result};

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
    view: View,
    /// A node to pick once it has a card.
    added: Option<String>,
    due: Duration,
    trouble: String,
}

impl GraphTab {
    pub fn new(domain: Domain) -> Self {
        let (owner, work, drawing, readings, side, added, due, trouble) = Default::default();
        Self { domain, owner, work, drawing, readings, side, view: View::new(), added, due, trouble }
    }

    pub fn has_taps(&self) -> bool {
        !self.readings.own_taps.is_empty()
    }

    pub fn last_edit(&self) -> Option<Instant> {
        self.work.values().filter_map(Work::last_edit).max()
    }

    /// Undoes the last edit of any of its graphs, since the game has failed.
    pub fn take_back(&mut self, sight: &mut Sight<'_>, error: &Error) {
        let files = sight.files.clone();
        let Some((owner, work)) = self.work.iter_mut().max_by_key(|(_, work)| work.last_edit()) else {
            return;
        };
        let outcome = match sight.graph(self.domain, owner) {
            Some(mut live) => work.grant(Wish::Undo, &mut live, &files),
            None => {
                *work = Work::default();
                Ok(())
            }
        };
        let fate = outcome.map_or_else(|why| format!("cannot be undone ({why})"), |()| "was undone".into());
        self.trouble = format!("The last edit {fate}, since the game failed: {error}");
        crate::logs::warn!("{}", self.trouble);
        self.side.forget(false);
        self.due = Duration::ZERO;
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
        let Some(mut chosen) = known.or_else(|| (0..owners.len()).rev().max_by_key(|&at| size(&owners[at])))
        else {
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
            if ui.button("Undo").enabled(work.is_some_and(|work| work.last_edit().is_some())).clicked() {
                wish = Some(Wish::Undo);
            }
            if ui.button("Save").enabled(document.is_some_and(|document| !document.is_saved())).clicked() {
                wish = Some(Wish::Save);
            }
            ui.slider("Zoom", &mut self.view.zoom, 0.25..=1.0).width(280.0);
            ui.note(document.map_or("built in code".into(), |document| document.path.display().to_string()));
            ui.spacer();
            ui.key("summary").note(match self.domain {
                Domain::Frame => self.readings.summary.clone(),
                Domain::Audio => {
                    let voices =
                        sight.mixer.voices() + sight.layers.iter().map(|it| it.audio.voices()).sum::<usize>();
                    format!(
                        "{voices} voices, {:.1}% load, {} underruns",
                        100.0 * sight.mixer.cpu_load(),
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
        let files = sight.files.clone();
        let Some(mut live) = sight.graph(self.domain, &self.owner) else { return };
        let (work, pick) = (self.work.entry(self.owner.clone()).or_default(), self.side.pick.clone());
        ui.row().height(Size::GROW).min_height(0.0).show(|ui| {
            let dragged = self.view.show(ui, &self.drawing, &self.readings, &mut self.side.pick);
            let typed = self.side.show(ui, &self.drawing, &self.readings, work.document.as_ref(), &mut live);
            wish = wish.take().or(dragged.or(typed).map(Wish::Change));
        });
        if !self.trouble.is_empty() {
            let color = ui.theme().warning;
            ui.note(&self.trouble).color(color).max_lines(3);
        }
        if pick != self.side.pick {
            self.due = Duration::ZERO;
        }
        if let Some(wish) = wish {
            let is_typed = matches!(&wish, Wish::Change(Change::Set { .. }));
            let added =
                if let Wish::Change(Change::Add { node, .. }) = &wish { Some(node.clone()) } else { None };
            let outcome = work.grant(wish, &mut live, &files);
            if outcome.is_ok() {
                self.added = added;
                self.side.forget(is_typed);
            }
            (self.trouble, self.due) =
                (outcome.err().map(|error| error.to_string()).unwrap_or_default(), Duration::ZERO);
        }
    }

    fn refresh(&mut self, sight: &mut Sight<'_>) -> Result<()> {
        let renderer = sight.renderer;
        let Some(mut live) = sight.graph(self.domain, &self.owner) else { return Ok(()) };
        if self.work.entry(self.owner.clone()).or_default().follow(&mut live)? {
            self.side.forget(false);
        }
        let height = if self.domain == Domain::Frame { THUMBNAIL[1] as f32 } else { face::SCOPE };
        self.drawing = live.plan()?.drawing([THUMBNAIL[0] as f32, height + face::NOTE]);
        if let Some(card) = self
            .added
            .take()
            .and_then(|name| self.drawing.cards.iter().find(|card| whole(&card.title) == name))
        {
            self.side.pick = Pick::Node(Address::of(card));
            self.view.reveal(card);
        }
        match live {
            Live::Frame(frame) => {
                self.readings.of_frame(&self.drawing, &self.side.pick, &self.owner, renderer, frame)?
            }
            Live::Audio(audio) => self.readings.of_audio(&self.drawing, &self.side.pick, audio),
        }
        Ok(())
    }
}
