//! Reading actions.

use std::any::type_name;
use std::fmt::Debug;
use std::time::Duration;

use glam::Vec2;

use super::unknown::Unknown;
use crate::{Action, Controls, Edge, EdgeKind, axis};

impl Controls {
    /// Whether `action` is held now.
    ///
    /// A button that stays down through a pause or a change of scene holds its action again, with no press and no
    /// release: see [`Input::set_enabled`](crate::Input::set_enabled).
    pub fn held(&self, action: impl Debug) -> bool {
        self.held_for(action).is_some()
    }

    /// How long `action` has been held, as of the last event or advance.
    pub fn held_for(&self, action: impl Debug) -> Option<Duration> {
        Some(self.now.saturating_sub(self.button_record(&action)?.since?))
    }

    /// Whether `action` was pressed in this tick or frame, or [repeated](crate::Chord::repeat).
    pub fn pressed(&self, action: impl Debug) -> bool {
        let press = self.button_record(&action).and_then(|record| record.last_press);
        press.is_some_and(|(number, _)| self.actions.edges.shows(self.span, number))
    }

    /// Whether `action` was released in this tick or frame.
    pub fn released(&self, action: impl Debug) -> bool {
        self.button_record(&action).is_some_and(|record| {
            self.edges().any(|edge| edge.kind == EdgeKind::Released && edge.record.key == record.key)
        })
    }

    /// The input buffer: whether `action` was pressed in this tick or frame, or in the last `window`, and uses that
    /// press up. Ask when the action becomes possible, so that a jump just before landing still counts.
    ///
    /// Ticks and frames each have a buffer of their own.
    pub fn take_press(&mut self, action: impl Debug, window: Duration) -> bool {
        let Some((number, time)) = self.button_record(&action).and_then(|record| record.last_press) else {
            return false;
        };
        let recent = self.actions.edges.shows(self.span, number) || self.now.saturating_sub(time) <= window;
        let Some(id) = self.find(&action).filter(|_| recent && number >= self.actions.buffer_start) else {
            return false;
        };
        self.actions.records[id].taken[self.span].replace(number) != Some(number)
    }

    /// The value of an action with one dimension, or the x of one with two.
    pub fn axis(&self, action: impl Debug) -> f32 {
        self.vector(action).x
    }

    /// The value of an action's [axes](Controls::bind_axis), with y down.
    ///
    /// Keys and sticks add up, and together go no further than one of them can: to a length of 1, unless scaled.
    pub fn vector(&self, action: impl Debug) -> Vec2 {
        self.axis_record(&action).map_or(Vec2::ZERO, |record| axis::sum(&record.axes.live, &self.readings()))
    }

    /// Every press, repeat and release of this tick or frame, oldest first.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = Edge<'_>> {
        let edges = self.actions.edges.of(self.span).iter();
        edges.map(|&(moment, id, kind)| Edge { moment, record: &self.actions.records[id], kind })
    }

    /// The actions of type `A` that were pressed or repeated in this tick or frame, oldest first.
    ///
    /// ```
    /// # use patchlight_input::Input;
    /// #[derive(Clone, Debug)]
    /// enum Menu { Open, Slot(u8) }
    ///
    /// # let mut input = Input::new();
    /// input.bind(Menu::Open, "Tab")?;
    /// input.bind(Menu::Slot(1), "1")?;
    /// for action in input.presses() {
    ///     match action {
    ///         Menu::Open => println!("open"),
    ///         Menu::Slot(slot) => println!("slot {slot}"),
    ///     }
    /// }
    /// # Ok::<(), patchlight_input::Error>(())
    /// ```
    pub fn presses<A: Action + Clone>(&self) -> impl Iterator<Item = A> {
        if !self.actions.records.iter().any(|record| record.is_a::<A>()) {
            self.unknown.get_or_init(|| Unknown::Type(type_name::<A>()));
        }
        self.edges().filter(|edge| edge.kind != EdgeKind::Released).filter_map(|edge| edge.action().cloned())
    }
}
