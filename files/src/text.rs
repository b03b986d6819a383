use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Error, Medium, Result};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The text of a file, with `\n` line ends, and where it came from. Clones share the text.
#[derive(Clone, PartialEq)]
pub struct Text(Arc<Content>);

#[derive(PartialEq)]
struct Content {
    path: PathBuf,
    text: String,
    /// How the file was written, so that it is saved in the same way.
    has_byte_order_mark: bool,
    has_crlf: bool,
}

impl Text {
    /// Text from memory, which errors will report under `path`.
    pub fn new(path: impl Into<PathBuf>, text: &str) -> Self {
        let bare = text.trim_start_matches(BYTE_ORDER_MARK);
        Self::with_mark(path.into(), bare, bare.len() < text.len())
    }

    /// Reads UTF-8, or what a byte order mark at the start announces: UTF-8 or UTF-16.
    ///
    /// # Errors
    ///
    /// At the first bytes that are not such text. A file in a known binary format is named by that.
    pub fn decode(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        let (path, (text, encoding, is_malformed)) = (path.as_ref(), encoding_rs::UTF_8.decode(bytes));
        let text = Self::with_mark(path.into(), &text, encoding_rs::Encoding::for_bom(bytes).is_some());
        let (offset, message) = if let Some(offset) = text.as_str().find('\0') {
            Medium::Text.refusal(path, bytes).map_or(Ok(()), Err)?;
            (offset, "there is a zero byte here; if this is text, save it as UTF-8".into())
        } else if is_malformed {
            let offset = text.as_str().find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
            (offset, format!("the bytes here are not {} text; save the file as UTF-8", encoding.name()))
        } else {
            return Ok(text);
        };
        Err(text.locate(offset).error(message))
    }

    fn with_mark(path: PathBuf, text: &str, has_byte_order_mark: bool) -> Self {
        let has_crlf = text.find('\n').is_some_and(|end| text[..end].ends_with('\r'));
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        Self(Arc::new(Content { path, text, has_byte_order_mark, has_crlf }))
    }

    /// Another text for the same file, which is [saved](Self::save) with that file's line ends.
    #[must_use]
    pub fn rewritten(&self, text: &str) -> Self {
        let text = text.replace("\r\n", "\n");
        Self(Arc::new(Content { path: self.0.path.clone(), text, ..*self.0 }))
    }

    /// The file's path.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// The whole text.
    pub fn as_str(&self) -> &str {
        &self.0.text
    }

    /// The text as UTF-8, with a byte order mark and CRLF line ends if it came with those.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mark = if self.0.has_byte_order_mark { BYTE_ORDER_MARK } else { "" };
        let line_end = if self.0.has_crlf { "\r\n" } else { "\n" };
        format!("{mark}{}", self.as_str().replace('\n', line_end)).into_bytes()
    }

    /// [Saves](crate::save) those [bytes](Self::to_bytes) to a path on disk.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        crate::save(path, |file| file.write_all(&self.to_bytes()))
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
