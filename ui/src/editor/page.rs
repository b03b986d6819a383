use patchlight_render::{Fonts, TextBlock, TextStyle};

/// How a field lays its text out. Several edits can come in one frame, so the block on the screen may be out of date.
pub(crate) struct Page {
    fonts: Fonts,
    style: TextStyle,
    /// Of the part that is in view.
    pub height: f32,
    last: Option<(String, TextBlock)>,
}

impl Page {
    pub fn new(fonts: &Fonts, style: TextStyle, height: f32) -> Self {
        Self { fonts: fonts.clone(), style, height, last: None }
    }

    pub fn block(&mut self, text: &str) -> &TextBlock {
        self.last.take_if(|last| last.0 != text);
        &self.last.get_or_insert_with(|| (text.into(), self.fonts.block(&text.into(), self.style))).1
    }
}
