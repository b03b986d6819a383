//! Puts the cells of each line in their order from left to right, and the lines in the box.

use unicode_bidi::{BidiInfo, Level};

use super::TextBlock;
use super::breaking::{Line, trim};
use crate::text::Align;
use crate::text::shaping::Cell;

impl TextBlock {
    pub(super) fn lay_out(&mut self) {
        let mut lines = std::mem::take(&mut self.lines);
        lines.clear();
        lines.extend(self.break_lines(self.width));
        lines.iter_mut().for_each(|line| self.place(line));
        self.lines = lines;
    }

    fn place(&mut self, line: &mut Line) {
        let (cells, lefts) = (&self.shaped.cells[line.cells.clone()], &mut self.lefts[line.cells.clone()]);
        let solid = trim(cells);
        if self.style.align == Align::Justify && line.is_wrapped && line.width < self.width {
            let spaces = solid.iter().filter(|cell| cell.is_blank).count();
            if spaces > 0 {
                (line.stretch, line.width) = ((self.width - line.width) / spaces as f32, self.width);
            }
        }
        let advance: f32 = solid.iter().map(|cell| line.span_of(cell)).sum();
        let start = if line.is_rtl { line.width - advance } else { 0.0 };
        let mut pen = start;
        let mut put = |cell: usize| {
            lefts[cell] = pen;
            pen += line.span_of(&cells[cell]);
        };
        if solid.iter().all(|cell| cell.level == 0) {
            (0..solid.len()).for_each(put);
        } else {
            let levels: Vec<Level> = solid.iter().map(|cell| cell.level.into()).collect();
            BidiInfo::reorder_visual(&levels).into_iter().for_each(&mut put);
        }
        // The last spaces run on in the paragraph's direction, whatever their neighbours'.
        let mut pen = if line.is_rtl { start } else { pen };
        for (cell, left) in cells.iter().zip(lefts).skip(solid.len()) {
            let next = pen + if line.is_rtl { -1.0 } else { 1.0 } * line.span_of(cell);
            (*left, pen) = (pen.min(next), next);
        }
    }

    pub(super) fn align(&mut self) {
        let width = self.box_width();
        for line in &mut self.lines {
            let share = match self.style.align {
                Align::Start | Align::Justify => f32::from(line.is_rtl),
                Align::Left => 0.0,
                Align::Center => 0.5,
                Align::Right => 1.0,
            };
            line.left = share * (width - line.width);
        }
    }
}

impl Line {
    /// How wide a cell is on this line.
    pub fn span_of(&self, cell: &Cell) -> f32 {
        cell.advance + if cell.is_blank { self.stretch } else { 0.0 }
    }
}
