use std::cell::RefCell;
use std::rc::Rc;

/// The system's clipboard, or a string that stands for it.
pub(crate) trait Clipboard {
    fn text(&self) -> String;

    fn set_text(&self, text: &str) -> Result<(), String>;
}

impl Clipboard for RefCell<String> {
    fn text(&self) -> String {
        self.borrow().clone()
    }

    fn set_text(&self, text: &str) -> Result<(), String> {
        self.replace(text.into());
        Ok(())
    }
}

/// The window's clipboard, which the layers' text fields share.
#[derive(Clone)]
pub(crate) struct SharedClipboard(pub(crate) Rc<dyn Clipboard>);

impl Default for SharedClipboard {
    fn default() -> Self {
        Self(Rc::new(RefCell::new(String::new())))
    }
}

#[cfg(feature = "ui")]
impl crate::ui::Clipboard for SharedClipboard {
    fn text(&self) -> String {
        self.0.text()
    }

    fn set_text(&mut self, text: &str) {
        self.0.set_text(text).unwrap_or_else(|why| crate::logs::warn!("cannot use the clipboard: {why}"));
    }
}

#[cfg(feature = "ui")]
impl super::Window {
    pub(crate) fn shared_clipboard(&self) -> SharedClipboard {
        self.clipboard.clone()
    }
}
