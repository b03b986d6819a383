//! From placed elements to draw commands.

use patchlight_render::glam::Vec2;
use patchlight_render::{Color, Fonts};

use crate::layout::{Screen, thumb};
use crate::tree::{Node, Picture, Slot, Tree};
use crate::{DrawCommand, Painter, Rect, Theme};

const RING_WIDTH: f32 = 2.0;
const RING_GAP: f32 = 1.0;
const CARET_WIDTH: f32 = 1.5;

/// What is drawn besides the elements' own looks.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Marks {
    pub ring: Option<Slot>,
    pub shows_caret: bool,
    /// The element whose scroll bar is under the pointer, or held.
    pub bar: Option<Slot>,
}

pub(crate) struct Scene<'a> {
    pub tree: &'a Tree,
    pub screen: Screen,
    pub theme: &'a Theme,
    pub marks: Marks,
}

impl Scene<'_> {
    pub fn paint(&self, fonts: &Fonts, commands: &mut Vec<DrawCommand>) {
        let whole = Rect::new(Vec2::ZERO, self.screen.size);
        let mut brush = Brush {
            painter: Painter { commands, fonts, bounds: whole, scale: self.screen.scale, opacity: 1.0 },
            clip: whole,
        };
        let mut next = 0;
        while let Some(&top) = self.tree.order.get(next) {
            let outer: f32 =
                self.tree.lineage(top).skip(1).map(|slot| self.tree[slot].spec.look.opacity).product();
            next += self.paint_element(top, outer, &mut brush);
        }
    }

    /// Returns how many elements that was.
    fn paint_element(&self, slot: Slot, outer_opacity: f32, brush: &mut Brush<'_>) -> usize {
        let node = &self.tree[slot];
        let opacity = outer_opacity * self.opacity(node);
        let reach = node.spec.look.shadow.map_or(0.0, |(offset, blur, _)| offset.length() + 2.0 * blur);
        let shows =
            opacity > 0.0 && !node.rect.grown(reach + RING_WIDTH + RING_GAP).overlap(node.clip).is_empty();
        if shows {
            let painter = brush.take_up(node, opacity);
            self.paint_box(node, painter);
            self.paint_text(node, painter);
            node.drawing.iter().filter(|_| node.spec.has_drawing).for_each(|drawing| drawing.draw(painter));
        }
        let children = node.children.iter().filter(|&&child| !self.tree[child].floats());
        let count = 1 + children.map(|&child| self.paint_element(child, opacity, brush)).sum::<usize>();
        if shows && (node.spec.geometry.scrolls.any() || self.marks.ring == Some(slot)) {
            self.paint_marks(slot, brush.take_up(node, opacity));
        }
        count
    }

    fn opacity(&self, node: &Node) -> f32 {
        let is_first_disabled = node.spec.behaviour.is_disabled && !self.tree[node.parent].is_disabled;
        node.spec.look.opacity * if is_first_disabled { self.theme.disabled_opacity } else { 1.0 }
    }

    fn paint_box(&self, node: &Node, painter: &mut Painter<'_>) {
        let (look, rect, opacity) = (&node.spec.look, node.rect, painter.opacity);
        let (radii, picture) = (look.radii, node.picture.as_ref().filter(|_| node.spec.has_picture));
        if let Some((offset, blur, color)) = look.shadow {
            let (rect, color) = (rect.shifted(offset), color.opacity(opacity));
            painter.commands.push(DrawCommand::Shadow { rect, radii, blur, color });
        }
        if let Some(Picture::Backdrop(name)) = picture {
            let area = Rect { min: rect.min / self.screen.size, max: rect.max / self.screen.size };
            let tint = Color::WHITE.opacity(opacity);
            painter.commands.push(DrawCommand::Target { name: name.clone(), rect, radii, area, tint });
        }
        painter.fill(rect, radii, look.fill);
        let tint = if node.spec.text.is_some() { Color::WHITE } else { look.color }.opacity(opacity);
        painter.commands.extend(picture.and_then(|picture| match picture.clone() {
            Picture::Texture(texture, borders) => {
                Some(DrawCommand::Image { texture, rect, radii, borders, tint })
            }
            Picture::Target(name) => {
                Some(DrawCommand::Target { name, rect, radii, area: Rect::new([0.0; 2], [1.0; 2]), tint })
            }
            Picture::Backdrop(_) => None,
        }));
        painter.band(rect, radii, look.border.0, look.border.1);
    }

    fn paint_text(&self, node: &Node, painter: &mut Painter<'_>) {
        let Some(block) = node.text.block.as_ref().filter(|_| node.spec.text.is_some()) else { return };
        let (look, corner) = (&node.spec.look, node.text.corner);
        if look.selection.0 < look.selection.1 {
            for (start, size) in block.selection(look.selection.0..look.selection.1) {
                painter.rect(Rect::new(corner + start, size), 0.0, self.theme.accent.opacity(0.45));
            }
        }
        let (color, opacity) = (look.color, painter.opacity);
        painter.commands.push(DrawCommand::Text { block: block.clone(), corner, color, opacity });
        if let Some(caret) = caret(node).filter(|_| self.marks.shows_caret) {
            let caret = caret.snapped(painter.scale);
            painter.rect(
                Rect::new(caret.min, [painter.whole(CARET_WIDTH), caret.size().y]),
                0.0,
                self.theme.text,
            );
        }
    }

    fn paint_marks(&self, slot: Slot, painter: &mut Painter<'_>) {
        let node = &self.tree[slot];
        let strength = if self.marks.bar == Some(slot) { 0.9 } else { 0.35 };
        for thumb in (0..2).filter_map(|axis| thumb(node, axis)) {
            painter.rect(thumb, thumb.size().min_element(), self.theme.muted.opacity(strength));
        }
        if self.marks.ring == Some(slot) && node.spec.look.has_ring {
            let reach = painter.whole(RING_GAP) + painter.whole(RING_WIDTH);
            painter.band(
                node.rect.grown(reach),
                node.spec.look.radii.map(|radius| radius + reach),
                RING_WIDTH,
                self.theme.focus,
            );
        }
    }
}

/// Where an element's caret is on the screen.
pub(crate) fn caret(node: &Node) -> Option<Rect> {
    let index = node.spec.look.caret.filter(|_| node.spec.text.is_some())?;
    let (top, height) = node.text.block.as_ref()?.caret(index);
    Some(Rect::new(node.text.corner + top, [CARET_WIDTH, height]))
}

struct Brush<'a> {
    painter: Painter<'a>,
    clip: Rect,
}

impl<'a> Brush<'a> {
    fn take_up(&mut self, node: &Node, opacity: f32) -> &mut Painter<'a> {
        if std::mem::replace(&mut self.clip, node.clip) != node.clip {
            self.painter.commands.push(DrawCommand::Clip { rect: node.clip });
        }
        (self.painter.bounds, self.painter.opacity) = (node.rect, opacity);
        &mut self.painter
    }
}
