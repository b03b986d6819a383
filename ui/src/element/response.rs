//! What has happened to an element, and what it remembers.

use std::any::Any;

use patchlight_render::glam::{DVec2, Vec2};

use super::Element;
use crate::layout::Damage;
use crate::tree::Slot;
use crate::{Rect, WidgetEvent};

/// How far an element is hovered, pressed and focused, each going between 0 and 1 in the theme's transition time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct State {
    /// The pointer is on it, or in it.
    pub hover: f32,
    /// It is held down, by the pointer or a key.
    pub press: f32,
    /// The focus is on it, or in it.
    pub focus: f32,
}

impl Element<'_> {
    /// What the player has done to it since the last frame, in order. A disabled element has none.
    pub fn events(&self) -> &[WidgetEvent] {
        let events = &self.node().events;
        let tree = &self.ui.tree;
        let is_disabled = || tree.lineage(self.slot).any(|slot| tree[slot].spec.behaviour.is_disabled);
        if events.is_empty() || is_disabled() { &[] } else { events }
    }

    /// Whether it was clicked, or confirmed by a key or a pad.
    pub fn clicked(&self) -> bool {
        self.clicks() > 0
    }

    /// How often.
    pub fn clicks(&self) -> usize {
        self.events().iter().filter(|event| matches!(event, WidgetEvent::Click { .. })).count()
    }

    /// Whether the widget has changed the value that it was given.
    pub fn changed(&self) -> bool {
        self.node().has_changed
    }

    /// Whether the player has said that its value is ready, as by Enter in a text field.
    pub fn submitted(&self) -> bool {
        self.node().is_submitted
    }

    /// Whether the player wants this modal or popup closed.
    pub fn dismissed(&self) -> bool {
        self.events().contains(&WidgetEvent::Dismiss)
    }

    /// Whether the pointer is on it, or in it.
    pub fn is_hovered(&self) -> bool {
        self.node().is_hovered
    }

    /// Whether it is held down, or the control that [stands for](Element::stands_for_parent) it is.
    pub fn is_held(&self) -> bool {
        self.controls().any(|slot| self.ui.hand.is_held(slot))
    }

    /// Whether such a press of the pointer has ended, as at the end of a slider's drag.
    pub fn released(&self) -> bool {
        self.controls().any(|slot| self.ui.tree[slot].events.contains(&WidgetEvent::Release))
    }

    /// Whether the right mouse button went down on it.
    pub fn secondary_clicked(&self) -> bool {
        self.events().iter().any(|event| matches!(event, WidgetEvent::SecondaryClick { .. }))
    }

    /// Whether the pointer is on it or the focus is, going by the one that the player has used last.
    pub fn has_attention(&self) -> bool {
        if self.ui.hand.pointer_is_last { self.is_hovered() } else { self.shows_focus() }
    }

    /// Whether the focus is on it, or in it.
    pub fn has_focus(&self) -> bool {
        self.node().has_focus
    }

    /// The same, and the player is using keys or a pad, so that the focus shows.
    pub fn shows_focus(&self) -> bool {
        self.has_focus() && !self.ui.hand.hides_focus
    }

    /// Those states as amounts, to mix colours by.
    pub fn state(&self) -> State {
        self.node().state
    }

    /// Its box in the last frame. It is empty in its first.
    pub fn rect(&self) -> Rect {
        self.node().rect
    }

    /// Where the pointer is, if it is on the element.
    pub fn pointer(&self) -> Option<Vec2> {
        self.ui.hand.pointer.filter(|_| self.is_hovered())
    }

    /// How far its content is scrolled.
    pub fn scroll_offset(&self) -> DVec2 {
        self.node().wanted_scroll.unwrap_or(self.node().scroll)
    }

    /// How far its content could be scrolled in the last frame.
    pub fn scroll_range(&self) -> DVec2 {
        self.node().range
    }

    /// Scrolls its content, as far as that goes. Infinity is its end.
    pub fn scroll_to(mut self, offset: impl Into<DVec2>) -> Self {
        let (offset, node) = (offset.into().max(DVec2::ZERO), self.node_mut());
        // If the content grows in this frame, it is placed again anyway.
        node.wanted_scroll = Some(offset);
        if offset.min(node.range) != node.scroll {
            node.scroll = offset.min(node.range);
            self.ui.damage = Damage::Layout;
        }
        self.ui.tree.scrolled.push(self.slot);
        self
    }

    /// Keeps it scrolled to its end as its content grows, unless the player has scrolled away from there.
    pub fn stick_to_end(self) -> Self {
        let (offset, end) = (self.scroll_offset(), self.scroll_range().y);
        self.when(offset.y >= end - 1.0, |own| own.scroll_to([offset.x, f64::INFINITY]))
    }

    /// How many seconds it has been there, this frame included.
    pub fn age(&self) -> f32 {
        self.node().age
    }

    /// A number of its own that follows `goal`, and all but gets there in the theme's transition time. It starts there.
    pub fn animate(&mut self, name: &'static str, goal: f32) -> f32 {
        let (share, animations) = (self.ui.easing(), &mut self.node_mut().animations);
        let index = animations.iter().position(|known| known.0 == name).unwrap_or_else(|| {
            animations.push((name, goal));
            animations.len() - 1
        });
        approach(&mut animations[index].1, goal, share)
    }

    /// A value of this type that lasts for as long as the element is declared in every frame.
    pub fn memory<T: Any + Default>(&mut self) -> &mut T {
        let memory = &mut self.node_mut().memory;
        if !memory.iter().any(|known| known.is::<T>()) {
            memory.push(Box::new(T::default()));
        }
        memory.iter_mut().find_map(|known| known.downcast_mut()).expect("one was just added")
    }

    fn controls(&self) -> impl Iterator<Item = Slot> {
        let stands_for_it = |&child: &Slot| self.ui.tree[child].spec.behaviour.stands_for_parent;
        self.node().children.iter().copied().filter(stands_for_it).chain([self.slot])
    }
}

/// It arrives in the end, so that the UI comes to rest.
pub(crate) fn approach(value: &mut f32, goal: f32, share: f32) -> f32 {
    let next = *value + (goal - *value) * share;
    *value = if (goal - next).abs() > 0.004 && (next != *value || share == 0.0) { next } else { goal };
    *value
}
