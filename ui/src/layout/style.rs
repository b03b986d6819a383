//! An element's geometry in taffy's words, which are those of CSS.

use taffy::prelude::*;
use taffy::{Overflow, Point};

use crate::tree::{Flow, Geometry, Node, Position as Own};
use crate::{Place, Sides, Size as Extent};

pub(super) fn style(node: &Node, parent: &Geometry, is_root: bool) -> Style {
    let own = &node.spec.geometry;
    let is_in_flow = own.position == Own::InFlow && !is_root;
    // The axis along which its parent lines it up, if it does.
    let main = match parent.flow {
        _ if !is_in_flow => None,
        Flow::Row => Some(0),
        Flow::Column => Some(1),
        Flow::Grid => None,
    };
    let ideal = own.ideal_width.filter(|_| main == Some(0));
    let dimension = |axis: usize| match own.size[axis] {
        Extent::Fixed(pixels) => length(pixels),
        Extent::Percent(hundredths) => percent(hundredths / 100.0),
        Extent::Grow(_) if !is_in_flow => percent(1.0),
        Extent::Grow(_) if axis == 0 => ideal.map_or(auto(), length),
        _ => auto(),
    };
    let least = |axis: usize| match (own.least[axis], own.size[axis]) {
        (Some(pixels), _) => length(pixels),
        // Or its content would keep it from its share.
        (None, Extent::Grow(_)) => length(0.0),
        _ => auto(),
    };
    let most = |axis: usize| match own.most[axis] {
        Some(Extent::Fixed(pixels)) => length(pixels),
        // The room that a floating element is given is cut to its limit.
        Some(Extent::Percent(_)) if axis == 0 && own.floats_freely() => percent(1.0),
        Some(Extent::Percent(hundredths)) => percent(hundredths / 100.0),
        // What is out of the flow stays within its parent or the screen, so that its text wraps and it can scroll.
        None if !is_in_flow && matches!(own.size[axis], Extent::Auto | Extent::Fit) => percent(1.0),
        _ => auto(),
    };
    let alignment = |axis: usize| match own.size[axis] {
        Extent::Grow(_) if is_in_flow => Some(AlignItems::STRETCH),
        Extent::Fit if across(parent) == Place::Spread || !is_in_flow => Some(AlignItems::START),
        _ => None,
    };
    let overflow =
        |axis: usize| if own.scrolls.test(axis) || own.clips { Overflow::Hidden } else { Overflow::Visible };
    let (grow, shrink) = match main.map(|axis| (own.size[axis], parent.scrolls.test(axis))) {
        Some((Extent::Grow(weight), _)) => (weight, 1.0),
        Some((Extent::Auto | Extent::Fit, false)) => (0.0, 1.0),
        _ => (0.0, 0.0),
    };
    let mut style = Style {
        display: if own.flow == Flow::Grid { Display::Grid } else { Display::Flex },
        flex_direction: if own.flow == Flow::Row { FlexDirection::Row } else { FlexDirection::Column },
        flex_wrap: if own.wraps { FlexWrap::Wrap } else { FlexWrap::NoWrap },
        position: if matches!(own.position, Own::Anchored(_)) {
            Position::Absolute
        } else {
            Position::Relative
        },
        size: Size { width: dimension(0), height: dimension(1) },
        min_size: Size { width: least(0), height: least(1) },
        max_size: Size { width: most(0), height: most(1) },
        aspect_ratio: own.aspect,
        padding: sides(own.padding).map(length),
        margin: sides(own.margin).map(length),
        gap: Size { width: length(own.gap.x), height: length(own.gap.y) },
        overflow: Point { x: overflow(0), y: overflow(1) },
        align_self: alignment(main.map_or(1, |axis| 1 - axis)),
        justify_self: alignment(0),
        flex_grow: grow,
        flex_shrink: shrink,
        // As a percentage, it stands for the content's size where the parent's own follows from that.
        flex_basis: if grow > 0.0 && ideal.is_none() { percent(0.0) } else { auto() },
        grid_column: Line { start: span(own.span[0].max(1)), end: GridPlacement::Auto },
        grid_row: Line { start: span(own.span[1].max(1)), end: GridPlacement::Auto },
        ..Style::default()
    };
    style.align_items = match across(own) {
        Place::Start => AlignItems::START,
        Place::Center => AlignItems::SAFE_CENTER,
        Place::End => AlignItems::SAFE_END,
        Place::Spread => AlignItems::STRETCH,
    };
    style.justify_content = match own.along {
        Place::Start => AlignContent::START,
        Place::Center => AlignContent::SAFE_CENTER,
        Place::End => AlignContent::SAFE_END,
        Place::Spread => AlignContent::SPACE_BETWEEN,
    };
    if own.wraps || own.flow == Flow::Grid {
        style.align_content = AlignContent::START;
    }
    if own.flow == Flow::Grid {
        style.grid_template_columns = node.tracks.iter().map(|&size| track(size).into()).collect();
    }
    style
}

fn across(geometry: &Geometry) -> Place {
    geometry.across.unwrap_or(if geometry.flow == Flow::Row { Place::Center } else { Place::Spread })
}

fn sides(Sides { start, end }: Sides) -> Rect<f32> {
    Rect { left: start.x, top: start.y, right: end.x, bottom: end.y }
}

fn track(size: Extent) -> TrackSizingFunction {
    match size {
        Extent::Auto | Extent::Fit => auto(),
        Extent::Grow(weight) => flex(weight),
        Extent::Fixed(pixels) => length(pixels),
        Extent::Percent(hundredths) => percent(hundredths / 100.0),
    }
}
