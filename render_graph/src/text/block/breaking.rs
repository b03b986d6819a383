//! Decides which cells go on which line.

use std::ops::Range;

use super::TextBlock;
use crate::text::shaping::{Cell, Paragraph};

#[derive(Clone, Debug, Default)]
pub(super) struct Line {
    pub bytes: Range<usize>,
    pub cells: Range<usize>,
    pub is_rtl: bool,
    /// Its paragraph goes on in the next line.
    pub is_wrapped: bool,
    /// It ends in the ellipsis.
    pub is_cut: bool,
    pub left: f32,
    pub top: f32,
    /// Without the spaces that hang past its end.
    pub width: f32,
    pub height: f32,
    /// From the top of the block.
    pub baseline: f32,
    /// What each space between its words gains, if it is justified.
    pub stretch: f32,
}

impl TextBlock {
    pub(super) fn break_lines(&self, width: f32) -> impl Iterator<Item = Line> {
        let (mut paragraphs, mut start) = (self.shaped.paragraphs.as_slice(), 0);
        // Summed in full precision, or the height of a long text would drift.
        let mut top = 0.0_f64;
        (0..self.style.max_lines.unwrap_or(usize::MAX)).rev().map_while(move |lines_left| {
            let (paragraph, later) = paragraphs.split_first()?;
            let rest = &self.shaped.cells[start..paragraph.cells.end];
            let mut count = fitting_words(rest, room(width));
            let is_cut = lines_left == 0 && (count < rest.len() || !later.is_empty());
            if is_cut {
                count = trim(&rest[..fitting_cells(rest, room(width) - self.shaped.ellipsis.advance)]).len();
            }
            let line = self.line(paragraph, start..start + count, is_cut, width, top as f32);
            (start, top) = (start + count, top + f64::from(line.height));
            if !line.is_wrapped {
                paragraphs = later;
            }
            Some(line)
        })
    }

    fn line(&self, paragraph: &Paragraph, cells: Range<usize>, is_cut: bool, limit: f32, top: f32) -> Line {
        let (own, inks) = (&self.shaped.cells[cells.clone()], &self.shaped.inks);
        let byte = |cell: usize| match cell < paragraph.cells.end {
            true => self.shaped.cells[cell].start,
            false => paragraph.bytes.end,
        };
        let (is_wrapped, solid) = (!is_cut && cells.end < paragraph.cells.end, advance(trim(own)));
        let width = match (is_cut, is_wrapped) {
            (true, _) => solid + self.shaped.ellipsis.advance,
            (_, true) => solid,
            _ => advance(own).min(room(limit).max(solid)),
        };
        let (mut above, mut below) = (inks[0].above, inks[0].below);
        for ink in own.iter().filter(|cell| cell.ink != 0).map(|cell| &inks[cell.ink as usize]) {
            (above, below) = (above.max(ink.above), below.max(ink.below));
        }
        Line {
            bytes: byte(cells.start)..byte(cells.end),
            cells,
            is_rtl: paragraph.is_rtl,
            is_wrapped,
            is_cut,
            top,
            width: if width <= room(limit) { width.min(limit) } else { width },
            height: above + below,
            baseline: top + above,
            ..Line::default()
        }
    }
}

/// How many cells make the next line: whole words if any fits, and never nothing.
fn fitting_words(cells: &[Cell], room: f32) -> usize {
    let fitting = fitting_cells(cells, room);
    if fitting == cells.len() {
        return fitting;
    }
    (1..=fitting).rev().find(|&end| cells[end].may_start_line).unwrap_or_else(|| {
        let clings = |cell: &&Cell| cell.is_joined() || cell.is_blank;
        if fitting > 0 { fitting } else { 1 + cells[1..].iter().take_while(clings).count() }
    })
}

/// How many cells fit, if spaces may hang and a ligature stays whole.
fn fitting_cells(cells: &[Cell], room: f32) -> usize {
    let mut pen = 0.0;
    let overflows = |cell: &Cell| {
        pen += cell.advance;
        pen > room && !cell.is_blank
    };
    match cells.iter().position(overflows) {
        Some(first) => cells[..=first].iter().rposition(|cell| !cell.is_joined()).unwrap_or(0),
        None => cells.len(),
    }
}

/// A width with slack for the rounding between a measured one and it.
pub(super) fn room(width: f32) -> f32 {
    width * (1.0 + 1e-5)
}

pub(super) fn advance(cells: &[Cell]) -> f32 {
    cells.iter().fold(0.0, |pen, cell| pen + cell.advance)
}

/// Without the spaces at the end.
pub(super) fn trim(cells: &[Cell]) -> &[Cell] {
    &cells[..cells.iter().rposition(|cell| !cell.is_blank).map_or(0, |last| last + 1)]
}
