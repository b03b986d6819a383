mod breaking;
mod geometry;
mod painting;
mod placing;

use glam::Vec2;

use self::breaking::Line;
use super::shaping::Shaped;
use super::{Fonts, RichText, TextStyle};

/// A text that is shaped once, and is then cheap to measure, to lay out in any width and to draw.
///
/// Places are in logical pixels from the top left of its box, which has the [width](Self::set_width) that was set, or
/// else that of its longest line. Indices count bytes. One inside a grapheme means its start, and one past the end
/// means the end.
///
/// ```
/// # use patchlight_render::*;
/// let mut canvas = Canvas::new("hud");
/// let text = RichText::new().plain("Press ").span("Start", SpanStyle::new().bold()).plain(" to go on");
/// let mut block = canvas.fonts().block(&text, TextStyle::new(20.0).max_lines(1));
/// block.set_width(120.0);
/// assert!(block.is_cut());
/// canvas.text_block(&block, [16.0, 16.0], Color::WHITE);
/// ```
#[derive(Clone, Debug)]
pub struct TextBlock {
    pub(crate) fonts: Fonts,
    style: TextStyle,
    shaped: Shaped,
    /// The [extent](Self::extent) with no wrapping.
    natural: Vec2,
    width: f32,
    /// There is at least one.
    lines: Vec<Line>,
    /// The left edge of each cell that is on a line, from the line's own.
    lefts: Vec<f32>,
    /// The last width that was asked about, and the height there.
    measured: Option<(f32, f32)>,
}

impl Fonts {
    /// Shapes a text. Its width starts as the one that the style [wraps](TextStyle::wrap) at, if any.
    pub fn block(&self, text: &RichText, style: impl Into<TextStyle>) -> TextBlock {
        let style = style.into();
        let shaped = Shaped::new(&mut self.lock(), text, style);
        let (fonts, lefts, lines) = (self.clone(), vec![0.0; shaped.cells.len()], Vec::with_capacity(1));
        let (natural, width) = (Vec2::ZERO, f32::INFINITY);
        let mut block = TextBlock { fonts, style, shaped, natural, width, lines, lefts, measured: None };
        block.lay_out();
        block.natural = block.extent();
        block.align();
        block.set_width(style.wrap.unwrap_or(width));
        block
    }
}

impl TextBlock {
    /// The least whole width in which no line wraps.
    pub fn natural_width(&self) -> f32 {
        round_up(self.natural.x)
    }

    /// The least whole width in which no word is split. If the lines are limited, it is that of the ellipsis.
    pub fn least_width(&self) -> f32 {
        if self.style.max_lines.is_some() {
            return round_up(self.shaped.ellipsis.advance.min(self.natural.x));
        }
        let paragraphs = self.shaped.paragraphs.iter().map(|it| &self.shaped.cells[it.cells.clone()]);
        let words = paragraphs.flat_map(|cells| cells.chunk_by(|_, next| !next.may_start_line));
        round_up(words.map(|word| breaking::advance(breaking::trim(word))).fold(0.0, f32::max))
    }

    /// The whole height that it would have in a width. Its own width stays as it is.
    pub fn height_at(&mut self, width: f32) -> f32 {
        let width = sensible(width);
        match self.measured {
            _ if self.fits(width) => round_up(self.natural.y),
            _ if width == self.width => round_up(self.height()),
            Some((known, height)) if known == width => height,
            _ => {
                let last = self.break_lines(width).last();
                let height = round_up(last.map_or(0.0, |line| line.top + line.height));
                self.measured.insert((width, height)).1
            }
        }
    }

    /// Wraps at a width, aligns in it, and cuts what then exceeds the lines allowed. `f32::INFINITY` sets none.
    pub fn set_width(&mut self, width: f32) {
        let before = std::mem::replace(&mut self.width, sensible(width));
        if before != self.width {
            if !(self.fits(before) && self.fits(self.width)) {
                self.lay_out();
            }
            self.align();
        }
    }

    /// The width that was set, which is infinite if none was.
    pub fn width(&self) -> f32 {
        self.width
    }

    /// The width of the longest line and the height of all, rounded up. An empty text is one line high.
    pub fn size(&self) -> Vec2 {
        self.extent().map(round_up)
    }

    /// Whether it ends in an ellipsis, in place of what did not fit.
    pub fn is_cut(&self) -> bool {
        self.lines.last().is_some_and(|line| line.is_cut)
    }

    pub(super) fn extent(&self) -> Vec2 {
        Vec2::new(self.lines.iter().map(|line| line.width).fold(0.0, f32::max), self.height())
    }

    fn height(&self) -> f32 {
        self.lines.last().map_or(0.0, |line| line.top + line.height)
    }

    fn fits(&self, width: f32) -> bool {
        self.natural.x <= breaking::room(width)
    }

    fn box_width(&self) -> f32 {
        if self.width.is_finite() { self.width } else { self.natural.x }
    }
}

fn sensible(width: f32) -> f32 {
    if width.is_nan() { f32::INFINITY } else { width.max(0.0) }
}

/// Less a hair, or an `f32` that is whole but for its last bit would gain a pixel.
pub(super) fn round_up(length: f32) -> f32 {
    (length * (1.0 - 1e-6)).ceil()
}
