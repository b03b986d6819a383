//! The player's side: where the pointer and the focus are, and what input does to the elements of the last frame.

mod focus;
mod keys;
mod pointer;
mod steering;

use std::time::Duration;

use patchlight_input::{Button, Caret, Consume, Event, EventKind, Input, TouchPhase};
use patchlight_render::glam::Vec2;

use self::keys::Wants;
use self::pointer::Grip;
use crate::layout::{Screen, scroll_by};
use crate::paint::caret;
use crate::tree::{Slot, Tree};
use crate::{Rect, WidgetEvent};

/// How far the right stick scrolls in a second.
const STICK_SPEED: f32 = 900.0;

#[derive(Default)]
pub(crate) struct Hand {
    /// The UI's own context, which goes above that of its owner.
    pub input: Input,
    wants: Wants,
    /// The first layout sets it, so that a game with no widgets does not have that in its program.
    pub place: Option<fn(&mut Tree, Screen)>,
    /// Whether the game has asked that keys and pads be left to it.
    pub leaves_keys: bool,
    now: Duration,

    /// In the UI's own pixels.
    pub pointer: Option<Vec2>,
    /// Where the event that is being routed lets the mouse's button or a finger go, if it does.
    lifting: Option<Vec2>,
    hovered: Option<Slot>,
    grip: Option<Grip>,
    /// When and where the last press was, and how many have come in a row.
    last_press: Option<(Duration, Vec2, u32)>,

    pub focus: Option<Slot>,
    /// The pointer has been used since the keys or the pad were, so no ring shows.
    pub hides_focus: bool,
    /// The pointer has moved since the keys or the pad were used.
    pub pointer_is_last: bool,
    /// Where the focus was when this view was turned by a page.
    paged: Option<(Rect, Slot)>,
    /// The key that confirmed the focus is still down.
    is_confirming: bool,
    /// The open traps from the bottom up, each with the element that had the focus before.
    traps: Vec<(Slot, Option<Slot>)>,
    /// Where the focus is to go once this frame is laid out.
    pub wanted_focus: Option<Slot>,
    pub capturer: Option<Slot>,
    /// Something has scrolled since the tree was placed.
    pub has_scrolled: bool,
}

impl Hand {
    /// Decides, before an event is routed, whether the pointer is the UI's. `pointer` is where that will be.
    pub fn anticipate(&mut self, tree: &Tree, event: &Event, pointer: Option<Vec2>) {
        let lifts = matches!(
            event.kind(),
            EventKind::Up { button: Button::MOUSE_LEFT, .. }
                | EventKind::Touch { phase: TouchPhase::End, .. }
        );
        (self.now, self.lifting) = (event.time(), pointer.filter(|_| lifts));
        self.claim_pointer(tree, pointer);
    }

    pub fn claim_pointer(&mut self, tree: &Tree, pointer: Option<Vec2>) {
        let is_over = pointer.is_some_and(|at| self.solid_at(tree, at).is_some());
        self.input.set_pointer_claimed(is_over || self.grip.is_some());
    }

    /// Acts on what the context has seen, which is one event's worth. Returns whether anything has moved.
    pub fn react(&mut self, tree: &mut Tree, screen: Screen, pointer: Option<Vec2>) -> bool {
        if let Some((slot, capture)) = self.capturer.zip(self.input.captured()) {
            tree[slot].events.push(WidgetEvent::Captured(capture.clone()));
            self.capturer = None;
        }
        self.follow_pointer(tree, pointer);
        self.lifting = None;
        let mut has_moved = false;
        for step in self.steps(tree) {
            self.take(step, tree);
            has_moved |= self.settle(tree, screen);
        }
        self.input.clear_all();
        self.tune_input(tree, 1.0, false);
        self.settle(tree, screen) | has_moved
    }

    pub fn scroll_by_stick(&mut self, tree: &mut Tree, screen: Screen, seconds: f32) -> bool {
        let by = self.stick() * STICK_SPEED * seconds;
        if let Some(slot) = self.focus.or(self.hovered).filter(|_| by != Vec2::ZERO) {
            self.has_scrolled |= scroll_by(tree, slot, by);
        }
        self.settle(tree, screen)
    }

    /// Places the tree again if anything has scrolled, and says so.
    pub fn settle(&mut self, tree: &mut Tree, screen: Screen) -> bool {
        let has_scrolled = std::mem::take(&mut self.has_scrolled);
        if has_scrolled && let Some(place) = self.place {
            place(tree, screen);
            self.hover(tree);
        }
        if let Some((rect, view)) = self.paged.take()
            && self.focus.is_some_and(|slot| tree[slot].visible().is_empty())
            && tree
                .within(view)
                .iter()
                .any(|&slot| tree[slot].is_focusable && !tree[slot].visible().is_empty())
        {
            self.fall_back(tree, Some((rect, view)));
        }
        has_scrolled
    }

    /// Makes the context take just what the elements have a use for. `zoom` leads to the window's pixels.
    pub fn tune_input(&mut self, tree: &Tree, zoom: f32, is_laid_out: bool) {
        let focused = self.focus.map(|slot| tree[slot].spec.behaviour).unwrap_or_default();
        let is_busy = focused.takes_text || !self.traps.is_empty();
        let has_stops = if is_laid_out { self.stops(tree).next().is_some() } else { self.wants.has_stops };
        self.want(Wants {
            has_stops,
            keys: is_busy || has_stops && !self.leaves_keys,
            back: is_busy || focused.takes_back,
        });
        self.input.set_consume(if self.traps.is_empty() { Consume::Bound } else { Consume::All });
        // A field's keyboard on the screen is a trap inside it.
        let in_use = self.focus.into_iter().chain(self.traps.last().map(|trap| trap.0));
        self.input.set_secret(
            in_use.flat_map(|slot| tree.lineage(slot)).any(|slot| tree[slot].spec.behaviour.is_secret),
        );
        match self.focus.filter(|_| focused.takes_text) {
            None => self.input.stop_listening(),
            Some(_) if !is_laid_out && self.input.is_listening() => {}
            Some(slot) => {
                let place = tree.within(slot).iter().find_map(|&inner| caret(&tree[inner]));
                self.input.listen(place.map(|place| Caret::new(place.min * zoom, place.size() * zoom)));
            }
        }
    }

    pub fn is_held(&self, slot: Slot) -> bool {
        self.holds(slot) || self.is_confirming && self.focus == Some(slot)
    }
}

/// Where an event leaves the pointer, if it says.
pub(crate) fn pointer_of(event: &EventKind) -> Option<Option<Vec2>> {
    match *event {
        EventKind::Pointer(position) | EventKind::Touch { position, .. } => Some(Some(position)),
        EventKind::PointerLeft => Some(None),
        _ => None,
    }
}
