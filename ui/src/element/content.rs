//! An element's text.

use std::ops::Range;

use patchlight_render::glam::Vec2;
use patchlight_render::{Align, Font, RichText, TextBlock, TextStyle};

use super::Element;
use crate::sizing::length;
use crate::tree::Lettering;

impl Element<'_> {
    /// Gives it a text, which wraps, and is drawn as it is: nothing in it is read as markup.
    pub fn text(mut self, text: &str) -> Self {
        let own = &mut self.node_mut().text;
        if !own.rich.is_plain(text) {
            own.rich.set_plain(text);
            own.block = None;
        }
        self.lettered()
    }

    /// The same for a text with styled parts.
    pub fn rich_text(mut self, text: &RichText) -> Self {
        let own = &mut self.node_mut().text;
        if own.rich != *text {
            (own.rich, own.block) = (text.clone(), None);
        }
        self.lettered()
    }

    /// Sets the size of its text, in logical pixels up to 1,000.
    pub fn text_size(self, size: f32) -> Self {
        self.letter(|own| own.size = length(size).clamp(1.0, 1000.0))
    }

    /// Makes its text bold.
    pub fn bold(self) -> Self {
        self.letter(|own| own.is_bold = true)
    }

    /// Sets its text in a font of the UI's [fonts](crate::Ui::fonts).
    pub fn font(self, font: Font) -> Self {
        self.letter(|own| own.font = font)
    }

    /// Sets where the lines of its text lie. Otherwise each paragraph is on the side where its script starts.
    pub fn text_align(self, align: Align) -> Self {
        self.letter(|own| own.align = align)
    }

    /// Ends its text in an ellipsis where it would take more lines. One line lies halfway down the box.
    pub fn max_lines(self, lines: usize) -> Self {
        self.letter(|own| own.max_lines = Some(lines.max(1)))
    }

    /// Breaks lines only where its text says so, however narrow the box.
    pub fn no_wrap(self) -> Self {
        self.letter(|own| own.wraps = false)
    }

    /// Marks a part of its text as selected, in bytes.
    pub fn selection(self, range: Range<usize>) -> Self {
        self.with(|node| node.spec.look.selection = (range.start, range.end))
    }

    /// Shows a blinking caret before this byte of its text, and scrolls to it whenever it or the text changes.
    pub fn caret(self, index: usize) -> Self {
        self.with(|node| node.spec.look.caret = Some(index))
    }

    /// Its text as the last frame laid it out, and where its top left corner was. Ask before giving it this frame's.
    pub fn text_block(&self) -> Option<(&TextBlock, Vec2)> {
        self.node().text.block.as_deref().map(|block| (block, self.node().text.corner))
    }

    fn lettered(self) -> Self {
        let (size, font, color) = (self.theme().text_size, self.theme().font, self.theme().text);
        self.with(|node| {
            if node.spec.text.is_none() {
                let (align, size) = (Align::Start, length(size).clamp(1.0, 1000.0));
                node.spec.text =
                    Some(Lettering { size, font, align, is_bold: false, max_lines: None, wraps: true });
                node.spec.look.color = color;
            }
        })
    }

    fn letter(self, change: impl FnOnce(&mut Lettering)) -> Self {
        self.with(|node| node.spec.text.as_mut().map_or((), change))
    }
}

impl Lettering {
    pub fn style(&self) -> TextStyle {
        let style = TextStyle::new(self.size).font(self.font).align(self.align);
        let style = self.max_lines.map_or(style, |lines| style.max_lines(lines));
        if self.is_bold { style.bold() } else { style }
    }
}
