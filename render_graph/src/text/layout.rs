//! Texts that are drawn from a plain string in every frame, and so have to be remembered.

use std::sync::Arc;

use glam::Vec2;

use super::block::round_up;
use super::faces::Face;
use super::{Align, Fonts, Glyph, TextStyle};

/// A text that was set with an em of 1, so that one whose size is animated is set once.
pub(crate) struct Layout {
    /// Each with its origin on the baseline, from the top left of the box.
    pub glyphs: Vec<(Glyph, Vec2)>,
    /// Of the box that the lines are aligned in.
    pub size: Vec2,
    longest_line: f32,
}

/// All of a style that a layout depends on. The lengths are the bits of numbers of ems.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Setting {
    wrap: Option<u32>,
    line_height: u32,
    align: Align,
    face: Face,
    max_lines: Option<usize>,
}

impl Layout {
    pub fn measure(&self, size: f32) -> Vec2 {
        (Vec2::new(self.longest_line, self.size.y) * size).map(round_up)
    }
}

impl Fonts {
    /// There is none at a size that shows nothing.
    pub(crate) fn layout(&self, text: &str, style: TextStyle) -> Option<Arc<Layout>> {
        if !(style.size > 0.0 && style.size.is_finite()) {
            return None;
        }
        let TextStyle { align, face, max_lines, .. } = style;
        let wrap = style.wrap.map(|width| (width / style.size).min(1e6));
        let line_height = style.line_height.to_bits();
        let setting = Setting { wrap: wrap.map(f32::to_bits), line_height, align, face, max_lines };
        if let Some(layout) = self.lock().layouts.get(text, setting) {
            return Some(layout);
        }
        let block = self.block(&text.into(), TextStyle { size: 1.0, wrap, ..style });
        let (mut glyphs, extent) = (Vec::new(), block.extent());
        block.glyphs(f32::MIN..f32::MAX, |glyph, origin, _, _| glyphs.push((glyph, origin)));
        let size = extent.with_x(wrap.unwrap_or(extent.x));
        Some(self.lock().layouts.insert(text, setting, Layout { glyphs, size, longest_line: extent.x }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_in_use_is_shaped_once_while_others_come_and_go() {
        let fonts = Fonts::new();
        let layout = |text: &str, size: f32| fonts.layout(text, size.into()).expect("the size is fine");
        let (kept, passing) = (layout("Score", 10.0), Arc::downgrade(&layout("once", 10.0)));
        for round in 0..6 {
            layout(&format!("{round} ").repeat(50_000), 10.0);
            assert!(Arc::ptr_eq(&kept, &layout("Score", 11.5 + round as f32)));
        }
        assert!(passing.upgrade().is_none());
    }
}
