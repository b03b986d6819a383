//! Gives each element its box on the screen, and its turn to be drawn.

use std::collections::VecDeque;

use patchlight_render::glam::Vec2;

use super::{Screen, measure};
use crate::rect::snap;
use crate::tree::{Position, ROOT, Slot, Tree};
use crate::{Rect, Side, Size};

/// Between a floating element and its parent.
const CLEARANCE: f32 = 6.0;

pub(crate) fn place(tree: &mut Tree, screen: Screen) {
    tree.order.clear();
    let whole = Rect::new(Vec2::ZERO, screen.size);
    let mut placer = Placer { tree, screen, floating: VecDeque::from([ROOT]) };
    while let Some(slot) = placer.floating.pop_front() {
        let layout = placer.tree[slot].layout;
        // Or its text would be measured at the screen's width, and then wrapped at its own.
        let geometry = placer.tree[slot].spec.geometry;
        let width = match geometry.most[0].filter(|_| geometry.floats_freely()) {
            Some(Size::Fixed(most)) => most.min(screen.size.x),
            Some(Size::Percent(hundredths)) => screen.size.x * hundredths / 100.0,
            _ => screen.size.x,
        };
        measure(placer.tree, layout, screen.size.with_x(width));
        let size = placer.size(slot);
        let corner = match placer.tree[slot].spec.geometry.position {
            Position::Beside(side) => {
                beside(placer.tree[placer.tree[slot].parent].rect, side, size, screen.size)
            }
            Position::OnScreen(anchor) => anchor * (screen.size - size),
            _ => Vec2::ZERO,
        };
        placer.put(slot, corner, whole);
    }
    tree[ROOT].span.end = tree.order.len();
}

struct Placer<'a> {
    tree: &'a mut Tree,
    screen: Screen,
    floating: VecDeque<Slot>,
}

impl Placer<'_> {
    /// `corner` is not snapped, so that errors do not add up on the way down.
    fn put(&mut self, slot: Slot, corner: Vec2, clip: Rect) {
        let (size, scale, reach) = (self.size(slot), self.screen.scale, self.reach(slot));
        let (start, parent) = (self.tree.order.len(), &self.tree[self.tree[slot].parent]);
        let inherited = (parent.is_disabled, parent.is_passive);
        self.tree.order.push(slot);

        let node = &mut self.tree[slot];
        let (geometry, behaviour) = (node.spec.geometry, node.spec.behaviour);
        let exact = Rect::new(corner + behaviour.offset, size);
        let inside = Rect { min: exact.min + geometry.padding.start, max: exact.max - geometry.padding.end };
        (node.rect, node.clip) = (exact.snapped(scale), clip);
        node.is_disabled = behaviour.is_disabled || inherited.0;
        node.is_passive = behaviour.is_passive || inherited.1;
        if let Some(lettering) = node.spec.text {
            let text = node.text.fit(if lettering.wraps { inside.size().x.max(0.0) } else { f32::INFINITY });
            let drop = if lettering.max_lines == Some(1) { (inside.size().y - text.y) / 2.0 } else { 0.0 };
            node.text.corner = snap(inside.min + Vec2::Y * drop, scale);
        }

        let mut content = reach.as_dvec2();
        let (skipped, length) = behaviour.window.unwrap_or((0.0, 0.0));
        content.y = content.y.max(length + f64::from(geometry.padding.start.y));
        let beyond = content + (geometry.padding.end - size).as_dvec2();
        // Less than half a pixel is what rounding leaves.
        node.range =
            (beyond * Vec2::from(geometry.scrolls).as_dvec2()).map(|far| if far > 0.5 { far } else { 0.0 });
        node.scroll = node.wanted_scroll.take().unwrap_or(node.scroll).clamp(Default::default(), node.range);
        let scrolled = (node.scroll * f64::from(scale)).round() / f64::from(scale);
        let origin = exact.min - scrolled.with_y(scrolled.y - skipped).as_vec2();
        let is_view = geometry.scrolls.any() && (!geometry.is_panel || node.range.y > 0.0);
        let inner_clip = if geometry.clips || is_view { node.visible() } else { clip };

        for index in 0..self.tree[slot].children.len() {
            let child = self.tree[slot].children[index];
            let own = self.tree[child].spec.geometry;
            let corner = match own.position {
                Position::InFlow => origin + self.location(child),
                Position::Anchored(anchor) => {
                    let room = Rect { min: inside.min + own.margin.start, max: inside.max - own.margin.end };
                    room.at(anchor) - anchor * self.size(child)
                }
                Position::Beside(_) | Position::OnScreen(_) => {
                    self.floating.push_back(child);
                    continue;
                }
            };
            self.put(child, corner, inner_clip);
        }

        self.tree[slot].span = start..self.tree.order.len();
        let node = &self.tree[slot];
        // Text that can only be scrolled needs the focus, for keys and pads to scroll it.
        let is_scrolled = node.range.max_element() > 0.0
            && !behaviour.hides_bars
            && !self.tree.within(slot)[1..].iter().any(|&inner| self.tree[inner].is_focusable);
        self.tree[slot].is_focusable =
            (behaviour.is_interactive || is_scrolled) && !node.is_disabled && !node.is_passive;
    }

    /// How far its children in the flow reach from its corner, if it scrolls.
    fn reach(&self, slot: Slot) -> Vec2 {
        let node = &self.tree[slot];
        let children = if node.spec.geometry.scrolls.any() { &node.children[..] } else { &[] };
        let in_flow =
            children.iter().filter(|&&child| self.tree[child].spec.geometry.position == Position::InFlow);
        let ends = in_flow.map(|&child| {
            self.location(child) + self.size(child) + self.tree[child].spec.geometry.margin.end
        });
        ends.fold(Vec2::ZERO, Vec2::max)
    }

    fn size(&self, slot: Slot) -> Vec2 {
        let size = self.tree.taffy.unrounded_layout(self.tree[slot].layout).size;
        Vec2::new(size.width, size.height)
    }

    fn location(&self, slot: Slot) -> Vec2 {
        let location = self.tree.taffy.unrounded_layout(self.tree[slot].layout).location;
        Vec2::new(location.x, location.y)
    }
}

/// On the other side if there is more room there, and then within the screen.
fn beside(parent: Rect, side: Side, size: Vec2, screen: Vec2) -> Vec2 {
    let axis = usize::from(matches!(side, Side::Above | Side::Below));
    let [before, after] =
        [parent.min[axis], screen[axis] - parent.max[axis]].map(|room| room - CLEARANCE - size[axis]);
    let is_after = match side {
        Side::Below | Side::Right => after >= 0.0 || after >= before,
        Side::Above | Side::Left => before < 0.0 && after > before,
    };
    let mut corner = parent.min;
    corner[axis] = if is_after { parent.max[axis] + CLEARANCE } else { before };
    corner.min(screen - size).max(Vec2::ZERO)
}
