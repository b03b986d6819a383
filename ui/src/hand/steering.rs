//! Moving the focus in a direction.

use patchlight_render::glam::Vec2;

use super::Hand;
use super::focus::footprint;
use crate::layout::scroll_by;
use crate::tree::{Flow, Slot, Tree};
use crate::{Rect, Role};

/// How far a direction scrolls what has no more stops that way.
const LINE: f32 = 48.0;

/// Boxes that overlap by less are still beside each other.
const SLACK: f32 = 1.0;

impl Hand {
    /// Looks within the smallest box around the focus first, so that it stays in its column and its list.
    pub(super) fn steer(&mut self, tree: &mut Tree, direction: Vec2) {
        let Some(from) = self.focus else { return };
        for holder in Vec::from_iter(tree.lineage(from)) {
            if !self.can_reach(tree, holder) {
                return;
            }
            if let Some(next) = [false, true]
                .into_iter()
                .find_map(|hidden_too| neighbour(tree, from, holder, direction, hidden_too))
            {
                return self.move_focus(tree, chosen_tab(tree, from, next).unwrap_or(next));
            }
            let node = &tree[holder];
            let room =
                direction.max(Vec2::ZERO).as_dvec2().dot(node.range) - direction.as_dvec2().dot(node.scroll);
            // The content moves the other way, and the focus must stay in sight.
            let (view, own) = (node.visible(), footprint(tree, from));
            let slack = (own.min - view.min).dot(direction.max(Vec2::ZERO))
                + (view.max - own.max).dot((-direction).max(Vec2::ZERO));
            let step = if holder == from { LINE } else { slack.min(LINE) };
            if room > 0.0 && step >= SLACK && !node.spec.behaviour.hides_bars {
                self.has_scrolled |= scroll_by(tree, holder, step * direction);
                return;
            }
        }
    }
}

/// A row of tabs is entered at the one that is chosen.
fn chosen_tab(tree: &Tree, from: Slot, next: Slot) -> Option<Slot> {
    let is_entering = tree[next].role == Role::Tab && tree[from].parent != tree[next].parent;
    let is_chosen = |&tab: &Slot| is_entering && tree[tab].checked == Some(true) && tree[tab].is_focusable;
    tree[tree[next].parent].children.iter().copied().find(is_chosen)
}

/// Of the nearest line of stops in that direction, the one that is most straight ahead. So no line is ever skipped.
fn neighbour(tree: &Tree, from: Slot, holder: Slot, direction: Vec2, hidden_too: bool) -> Option<Slot> {
    let along = usize::from(direction.y != 0.0);
    let (across, sign, start) = (1 - along, direction[along], footprint(tree, from));
    // The near and the far edge, as they lie in that direction.
    let edges = |rect: Rect| {
        if sign > 0.0 { [rect.min[along], rect.max[along]] } else { [-rect.max[along], -rect.min[along]] }
    };
    let aside = |rect: Rect| (rect.min[across] - start.max[across]).max(start.min[across] - rect.max[across]);
    let geometry = &tree[holder].spec.geometry;
    let leads_that_way = along == 1 || geometry.flow != Flow::Column;

    let stops = tree.within(holder).iter().copied().filter(|&slot| slot != from && tree[slot].is_focusable);
    let placed = stops
        .map(|slot| (slot, seen_from(tree, holder, slot, hidden_too)))
        .filter(|(_, rect)| !rect.is_empty());
    let ahead: Vec<_> = placed.filter(|&(_, rect)| edges(rect)[0] >= edges(start)[1] - SLACK).collect();
    // Sideways, what is level with it comes before what is nearer.
    let is_level = |&&(_, rect): &&(Slot, Rect)| aside(rect) < 0.0;
    let must_be_level =
        !leads_that_way || along == 0 && (geometry.wraps || ahead.iter().any(|stop| is_level(&stop)));
    let ahead = ahead.iter().filter(|stop| !must_be_level || is_level(stop));

    let end_of_line = ahead.clone().map(|stop| edges(stop.1)[1]).min_by(f32::total_cmp)?;
    let cost =
        |rect: Rect| (aside(rect).max(0.0), (rect.min[across] - start.min[across]).abs(), edges(rect)[0]);
    let line = ahead.filter(|stop| edges(stop.1)[0] < end_of_line);
    line.min_by(|a, b| cost(a.1).partial_cmp(&cost(b.1)).unwrap_or(std::cmp::Ordering::Equal))
        .map(|stop| stop.0)
}

/// What the boxes between the holder and an element leave of it. The holder itself will scroll to it.
///
/// With `hidden_too`, one that is scrolled out of sight counts as being where its view is.
fn seen_from(tree: &Tree, holder: Slot, slot: Slot, hidden_too: bool) -> Rect {
    let between = tree.holders(slot).skip(1).take_while(|&outer| outer != holder).map(|outer| &tree[outer]);
    let cutting = between.filter(|outer| outer.spec.geometry.scrolls.any() || outer.spec.geometry.clips);
    cutting.fold(footprint(tree, slot), |rect, outer| {
        let left = rect.overlap(outer.rect);
        if left.is_empty() && hidden_too && outer.spec.geometry.scrolls.any() { outer.rect } else { left }
    })
}
