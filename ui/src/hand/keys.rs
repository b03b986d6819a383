//! The keys and the pad's buttons that work a UI. They are bound only while it has a use for them.

use std::time::Duration;

use patchlight_input::{Button, Chord, EdgeKind, TextEvent};
use patchlight_render::glam::Vec2;

use super::Hand;
use crate::WidgetEvent;
use crate::layout::{reveal, scroll_by};
use crate::tree::{ROOT, Slot, Tree};
use patchlight_input::DeviceKind;

const REPEAT_DELAY: Duration = Duration::from_millis(400);
const REPEAT_INTERVAL: Duration = Duration::from_millis(70);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Order {
    Up,
    Down,
    Left,
    Right,
    Next,
    Previous,
    PageUp,
    PageDown,
    Confirm,
    Back,
}

/// Each with its keys, and its buttons on a pad.
const BINDINGS: [(Order, &str, &str); 10] = [
    (Order::Up, "Up", "PadUp LeftStickUp"),
    (Order::Down, "Down", "PadDown LeftStickDown"),
    (Order::Left, "Left", "PadLeft LeftStickLeft"),
    (Order::Right, "Right", "PadRight LeftStickRight"),
    (Order::Next, "Tab", "PadRightShoulder"),
    (Order::Previous, "Shift+Tab", "PadLeftShoulder"),
    (Order::PageUp, "PageUp", "PadLeftTrigger"),
    (Order::PageDown, "PageDown", "PadRightTrigger"),
    (Order::Confirm, "Enter NumpadEnter Space", "PadSouth"),
    (Order::Back, "Escape", "PadEast"),
];

/// The left one is bound only to keep it from the game.
const STICKS: [&str; 2] = ["LeftStick", "RightStick"];

#[derive(Clone, Copy, Debug)]
struct Ui(Order, DeviceKind);

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Wants {
    pub has_stops: bool,
    pub keys: bool,
    pub back: bool,
}

pub(super) enum Step {
    Order(Order, DeviceKind),
    LetGo,
    Text(TextEvent),
}

impl Hand {
    pub(super) fn want(&mut self, wants: Wants) {
        let before = std::mem::replace(&mut self.wants, wants);
        for (order, keys, buttons) in BINDINGS.into_iter().filter(|_| wants != before) {
            let (was, is) =
                if order == Order::Back { (before.back, wants.back) } else { (before.keys, wants.keys) };
            for (action, chords) in
                [(Ui(order, DeviceKind::Keyboard), keys), (Ui(order, DeviceKind::Pad), buttons)]
            {
                if was && !is {
                    self.input.unbind(action);
                }
                for chord in
                    chords.split(' ').filter(|_| is && !was).filter_map(|chord| chord.parse::<Chord>().ok())
                {
                    let repeats = !matches!(order, Order::Confirm | Order::Back);
                    self.input
                        .bind(
                            action,
                            if repeats { chord.repeat(REPEAT_DELAY, REPEAT_INTERVAL) } else { chord },
                        )
                        .ok();
                }
            }
        }
        for stick in STICKS.into_iter().filter(|_| wants.keys != before.keys) {
            self.input.unbind(stick);
            if wants.keys {
                self.input.bind_axis(stick, stick).ok();
            }
        }
    }

    pub(super) fn stick(&self) -> Vec2 {
        if self.wants.keys { self.input.vector(STICKS[1]) } else { Vec2::ZERO }
    }

    /// What the context has seen, as things to do.
    pub(super) fn steps(&self, tree: &Tree) -> Vec<Step> {
        let focused = self.focus.map(|slot| tree[slot].spec.behaviour).unwrap_or_default();
        let orders = self.input.edges().filter_map(|edge| match (*edge.action::<Ui>()?, edge.kind()) {
            (Ui(Order::Confirm, _), EdgeKind::Released) => Some(Step::LetGo),
            (_, EdgeKind::Released) => None,
            (Ui(Order::Confirm, DeviceKind::Keyboard), _) if focused.takes_text => None,
            (Ui(order, device), _) => Some(Step::Order(order, device)),
        });
        let text = self.input.text().iter().filter_map(|event| match event {
            TextEvent::Key(key) => match key.button() {
                Button::TAB | Button::ESCAPE => None,
                Button::UP if !focused.takes_directions.y => {
                    Some(Step::Order(Order::Up, DeviceKind::Keyboard))
                }
                Button::DOWN if !focused.takes_directions.y => {
                    Some(Step::Order(Order::Down, DeviceKind::Keyboard))
                }
                _ => Some(Step::Text(event.clone())),
            },
            _ => Some(Step::Text(event.clone())),
        });
        orders.chain(text).collect()
    }

    pub(super) fn take(&mut self, step: Step, tree: &mut Tree) {
        match step {
            Step::LetGo => self.is_confirming = false,
            Step::Text(event) => {
                self.focus.iter().for_each(|&slot| tree[slot].events.push(WidgetEvent::Text(event.clone())))
            }
            Step::Order(order, device) => {
                (self.hides_focus, self.pointer_is_last) = (false, false);
                let before = self.focus;
                self.obey(order, device, tree);
                // Only a field has the keys then, and any other widget would keep the focus for good.
                let is_deaf = |slot: Slot| !tree[slot].spec.behaviour.takes_text;
                if self.leaves_keys && self.traps.is_empty() && self.focus.is_some_and(is_deaf) {
                    self.set_focus(tree, before.filter(|_| !matches!(order, Order::Next | Order::Previous)));
                }
            }
        }
    }

    fn obey(&mut self, order: Order, device: DeviceKind, tree: &mut Tree) {
        let trap = self.traps.last().map(|trap| trap.0);
        let focused = self.focus.map(|slot| tree[slot].spec.behaviour).unwrap_or_default();
        let direction = match (order, self.focus) {
            (Order::Back, _) => {
                return match self.focus.filter(|_| focused.takes_back).or(trap) {
                    Some(slot) => tree[slot].events.push(WidgetEvent::Dismiss),
                    None => self.set_focus(tree, None),
                };
            }
            (Order::Next | Order::Previous, _) | (_, None) => {
                return self.step_focus(tree, order != Order::Previous);
            }
            (Order::Confirm, Some(slot)) => {
                // Nothing is confirmed unseen.
                let (rect, is_hidden) = (tree[slot].rect, tree[slot].visible().is_empty());
                if is_hidden && reveal(tree, slot, rect) {
                    self.has_scrolled = true;
                    return;
                }
                self.is_confirming = true;
                return tree[slot].events.push(WidgetEvent::Click { device });
            }
            (Order::PageUp | Order::PageDown, Some(slot)) => {
                let view = tree.holders(slot).find(|&slot| tree[slot].range.y > 0.0).unwrap_or(ROOT);
                let page = 0.9 * tree[view].rect.size().y * if order == Order::PageUp { -1.0 } else { 1.0 };
                self.has_scrolled |= scroll_by(tree, slot, Vec2::Y * page);
                self.paged = Some((tree[slot].rect, view));
                return;
            }
            (Order::Up, _) => Vec2::NEG_Y,
            (Order::Down, _) => Vec2::Y,
            (Order::Left, _) => Vec2::NEG_X,
            (Order::Right, _) => Vec2::X,
        };
        // A pad has no caret to move, and would be caught in a field.
        let is_taken = (focused.takes_directions & direction.cmpne(Vec2::ZERO)).any() && !focused.takes_text;
        match self.focus {
            Some(slot) if is_taken => tree[slot].events.push(WidgetEvent::Nudge(direction)),
            _ => self.steer(tree, direction),
        }
    }
}
