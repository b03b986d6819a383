use std::path::Path;

use super::{Config, edit, read};
use crate::Result;
use crate::files::{self, Error, Text};

impl Config {
    /// Writes what has changed, whole or not at all. Comments, order and unknown keys stay as they are.
    ///
    /// A setting that has its default is left out, so that a later version of the game can change that default.
    ///
    /// It is refused if a setting is out of range, or if the file has a [problem](Self::problem), is read-only, or
    /// was edited since it was read. [`reload`](Self::reload) takes an edit in.
    pub fn save(&mut self) -> Result<()> {
        let refuse = |why: &str| Error::in_file(self.draft.path(), format!("the config is not saved: {why}"));
        if let Some(problem) = &self.problem {
            return Err(refuse(&format!("mend or delete the file first\n  {problem}")).into());
        }
        let (before, _) = read::parse(&self.draft, &self.defaults)?;
        let text = edit::rewrite(
            &self.draft,
            &before.to_table(),
            &self.sections().to_table(),
            &self.defaults.to_table(),
        )?;
        read::parse(&text, &self.defaults).map_err(|error| refuse(&quote(&text, &error)))?;

        if let Some(path) = &self.path {
            if read::bytes_of(path)? != self.on_disk {
                return Err(refuse("the file was edited after it was read; reload it first").into());
            }
            let bytes = text.to_bytes();
            if self.on_disk.as_ref() != Some(&bytes) {
                if path.metadata().is_ok_and(|metadata| metadata.permissions().readonly()) {
                    return Err(refuse("the file is read-only").into());
                }
                write(path, &text)?;
            }
            self.on_disk = Some(bytes);
        }
        self.draft = text;
        Ok(())
    }
}

/// The line at fault in place of its number, since that text is in no file.
fn quote(text: &Text, error: &Error) -> String {
    let line = error.location().and_then(|place| text.as_str().lines().nth(place.line() - 1));
    format!("`{}`: {}", line.unwrap_or_default().trim(), error.message())
}

fn write(path: &Path, text: &Text) -> files::Result<()> {
    path.parent().map_or(Ok(()), files::make_folder)?;
    text.save(path)
}
