use super::Font;
use super::faces::Face;

/// How a text is set. A plain size such as `24.0` converts into one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextStyle {
    pub(crate) size: f32,
    pub(super) wrap: Option<f32>,
    pub(super) align: Align,
    pub(super) line_height: f32,
    pub(super) face: Face,
    pub(super) max_lines: Option<usize>,
}

/// Where the lines of a text lie in its box, which is as wide as its wrapping width, or else as its longest line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Align {
    /// On the side where the paragraph's script starts: left for English, and right for Arabic.
    #[default]
    Start,
    /// On the left.
    Left,
    /// In the middle.
    Center,
    /// On the right.
    Right,
    /// With spaces widened to fill every line but a paragraph's last.
    Justify,
}

impl TextStyle {
    /// The built-in font, with an em of `size` logical pixels. Lines break only where the text says so.
    pub fn new(size: f32) -> Self {
        Self {
            size,
            wrap: None,
            align: Align::Start,
            line_height: 1.25,
            face: Face::default(),
            max_lines: None,
        }
    }

    /// Breaks lines at this width: between words, or within one that is too long.
    #[must_use]
    pub fn wrap(self, width: f32) -> Self {
        Self { wrap: Some(width.max(0.0)).filter(|_| width < f32::INFINITY), ..self }
    }

    /// Sets where the lines lie.
    #[must_use]
    pub fn align(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// Sets the distance between lines, as a multiple of the size from 0.01 to 100. The default is 1.25.
    #[must_use]
    pub fn line_height(self, factor: f32) -> Self {
        Self {
            line_height: if factor.is_nan() { self.line_height } else { factor.clamp(0.01, 100.0) },
            ..self
        }
    }

    /// Prefers this font. Characters that it lacks come from the others.
    #[must_use]
    pub fn font(self, font: Font) -> Self {
        Self { face: Face { font, ..self.face }, ..self }
    }

    /// Takes the bold face of the font's family. Where there is none, the outlines are thickened.
    #[must_use]
    pub fn bold(self) -> Self {
        Self { face: Face { is_bold: true, ..self.face }, ..self }
    }

    /// Takes the italic face of the font's family. Where there is none, the outlines are slanted.
    #[must_use]
    pub fn italic(self) -> Self {
        Self { face: Face { is_italic: true, ..self.face }, ..self }
    }

    /// Shows at most so many lines, and at least one. If there is more, the last ends in an ellipsis.
    #[must_use]
    pub fn max_lines(self, lines: usize) -> Self {
        Self { max_lines: Some(lines.max(1)), ..self }
    }

    /// The em, in logical pixels.
    pub fn size(&self) -> f32 {
        self.size
    }
}

impl From<f32> for TextStyle {
    fn from(size: f32) -> Self {
        Self::new(size)
    }
}
