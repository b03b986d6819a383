//! The inspector: a sheet over the lower part of the window, which F12 opens.

mod cards;
mod edits;
mod face;
mod field;
mod graphs;
#[cfg(feature = "net")]
mod network;
mod overview;
mod readings;
mod side;
mod sight;

use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

use web_time::Instant;

use self::edits::Edits;
use self::graphs::GraphTab;
use self::sight::Domain;
pub(crate) use self::sight::{Sight, Subject};
use crate::input::{Button, Event, EventKind, Input};
use crate::interface::LayerUi;
use crate::render::{Frame, FrameLayer, Renderer};
use crate::tasks::catch_panic;
use crate::ui::{Along, Anchor, Element, Role, Ui};
use crate::{Error, Result};

const OWN_TABS: [&str; 4] = ["Frame", "Audio", "Game", "Log"];
/// The share of the window's height that is under the tabs.
const BODY: f32 = 0.6;
const ZOOM: f32 = 0.85;
const FRAMES_KEPT: usize = 240;

/// Shows and edits the running game. F12 opens it. Without the cargo feature `inspector`, its methods do nothing.
///
/// ```no_run
/// # fn draw(cx: &mut patchlight::Context, gravity: &mut f32) {
/// cx.inspector.panel("Tuning", |ui| {
///     ui.slider("Gravity", gravity, 0.0..=2000.0);
/// });
/// # }
/// ```
pub struct Inspector {
    is_open: bool,
    /// Whether F12 has asked for the other state since the last frame.
    is_toggled: bool,
    /// Made when it first opens.
    sheet: Option<(LayerUi, Frame)>,
    /// Whether widgets can be declared.
    has_begun: bool,
    tab: String,
    /// The titles of the panels of this frame, or of the last one until this one's tabs are shown.
    panels: Vec<String>,
    graphs: [GraphTab; 2],
    edits: Edits,
    shows_boxes: bool,
    is_timing: bool,
    /// Why the game has failed since the last frame, if it has.
    blame: Option<Error>,
    /// The game's clock, and how far that went in the last frame.
    now: Duration,
    delta: Duration,
    /// The real time, which unlike the game's shows a long hitch.
    wall: Instant,
    /// In milliseconds.
    frame_times: VecDeque<f32>,
    #[cfg(feature = "net")]
    traffic: network::History,
}

impl Inspector {
    /// Whether it shows.
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// Opens or closes it, from the next frame on.
    pub fn set_open(&mut self, is_open: bool) {
        self.is_open = is_open;
    }

    /// Adds a tab for this frame. Call it in `update` or `draw`; `show` runs only while that tab is looked at.
    pub fn panel(&mut self, title: &str, show: impl FnOnce(&mut Ui)) {
        if let Some((own, _)) = self.sheet.as_mut().filter(|_| self.has_begun)
            && !OWN_TABS.contains(&title)
            && self.panels.iter().all(|other| other != title)
        {
            self.panels.push(title.into());
            if self.tab == title
                && let Err(panic) = catch_panic(|| _ = body(&mut own.ui, title).scrolls(Along::Y).show(show))
            {
                self.give_up(&panic);
            }
        }
    }

    pub(crate) fn new() -> Self {
        Self {
            is_open: false,
            is_toggled: false,
            sheet: None,
            has_begun: false,
            tab: OWN_TABS[0].into(),
            panels: Vec::new(),
            graphs: [Domain::Frame, Domain::Audio].map(GraphTab::new),
            edits: Edits::default(),
            shows_boxes: false,
            is_timing: false,
            blame: None,
            now: Duration::ZERO,
            delta: Duration::ZERO,
            wall: Instant::now(),
            frame_times: VecDeque::new(),
            #[cfg(feature = "net")]
            traffic: VecDeque::new(),
        }
    }

    /// An `Input` of its own for the one key would cost an idle frame 4%.
    pub(crate) fn watch(&mut self, event: &Event) {
        self.is_toggled ^= matches!(event.kind(), EventKind::Down { button: Button::F12, .. });
    }

    pub(crate) fn inputs(&mut self) -> impl Iterator<Item = &mut Input> {
        self.ui().and_then(LayerUi::input).into_iter()
    }

    pub(crate) fn ui(&mut self) -> Option<&mut LayerUi> {
        self.sheet.as_mut().filter(|_| self.is_open).map(|sheet| &mut sheet.0)
    }

    /// Says whether it is open in this frame.
    pub(crate) fn begin(&mut self, now: Duration, renderer: &mut Renderer) -> bool {
        self.is_open ^= std::mem::take(&mut self.is_toggled);
        self.delta = now.saturating_sub(std::mem::replace(&mut self.now, now));
        let before = std::mem::replace(&mut self.wall, Instant::now());
        self.frame_times.drain(..self.frame_times.len().saturating_sub(FRAMES_KEPT - 1));
        self.frame_times.push_back(1e3 * (self.wall - before).as_secs_f32());
        if self.is_timing != (self.is_open && self.tab == OWN_TABS[0]) {
            self.is_timing = !self.is_timing;
            renderer.set_timing(self.is_timing);
        }
        self.is_open
    }

    /// Takes a layer's error for the fault of the last edit, if there has been any. Code may count on a node or a cable.
    pub(crate) fn take_blame(&mut self, error: Error) -> Result<()> {
        if self.edits.history.next_undo().is_none() {
            return Err(error);
        }
        self.blame.get_or_insert(error);
        Ok(())
    }

    /// Whether it has something to put right in the game, even while it is closed.
    pub(crate) fn has_traces(&self) -> bool {
        self.blame.is_some() || self.graphs.iter().any(GraphTab::has_taps)
    }

    /// Closes it after a fault of its own or of a panel, which must not end the game. Its edits stay, and F12 opens it anew.
    fn give_up(&mut self, fault: &dyn fmt::Display) {
        crate::logs::error!("the inspector has closed, since its tab `{}` failed: {fault}", self.tab);
        (self.sheet, self.is_open, self.has_begun) = (None, false, false);
        self.tab = OWN_TABS[usize::from(self.tab == OWN_TABS[0])].into();
    }

    pub(crate) fn show(&mut self, sight: &mut Sight<'_>) {
        if let Err(panic) = catch_panic(|| self.show_tabs(sight)) {
            self.give_up(&panic);
        }
    }

    fn show_tabs(&mut self, sight: &mut Sight<'_>) {
        if let Some(error) = self.blame.take() {
            let latest = usize::from(
                self.edits.history.next_undo().is_some_and(|graph| graph.domain == Domain::Audio),
            );
            self.graphs[latest].take_back(&mut self.edits, sight, &error);
            (self.is_open, self.tab) = (true, OWN_TABS[latest].into());
        }
        if !self.is_open || self.tab != OWN_TABS[1] {
            self.graphs[1].leave(sight);
        }
        if !self.is_open {
            return;
        }
        let (own, _) = self.sheet.get_or_insert_with(|| {
            let mut frame = Frame::new();
            let mut own = LayerUi::new(&mut frame, sight.fonts, sight.window);
            own.ui.set_takes_keys(false);
            own.ui.set_zoom(ZOOM);
            (own, frame)
        });
        own.open(sight.window, self.delta.as_secs_f32());
        self.has_begun = true;
        let ui = &mut own.ui;
        if self.shows_boxes {
            overview::boxes(ui, sight);
        }
        let titles = Vec::from_iter(OWN_TABS.map(String::from).into_iter().chain(self.panels.drain(..)));
        let mut chosen = titles.iter().position(|title| *title == self.tab).unwrap_or(0);
        let (size, color) = (ui.size(), ui.theme().surface);
        let bar = ui.row().anchor(Anchor::BOTTOM_LEFT).offset([0.0, -(BODY * size.y).floor()]).width(size.x);
        bar.fill(color).padding([10.0, 4.0]).show(|ui| _ = ui.tabs(&mut chosen, &titles));
        self.tab.clone_from(&titles[chosen]);
        if chosen < OWN_TABS.len() {
            body(ui, &self.tab).show(|ui| match chosen {
                0 | 1 => self.graphs[chosen].show(ui, &mut self.edits, sight, self.now),
                2 => overview::game(ui, sight, self.frame_times.make_contiguous(), &mut self.shows_boxes),
                _ => overview::log(ui),
            });
        }
    }

    /// Gives what there is to draw.
    pub(crate) fn finish(&mut self) -> Option<FrameLayer<'_>> {
        let has_begun = std::mem::take(&mut self.has_begun);
        let (own, frame) = self.sheet.as_mut().filter(|_| has_begun)?;
        if let Err(fault) = own.finish("inspector", false, frame).and_then(|()| Ok(frame.check()?)) {
            self.give_up(&fault);
        }
        // No layer's label starts so.
        self.sheet.as_mut().map(|(_, frame)| FrameLayer::new("#inspector", frame))
    }
}

fn body<'a>(ui: &'a mut Ui, title: &str) -> Element<'a> {
    let (size, color) = (ui.size(), ui.theme().surface);
    let body = ui.element(Role::Group, title).anchor(Anchor::BOTTOM_LEFT);
    body.size(size.x, (BODY * size.y).floor()).fill(color).padding(10.0).gap(8.0).clip()
}

impl fmt::Debug for Inspector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inspector").field("is_open", &self.is_open).finish_non_exhaustive()
    }
}
