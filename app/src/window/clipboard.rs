/// The system's clipboard, or a string that stands for it.
pub(super) trait Clipboard {
    fn text(&self) -> String;

    fn set_text(&mut self, text: &str) -> Result<(), String>;
}

impl Clipboard for String {
    fn text(&self) -> String {
        self.clone()
    }

    fn set_text(&mut self, text: &str) -> Result<(), String> {
        text.clone_into(self);
        Ok(())
    }
}
