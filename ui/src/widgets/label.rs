use patchlight_render::RichText;

use crate::{Element, Role, Ui};

impl Ui {
    /// A text, which wraps. Nothing in it is read as markup, so a player's own words are safe to show.
    #[track_caller]
    pub fn label(&mut self, text: impl AsRef<str>) -> Element<'_> {
        self.element(Role::Label, "").text(text.as_ref())
    }

    /// A text with styled parts.
    #[track_caller]
    pub fn rich_label(&mut self, text: &RichText) -> Element<'_> {
        self.element(Role::Label, "").rich_text(text)
    }

    /// A title.
    #[track_caller]
    pub fn heading(&mut self, text: impl AsRef<str>) -> Element<'_> {
        let size = self.theme().heading_size;
        self.element(Role::Heading, "").text(text.as_ref()).text_size(size).bold()
    }

    /// A smaller text of less weight.
    #[track_caller]
    pub fn note(&mut self, text: impl AsRef<str>) -> Element<'_> {
        let (size, color) = (0.875 * self.theme().text_size, self.theme().muted);
        self.label(text).text_size(size).color(color)
    }
}
