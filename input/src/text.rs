use std::ops::Range;
use std::sync::Arc;

use glam::Vec2;

use crate::Button;

/// One thing for a text field to do. See [`Input::listen`](crate::Input::listen).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum TextEvent {
    /// Insert this text, which is whole characters. It ends any composition.
    Insert(Arc<str>),
    /// Show this unfinished text at the caret, in place of the last. If it is empty, the composition is over.
    Compose(Composition),
    /// An editing key or a shortcut went down, or repeats.
    Key(EditKey),
}

/// Text that an input method is still working on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Composition {
    text: Arc<str>,
    selection: Range<usize>,
}

impl Composition {
    pub(crate) fn new(text: &str, selection: Range<usize>) -> Self {
        let start = text.floor_char_boundary(selection.start);
        Self { text: text.into(), selection: start..text.floor_char_boundary(selection.end).max(start) }
    }

    /// The text so far.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The part that is being converted, in bytes; if empty, the cursor. It is always valid for slicing the text.
    pub fn selection(&self) -> Range<usize> {
        self.selection.clone()
    }
}

/// A key that edits or moves, or any key with Ctrl or Super, and the modifiers that were down with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EditKey {
    pub(crate) button: Button,
    pub(crate) label: Option<char>,
    pub(crate) ctrl: bool,
    pub(crate) shift: bool,
    pub(crate) alt: bool,
    pub(crate) command: bool,
}

impl EditKey {
    /// The physical key.
    pub fn button(&self) -> Button {
        self.button
    }

    /// The small letter or sign on the key, for shortcuts such as Ctrl+Z. It is Latin on non-Latin layouts too.
    pub fn label(&self) -> Option<char> {
        self.label
    }

    /// Whether Ctrl was down.
    pub fn ctrl(&self) -> bool {
        self.ctrl
    }

    /// Whether Shift was down.
    pub fn shift(&self) -> bool {
        self.shift
    }

    /// Whether Alt was down. AltGr is not Alt.
    pub fn alt(&self) -> bool {
        self.alt
    }

    /// Whether Super, the Mac's Command key, was down.
    pub fn command(&self) -> bool {
        self.command
    }
}

/// Where text is being typed, so that the input method can put its candidates beside it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Caret {
    position: Vec2,
    size: Vec2,
}

impl Caret {
    /// A rectangle, by its top left corner and its size, in the same units as the pointer.
    pub fn new(position: Vec2, size: Vec2) -> Self {
        Self { position, size }
    }

    /// The top left corner.
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// The width and height.
    pub fn size(&self) -> Vec2 {
        self.size
    }
}
