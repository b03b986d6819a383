//! Moves the caret, by keys and by the pointer.

use std::ops::Range;

use patchlight_render::TextBlock;
use patchlight_render::glam::Vec2;

use super::{Editor, Page, boundaries};

/// Left and right are as on the screen. Back and forward follow the text.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Motion {
    Left,
    Right,
    Back,
    Forward,
    WordLeft,
    WordRight,
    WordBack,
    WordForward,
    LineStart,
    LineEnd,
    Up,
    Down,
    PageUp,
    PageDown,
    Start,
    End,
}

/// What a press selects.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Unit {
    #[default]
    Place,
    Word,
    Paragraph,
}

impl Editor {
    pub fn go(&mut self, motion: Motion, extends: bool, page: &mut Page) {
        let caret = match motion {
            Motion::Left | Motion::Right if !extends && self.anchor != self.caret => {
                let is_rtl = self.block(page).is_rtl_at(self.to_shown(self.caret));
                if (motion == Motion::Left) != is_rtl { self.selection().start } else { self.selection().end }
            }
            _ => self.reach(motion, page),
        };
        let is_vertical = matches!(motion, Motion::Up | Motion::Down | Motion::PageUp | Motion::PageDown);
        let column = self.column.filter(|_| is_vertical);
        self.select(if extends { self.anchor } else { caret }, caret);
        self.column = column;
    }

    /// `at` is in the shown text's own box.
    pub fn press(&mut self, at: Vec2, unit: Unit, extends: bool, page: &mut Page) {
        self.pressed = match extends {
            true => (self.anchor..self.anchor, Unit::Place),
            false => (self.unit_at(at, unit, page), unit),
        };
        self.drag(at, page);
    }

    pub fn drag(&mut self, at: Vec2, page: &mut Page) {
        let (first, last) = (self.pressed.0.clone(), self.unit_at(at, self.pressed.1, page));
        match last.start < first.start {
            _ if self.composition.is_some() => {}
            true => self.select(first.end, last.start),
            false => self.select(first.start, last.end.max(first.end)),
        }
    }

    fn unit_at(&self, at: Vec2, unit: Unit, page: &mut Page) -> Range<usize> {
        let index = self.to_own(self.block(page).index_at(at));
        match unit {
            Unit::Place => index..index,
            Unit::Word if !self.rules.is_secret => boundaries::word_at(&self.text, index),
            Unit::Paragraph if self.rules.is_multiline => boundaries::paragraph_at(&self.text, index),
            _ => 0..self.text.len(),
        }
    }

    /// Where a motion leads from the caret.
    pub(super) fn reach(&mut self, motion: Motion, page: &mut Page) -> usize {
        let (text, caret) = (self.text.as_str(), self.caret);
        match motion {
            Motion::Start => 0,
            Motion::End => text.len(),
            Motion::Back => boundaries::before(text, caret),
            Motion::Forward => boundaries::after(text, caret),
            Motion::WordBack if self.rules.is_secret => 0,
            Motion::WordForward if self.rules.is_secret => text.len(),
            Motion::WordBack => boundaries::word_before(text, caret),
            Motion::WordForward => boundaries::word_after(text, caret),
            Motion::WordLeft | Motion::WordRight => {
                let is_back =
                    (motion == Motion::WordLeft) != self.block(page).is_rtl_at(self.to_shown(caret));
                self.reach(if is_back { Motion::WordBack } else { Motion::WordForward }, page)
            }
            _ => {
                let shown = self.reach_on_screen(motion, page);
                let settle = if self.to_own(shown) > caret { boundaries::ceil } else { boundaries::floor };
                settle(&self.text, self.to_own(shown))
            }
        }
    }

    fn reach_on_screen(&mut self, motion: Motion, page: &mut Page) -> usize {
        let (view, block, from) = (page.height, self.block(page), self.to_shown(self.caret));
        let (line, (top, height)) = (block.line_at(from), block.caret(from));
        let lines = (view / height).floor().max(1.0);
        let lines = match motion {
            Motion::Left => return block.left_of(from),
            Motion::Right => return block.right_of(from),
            Motion::LineStart => return line.start,
            // The very end of a line that wraps is the start of the next.
            Motion::LineEnd if block.line_at(line.end) != line => {
                return boundaries::before(&self.plain(), line.end);
            }
            Motion::LineEnd => return line.end,
            Motion::Up => -1.0,
            Motion::PageUp => -lines,
            Motion::PageDown => lines,
            _ => 1.0,
        };
        let to = block.index_at([*self.column.get_or_insert(top.x), top.y + (lines + 0.5) * height]);
        match block.line_at(to) == line {
            true if lines < 0.0 => line.start,
            true => line.end,
            false => to,
        }
    }

    fn block<'page>(&self, page: &'page mut Page) -> &'page TextBlock {
        page.block(&self.plain())
    }
}
