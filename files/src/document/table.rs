use toml_spanner::Arena;

use super::budget::{Costs, USUAL_RATIO};
use super::lookalikes;
use crate::{Error, Location, Medium, Result, Text, Value, suggestion};

/// A TOML table, with its entries in the order of the file.
#[derive(Clone, Debug)]
pub struct Table {
    pub(super) entries: Vec<Entry>,
    pub(super) location: Location,
}

/// One `key = value` of a [`Table`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// The key.
    pub key: String,
    /// Where the key starts.
    pub location: Location,
    /// The value.
    pub value: Value,
}

impl Table {
    /// Parses a whole TOML document, unless that would take over 256 MiB and over 32 times its size.
    pub fn parse(text: &Text) -> Result<Self> {
        Self::parse_with(text, USUAL_RATIO)
    }

    /// The same with another multiple of its size, for a kind of file that is dense by nature.
    pub fn parse_with(text: &Text, ratio: usize) -> Result<Self> {
        Costs::TABLE.check(text, ratio)?;
        let arena = Arena::new();
        let parsed = toml_spanner::parse(text.as_str(), &arena).map_err(|error| explain(&error, text))?;
        Self::convert(parsed.table(), text.locate(0), text)
    }

    pub(super) fn convert(parsed: &toml_spanner::Table<'_>, location: Location, text: &Text) -> Result<Self> {
        let mut entries = Vec::with_capacity(parsed.len());
        for (key, value) in parsed.entries() {
            let location = text.locate(key.span.start as usize);
            entries.push(Entry { key: key.name.into(), location, value: Value::convert(value, text)? });
        }
        Ok(Self { entries, location })
    }

    /// Where the table starts.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// All entries, in the order of the file.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The value of `key`. The search is linear: walk [`Table::entries`] for a large table.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entries.iter().find(|entry| entry.key == key).map(|entry| &entry.value)
    }

    /// The value of `key`, or an error that blames a misspelt key where there is one.
    pub fn require(&self, key: &str) -> Result<&Value> {
        self.get(key).ok_or_else(|| {
            match self.entries.iter().find(|entry| crate::nearest(&entry.key, [key]).is_some()) {
                Some(slip) => {
                    slip.location.error(format!("`{key}` is missing; is `{}` meant to be it?", slip.key))
                }
                None => self.location.error(format!("`{key}` is missing")),
            }
        })
    }

    /// The entries of the table under `key`; none if the key is absent.
    pub fn section(&self, key: &str) -> Result<&[Entry]> {
        self.get(key).map_or(Ok(&[]), |value| Ok(value.table()?.entries()))
    }

    /// Refuses any key that is not `known`, and suggests the nearest.
    pub fn allow_only<S: AsRef<str>>(&self, known: &[S]) -> Result<()> {
        match self.entries.iter().find(|entry| !known.iter().any(|key| key.as_ref() == entry.key)) {
            Some(Entry { key, location, .. }) => {
                Err(location.error(format!("unknown key `{key}`{}", suggestion(key, known))))
            }
            None => Ok(()),
        }
    }

    /// Checks the two keys that every Patchlight file starts with, and returns its format number.
    ///
    /// `kind` must be the given one. `format` is 1 when absent, and may not be above `newest_format`.
    pub fn expect_kind(&self, kind: &str, newest_format: u32) -> Result<u32> {
        let found = self.require("kind").map_err(|error| {
            let message = format!("{}\n  start the file with `kind = \"{kind}\"`", error.message());
            error.location().unwrap_or(&self.location).error(message)
        })?;
        if !found.text()?.eq_ignore_ascii_case(kind) {
            return Err(found.error(format!("expected `kind = \"{kind}\"`, found \"{}\"", found.text()?)));
        }
        let Some(value) = self.get("format") else { return Ok(1) };
        match value.whole(1..=u32::MAX.into())? as u32 {
            format if format <= newest_format => Ok(format),
            format => Err(value.error(format!(
                "this file has format {format}, and this version of Patchlight reads up to format {newest_format}"
            ))),
        }
    }
}

fn explain(error: &toml_spanner::Error, text: &Text) -> Error {
    let message = error.message(text.as_str()).replace("eof encountered", "end of the file");
    let (span, message) = (error.span(), message.replace("found eof", "found the end of the file"));
    let span = span.start as usize..text.as_str().ceil_char_boundary(span.end as usize);
    // With no bytes to go by, since text may start with any letters, also with those of a short signature.
    Medium::Toml.refusal(text.path(), &[]).unwrap_or_else(|| {
        match lookalikes::explain(text.as_str(), span.clone()) {
            Some((offset, hint)) => text.locate(offset).error(format!("{message}\n  {hint}")),
            None => text.locate(span.start).error(message),
        }
    })
}
