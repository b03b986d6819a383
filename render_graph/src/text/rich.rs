use std::ops::Range;

use super::Font;
use crate::Color;

/// A string with styled ranges. It is built in code, so nothing in the string itself is ever read as markup.
///
/// ```
/// # use patchlight_render::*;
/// let name = SpanStyle::new().bold().color(Color::hex(0xffcc66));
/// let line = RichText::new().span("Ada", name).plain(" found <b>three</b> keys");
/// assert_eq!(line.as_str(), "Ada found <b>three</b> keys");
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RichText {
    text: String,
    /// In order, and none is empty.
    pub(super) spans: Vec<(Range<usize>, SpanStyle)>,
}

/// How a part of a [`RichText`] differs from the [style](super::TextStyle) of the whole.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SpanStyle {
    pub(super) color: Option<Color>,
    pub(super) size: Option<f32>,
    pub(super) font: Option<Font>,
    pub(super) is_bold: bool,
    pub(super) is_italic: bool,
    pub(super) is_underlined: bool,
    pub(super) is_struck: bool,
}

impl RichText {
    /// An empty text.
    pub fn new() -> Self {
        Self::default()
    }

    /// Appends text in the style of the whole.
    #[must_use]
    pub fn plain(mut self, text: impl AsRef<str>) -> Self {
        self.text.push_str(text.as_ref());
        self
    }

    /// Appends text in a style of its own. A grapheme takes the style of its first character.
    #[must_use]
    pub fn span(mut self, text: impl AsRef<str>, style: SpanStyle) -> Self {
        let start = self.text.len();
        self.text.push_str(text.as_ref());
        if start < self.text.len() {
            self.spans.push((start..self.text.len(), style));
        }
        self
    }

    /// All of its characters.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Makes it this text with no spans, in the memory that it has.
    pub fn set_plain(&mut self, text: &str) {
        text.clone_into(&mut self.text);
        self.spans.clear();
    }

    /// Whether it is exactly this text, with no spans.
    #[inline]
    #[doc(hidden)]
    pub fn is_plain(&self, text: &str) -> bool {
        self.spans.is_empty() && self.text == text
    }
}

impl From<&str> for RichText {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<String> for RichText {
    fn from(text: String) -> Self {
        Self { text, spans: Vec::new() }
    }
}

impl SpanStyle {
    /// One that changes nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the colour. Colour emoji keep their own.
    #[must_use]
    pub fn color(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }

    /// Sets the em in logical pixels. A line grows to hold its largest span.
    #[must_use]
    pub fn size(self, size: f32) -> Self {
        Self { size: Some(size), ..self }
    }

    /// Prefers this font.
    #[must_use]
    pub fn font(self, font: Font) -> Self {
        Self { font: Some(font), ..self }
    }

    /// Makes it [bold](super::TextStyle::bold).
    #[must_use]
    pub fn bold(self) -> Self {
        Self { is_bold: true, ..self }
    }

    /// Makes it [italic](super::TextStyle::italic).
    #[must_use]
    pub fn italic(self) -> Self {
        Self { is_italic: true, ..self }
    }

    /// Draws a line under it.
    #[must_use]
    pub fn underline(self) -> Self {
        Self { is_underlined: true, ..self }
    }

    /// Draws a line through it.
    #[must_use]
    pub fn strikethrough(self) -> Self {
        Self { is_struck: true, ..self }
    }
}
