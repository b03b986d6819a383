//! From declared elements to boxes on the screen: taffy sizes them, and they are then placed, scrolled and snapped.

mod placing;
mod scrolling;
mod style;

use patchlight_render::Fonts;
use patchlight_render::glam::Vec2;
use taffy::{AvailableSpace, NodeId, compute_leaf_layout};

pub(crate) use self::placing::place;
pub(crate) use self::scrolling::{reveal, scroll_by, scroll_to_thumb, thumb};
use crate::tree::{Geometry, Node, ROOT, Slot, Tree};

/// What a UI is laid out for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Screen {
    pub size: Vec2,
    pub scale: f32,
}

/// How much of the last frame's work has to be done again. Each step needs those below it too.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Eq, Ord)]
pub(crate) enum Damage {
    None,
    Paint,
    Layout,
}

/// Tells taffy what has changed, and shapes new text. It forgets only the sizes that depend on that.
pub(crate) fn commit(tree: &mut Tree, fonts: &Fonts, has_new_fonts: bool) -> Damage {
    let (mut damage, mut moved_caret, declared) = (Damage::None, None, std::mem::take(&mut tree.declared));
    let (nodes, taffy) = tree.split();
    for &slot in &declared {
        let (node, parent) = (&nodes[slot], &nodes[nodes[slot].parent]);
        let bearing = |geometry: &Geometry| (geometry.flow, geometry.across, geometry.scrolls);
        let is_restyled = node.needs_layout
            || node.spec.geometry != node.earlier.geometry
            || bearing(&parent.spec.geometry) != bearing(&parent.earlier.geometry);
        if is_restyled {
            taffy.set_style(node.layout, style::style(node, &parent.spec.geometry, slot == ROOT)).ok();
        }
        let has_left_the_flow = |&child: &Slot| nodes[child].floats() != nodes[child].earlier.floats();
        let is_regrouped =
            !node.children.iter().eq(&node.earlier_children) || node.children.iter().any(has_left_the_flow);
        if is_regrouped {
            let in_flow = node.children.iter().map(|&child| &nodes[child]).filter(|child| !child.floats());
            taffy.set_children(node.layout, &Vec::from_iter(in_flow.map(|child| child.layout))).ok();
        }

        let node = &mut nodes[slot];
        let is_reworded = node.spec.text != node.earlier.text
            || node.spec.text.is_some() && (has_new_fonts || node.text.block.is_none());
        if let Some(lettering) = node.spec.text.filter(|_| is_reworded) {
            node.text.shape(fonts.block(&node.text.rich, lettering.style()));
        }
        let is_remeasured = is_reworded || node.spec.has_picture != node.earlier.has_picture;
        if is_remeasured {
            taffy.mark_dirty(node.layout).ok();
        }
        if node.spec.look.caret.is_some() && (is_reworded || node.spec.look.caret != node.earlier.look.caret)
        {
            moved_caret = Some(slot);
        }
        node.needs_layout = false;
        node.events.clear();
        damage = damage.max(match node.spec == node.earlier {
            _ if is_restyled || is_regrouped || is_remeasured => Damage::Layout,
            true => Damage::None,
            false if node.spec.behaviour != node.earlier.behaviour => Damage::Layout,
            false if node.spec.look.caret != node.earlier.look.caret => Damage::Layout,
            false => Damage::Paint,
        });
    }
    (tree.declared, tree.moved_caret) = (declared, moved_caret);
    damage
}

/// Sizes a tree of its own: the screen's, or that of a floating element. One that is clean costs next to nothing.
fn measure(tree: &mut Tree, root: NodeId, room: Vec2) {
    let (nodes, taffy) = tree.split();
    let room = taffy::Size { width: room.x, height: room.y }.map(AvailableSpace::Definite);
    let outcome = taffy.compute_layout_with_measure(root, room, |inputs, _, slot, style| {
        compute_leaf_layout(
            inputs,
            style,
            |_, _| 0.0,
            |known, room| {
                let size = slot.map_or(Vec2::ZERO, |&mut slot| content_size(&mut nodes[slot], known, room));
                taffy::Size { width: size.x, height: size.y }
            },
        )
    });
    outcome.expect("taffy's layout cannot fail");
}

fn content_size(node: &mut Node, known: taffy::Size<Option<f32>>, room: taffy::Size<AvailableSpace>) -> Vec2 {
    if let Some(lettering) = node.spec.text {
        return node.text.measure(lettering.wraps, known.width, room.width);
    }
    let Some(natural) = node.picture_size() else { return Vec2::ZERO };
    match (known.width, known.height) {
        (Some(width), None) => natural * (width / natural.x),
        (None, Some(height)) => natural * (height / natural.y),
        _ => natural,
    }
}
