//! Turns a text into paragraphs of cells. Nothing here depends on a width.

use std::ops::Range;

use glam::Vec2;
use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_segmentation::UnicodeSegmentation;

use super::faces::Face;
use super::fonts::Library;
use super::word::Manner;
use super::{Glyph, RichText, SpanStyle, TextStyle, emoji};

/// In bytes. A longer word is shaped in pieces, since falling back takes time by the square of its length.
const LONGEST_WORD: usize = 256;
const SPACES_IN_A_TAB: f32 = 8.0;
const LARGEST_SIZE: f32 = 1e6;
const LINE_BREAKS: [char; 10] =
    ['\n', '\r', '\u{b}', '\u{c}', '\u{1c}', '\u{1d}', '\u{1e}', '\u{85}', '\u{2028}', '\u{2029}'];

/// All lengths are in logical pixels.
#[derive(Clone, Debug, Default)]
pub(super) struct Shaped {
    /// That of the whole, and then one for each span.
    pub inks: Vec<Ink>,
    /// There is at least one.
    pub paragraphs: Vec<Paragraph>,
    pub cells: Vec<Cell>,
    /// Each with its origin, from the left end of its cell's baseline.
    pub glyphs: Vec<(Glyph, Vec2)>,
    /// Only if the lines are limited.
    pub ellipsis: Cell,
}

/// A style with nothing left open but the colour.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ink {
    pub span: SpanStyle,
    pub size: f32,
    /// How much of a line it needs over the baseline, and under it.
    pub above: f32,
    pub below: f32,
    face: Face,
}

#[derive(Clone, Debug)]
pub(super) struct Paragraph {
    /// Without its line break.
    pub bytes: Range<usize>,
    pub cells: Range<usize>,
    pub is_rtl: bool,
}

/// One grapheme.
#[derive(Clone, Debug, Default)]
pub(super) struct Cell {
    pub start: usize,
    pub advance: f32,
    pub glyphs: Range<u32>,
    pub ink: u32,
    /// Its bidi level, which is odd if it runs from right to left.
    pub level: u8,
    pub is_blank: bool,
    pub may_start_line: bool,
}

impl Cell {
    /// Whether it is drawn by the ligature of the cell before.
    pub fn is_joined(&self) -> bool {
        self.glyphs.is_empty() && !self.is_blank
    }
}

impl Shaped {
    pub fn new(library: &mut Library, rich: &RichText, style: TextStyle) -> Self {
        let spans = [SpanStyle::new()].into_iter().chain(rich.spans.iter().map(|span| span.1));
        let (text, inks) = (rich.as_str(), spans.map(|span| Ink::new(library, style, span)).collect());
        let (cells, glyphs) = (Vec::with_capacity(text.len()), Vec::with_capacity(text.len()));
        let mut shaped = Self { inks, cells, glyphs, ..Self::default() };
        if style.max_lines.is_some() {
            shaped.cells.push(Cell::default());
            shaped.add_word(library, "…", Manner { face: style.face, is_emoji: false, is_rtl: false }, 0..1);
            shaped.ellipsis = shaped.cells.remove(0);
        }
        let mut start = 0;
        for (end, separator) in text.match_indices(LINE_BREAKS) {
            if end >= start {
                shaped.add_paragraph(library, rich, start..end);
                start = end + if text[end..].starts_with("\r\n") { 2 } else { separator.len() };
            }
        }
        shaped.add_paragraph(library, rich, start..text.len());
        shaped
    }

    fn add_paragraph(&mut self, library: &mut Library, rich: &RichText, bytes: Range<usize>) {
        let (text, first) = (&rich.as_str()[bytes.clone()], self.cells.len());
        let bidi = (!text.is_ascii()).then(|| ParagraphBidiInfo::new(text, None));
        let mut breaks = unicode_linebreak::linebreaks(text).map(|(at, _)| at).peekable();
        // The word so far: its first byte, its first cell, and what all of its cells have in common.
        let mut open: Option<(usize, usize, (Manner, bool))> = None;
        for (at, grapheme) in text.grapheme_indices(true) {
            while breaks.next_if(|&next| next < at).is_some() {}
            let (start, may_start_line) = (bytes.start + at, breaks.peek() == Some(&at));
            let span = rich.spans.partition_point(|span| span.0.end <= start);
            let ink = rich.spans.get(span).filter(|it| it.0.start <= start).map_or(0, |_| span + 1);
            let level = bidi.as_ref().map_or(Level::ltr(), |bidi| bidi.levels[at]);
            let (is_emoji, is_blank) = (emoji::is_emoji(grapheme), grapheme.chars().all(is_blank));
            let kind = (Manner { face: self.inks[ink].face, is_emoji, is_rtl: level.is_rtl() }, is_blank);
            let ended = open.take_if(|word| may_start_line || word.2 != kind || at - word.0 >= LONGEST_WORD);
            if let Some((from, cell, (manner, _))) = ended {
                self.add_word(library, &text[from..at], manner, cell..self.cells.len());
            }
            open.get_or_insert((at, self.cells.len(), kind));
            let (ink, level) = (ink as u32, level.number());
            self.cells.push(Cell { start, ink, level, is_blank, may_start_line, ..Cell::default() });
        }
        if let Some((from, cell, (manner, _))) = open {
            self.add_word(library, &text[from..], manner, cell..self.cells.len());
        }
        if text.contains('\t') {
            widen_tabs(rich.as_str(), &mut self.cells[first..]);
        }
        let is_rtl = bidi.is_some_and(|bidi| bidi.paragraph_level.is_rtl());
        self.paragraphs.push(Paragraph { bytes, cells: first..self.cells.len(), is_rtl });
    }

    fn add_word(&mut self, library: &mut Library, text: &str, manner: Manner, cells: Range<usize>) {
        let word = library.word(text, manner);
        let mut glyphs = word.glyphs.iter();
        for (cell, letter) in self.cells[cells].iter_mut().zip(&word.letters) {
            let (size, first) = (self.inks[cell.ink as usize].size, self.glyphs.len() as u32);
            if !cell.is_blank {
                self.glyphs
                    .extend(glyphs.by_ref().take(letter.glyphs).map(|&(glyph, at)| (glyph, at * size)));
            }
            (cell.advance, cell.glyphs) = (letter.advance * size, first..self.glyphs.len() as u32);
        }
    }
}

impl Ink {
    fn new(library: &mut Library, style: TextStyle, span: SpanStyle) -> Self {
        let size = span.size.unwrap_or(style.size);
        let size = if size > 0.0 && size.is_finite() { size.min(LARGEST_SIZE) } else { 0.0 };
        let face = Face {
            font: span.font.unwrap_or(style.face.font),
            is_bold: span.is_bold || style.face.is_bold,
            is_italic: span.is_italic || style.face.is_italic,
        };
        let above = size * (style.line_height / 2.0 + library.choose(face).drop);
        Self { span, size, above, below: size * style.line_height - above, face }
    }
}

/// Whether it is a space that may hang past the end of a line.
fn is_blank(character: char) -> bool {
    character.is_whitespace() && !matches!(character, '\u{a0}' | '\u{2007}' | '\u{202f}')
}

/// Tabs were shaped as spaces.
fn widen_tabs(text: &str, cells: &mut [Cell]) {
    let mut pen = 0.0_f32;
    for cell in cells {
        if text[cell.start..].starts_with('\t') && cell.advance > 0.0 {
            let stop = SPACES_IN_A_TAB * cell.advance;
            cell.advance = ((pen / stop + 1e-3).floor() + 1.0) * stop - pen;
        }
        pen += cell.advance;
    }
}
