//! Which keys of the config's text have to change.

use toml::{Table, Value};

use super::read::NEWEST_FORMAT;
use crate::files::{self, Draft, Result, Text};

/// Edits a text that means `old`, so that it means `new`. Both are complete, with the defaults filled in.
pub(super) fn rewrite(text: &Text, old: &Table, new: &Table, defaults: &Table) -> Result<Text> {
    let mut draft = if files::Table::parse(text)?.entries().is_empty() {
        let comments = text.as_str().lines().map(|line| format!("{line}\n")).collect::<String>();
        Draft::new(&text.rewritten(&format!("{comments}kind = \"config\"\nformat = {NEWEST_FORMAT}\n")))?
    } else {
        Draft::new(text)?
    };
    apply(&mut draft, &[], old, new, defaults)?;
    Ok(draft.text())
}

/// The text without this key of its top table.
pub(super) fn without(text: &Text, key: &str) -> Text {
    let Ok(mut draft) = Draft::new(text) else { return text.clone() };
    draft.remove(&[key]);
    draft.text()
}

/// `above` is the keys that lead to these tables.
fn apply(draft: &mut Draft, above: &[&str], old: &Table, new: &Table, defaults: &Table) -> Result<()> {
    for key in old.keys().filter(|&key| !new.contains_key(key)) {
        draft.remove(&[above, &[key]].concat());
    }
    for (key, value) in new.iter().filter(|&(key, value)| old.get(key) != Some(value)) {
        let (keys, default) = ([above, &[key]].concat(), defaults.get(key));
        if let (Some(Value::Table(old)), Value::Table(new)) = (old.get(key), value) {
            apply(draft, &keys, old, new, default.and_then(Value::as_table).unwrap_or(&Table::new()))?;
        } else if default == Some(value) && !draft.has_comment(&keys) {
            draft.remove(&keys);
        } else {
            draft.set(&keys, &value.to_string())?;
        }
    }
    Ok(())
}
