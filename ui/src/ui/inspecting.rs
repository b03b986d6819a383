//! Finding widgets by their roles and labels, and working them as a player would.

use std::fmt;
use std::time::Duration;

use patchlight_input::{Button, Event};
use patchlight_render::glam::Vec2;

use super::Ui;
use crate::layout::{Damage, reveal};
use crate::tree::{Node, ROOT, Slot};
use crate::{Error, Rect, Result, Role};

/// An element of the last finished frame.
#[derive(Clone, Copy)]
pub struct WidgetInfo<'ui> {
    ui: &'ui Ui,
    slot: Slot,
}

impl Ui {
    /// Every element of the last finished frame, in the order of drawing.
    pub fn widgets(&self) -> impl Iterator<Item = WidgetInfo<'_>> {
        self.tree.order.iter().filter(|&&slot| slot != ROOT).map(|&slot| WidgetInfo { ui: self, slot })
    }

    /// The widget that has the focus.
    pub fn focused(&self) -> Option<WidgetInfo<'_>> {
        self.hand.focus.map(|slot| WidgetInfo { ui: self, slot })
    }

    /// The one element with this role and label. Where a modal or a popup has one, that is meant.
    ///
    /// # Errors
    ///
    /// If there are several, or if there is none; then it lists the labels that there are.
    pub fn find(&self, role: Role, label: &str) -> Result<WidgetInfo<'_>> {
        let of_role = || self.widgets().filter(move |widget| widget.role() == role);
        let mut found: Vec<_> = of_role().filter(|widget| widget.label() == label).collect();
        if found.iter().any(|widget| self.hand.can_reach(&self.tree, widget.slot)) {
            found.retain(|widget| self.hand.can_reach(&self.tree, widget.slot));
        }
        match found[..] {
            [only] => Ok(only),
            [] => {
                let labels: Vec<_> = of_role().map(|widget| widget.label()).collect();
                let hint = match self.widgets().find(|widget| widget.label() == label) {
                    Some(other) => format!("but there is a {:?} of that name", other.role()),
                    None if labels.len() > 20 => {
                        format!("but {} others, such as {:?}", labels.len(), &labels[..20])
                    }
                    None => format!("only {labels:?}"),
                };
                Err(Error(format!("there is no {role:?} `{label}`, {hint}")))
            }
            _ => Err(Error(format!("{} elements are the {role:?} `{label}`", found.len()))),
        }
    }

    /// Scrolls to a widget, and gives the point of the window at which a click reaches it.
    ///
    /// # Errors
    ///
    /// If it cannot be [found](Ui::find), is disabled or covered, or the pointer is [mapped](Ui::map_pointer).
    pub fn locate(&mut self, role: Role, label: &str) -> Result<Vec2> {
        let (slot, rect) = self.find(role, label).map(|widget| (widget.slot, widget.rect()))?;
        self.hand.has_scrolled |= reveal(&mut self.tree, slot, rect);
        if self.hand.settle(&mut self.tree, self.laid_out.0) {
            self.damage = self.damage.max(Damage::Paint);
        }
        let (node, refusal) = (&self.tree[slot], |why| Error(format!("the {role:?} `{label}` {why}")));
        let middle = node.visible().center();
        if node.is_disabled {
            return Err(refusal("is disabled"));
        }
        if node.visible().is_empty()
            || node.spec.behaviour.is_interactive && self.hand.widget_at(&self.tree, middle) != Some(slot)
        {
            return Err(refusal("is covered, or off the screen"));
        }
        self.framing
            .to_window(middle)
            .ok_or_else(|| refusal("is behind a map of the pointer; give it the focus instead"))
    }

    /// [Locates](Ui::locate) a widget and clicks it through [`Ui::handle`]. It hears of that when it is next declared.
    pub fn click(&mut self, role: Role, label: &str) -> Result<()> {
        let (at, time) = (self.locate(role, label)?, Duration::ZERO);
        let events = [
            Event::pointer(time, at),
            Event::down(time, Button::MOUSE_LEFT),
            Event::up(time, Button::MOUSE_LEFT),
        ];
        events.iter().for_each(|event| self.handle(event));
        Ok(())
    }

    /// Gives a widget the focus, and scrolls to it.
    pub fn focus(&mut self, role: Role, label: &str) -> Result<()> {
        let slot = self.find(role, label)?.slot;
        if !self.tree[slot].is_focusable || !self.hand.can_reach(&self.tree, slot) {
            return Err(Error(format!("the {role:?} `{label}` cannot have the focus now")));
        }
        self.hand.move_focus(&mut self.tree, slot);
        self.react();
        Ok(())
    }
}

impl<'ui> WidgetInfo<'ui> {
    /// What kind of thing it is.
    pub fn role(&self) -> Role {
        self.node().role
    }

    /// What it was declared as, or else its text.
    pub fn label(&self) -> &'ui str {
        let node = self.node();
        if node.label.is_empty() && node.spec.text.is_some() { node.text.rich.as_str() } else { &node.label }
    }

    /// What it shows as its value, such as a slider's number or a field's text.
    pub fn value(&self) -> &'ui str {
        &self.node().value
    }

    /// Whether it is on or chosen.
    pub fn is_checked(&self) -> bool {
        self.node().checked == Some(true)
    }

    /// Whether it answers to the player.
    pub fn is_enabled(&self) -> bool {
        !self.node().is_disabled
    }

    /// Whether it can have the focus.
    pub fn is_focusable(&self) -> bool {
        self.node().is_focusable
    }

    /// Its box, in the UI's logical pixels.
    pub fn rect(&self) -> Rect {
        self.node().rect
    }

    /// The part of that which is not scrolled or cut away.
    pub fn visible(&self) -> Rect {
        self.node().visible()
    }

    /// The element that it was declared in, unless that is the screen.
    pub fn parent(&self) -> Option<Self> {
        Some(Self { slot: self.node().parent, ..*self }).filter(|parent| parent.slot != ROOT)
    }

    fn node(&self) -> &'ui Node {
        &self.ui.tree[self.slot]
    }
}

impl fmt::Debug for WidgetInfo<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} {:?}", self.role(), self.label())
    }
}
