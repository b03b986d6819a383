//! The mouse and the finger.

use std::time::Duration;

use patchlight_input::Button;
use patchlight_render::glam::Vec2;

use super::Hand;
use super::focus::heir;
use crate::WidgetEvent;
use crate::layout::{scroll_by, scroll_to_thumb, thumb};
use crate::tree::{Slot, Tree};
use patchlight_input::DeviceKind;

const NOTCH: f32 = 56.0;
const DOUBLE_CLICK: Duration = Duration::from_millis(400);
/// A finger that moves further scrolls, and a click that is further is no double one.
const STEADY: f32 = 8.0;
/// How far beside a scroll bar it can still be taken.
const BAR_REACH: f32 = 3.0;

/// What the pointer went down on.
#[derive(Clone, Copy)]
pub(super) struct Grip {
    slot: Slot,
    start: Vec2,
    kind: Kind,
    /// It has been dragged, so its release is no click.
    has_strayed: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Widget,
    /// With its axis, and how far into the thumb the pointer is.
    Bar(usize, f32),
    /// Something that does not answer, but keeps the press from the game, and that a finger can scroll.
    Surface,
    Swipe,
}

impl Hand {
    /// The topmost element at a point that does not let the pointer through.
    pub fn solid_at(&self, tree: &Tree, at: Vec2) -> Option<Slot> {
        self.under(tree, at).find(|&slot| tree[slot].is_solid())
    }

    /// The widget that a press at this point goes to.
    pub fn widget_at(&self, tree: &Tree, at: Vec2) -> Option<Slot> {
        let widget =
            tree.holders(self.solid_at(tree, at)?).find(|&slot| tree[slot].spec.behaviour.is_interactive);
        widget.filter(|&slot| !tree[slot].is_disabled && self.can_reach(tree, slot))
    }

    /// The element whose scroll bar is held, or under the pointer.
    pub fn bar(&self, tree: &Tree) -> Option<Slot> {
        match self.grip {
            Some(Grip { slot, kind, .. }) => matches!(kind, Kind::Bar(..)).then_some(slot),
            None => bar_at(tree, self.hovered?, self.pointer?).map(|bar| bar.0),
        }
    }

    pub(super) fn holds(&self, slot: Slot) -> bool {
        self.grip.is_some_and(|grip| grip.slot == slot && grip.kind == Kind::Widget)
    }

    pub(super) fn follow_pointer(&mut self, tree: &mut Tree, pointer: Option<Vec2>) {
        let before = std::mem::replace(&mut self.pointer, pointer);
        if pointer != before {
            self.pointer_is_last = true;
            self.hover(tree);
            before.zip(pointer).into_iter().for_each(|(from, to)| self.drag(tree, to, to - from));
        }
        if self.input.went_down(Button::MOUSE_LEFT) {
            self.press(tree);
        }
        if self.input.went_down(Button::MOUSE_RIGHT)
            && let Some(at) = pointer
            && let Some(widget) = self.widget_at(tree, at)
        {
            tree[widget].events.push(WidgetEvent::SecondaryClick { at });
        }
        if !self.input.is_down(Button::MOUSE_LEFT) {
            self.release(tree);
        }
        let wheel = self.input.wheel() * NOTCH;
        if let Some(slot) = pointer.filter(|_| wheel != Vec2::ZERO).and_then(|at| self.solid_at(tree, at)) {
            let sideways = Vec2::new(wheel.y, wheel.x);
            let goes_down = tree.holders(slot).any(|slot| tree[slot].range.y > 0.0);
            let by = if self.input.is_down(Button::SHIFT) || !goes_down && wheel.x == 0.0 {
                sideways
            } else {
                wheel
            };
            self.has_scrolled |= scroll_by(tree, slot, by);
        }
    }

    pub fn hover(&mut self, tree: &mut Tree) {
        let shows = |&slot: &Slot| {
            let node = &tree[slot];
            node.is_solid() || node.spec.text.is_some() || node.spec.has_picture || node.spec.has_drawing
        };
        let hovered = self.pointer.and_then(|at| self.under(tree, at).find(shows));
        // What is pressed keeps the others from lighting up.
        self.set_hovered(
            tree,
            hovered.filter(|&slot| {
                self.grip.is_none_or(|grip| tree.holders(slot).any(|slot| slot == grip.slot))
            }),
        );
    }

    pub(super) fn forget_pointed(&mut self, tree: &mut Tree) {
        if self.hovered.is_some_and(|slot| tree.is_gone(slot)) {
            self.set_hovered(tree, None);
        }
        self.grip = self.grip.and_then(|grip| Some(Grip { slot: heir(tree, grip.slot)?, ..grip }));
    }

    /// Ends a press with no click.
    pub(super) fn let_go(&mut self, tree: &mut Tree) -> Option<Slot> {
        let widget = self.grip.take().filter(|grip| grip.kind == Kind::Widget)?.slot;
        tree[widget].events.push(WidgetEvent::Release);
        Some(widget)
    }

    fn set_hovered(&mut self, tree: &mut Tree, hovered: Option<Slot>) {
        let before = std::mem::replace(&mut self.hovered, hovered);
        for (slot, is_hovered) in [(before, false), (hovered, true)].into_iter().filter(|_| before != hovered)
        {
            for holder in Vec::from_iter(slot.into_iter().flat_map(|slot| tree.holders(slot))) {
                tree[holder].is_hovered = is_hovered;
            }
        }
    }

    /// From the top down.
    fn under<'t>(&self, tree: &'t Tree, at: Vec2) -> impl Iterator<Item = Slot> + use<'t> {
        let all = self.reachable(tree).iter().rev().copied();
        all.filter(move |&slot| {
            tree[slot].rect.contains(at) && tree[slot].clip.contains(at) && !tree[slot].is_passive
        })
    }

    fn press(&mut self, tree: &mut Tree) {
        self.hides_focus = true;
        let Some((at, solid)) = self.pointer.and_then(|at| Some((at, self.solid_at(tree, at)?))) else {
            return match self.traps.last() {
                Some(trap) => tree[trap.0].events.push(WidgetEvent::Dismiss),
                None => self.stop_typing(tree),
            };
        };
        let (slot, kind) = match (bar_at(tree, solid, at), self.widget_at(tree, at)) {
            (Some((slot, axis, into)), _) => (slot, Kind::Bar(axis, into)),
            (None, Some(widget)) => (widget, Kind::Widget),
            (None, None) => (solid, Kind::Surface),
        };
        self.grip = Some(Grip { slot, start: at, kind, has_strayed: false });
        match kind {
            Kind::Widget => {
                let is_again = |&(time, place, _): &_| {
                    self.now.saturating_sub(time) <= DOUBLE_CLICK && at.distance(place) <= STEADY
                };
                let count = self.last_press.filter(is_again).map_or(1, |last| last.2.saturating_add(1));
                self.last_press = Some((self.now, at, count));
                tree[slot].events.push(WidgetEvent::Press {
                    at,
                    count,
                    shift: self.input.is_down(Button::SHIFT),
                });
                self.set_focus(tree, Some(slot));
            }
            Kind::Surface if self.traps.is_empty() => self.stop_typing(tree),
            _ => self.drag(tree, at, Vec2::ZERO),
        }
    }

    fn stop_typing(&mut self, tree: &mut Tree) {
        if self.focus.is_some_and(|slot| tree[slot].spec.behaviour.takes_text) {
            self.set_focus(tree, None);
        }
    }

    fn drag(&mut self, tree: &mut Tree, at: Vec2, by: Vec2) {
        let Some(Grip { slot, start, kind, .. }) = self.grip else { return };
        let is_swipe = !self.input.touches().is_empty() && at.distance(start) > STEADY;
        match kind {
            Kind::Widget if tree[slot].spec.behaviour.is_draggable => {
                self.grip.iter_mut().for_each(|grip| grip.has_strayed |= at.distance(start) > STEADY);
                tree[slot].events.push(WidgetEvent::Drag { at, by });
            }
            Kind::Bar(axis, into) => {
                scroll_to_thumb(&mut tree[slot], axis, at[axis] - into);
                self.has_scrolled = true;
            }
            Kind::Swipe => self.has_scrolled |= scroll_by(tree, slot, -by),
            _ => {
                // The element under the finger may leave a virtual list, and the list stays.
                let scroller =
                    tree.holders(slot).find(|&slot| is_swipe && tree[slot].range.max_element() > 0.0);
                if let Some(slot) = scroller {
                    self.let_go(tree);
                    self.grip = Some(Grip { slot, start, kind: Kind::Swipe, has_strayed: true });
                    self.has_scrolled |= scroll_by(tree, slot, start - at);
                }
            }
        }
    }

    fn release(&mut self, tree: &mut Tree) {
        let Some(grip) = self.grip else { return };
        // A button is also let go when the window loses the focus, or a layer above takes all input.
        let under = self.lifting.filter(|_| !grip.has_strayed).and_then(|at| self.widget_at(tree, at));
        if let Some(widget) = self.let_go(tree).filter(|&widget| under == Some(widget)) {
            tree[widget].events.push(WidgetEvent::Click { device: DeviceKind::Pointer });
        }
        self.hover(tree);
    }
}

/// The element, the axis, and how far into the thumb the point is. Beside the thumb, that is taken by its middle.
fn bar_at(tree: &Tree, slot: Slot, at: Vec2) -> Option<(Slot, usize, f32)> {
    tree.holders(slot).flat_map(|slot| [(slot, 1), (slot, 0)]).find_map(|(slot, axis)| {
        let thumb =
            thumb(&tree[slot], axis).filter(|thumb| at[1 - axis] >= thumb.min[1 - axis] - BAR_REACH)?;
        let (into, length) = (at[axis] - thumb.min[axis], thumb.size()[axis]);
        Some((slot, axis, if (0.0..=length).contains(&into) { into } else { length / 2.0 }))
    })
}
