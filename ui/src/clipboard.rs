/// Where text fields cut, copy and paste. A [`Ui`](crate::Ui) starts with a string of its own.
pub trait Clipboard {
    /// The text on it, which is empty if there is none.
    fn text(&self) -> String;

    /// Puts text on it.
    fn set_text(&mut self, text: &str);
}

impl Clipboard for String {
    fn text(&self) -> String {
        self.clone()
    }

    fn set_text(&mut self, text: &str) {
        text.clone_into(self);
    }
}
