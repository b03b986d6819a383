//! Between indices and places.
//!
//! Where two directions meet, an index has two places. The caret takes the one beside the text that is less deeply
//! embedded, which gives every gap between two graphemes on the screen exactly one index.

use std::ops::Range;

use glam::Vec2;

use super::TextBlock;
use super::breaking::{Line, trim};
use crate::text::shaping::Cell;

/// How wide a selected line break shows, in lines.
const LINE_BREAK: f32 = 0.25;

impl TextBlock {
    /// The boundary between graphemes that is nearest to a point, on the nearest line.
    pub fn index_at(&self, point: impl Into<Vec2>) -> usize {
        let point = point.into();
        let line = &self.lines[self.lines.partition_point(|line| line.top <= point.y).max(1) - 1];
        let x = point.x.clamp(-1e7, 1e7);
        let distance = |stop: &(usize, f32)| (f64::from(stop.1) - f64::from(x)).abs();
        let nearest = self.stops(line).min_by(|one, other| distance(one).total_cmp(&distance(other)));
        nearest.map_or(line.bytes.start, |stop| stop.0)
    }

    /// The top of the caret at an index, and its height. Where a line wraps, it is at the start of the later line.
    pub fn caret(&self, index: usize) -> (Vec2, f32) {
        let line = &self.lines[self.row_of(index)];
        (Vec2::new(self.within(line, self.edge(line, self.gap_of(line, index))), line.top), line.height)
    }

    /// The corners and sizes of the rectangles that cover a range. A line of mixed directions can have several.
    pub fn selection(&self, range: Range<usize>) -> Vec<(Vec2, Vec2)> {
        let mut rectangles = Vec::new();
        let rows = self.row_of(range.start)..self.row_of(range.end) + 1;
        for row in rows.filter(|_| !range.is_empty()) {
            let line = &self.lines[row];
            let cells = self.gap_of(line, range.start)..self.gap_of(line, range.end);
            let mut spans: Vec<_> = cells.map(|cell| self.span(line, cell)).collect();
            if !line.is_wrapped && self.lines.get(row + 1).is_some_and(|next| next.bytes.start <= range.end) {
                let (end, width) = (self.edge(line, line.cells.len()), LINE_BREAK * line.height);
                spans.push(if line.is_rtl { end - width..end } else { end..end + width });
            }
            let rectangle = |span: Range<f32>| {
                (Vec2::new(span.start, line.top), Vec2::new(span.end - span.start, line.height))
            };
            rectangles.extend(merged(spans).into_iter().map(rectangle));
        }
        rectangles
    }

    /// The bytes of the line that an index is on, with the spaces where it wraps but without a line break.
    pub fn line_at(&self, index: usize) -> Range<usize> {
        self.lines[self.row_of(index)].bytes.clone()
    }

    /// Whether the paragraph that an index is in runs from right to left, as its first letter does.
    pub fn is_rtl_at(&self, index: usize) -> bool {
        self.lines[self.row_of(index)].is_rtl
    }

    /// Where the caret goes by one step to the left on the screen. From an end of a line it goes on to the neighbour.
    pub fn left_of(&self, index: usize) -> usize {
        self.beside(index, false)
    }

    /// Where the caret goes by one step to the right on the screen.
    pub fn right_of(&self, index: usize) -> usize {
        self.beside(index, true)
    }

    fn beside(&self, index: usize, is_rightwards: bool) -> usize {
        let row = self.row_of(index);
        let line = &self.lines[row];
        let (own, onwards) =
            (self.byte_of(line, self.gap_of(line, index)), if line.is_rtl { -1.0 } else { 1.0 });
        let mut stops: Vec<_> = self.stops(line).collect();
        // In sixteenths of a pixel, so that rounding cannot reorder the two sides of a grapheme with no width.
        stops.sort_by_key(|stop| (16.0 * onwards * stop.1).round() as i64);
        let place = stops.iter().position(|stop| stop.0 == own).unwrap_or(stops.len());
        let next = if is_rightwards != line.is_rtl {
            let later = || Some(self.lines.get(row + 1)?.bytes.start);
            stops.get(place + 1).map(|stop| stop.0).or_else(later)
        } else {
            let earlier = || Some(self.stops(&self.lines[row.checked_sub(1)?]).last()?.0);
            place.checked_sub(1).map(|place| stops[place].0).or_else(earlier)
        };
        next.unwrap_or(own)
    }

    fn row_of(&self, index: usize) -> usize {
        self.lines.partition_point(|line| line.bytes.start <= index).max(1) - 1
    }

    pub(super) fn cells_of(&self, line: &Line) -> &[Cell] {
        &self.shaped.cells[line.cells.clone()]
    }

    /// How many cells of a line lie wholly before an index.
    fn gap_of(&self, line: &Line, index: usize) -> usize {
        match index < line.bytes.end {
            true => self.cells_of(line).partition_point(|cell| cell.start <= index).max(1) - 1,
            false => line.cells.len(),
        }
    }

    fn byte_of(&self, line: &Line, gap: usize) -> usize {
        self.cells_of(line).get(gap).map_or(line.bytes.end, |cell| cell.start)
    }

    /// Each index whose caret is on a line, with its x.
    fn stops(&self, line: &Line) -> impl Iterator<Item = (usize, f32)> {
        let gaps = 0..line.cells.len() + usize::from(!line.is_wrapped);
        gaps.map(|gap| (self.byte_of(line, gap), self.edge(line, gap)))
    }

    /// The x of the caret after so many cells of a line.
    fn edge(&self, line: &Line, gap: usize) -> f32 {
        let (cells, base) = (self.cells_of(line), u8::from(line.is_rtl));
        let hangs = |cell: usize| cells[cell..].iter().all(|cell| cell.is_blank);
        let level = |cell: usize| if hangs(cell) { base } else { cells[cell].level };
        let side = |cell: usize, is_trailing: bool| {
            let span = self.span(line, cell);
            if is_trailing == (level(cell) % 2 == 0) { span.end } else { span.start }
        };
        match gap.checked_sub(1) {
            None => line.left + if line.is_rtl { line.width } else { 0.0 },
            Some(before) if level(before) <= level(gap) => side(before, true),
            Some(_) if gap < cells.len() => side(gap, false),
            Some(_) => {
                let ellipsis = if line.is_cut { self.shaped.ellipsis.advance } else { 0.0 };
                line.left + if line.is_rtl { ellipsis } else { line.width - ellipsis }
            }
        }
    }

    /// From the left to the right edge of a cell, which is counted within its line.
    pub(super) fn span(&self, line: &Line, cell: usize) -> Range<f32> {
        let left = line.left + self.lefts[line.cells.start + cell];
        left..left + line.span_of(&self.cells_of(line)[cell])
    }

    /// Keeps a place among hanging spaces inside the box.
    fn within(&self, line: &Line, x: f32) -> f32 {
        x.min(self.box_width().max(line.left + line.width)).max(line.left.min(0.0))
    }

    /// How many cells of a line come before the spaces where it wraps.
    pub(super) fn shown_cells(&self, line: &Line) -> usize {
        if line.is_wrapped { trim(self.cells_of(line)).len() } else { line.cells.len() }
    }
}

/// Joins those that touch.
pub(super) fn merged(mut spans: Vec<Range<f32>>) -> Vec<Range<f32>> {
    spans.sort_by(|one, other| one.start.total_cmp(&other.start));
    spans.dedup_by(|next, span| {
        let touches = next.start <= span.end + 0.05;
        span.end = if touches { span.end.max(next.end) } else { span.end };
        touches
    });
    spans
}
