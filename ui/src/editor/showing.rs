//! The text as the player sees it: masked, on one line, or with an input method's composition in it.

use std::borrow::Cow;
use std::ops::Range;

use patchlight_render::{RichText, SpanStyle};
use unicode_segmentation::UnicodeSegmentation;

use super::Editor;
use super::rules::is_line_break;

const MASK: &str = "•";
/// One for each length in bytes.
const SPACES: [char; 3] = [' ', '\u{a0}', '\u{2005}'];

impl Editor {
    /// What shows while there is no composition.
    pub fn plain(&self) -> Cow<'_, str> {
        self.disguise(&self.text)
    }

    /// What shows while there is one. It stands in for the selection, which stays if it is cancelled.
    pub fn composed(&self) -> Option<RichText> {
        let (composition, range) = (self.composition.as_ref()?, self.selection());
        let text = RichText::new().plain(self.disguise(&self.text[..range.start]));
        let text = text.span(self.disguise(composition.text()), SpanStyle::new().underline());
        Some(text.plain(self.disguise(&self.text[range.end..])))
    }

    /// The selection and the caret, in what shows.
    pub fn marks(&self) -> (Range<usize>, usize) {
        let Range { start, end } = self.selection();
        let Some(composition) = &self.composition else {
            return (self.to_shown(start)..self.to_shown(end), self.to_shown(self.caret));
        };
        let place = |index| self.to_shown(start) + self.disguise(&composition.text()[..index]).len();
        let (start, end) = (place(composition.selection().start), place(composition.selection().end));
        (start..end, end)
    }

    pub(super) fn to_shown(&self, index: usize) -> usize {
        if self.rules.is_secret { self.disguise(&self.text[..index]).len() } else { index }
    }

    pub(super) fn to_own(&self, shown: usize) -> usize {
        match self.rules.is_secret {
            true => self.text.graphemes(true).take(shown / MASK.len()).map(str::len).sum(),
            false => shown,
        }
    }

    /// Unless it is masked, every character keeps its index.
    fn disguise<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.rules.is_secret {
            MASK.repeat(text.graphemes(true).count()).into()
        } else if !self.rules.is_multiline && text.contains(is_line_break) {
            text.chars().map(|it| if is_line_break(it) { SPACES[it.len_utf8() - 1] } else { it }).collect()
        } else {
            text.into()
        }
    }
}
