//! Holds what a file says to what its type declares.

use std::ops::RangeInclusive;

use patchlight_files::{Result, Table, Value};

use super::text::Span;
use super::{Description, Key, KeyKind};

impl Description {
    /// Checks the table of one node, as the loader does first. What feeds its inputs is checked only when they are wired.
    pub fn check(&self, node: &Table) -> Result<()> {
        check_table(&self.keys, node, |key| self.is_open || key == "type")
    }
}

fn check_table(keys: &[Key], table: &Table, may_be_undeclared: impl Fn(&str) -> bool) -> Result<()> {
    // An input that nothing feeds is the graph's to report.
    for key in keys.iter().filter(|key| key.is_required && key.kind != KeyKind::Feed) {
        table.require(key.name)?;
    }
    for entry in table.entries() {
        let (name, value) = (entry.key.as_str(), &entry.value);
        let Some(key) = keys.iter().find(|key| key.name == name) else {
            if may_be_undeclared(name) {
                continue;
            }
            let also = Some("type").filter(|key| may_be_undeclared(key));
            return table.allow_only(&Vec::from_iter(keys.iter().map(|key| key.name).chain(also)));
        };
        if let Some(other) = key.needs.filter(|other| table.get(other).is_none()) {
            return Err(value.error(format!("`{name}` has a meaning only beside `{other}`")));
        }
        if let Some(other) = key.excludes.iter().find(|other| table.get(other).is_some()) {
            return Err(value.error(format!("write `{other}` or `{name}`, not both")));
        }
        check_value(name, key.help, &key.kind, value)?;
    }
    Ok(())
}

fn check_value(name: &str, help: &str, kind: &KeyKind, value: &Value) -> Result<()> {
    let with_help = |message: &str| value.error(format!("{message}\n  `{name}`: {help}"));
    let unexpected = || with_help(value.expected(&kind.to_string()).message());
    match kind {
        KeyKind::Flag => value.flag().map(drop),
        KeyKind::Number(range) => check_number(name, value, range).map(drop),
        KeyKind::Whole(range) => value.whole(range.clone()).map(drop),
        KeyKind::Text | KeyKind::Path | KeyKind::Reference => value.text().map(drop),
        KeyKind::Choice(names) => value.choice(&Vec::from_iter(names.iter().map(|&name| (name, ())))),
        KeyKind::Source | KeyKind::Feed => Ok(()),
        KeyKind::List(item, counts) => match value.items() {
            items if counts.contains(&items.len()) => {
                items.iter().try_for_each(|value| check_value(name, help, item, value))
            }
            items if value.is_list() => {
                Err(with_help(&format!("expected {kind}, found a list of {}", items.len())))
            }
            _ => Err(unexpected()),
        },
        KeyKind::Table(keys) => check_table(keys, value.table().map_err(|_| unexpected())?, |_| false),
        KeyKind::Map(inner) => value
            .table()?
            .entries()
            .iter()
            .try_for_each(|entry| check_value(&entry.key, help, inner, &entry.value)),
        KeyKind::Either(_) => check_value(name, help, kind.meant_by(value).ok_or_else(unexpected)?, value),
    }
}

pub(in super::super) fn check_number(name: &str, value: &Value, range: &RangeInclusive<f32>) -> Result<f32> {
    match value.number()? as f32 {
        number if range.contains(&number) => Ok(number),
        number => Err(value.error(format!("`{name}` is {}, not {number}", Span(range)))),
    }
}
