mod actions;
mod binding;
mod capture;
mod choice;
mod clearing;
mod covering;
mod directions;
mod following;
mod labels;
mod mouse;
mod overrides;
mod polling;
mod raw;
mod resuming;
mod unknown;
mod uses;

use std::sync::OnceLock;
use std::time::Duration;

pub(crate) use actions::{Actions, Record};
pub use capture::Capture;
use capture::Capturing;
use directions::Directions;
pub(crate) use following::Keyboard;
use glam::Vec2;
use resuming::Resuming;
use unknown::Unknown;
use uses::Uses;

use crate::layout::Layout;
use crate::matcher::Matcher;
use crate::pad::Levels;
use crate::press::Press;
use crate::span::{Log, PerSpan};
use crate::{EdgeKind, Player, Span};

/// A set of bindings and the state of its actions: anyone's in a context, or one player's.
///
/// An [`Input`](crate::Input) derefs to the first, and [`Input::player`](crate::Input::player) gives the second.
/// What is *held* is so now. What was *pressed* or *released*, and how far the mouse went, covers the tick or frame
/// that is [shown](crate::Input::show), so a press and a release inside one frame both count.
#[derive(Clone, Debug)]
pub struct Controls {
    owner: Option<Player>,
    span: Span,
    now: Duration,
    actions: Actions,
    matcher: Matcher,
    uses: Uses,
    directions: Directions,
    keyboard: Keyboard,
    levels: Levels,
    motion: PerSpan<Vec2>,
    wheel: PerSpan<Vec2>,
    /// The buttons that went down and up, bound or not.
    buttons: Log<(Press, EdgeKind)>,
    resuming: Resuming,
    capturing: Option<Capturing>,
    captures: Log<Capture>,
    /// A copy of the devices', for labels and conflicts.
    layout: Layout,
    /// Whether the latest press was on a pad, if there has been one.
    pad_in_use: Option<bool>,
    unknown: OnceLock<Unknown>,
}

impl Controls {
    pub(crate) fn new(owner: Option<Player>, span: Span) -> Self {
        Self {
            owner,
            span,
            now: Duration::ZERO,
            actions: Actions::default(),
            matcher: Matcher::default(),
            uses: Uses::default(),
            directions: Directions::default(),
            keyboard: Keyboard::Share,
            levels: Levels::default(),
            motion: PerSpan::default(),
            wheel: PerSpan::default(),
            buttons: Log::default(),
            resuming: Resuming::default(),
            capturing: None,
            captures: Log::default(),
            layout: Layout::default(),
            pad_in_use: None,
            unknown: OnceLock::new(),
        }
    }

    pub(crate) fn owner(&self) -> Option<Player> {
        self.owner
    }

    pub(crate) fn records(&self) -> &[Record] {
        &self.actions.records
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    pub(crate) fn has_keyboard(&self) -> bool {
        self.keyboard != Keyboard::None
    }

    pub(crate) fn uses_keys(&self) -> bool {
        self.uses.keys
    }

    pub(crate) fn show(&mut self, span: Span) {
        self.span = span;
    }

    pub(crate) fn run_timers(&mut self, until: Duration, now: Duration) {
        self.matcher.run_timers(until, &mut self.actions);
        self.now = now;
    }

    pub(crate) fn reset_sequences(&mut self) {
        self.matcher.reset_sequences();
    }

    /// Drops what was begun, since events are being missed: sequences and buffered presses.
    pub(crate) fn forget(&mut self) {
        self.resuming.was_away = true;
        self.reset_sequences();
        self.actions.drop_buffered();
    }
}
