//! The window, as layers see it.

mod clipboard;
mod shape;

use std::fmt;

pub(crate) use self::clipboard::{Clipboard, SharedClipboard};
pub(crate) use self::shape::Shape;
use crate::config::WindowSettings;
use crate::render::glam::{UVec2, Vec2};
use crate::{Error, Result};

/// The window that the game is in.
///
/// What is asked of it is passed on at the end of the frame, and shows here once the system has done it.
pub struct Window {
    pub(crate) shape: Shape,
    pub(crate) wishes: Vec<Wish>,
    /// The last frame changed nothing, so it was not presented, and did not wait for the display.
    pub(crate) is_idle: bool,
    vsync: bool,
    frame_cap: Option<u32>,
    cursor: Cursor,
    pub(crate) clipboard: SharedClipboard,
}

/// What the mouse cursor does over the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cursor {
    /// It shows, and can leave.
    #[default]
    Free,
    /// It does not show.
    Hidden,
    /// It shows, and cannot leave.
    Confined,
    /// It does not show or leave, and the mouse's motion has no bounds, as for looking around.
    Captured,
}

pub(crate) enum Wish {
    Title(String),
    /// In logical pixels.
    Size(UVec2),
    Fullscreen(bool),
    Minimized(bool),
}

impl Window {
    pub(crate) fn new(shape: Shape, settings: &WindowSettings) -> Self {
        let (vsync, frame_cap, clipboard) = (settings.vsync, settings.frame_cap, SharedClipboard::default());
        Self { shape, wishes: Vec::new(), is_idle: false, vsync, frame_cap, cursor: Cursor::Free, clipboard }
    }

    /// The size in logical pixels, which is what a canvas spans.
    pub fn size(&self) -> Vec2 {
        self.shape.logical_size()
    }

    /// How many of the screen's pixels make a logical one.
    pub fn scale_factor(&self) -> f32 {
        self.shape.scale_factor
    }

    /// Asks for a size in logical pixels, each side from 1 to 16,384.
    pub fn set_size(&mut self, width: u32, height: u32) -> Result<()> {
        self.wishes.push(Wish::Size(Shape::check_size(width, height)?));
        Ok(())
    }

    /// Changes the title.
    pub fn set_title(&mut self, title: &str) {
        self.wishes.push(Wish::Title(title.replace('\0', "")));
    }

    /// Whether it covers its display.
    pub fn is_fullscreen(&self) -> bool {
        self.shape.is_fullscreen
    }

    /// Asks to cover the display, at the display's own resolution, or to be a window again.
    pub fn set_fullscreen(&mut self, fullscreen: bool) {
        self.wishes.push(Wish::Fullscreen(fullscreen));
    }

    /// Whether it is minimised. The game runs on then, and the GPU draws nothing.
    pub fn is_minimized(&self) -> bool {
        self.shape.is_minimized
    }

    /// Asks to be minimised, or restored.
    pub fn set_minimized(&mut self, minimized: bool) {
        self.wishes.push(Wish::Minimized(minimized));
    }

    /// Whether the keyboard's keys come to it.
    pub fn is_focused(&self) -> bool {
        self.shape.is_focused
    }

    /// Whether frames wait for the display.
    pub fn vsync(&self) -> bool {
        self.vsync
    }

    /// Sets whether frames wait for the display.
    pub fn set_vsync(&mut self, vsync: bool) {
        self.vsync = vsync;
    }

    /// The most frames a second.
    pub fn frame_cap(&self) -> Option<u32> {
        self.frame_cap
    }

    /// Sets the most frames a second. 0 is the same as none.
    pub fn set_frame_cap(&mut self, cap: impl Into<Option<u32>>) {
        self.frame_cap = cap.into().filter(|&cap| cap > 0);
    }

    /// What the cursor does.
    pub fn cursor(&self) -> Cursor {
        self.cursor
    }

    /// Hides, confines, captures or frees the cursor. It is free while another window has the focus.
    pub fn set_cursor(&mut self, cursor: Cursor) {
        self.cursor = cursor;
    }

    /// The text on the clipboard, which is empty if there is none. A headless run has a clipboard of its own.
    pub fn clipboard(&self) -> String {
        self.clipboard.0.text()
    }

    /// Puts text on the clipboard.
    pub fn set_clipboard(&mut self, text: &str) -> Result<()> {
        self.clipboard
            .0
            .set_text(text)
            .map_err(|why| Error::Invalid(format!("cannot use the clipboard: {why}")))
    }

    /// Asks for the settings that have changed.
    pub(crate) fn follow(&mut self, old: &WindowSettings, new: &WindowSettings) -> Result<()> {
        if new.fullscreen != old.fullscreen {
            self.set_fullscreen(new.fullscreen);
        }
        if (new.vsync, new.frame_cap) != (old.vsync, old.frame_cap) {
            self.set_vsync(new.vsync);
            self.set_frame_cap(new.frame_cap);
        }
        if new.size != old.size { self.set_size(new.size[0], new.size[1]) } else { Ok(()) }
    }
}

impl fmt::Debug for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Window({})", self.shape)
    }
}
