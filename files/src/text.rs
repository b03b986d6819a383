use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::Error;

/// The text of a file, with `\n` line ends, and where it came from. Clones share the text.
#[derive(Clone, PartialEq)]
pub struct Text(Arc<(PathBuf, String)>);

impl Text {
    /// Text from memory, which errors will report under `path`.
    pub fn new(path: impl Into<PathBuf>, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Self(Arc::new((path.into(), text)))
    }

    /// The file's path.
    pub fn path(&self) -> &Path {
        &self.0.0
    }

    /// The whole text.
    pub fn as_str(&self) -> &str {
        &self.0.1
    }

    /// The place of a byte offset into [`Text::as_str`].
    pub fn locate(&self, offset: usize) -> Location {
        Location { text: self.clone(), offset: self.as_str().floor_char_boundary(offset) }
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Text").field(&self.path()).finish()
    }
}

/// A place in a text file. It is cheap to make, since lines are counted only when asked for.
#[derive(Clone, PartialEq)]
pub struct Location {
    text: Text,
    offset: usize,
}

impl Location {
    /// The file's path.
    pub fn path(&self) -> &Path {
        self.text.path()
    }

    /// The line, from 1.
    pub fn line(&self) -> usize {
        self.before().matches('\n').count() + 1
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> usize {
        self.before().chars().rev().take_while(|&c| c != '\n').count() + 1
    }

    /// An error at this place.
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(message).or_at(self)
    }

    fn before(&self) -> &str {
        &self.text.as_str()[..self.offset]
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.path().display(), self.line(), self.column())
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
