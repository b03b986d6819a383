//! An element's size, its place, and how it lays out its children.

use patchlight_render::glam::Vec2;

use super::Element;
use crate::sizing::{distance, length};
use crate::tree::{Flow, Geometry, Position};
use crate::{Along, Anchor, Place, Side, Sides, Size};

/// The most columns of a grid, and the most that one element spans.
const TRACK_LIMIT: usize = 256;

impl Element<'_> {
    /// Sets its width, padding included.
    pub fn width(self, width: impl Into<Size>) -> Self {
        self.shape(|own| own.size[0] = width.into().sane())
    }

    /// Sets its height, padding included.
    pub fn height(self, height: impl Into<Size>) -> Self {
        self.shape(|own| own.size[1] = height.into().sane())
    }

    /// Sets both.
    pub fn size(self, width: impl Into<Size>, height: impl Into<Size>) -> Self {
        self.width(width).height(height)
    }

    /// Lets it take all the room that is left, both ways.
    pub fn grow(self) -> Self {
        self.size(Size::GROW, Size::GROW)
    }

    /// In a row, lets it grow from this width, or shrink from it. A parent that fits its content gives it just that.
    pub fn flex_width(self, pixels: f32) -> Self {
        self.width(Size::GROW).shape(|own| own.ideal_width = Some(length(pixels)))
    }

    /// Keeps it at least this wide.
    pub fn min_width(self, pixels: f32) -> Self {
        self.shape(|own| own.least[0] = Some(length(pixels)))
    }

    /// Keeps it at least this high.
    pub fn min_height(self, pixels: f32) -> Self {
        self.shape(|own| own.least[1] = Some(length(pixels)))
    }

    /// Keeps it within a fixed width, or a percentage.
    pub fn max_width(self, width: impl Into<Size>) -> Self {
        self.shape(|own| own.most[0] = Some(width.into().sane()))
    }

    /// Keeps it within a fixed height, or a percentage.
    pub fn max_height(self, height: impl Into<Size>) -> Self {
        self.shape(|own| own.most[1] = Some(height.into().sane()))
    }

    /// Makes the side that is not given follow from the other: the width divided by the height.
    pub fn aspect(self, ratio: f32) -> Self {
        self.shape(|own| own.aspect = Some(length(ratio)).filter(|&ratio| ratio >= 1e-4))
    }

    /// Leaves room inside its edge.
    pub fn padding(self, padding: impl Into<Sides>) -> Self {
        self.shape(|own| own.padding = padding.into())
    }

    /// Leaves room outside its edge.
    pub fn margin(self, margin: impl Into<Sides>) -> Self {
        self.shape(|own| own.margin = margin.into())
    }

    /// Leaves room between its children.
    pub fn gap(self, pixels: f32) -> Self {
        self.gaps(pixels, pixels)
    }

    /// The same, between columns and between rows.
    pub fn gaps(self, horizontal: f32, vertical: f32) -> Self {
        self.shape(|own| own.gap = Vec2::new(length(horizontal), length(vertical)))
    }

    /// Lines its children up from left to right, and not from the top down.
    pub fn horizontal(self) -> Self {
        self.shape(|own| own.flow = Flow::Row)
    }

    /// Starts another line of children where one is full.
    pub fn wrap(self) -> Self {
        self.shape(|own| own.wraps = true)
    }

    /// Makes it a grid with these columns, up to 256, which its children fill row by row.
    pub fn columns(self, columns: &[Size]) -> Self {
        let tracks = || columns.iter().take(TRACK_LIMIT).map(|size| size.sane());
        self.shape(|own| own.flow = Flow::Grid).with(|node| {
            if !tracks().eq(node.tracks.iter().copied()) {
                (node.tracks, node.needs_layout) = (tracks().collect(), true);
            }
        })
    }

    /// In a grid, lets it cover several cells.
    pub fn span(self, columns: usize, rows: usize) -> Self {
        self.shape(|own| own.span = [columns, rows].map(|count| count.min(TRACK_LIMIT) as u16))
    }

    /// Places its children along their line. They are at its start otherwise.
    pub fn justify(self, place: Place) -> Self {
        self.shape(|own| own.along = place)
    }

    /// Places its children across their line. Otherwise a row centres them, and a column or a grid stretches them.
    pub fn align(self, place: Place) -> Self {
        self.shape(|own| own.across = Some(place))
    }

    /// Puts its children in its middle, both ways.
    pub fn center(self) -> Self {
        self.justify(Place::Center).align(Place::Center)
    }

    /// Takes it out of its parent's line, and pins its own point to the same point inside the parent's padding.
    pub fn anchor(self, anchor: impl Into<Anchor>) -> Self {
        self.shape(|own| own.position = Position::Anchored(anchor.into().0))
    }

    /// Floats it over all else, unclipped, beside its parent: on the other side if it does not fit, and within the screen.
    pub fn float(self, side: Side) -> Self {
        self.shape(|own| own.position = Position::Beside(side))
    }

    /// Floats it over all else, pinned to a point of the screen.
    pub fn float_at(self, anchor: impl Into<Anchor>) -> Self {
        self.shape(|own| own.position = Position::OnScreen(anchor.into().0))
    }

    /// Moves it from where layout has put it. Its neighbours stay.
    pub fn offset(self, by: impl Into<Vec2>) -> Self {
        self.with(|node| node.spec.behaviour.offset = by.into().map(distance))
    }

    /// Cuts its children to its box.
    pub fn clip(self) -> Self {
        self.shape(|own| own.clips = true)
    }

    /// Cuts its children to its box, and lets the player scroll them.
    pub fn scrolls(self, along: Along) -> Self {
        self.shape(|own| (own.scrolls, own.is_panel) = (along.mask(), false))
    }

    /// Lets it scroll if it is anchored or floats, and is higher than the room that it has.
    pub fn scrolls_if_cramped(self) -> Self {
        self.shape(|own| own.is_panel = true)
    }

    /// Shows no scroll bar.
    pub fn hide_bars(self) -> Self {
        self.with(|node| node.spec.behaviour.hides_bars = true)
    }

    /// For a list that declares only some of its children: they start `start` down a content of `height` in all.
    pub fn excerpt(self, start: f64, height: f64) -> Self {
        let sane = |number: f64| if number.is_finite() { number.max(0.0) } else { 0.0 };
        self.with(|node| node.spec.behaviour.window = Some((sane(start), sane(height))))
    }

    fn shape(self, change: impl FnOnce(&mut Geometry)) -> Self {
        self.with(|node| {
            let own = &mut node.spec.geometry;
            change(own);
            own.scrolls.y |= own.is_panel && own.position != Position::InFlow;
        })
    }
}
