//! Finding the kept element that a declaration stands for.

use std::hash::{BuildHasher, Hash};
use std::panic::Location;

use foldhash::quality::FixedState;

use super::Ui;
use crate::element::approach;
use crate::tree::{NOWHERE, Slot};
use crate::{Element, Error, Role, Widget};

impl Ui {
    /// Declares an empty box, of which all widgets are made.
    ///
    /// It is the same as one of the last frame if it has the same parent, role and label, or the same [key](Ui::key).
    /// Those with no label go by their place in the source, and then by their order.
    #[track_caller]
    pub fn element(&mut self, role: Role, label: &str) -> Element<'_> {
        let key = self.next_key.take();
        let Some(&parent) = self.parents.last() else {
            let hint = "in a game, declare it in `update` or `draw`";
            let what =
                if label.is_empty() { format!("at {}", Location::caller()) } else { format!("`{label}`") };
            self.mistake
                .get_or_insert(Error(format!("the {role:?} {what} was declared outside a frame; {hint}")));
            return Element { ui: self, slot: NOWHERE };
        };
        self.open_tree();
        let id = self.identify(parent, role, label, key, Location::caller());
        let slot = self.tree.find(id).unwrap_or_else(|| self.tree.add(id, role, label));
        self.tree[slot].is_keyed = key.is_some();
        self.adopt(parent, slot, label);
        Element { ui: self, slot }
    }

    /// Tells the next element from its siblings by this, and not by its label or its order: `ui.key(item.id).row()`.
    pub fn key(&mut self, key: impl Hash) -> &mut Self {
        self.next_key = Some(hash(key));
        self
    }

    /// Declares a widget that has been given its options.
    pub fn add(&mut self, widget: impl Widget) -> Element<'_> {
        widget.show(self)
    }

    /// The tree stays as it is until something is declared, so that it can be [held](Ui::hold).
    pub(super) fn open_tree(&mut self) {
        if !self.tree.is_open {
            self.tree.open();
        }
    }

    fn identify(
        &mut self,
        parent: Slot,
        role: Role,
        label: &str,
        key: Option<u64>,
        source: &Location<'_>,
    ) -> u64 {
        let outer = self.tree[parent].id;
        let id = match key {
            Some(key) => hash((outer, role, 0, key)),
            None if !label.is_empty() => hash((outer, role, 1, label)),
            // So a box that comes and goes does not shift those after it.
            None => hash((outer, role, 2, source.line(), source.column())),
        };
        let Some(first) = self.tree.find(id).filter(|&slot| !self.tree.is_gone(slot)) else { return id };
        self.tree[first].twins += 1;
        if self.tree[first].twins == 1 && (key.is_some() || !label.is_empty()) {
            let (path, what) = (self.tree.path(parent), if key.is_some() { "key" } else { "label" });
            let warning = format!(
                "two widgets {path} have the same {what}, at `{label}`; tell them apart with `ui.key(..)`"
            );
            self.warnings.push(warning);
        }
        hash((id, self.tree[first].twins))
    }

    fn adopt(&mut self, parent: Slot, slot: Slot, label: &str) {
        let (frame, position, share) = (self.tree.frame, self.tree[parent].children.len(), self.easing());
        self.tree[parent].children.push(slot);
        self.tree.declared.push(slot);
        self.show = Some(Self::lay_out_and_paint);
        // A widget whose label has changed goes on looking as it did.
        let forerunner =
            self.tree[parent].earlier_children.get(position).filter(|_| self.tree[slot].born == frame);
        let forerunner =
            forerunner.map(|&old| &self.tree[old]).filter(|old| old.role == self.tree[slot].role);
        let (inherited, is_pressed) = (forerunner.map(|old| old.state), self.hand.is_held(slot));

        let node = &mut self.tree[slot];
        node.renew(frame);
        (node.parent, node.position, node.age) = (parent, position, node.age + self.delta);
        // Any other label would have given another id.
        if node.is_keyed && node.label != label {
            label.clone_into(&mut node.label);
        }
        if let Some(state) = inherited {
            node.state = state;
        } else {
            approach(&mut node.state.hover, f32::from(node.is_hovered && !node.is_disabled), share);
            approach(&mut node.state.press, f32::from(is_pressed), share);
            approach(&mut node.state.focus, f32::from(node.has_focus), share);
        }
    }
}

fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}
