//! The tab of one domain. Both have the same one, because they are one graph.

use std::time::Duration;

use super::cards::{Pick, View, address};
use super::edits::{Edits, Request};
use super::face;
use super::readings::{Readings, THUMBNAIL, let_go};
use super::side::{Shown, Side};
use super::sight::{Domain, GraphId, Live, Sight};
use crate::graph::Drawing;
use crate::graph::editor::Change;
use crate::ui::{Size, Ui};
use crate::{Error, Result};

const REFRESH: Duration = Duration::from_millis(125);

pub(super) struct GraphTab {
    shown: GraphId,
    /// That of the [`Edits`] when the form was filled.
    revision: u64,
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
        let (owner, revision, drawing, readings, side, added, due, trouble) = Default::default();
        Self {
            shown: GraphId { domain, owner },
            revision,
            drawing,
            readings,
            side,
            view: View::new(),
            added,
            due,
            trouble,
        }
    }

    pub fn has_taps(&self) -> bool {
        !self.readings.own_taps.is_empty()
    }

    /// Undoes the last edit, since the game has failed.
    pub fn take_back(&mut self, edits: &mut Edits, sight: &mut Sight<'_>, error: &Error) {
        let outcome = edits.carry_out(Request::Undo, &self.shown, sight);
        edits.prune(sight);
        let fate = outcome.map_or_else(|why| format!("cannot be undone ({why})"), |()| "was undone".into());
        self.trouble = format!("The last edit {fate}, since the game failed: {error}");
        crate::logs::warn!("{}", self.trouble);
        self.due = Duration::ZERO;
    }

    pub fn leave(&mut self, sight: &mut Sight<'_>) {
        let mut taps = std::mem::take(&mut self.readings).own_taps;
        if let Some(audio) = sight.sound(&self.shown) {
            taps.retain(|outlet| !let_go(audio, outlet));
            self.readings.own_taps = taps;
        }
        self.due = Duration::ZERO;
    }

    pub fn show(&mut self, ui: &mut Ui, edits: &mut Edits, sight: &mut Sight<'_>, now: Duration) {
        edits.prune(sight);
        let graphs = sight.graphs(self.shown.domain);
        let mut size = |id: &GraphId| sight.graph(id)?.graph().current_plan().ok().map(|plan| plan.len());
        let known = graphs.iter().position(|id| *id == self.shown);
        let Some(mut chosen) = known.or_else(|| (0..graphs.len()).rev().max_by_key(|&at| size(&graphs[at])))
        else {
            return;
        };
        let mut request = None;
        ui.row().show(|ui| {
            ui.dropdown("Graph", &mut chosen, &Vec::from_iter(graphs.iter().map(GraphId::label)))
                .width(260.0);
            request = self.bar(ui, edits, sight).map(Ok);
        });
        if graphs[chosen] != self.shown {
            self.leave(sight);
        }
        if graphs[chosen] != self.shown && !self.has_taps() {
            (self.shown, self.side, self.trouble) = (graphs[chosen].clone(), Side::default(), String::new());
        }
        if now >= self.due && graphs[chosen] == self.shown {
            self.due = now + REFRESH;
            if let Err(error) = self.refresh(edits, sight) {
                self.trouble = error.to_string();
            }
        }
        if std::mem::replace(&mut self.revision, edits.revision) != edits.revision {
            self.side.forget();
        }
        let files = &sight.files.clone();
        let Some(mut live) = sight.graph(&self.shown) else { return };
        let (session, pick) = (edits.session(&self.shown), self.side.pick.clone());
        ui.row().height(Size::GROW).min_height(0.0).show(|ui| {
            let (drawing, readings) = (&self.drawing, &self.readings);
            let dragged = self.view.show(ui, drawing, readings, &mut self.side.pick);
            let typed =
                self.side.show(ui, &mut Shown { drawing, readings, session, graph: live.graph(), files });
            request = request.take().or(dragged.map(|change| Ok(Request::Change(change)))).or(typed);
        });
        if !self.trouble.is_empty() {
            let color = ui.theme().warning;
            ui.note(&self.trouble).color(color).max_lines(3);
        }
        if pick != self.side.pick {
            self.due = Duration::ZERO;
        }
        if let Some(request) = request {
            let outcome =
                request.map_err(Error::from).and_then(|request| self.carry_out(request, edits, sight));
            self.trouble = outcome.err().map(|error| error.to_string()).unwrap_or_default();
            self.due = Duration::ZERO;
        }
    }

    /// The rest of the row over the view.
    fn bar(&mut self, ui: &mut Ui, edits: &mut Edits, sight: &Sight<'_>) -> Option<Request> {
        let (mut asked, history) = (None, &edits.history);
        for (label, graph, request) in
            [("Undo", history.next_undo(), Request::Undo), ("Redo", history.next_redo(), Request::Redo)]
        {
            let about = graph.map_or("There is no such edit.".into(), |graph| format!("An edit of {graph}."));
            if ui.button(label).enabled(graph.is_some()).tooltip(about).clicked() {
                asked = Some(request);
            }
        }
        let document = edits.session(&self.shown).document();
        for (label, request) in [("Save", Request::Save), ("Revert", Request::Revert)] {
            if ui.button(label).enabled(document.is_some_and(|document| !document.is_saved())).clicked() {
                asked = Some(request);
            }
        }
        ui.slider("Zoom", &mut self.view.zoom, 0.25..=1.0).width(280.0);
        ui.note(document.map_or("built in code".into(), |document| document.path().display().to_string()));
        ui.spacer();
        ui.key("summary").note(match self.shown.domain {
            Domain::Frame => self.readings.summary.clone(),
            Domain::Audio => {
                let voices =
                    sight.mixer.voices() + sight.layers.iter().map(|it| it.audio.voices()).sum::<usize>();
                let (load, underruns) = (100.0 * sight.mixer.cpu_load(), sight.mixer.underruns());
                format!("{voices} voices, {load:.1}% load, {underruns} underruns")
            }
        });
        asked
    }

    fn carry_out(&mut self, request: Request, edits: &mut Edits, sight: &mut Sight<'_>) -> Result<()> {
        let change = match &request {
            Request::Change(change) | Request::Slide(change) => Some(change.clone()),
            _ => None,
        };
        edits.carry_out(request, &self.shown, sight)?;
        match change {
            Some(Change::Set { key, value, .. }) => self.side.accept(&key, value),
            Some(Change::Add { name, .. }) => self.added = Some(name),
            _ => {}
        }
        Ok(())
    }

    fn refresh(&mut self, edits: &mut Edits, sight: &mut Sight<'_>) -> Result<()> {
        let renderer = sight.renderer;
        let Some(mut live) = sight.graph(&self.shown) else { return Ok(()) };
        edits.follow(&self.shown, live.graph())?;
        let height = if self.shown.domain == Domain::Frame { THUMBNAIL[1] as f32 } else { face::SCOPE };
        let plan = match &mut live {
            Live::Frame(frame) => crate::show::plan(frame)?,
            Live::Audio(audio) => audio.plan().clone(),
        };
        self.drawing = plan.drawing([THUMBNAIL[0] as f32, height + face::NOTE]);
        if let Some(card) = self.added.take().and_then(|name| {
            self.drawing.cards.iter().find(|card| address(card, 0).name().is_ok_and(|it| it == name))
        }) {
            self.side.pick = Pick::Node(address(card, 0));
            self.view.reveal(card);
        }
        match live {
            Live::Frame(frame) => {
                self.readings.of_frame(&self.drawing, &self.side.pick, &self.shown.owner, renderer, frame)?;
                if let Some(audio) = sight.sound(&self.shown) {
                    self.readings.of_patches(&self.drawing, &self.side.pick, audio);
                }
            }
            Live::Audio(audio) => self.readings.of_audio(&self.drawing, &self.side.pick, audio),
        }
        Ok(())
    }
}
