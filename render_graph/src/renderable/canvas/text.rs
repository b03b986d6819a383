//! Text that was shaped beforehand.

use glam::Vec2;

use super::quad::Quad;
use super::{Canvas, Fonts, Paragraph};
use crate::{Color, TextBlock};

impl Canvas {
    /// Changes its [fonts](Self::with_fonts). Text that was drawn in this frame with others is left out.
    pub fn set_fonts(&mut self, fonts: &Fonts) {
        if self.fonts.as_ref() != Some(fonts) {
            self.fonts = Some(fonts.clone());
        }
    }

    /// Draws a block from the top left corner of its box. Lines far outside the [clip](Self::clipped) cost nothing.
    ///
    /// `color` is for what has no colour of its own. If the canvas has other
    /// [fonts](Self::set_fonts) than those that shaped the block, the next draw returns an error.
    pub fn text_block(&mut self, block: &TextBlock, corner: impl Into<Vec2>, color: Color) -> Paragraph<'_> {
        let first = self.sheet.content.quads.len();
        if *self.fonts.get_or_insert_with(|| block.fonts.clone()) != block.fonts {
            let mistake = "it draws a text block that other fonts shaped; give it those with `set_fonts`";
            self.sheet.mistake.get_or_insert_with(|| mistake.into());
            return Paragraph::new(&mut self.sheet, first);
        }
        let (corner, scope) = (corner.into(), self.sheet.scope());
        let clip = scope.clip.and_then(|clip| self.sheet.content.clips.get(clip as usize));
        let heights = clip.map_or(f32::MIN..f32::MAX, |clip| clip[0].y - corner.y..clip[1].y - corner.y);
        block.glyphs(heights.clone(), |glyph, origin, size, own| {
            let slot = self.sheet.glyph_slot(glyph, size);
            let flags = Quad::GLYPH | slot << Quad::SLOT_SHIFT;
            self.sheet.push(Quad::new(flags, corner + origin, Vec2::ZERO, own.unwrap_or(color)));
        });
        block.rules(heights, |at, size, own| _ = self.rect(corner + at, size, own.unwrap_or(color)));
        Paragraph::new(&mut self.sheet, first)
    }
}
