use std::path::Path;

use super::{Config, Sections};
use crate::files::{Entry, Error, Files, Result, Table, Text, suggestion};

pub(super) const NEWEST_FORMAT: u32 = 1;

impl Config {
    /// Reads the file again over the defaults, and forgets the changes that were not saved.
    pub fn reload(&mut self) {
        *self = Self::over(self.defaults.clone(), self.path.take());
        self.problem = self.read_file().err();
    }

    fn read_file(&mut self) -> Result<()> {
        let Some(path) = self.path.clone() else { return Ok(()) };
        let Some(bytes) = bytes_of(&path)? else { return Ok(()) };
        // From these very bytes, in case the file is being saved just now.
        let text = Text::decode(&path, &bytes)?;
        let (sections, warnings) = parse(&text, &self.defaults)?;
        self.set_sections(sections);
        (self.on_disk, self.draft, self.warnings) = (Some(bytes), text, warnings);
        Ok(())
    }
}

/// `None` if there is no such file.
pub(super) fn bytes_of(path: &Path) -> Result<Option<Vec<u8>>> {
    if Files::new().is_missing(path) {
        return Ok(None);
    }
    Ok(Some(Files::new().read(path)?.into_owned()))
}

/// The defaults with the text's settings over them, and a warning for each unknown key.
pub(super) fn parse(text: &Text, defaults: &Sections) -> Result<(Sections, Vec<Error>)> {
    let document = Table::parse(text)?;
    if !document.entries().is_empty() {
        document.expect_kind("config", NEWEST_FORMAT)?;
    }
    let (mut sections, mut warnings, known) = (defaults.clone(), Vec::new(), defaults.to_table());
    for section in document.entries() {
        match (section.key.as_str(), known.get(&section.key).and_then(toml::Value::as_table)) {
            (name, Some(keys)) => {
                for entry in section.value.table()?.entries() {
                    if !sections.set(name, &entry.key, &entry.value)? {
                        warnings.push(unknown(entry, &known, keys.keys().map(String::as_str)));
                    }
                }
            }
            ("game", _) => drop(section.value.table()?),
            ("kind" | "format", _) => {}
            _ => warnings.push(unknown(section, &known, known.keys().map(String::as_str).chain(["game"]))),
        }
    }
    Ok((sections, warnings))
}

fn unknown<'a>(entry: &Entry, known: &toml::Table, beside: impl Iterator<Item = &'a str>) -> Error {
    let hint = match known.iter().find(|(_, section)| section.get(&entry.key).is_some()) {
        Some((section, _)) => format!("; it belongs under `[{section}]`"),
        None => suggestion(&entry.key, beside),
    };
    entry.location.error(format!("unknown key `{}` is ignored{hint}", entry.key))
}
