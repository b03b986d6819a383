//! Changing keys of a TOML text, and nothing else in it.

use toml_edit::{Decor, DocumentMut, InlineTable, Item, TableLike, Value};

use super::budget::{Costs, USUAL_RATIO};
use crate::{Error, Result, Table, Text};

/// A TOML text under edit, whose comments, layout and line ends stay. It needs the feature `edit`.
///
/// A value is found by its keys from the top down. In a list, the key is an index from 0.
///
/// ```
/// # use patchlight_files::{Draft, Text};
/// let mut draft = Draft::new(&Text::new("bat.toml", "[health]\r\nnow = 1 # weak\r\n"))?;
/// draft.set(&["health", "now"], "5")?;
/// assert_eq!(draft.text().to_bytes(), b"[health]\r\nnow = 5 # weak\r\n");
/// # Ok::<(), patchlight_files::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Draft {
    original: Text,
    document: DocumentMut,
}

impl Draft {
    /// Starts from a text, which must be TOML.
    pub fn new(text: &Text) -> Result<Self> {
        Costs::TOML_CRATES.check(text, USUAL_RATIO)?;
        let document = text.as_str().parse().map_err(|error: toml_edit::TomlError| {
            Table::parse(text).err().unwrap_or_else(|| Error::in_file(text.path(), error.message()))
        })?;
        Ok(Self { original: text.clone(), document })
    }

    /// The text as it is now.
    pub fn text(&self) -> Text {
        self.original.rewritten(&self.document.to_string())
    }

    /// A value as it is written, without the comments around it. A table with a header has no such form.
    pub fn get(&self, keys: &[impl AsRef<str>]) -> Option<String> {
        Some(self.item(keys)?.as_value()?.clone().decorated("", "").to_string())
    }

    /// Whether a comment stands above a key, or after its value.
    pub fn has_comment(&self, keys: &[impl AsRef<str>]) -> bool {
        let is_comment = |decor: &Decor| {
            let around = [decor.prefix(), decor.suffix()].into_iter().flatten();
            around.filter_map(|raw| raw.as_str()).any(|raw| raw.contains('#'))
        };
        let found = keys
            .split_last()
            .and_then(|(last, above)| self.item(above)?.as_table_like()?.get_key_value(last.as_ref()));
        found.is_some_and(|(key, item)| {
            is_comment(key.leaf_decor()) || item.as_value().is_some_and(|value| is_comment(value.decor()))
        })
    }

    /// Sets a value, which is given as TOML. Tables that are missing are made in the style of those beside them.
    ///
    /// # Errors
    ///
    /// If `value` is not one TOML value, or if one of the keys on the way holds something that has no keys.
    pub fn set(&mut self, keys: &[impl AsRef<str>], value: &str) -> Result<()> {
        let wrong = |why: String| Error::in_file(self.original.path(), why);
        let mut value: Value = value.trim().parse().map_err(|error: toml_edit::TomlError| {
            wrong(format!("`{}` is no TOML value: {}", value.trim(), error.message()))
        })?;
        let no_table = |key: &str| wrong(format!("`{key}` cannot be set, since what holds it is no table"));
        let (last, above) = keys.split_last().ok_or_else(|| wrong("a value needs a key".into()))?;
        let (last, mut holder) = (last.as_ref(), self.document.as_item_mut());
        for (depth, key) in above.iter().map(AsRef::as_ref).enumerate() {
            if child(holder, key).is_none() {
                let table = new_table(holder, depth == 0);
                open_table(holder).ok_or_else(|| no_table(key))?.insert(key, table);
            }
            holder = child_mut(holder, key).ok_or_else(|| no_table(key))?;
        }
        if let Some(old) = child_mut(holder, last).and_then(Item::as_value_mut) {
            *value.decor_mut() = old.decor().clone();
            *old = value;
            return Ok(());
        }
        let holder = open_table(holder).ok_or_else(|| no_table(last))?;
        // A header's key would bring its own spacing along.
        holder.remove(last);
        let item = match value {
            Value::InlineTable(table) if has_headers(holder) => Item::Table(table.into_table()),
            value => Item::Value(value),
        };
        holder.insert(last, item);
        Ok(())
    }

    /// Takes a key out of its table, with its comments, and says whether it was there.
    pub fn remove(&mut self, keys: &[impl AsRef<str>]) -> bool {
        let removed = keys.split_last().and_then(|(last, above)| {
            let root = self.document.as_item_mut();
            let holder = above.iter().try_fold(root, |item, key| child_mut(item, key.as_ref()))?;
            holder.as_table_like_mut()?.remove(last.as_ref())
        });
        removed.is_some()
    }

    /// The same as [`Draft::remove`], but for comments above it that may be about something else. Those that a blank line
    /// parts from it stay, and with `keeps_all` so do the rest.
    pub fn remove_leaving_comments(&mut self, keys: &[impl AsRef<str>], keeps_all: bool) -> bool {
        let before = self.document.to_string();
        let was_there = self.remove(keys);
        let after = self.document.to_string();
        let lines = before.split_inclusive('\n').zip(after.split_inclusive('\n'));
        let start: usize = lines.take_while(|(old, new)| old == new).map(|(line, _)| line.len()).sum();
        let is_blank = |line: &&str| line.trim().is_empty();
        let lost = before[start..].split_inclusive('\n');
        let mut lost = Vec::from_iter(lost.take_while(|line| is_blank(line) || line.trim().starts_with('#')));
        if !keeps_all {
            lost.truncate(lost.iter().rposition(is_blank).unwrap_or(0));
        }
        if let (false, Ok(kept)) =
            (lost.iter().all(is_blank), [&after[..start], &lost.concat(), &after[start..]].concat().parse())
        {
            self.document = kept;
        }
        was_there
    }

    fn item(&self, keys: &[impl AsRef<str>]) -> Option<&Item> {
        keys.iter().try_fold(self.document.as_item(), |item, key| child(item, key.as_ref()))
    }
}

fn child<'a>(holder: &'a Item, key: &str) -> Option<&'a Item> {
    if holder.is_table_like() { holder.get(key) } else { holder.get(key.parse::<usize>().ok()?) }
}

fn child_mut<'a>(holder: &'a mut Item, key: &str) -> Option<&'a mut Item> {
    if holder.is_table_like() {
        holder.as_table_like_mut()?.get_mut(key)
    } else {
        holder.get_mut(key.parse::<usize>().ok()?)
    }
}

/// A table to add a key to. In an inline one, the space before the `}` would otherwise end up before a comma.
fn open_table(item: &mut Item) -> Option<&mut dyn TableLike> {
    let last = item.as_inline_table_mut().and_then(|table| table.iter_mut().last());
    if let Some((_, value)) = last
        && value.decor().suffix().and_then(|raw| raw.as_str()) == Some(" ")
    {
        value.decor_mut().set_suffix("");
    }
    item.as_table_like_mut()
}

fn has_headers(table: &dyn TableLike) -> bool {
    table.iter().any(|(_, item)| item.as_table().is_some_and(|inner| !inner.is_dotted()))
}

/// An empty table for `holder`: under a header of its own if its neighbours have those, and otherwise as dotted keys.
fn new_table(holder: &Item, is_top: bool) -> Item {
    let wants_header = holder.as_table().is_some_and(|table| {
        let is_first = !table.iter().any(|(_, item)| item.is_table_like());
        has_headers(table) || is_first && (is_top || table.is_implicit() && !table.is_dotted())
    });
    if wants_header {
        let mut table = toml_edit::Table::new();
        table.set_implicit(true);
        Item::Table(table)
    } else {
        let mut table = InlineTable::new();
        table.set_dotted(true);
        Item::Value(table.into())
    }
}
