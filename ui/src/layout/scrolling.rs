//! Moving the content of elements that scroll. The tree has to be placed again afterwards.

use patchlight_render::glam::{DVec2, Vec2};

use crate::Rect;
use crate::tree::{Node, Slot, Tree};

const THICKNESS: f32 = 6.0;
const INSET: f32 = 3.0;
const SHORTEST_THUMB: f32 = 24.0;

/// Scrolls the nearest element, from this one outwards, that can still go that way. Returns whether there was one.
pub(crate) fn scroll_by(tree: &mut Tree, slot: Slot, by: Vec2) -> bool {
    let goal = |node: &Node| (node.scroll + by.as_dvec2()).clamp(DVec2::ZERO, node.range);
    let movable = tree.holders(slot).find(|&slot| goal(&tree[slot]) != tree[slot].scroll);
    movable.inspect(|&slot| tree[slot].scroll = goal(&tree[slot])).is_some()
}

/// Scrolls all that hold an element as little as brings a rectangle of it into view. Returns whether any moved.
pub(crate) fn reveal(tree: &mut Tree, slot: Slot, mut rect: Rect) -> bool {
    let mut has_moved = false;
    for holder in Vec::from_iter(tree.holders(slot).skip(1)) {
        let node = &mut tree[holder];
        let padding = node.spec.geometry.padding;
        let view = Rect { min: node.rect.min + padding.start, max: node.rect.max - padding.end };
        // Of what is larger than the view, the start is what counts.
        let by = (rect.max - view.max).max(Vec2::ZERO).min(rect.min - view.min);
        let goal = (node.scroll + by.as_dvec2()).clamp(DVec2::ZERO, node.range);
        rect = rect.shifted((node.scroll - goal).as_vec2());
        has_moved |= std::mem::replace(&mut node.scroll, goal) != goal;
    }
    has_moved
}

/// The handle of the scroll bar along an axis, if there is one.
pub(crate) fn thumb(node: &Node, axis: usize) -> Option<Rect> {
    let (travel, length) = travel(node, axis)?;
    let mut rect = Rect { min: node.rect.max - INSET - THICKNESS, max: node.rect.max - INSET };
    rect.min[axis] = node.rect.min[axis] + INSET + travel * (node.scroll[axis] / node.range[axis]) as f32;
    rect.max[axis] = rect.min[axis] + length;
    Some(rect)
}

/// Scrolls so that the thumb starts at this place along its axis.
pub(crate) fn scroll_to_thumb(node: &mut Node, axis: usize, start: f32) {
    if let Some((travel, _)) = travel(node, axis).filter(|&(travel, _)| travel > 0.0) {
        let share = ((start - node.rect.min[axis] - INSET) / travel).clamp(0.0, 1.0);
        node.scroll[axis] = f64::from(share) * node.range[axis];
    }
}

/// How far the thumb can go, and how long it is.
fn travel(node: &Node, axis: usize) -> Option<(f32, f32)> {
    let (view, range) = (node.rect.size()[axis], node.range[axis] as f32);
    let track = view - 2.0 * INSET;
    let length = (track * view / (view + range)).max(SHORTEST_THUMB).min(track);
    (range > 0.0 && track > 0.0 && !node.spec.behaviour.hides_bars).then_some((track - length, length))
}
