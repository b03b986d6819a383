//! Changing values in a TOML text, and nothing else in it.

use toml::{Table, Value};
use toml_edit::{Decor, DocumentMut, Item, TableLike};

use super::read::NEWEST_FORMAT;
use crate::files::{Error, Result, Text};

/// Edits a text that means `old`, so that it means `new`. Both are complete, with the defaults filled in.
pub(super) fn rewrite(text: &Text, old: &Table, new: &Table, defaults: &Table) -> Result<Text> {
    let mut document = parse(text.as_str(), text)?;
    if document.is_empty() {
        let comments = text.as_str().lines().map(|line| format!("{line}\n")).collect::<String>();
        document = parse(&format!("{comments}kind = \"config\"\nformat = {NEWEST_FORMAT}\n"), text)?;
    }
    apply(document.as_table_mut(), old, new, defaults);
    Ok(Text::new(text.path(), &document.to_string()))
}

/// The text without this key of its top table.
pub(super) fn without(text: &Text, key: &str) -> Text {
    let Ok(mut document) = parse(text.as_str(), text) else { return text.clone() };
    document.remove(key);
    Text::new(text.path(), &document.to_string())
}

fn parse(toml: &str, origin: &Text) -> Result<DocumentMut> {
    toml.parse().map_err(|error: toml_edit::TomlError| Error::in_file(origin.path(), error.message()))
}

fn apply(target: &mut dyn TableLike, old: &Table, new: &Table, defaults: &Table) {
    for key in old.keys().filter(|&key| !new.contains_key(key)) {
        target.remove(key);
    }
    for (key, value) in new.iter().filter(|&(key, value)| old.get(key) != Some(value)) {
        let default = defaults.get(key);
        if let (Some(Value::Table(old)), Value::Table(new)) = (old.get(key), value) {
            if !target.contains_key(key) {
                let mut table = toml_edit::Table::new();
                table.set_implicit(true);
                target.insert(key, Item::Table(table));
            }
            if let Some(inner) = target.get_mut(key).and_then(Item::as_table_like_mut) {
                apply(inner, old, new, default.and_then(Value::as_table).unwrap_or(&Table::new()));
            }
        } else if default == Some(value) && !has_comment(target, key) {
            target.remove(key);
        } else {
            set(target, key, value);
        }
    }
}

fn set(target: &mut dyn TableLike, key: &str, value: &Value) {
    // What `toml` prints, `toml_edit` reads.
    let Ok(mut written) = value.to_string().parse::<toml_edit::Value>() else { return };
    match target.get_mut(key).and_then(Item::as_value_mut) {
        Some(existing) => {
            *written.decor_mut() = existing.decor().clone();
            *existing = written;
        }
        None => {
            // A header's key would bring its own spacing along.
            target.remove(key);
            target.insert(key, Item::Value(written));
        }
    }
}

fn has_comment(table: &dyn TableLike, key: &str) -> bool {
    let Some((key, item)) = table.get_key_value(key) else { return false };
    let is_comment = |decor: &Decor| {
        [decor.prefix(), decor.suffix()]
            .into_iter()
            .flatten()
            .filter_map(|raw| raw.as_str())
            .any(|raw| raw.contains('#'))
    };
    is_comment(key.leaf_decor()) || item.as_value().is_some_and(|value| is_comment(value.decor()))
}
