//! Which element has the focus, as elements come and go.

use super::Hand;
use crate::Rect;
use crate::layout::reveal;
use crate::tree::{ROOT, Slot, Tree};

impl Hand {
    /// The elements that can have the focus now, in tab order.
    pub(super) fn stops<'t>(&self, tree: &'t Tree) -> impl DoubleEndedIterator<Item = Slot> + use<'t> {
        self.reachable(tree).iter().copied().filter(|&slot| tree[slot].is_focusable)
    }

    /// All but what lies under a trap.
    pub(super) fn reachable<'t>(&self, tree: &'t Tree) -> &'t [Slot] {
        &tree.order[self.traps.last().map_or(0, |trap| tree[trap.0].span.start).min(tree.order.len())..]
    }

    /// Gives the focus, and scrolls it into view.
    pub fn move_focus(&mut self, tree: &mut Tree, slot: Slot) {
        self.set_focus(tree, Some(slot));
        self.has_scrolled |= reveal(tree, slot, footprint(tree, slot));
    }

    pub fn set_focus(&mut self, tree: &mut Tree, focus: Option<Slot>) {
        self.is_confirming &= focus == self.focus;
        for (slot, has_focus) in [(std::mem::replace(&mut self.focus, focus), false), (focus, true)] {
            for holder in Vec::from_iter(slot.into_iter().flat_map(|slot| tree.holders(slot))) {
                tree[holder].has_focus = has_focus;
            }
        }
    }

    /// Goes to the next stop or the one before, round and round. A virtual list is one stop.
    pub(super) fn step_focus(&mut self, tree: &mut Tree, forwards: bool) {
        let mut stops = Vec::from_iter(self.stops(tree));
        if !forwards {
            stops.reverse();
        }
        let list =
            |slot: Slot| tree.holders(slot).skip(1).find(|&slot| tree[slot].spec.behaviour.window.is_some());
        let own_list = self.focus.and_then(list);
        let start = stops.iter().position(|&slot| Some(slot) == self.focus).map_or(0, |index| index + 1);
        let mut onward = stops[start..].iter().chain(&stops[..start]).copied();
        let is_stop = |&slot: &Slot| {
            list(slot).is_none_or(|list| Some(list) != own_list && !tree[slot].visible().is_empty())
        };
        if let Some(next) = onward.find(is_stop) {
            self.move_focus(tree, next);
        }
    }

    /// Lets go of the elements that this frame has not declared, before they are dropped.
    ///
    /// Returns where the focus was, if it has lost its element.
    pub fn mourn(&mut self, tree: &mut Tree) -> Option<(Rect, Slot)> {
        self.forget_pointed(tree);
        // A click that came just as the label changed is heard a frame late.
        for slot in Vec::from_iter(tree.gone().filter(|&slot| !tree[slot].events.is_empty())) {
            let events = std::mem::take(&mut tree[slot].events);
            heir(tree, slot).into_iter().for_each(|heir| tree[heir].events.extend(events.iter().cloned()));
        }
        if self.capturer.take_if(|&mut slot| tree.is_gone(slot)).is_some() {
            self.input.cancel_capture();
        }
        for trap in &mut self.traps {
            trap.1 = trap.1.and_then(|slot| heir(tree, slot));
        }
        let is_closed = |trap: &mut (Slot, _)| tree.is_gone(trap.0) || !tree[trap.0].spec.behaviour.is_trap;
        let restored = self.traps.extract_if(.., is_closed).fold(None, |lowest, trap| lowest.or(trap.1));
        let lost = self.focus.filter(|&slot| tree.is_gone(slot))?;
        let survivor = tree.lineage(lost).find(|&slot| !tree.is_gone(slot)).unwrap_or(ROOT);
        let (rect, next) = (tree[lost].rect, restored.or(heir(tree, lost)));
        self.set_focus(tree, next);
        next.is_none().then_some((rect, survivor))
    }

    /// Puts the focus in order once a frame's elements are placed.
    pub fn refocus(&mut self, tree: &mut Tree, lost: Option<(Rect, Slot)>) {
        let mut wanted = self.wanted_focus.take();
        for index in 0..tree.order.len() {
            let (slot, node) = (tree.order[index], &tree[tree.order[index]]);
            if node.spec.behaviour.is_trap && self.traps.iter().all(|trap| trap.0 != slot) {
                self.traps.push((slot, self.focus));
                self.let_go(tree);
            }
            let node = &tree[slot];
            if node.spec.behaviour.is_autofocused && node.born == tree.frame {
                wanted = wanted.filter(|&earlier| self.can_reach(tree, earlier)).or(Some(slot));
            }
        }
        self.traps.sort_by_key(|trap| tree[trap.0].span.start);

        let wanted = wanted.filter(|&slot| self.can_reach(tree, slot));
        // If all in it is disabled, the next will do.
        let onward = |slot: Slot| tree.order[tree[slot].span.start..].iter().copied();
        let wanted = wanted.and_then(|slot| onward(slot).find(|&next| tree[next].is_focusable));
        if let Some(slot) = wanted {
            return self.move_focus(tree, slot);
        }
        match self.focus {
            Some(slot) if self.can_reach(tree, slot) && tree[slot].is_focusable => {}
            Some(slot) if self.can_reach(tree, slot) => {
                self.fall_back(tree, Some((tree[slot].rect, tree[slot].parent)))
            }
            _ => self.fall_back(tree, lost),
        }
    }

    /// To the nearest stop that is in sight, within what is left around the old one; or else into an open trap.
    ///
    /// A page that has replaced the old one's starts at its first stop: the nearest could be "Erase".
    pub(super) fn fall_back(&mut self, tree: &mut Tree, lost: Option<(Rect, Slot)>) {
        // Over a running game, a field that got the focus so would take the game's keys.
        let strays = !self.leaves_keys || !self.traps.is_empty();
        let nearest = lost.filter(|_| strays && !self.hides_focus).and_then(|(rect, survivor)| {
            let distance = |slot: &Slot| tree[*slot].rect.center().distance(rect.center());
            tree.lineage(survivor).find_map(|holder| {
                let is_stop = |&slot: &Slot| {
                    tree[slot].is_focusable && !tree[slot].visible().is_empty() && self.can_reach(tree, slot)
                };
                let mut stops = tree.within(holder).iter().copied().filter(is_stop);
                let nearest = stops.clone().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
                let is_new = |&slot: &Slot| tree[slot].born == tree.frame;
                stops.find(is_new).filter(|_| is_new(&nearest)).or(Some(nearest))
            })
        });
        let first = self.stops(tree).next().filter(|_| !self.traps.is_empty());
        self.set_focus(tree, nearest.or(first));
    }

    pub fn can_reach(&self, tree: &Tree, slot: Slot) -> bool {
        self.traps.last().is_none_or(|trap| tree[slot].span.start >= tree[trap.0].span.start)
    }
}

/// The box by which the focus comes to an element, and leaves it.
pub(super) fn footprint(tree: &Tree, slot: Slot) -> Rect {
    let node = &tree[slot];
    if node.spec.behaviour.stands_for_parent { tree[node.parent].rect } else { node.rect }
}

/// The element itself, or if it is gone, a new one in its place whose label differs only in its numbers.
pub(super) fn heir(tree: &Tree, slot: Slot) -> Option<Slot> {
    if !tree.is_gone(slot) {
        return Some(slot);
    }
    let node = &tree[slot];
    let parent =
        &tree[heir(tree, node.parent).filter(|&parent| tree[parent].spec.behaviour.window.is_none())?];
    let words = |slot: Slot| tree[slot].label.chars().filter(|own| !own.is_numeric());
    let is_like =
        |next: Slot| tree[next].role == node.role && !node.label.is_empty() && words(next).eq(words(slot));
    let is_new = |next: Slot| tree[next].born == tree.frame && !tree[next].is_keyed && !node.is_keyed;
    parent.children.get(node.position).copied().filter(|&next| is_new(next) && is_like(next))
}
