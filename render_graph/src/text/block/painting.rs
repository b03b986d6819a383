//! What there is to draw of a block. Only the lines near some range of heights are visited.

use std::ops::Range;

use glam::Vec2;

use super::TextBlock;
use super::breaking::Line;
use super::geometry::merged;
use crate::Color;
use crate::text::Glyph;
use crate::text::shaping::Cell;

/// In ems: how thick a rule is, and how far its middle lies under the baseline.
const THICKNESS: f32 = 1.0 / 15.0;
const UNDERLINE: f32 = 0.14;
const STRIKETHROUGH: f32 = -0.29;

impl TextBlock {
    /// Gives each glyph with its origin, its size, and its colour if it has one.
    pub(crate) fn glyphs(&self, heights: Range<f32>, mut draw: impl FnMut(Glyph, Vec2, f32, Option<Color>)) {
        let mut draw = |cell: &Cell, at: Vec2| {
            let ink = &self.shaped.inks[cell.ink as usize];
            for &(glyph, offset) in &self.shaped.glyphs[cell.glyphs.start as usize..cell.glyphs.end as usize]
            {
                draw(glyph, at + offset, ink.size, ink.span.color);
            }
        };
        for line in self.lines_near(heights) {
            for (cell, left) in self.cells_of(line).iter().zip(&self.lefts[line.cells.clone()]) {
                draw(cell, Vec2::new(line.left + left, line.baseline));
            }
            if line.is_cut {
                let left = if line.is_rtl { 0.0 } else { line.width - self.shaped.ellipsis.advance };
                draw(&self.shaped.ellipsis, Vec2::new(line.left + left, line.baseline));
            }
        }
    }

    /// Gives the corner, the size and the colour of each underline and strikethrough.
    pub(crate) fn rules(&self, heights: Range<f32>, mut draw: impl FnMut(Vec2, Vec2, Option<Color>)) {
        if !self.shaped.inks.iter().any(|ink| ink.span.is_underlined || ink.span.is_struck) {
            return;
        }
        for line in self.lines_near(heights) {
            let mut end = 0;
            for run in self.cells_of(line)[..self.shown_cells(line)].chunk_by(|one, next| one.ink == next.ink)
            {
                let (ink, cells) = (&self.shaped.inks[run[0].ink as usize], end..end + run.len());
                end = cells.end;
                let rules = [(ink.span.is_underlined, UNDERLINE), (ink.span.is_struck, STRIKETHROUGH)];
                for (_, drop) in rules.into_iter().filter(|rule| rule.0) {
                    let thickness = (THICKNESS * ink.size).max(1.0);
                    let top = line.baseline + drop * ink.size - thickness / 2.0;
                    for span in merged(cells.clone().map(|cell| self.span(line, cell)).collect()) {
                        let size = Vec2::new(span.end - span.start, thickness);
                        draw(Vec2::new(span.start, top), size, ink.span.color);
                    }
                }
            }
        }
    }

    /// Glyphs can reach out of their line, and far out of a tight one.
    fn lines_near(&self, heights: Range<f32>) -> impl Iterator<Item = &Line> {
        let reach = 1.0 + 2.0 / self.style.line_height;
        self.lines.iter().filter(move |line| {
            line.top + reach * line.height > heights.start && line.top - reach * line.height < heights.end
        })
    }
}
