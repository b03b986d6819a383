//! Values as TOML. What TOML lacks is text that starts with `@`.

use std::fmt::{self, Write};

use hecs::Entity;
use patchlight_files::{self as files, Location};
use toml_writer::{TomlStringBuilder, TomlWrite};

use super::{Kind, Origin, Value};
use crate::Result;

/// How the values of one file are read.
pub(crate) struct Reading<'a> {
    pub origin: fn(Location) -> Origin,
    /// Is given the text after an `@`.
    pub link: &'a mut dyn FnMut(&str, &Location) -> Result<Entity>,
}

impl Reading<'_> {
    pub fn value(&mut self, value: &files::Value) -> Result<Value> {
        let kind = if value.is_table() {
            return self.table(value.table()?);
        } else if value.is_list() {
            Kind::List(value.items().iter().map(|item| self.value(item)).collect::<Result<_>>()?)
        } else if value.is_text() {
            self.text(value.text()?, value.location())?
        } else if value.is_whole() {
            Kind::Whole(value.whole(i64::MIN..=i64::MAX)?)
        } else if value.is_number() {
            Kind::Number(value.number()?)
        } else {
            Kind::Flag(value.flag().map_err(|_| value.error("a date must be in quotes"))?)
        };
        Ok(Value { kind, origin: (self.origin)(value.location().clone()) })
    }

    pub fn table(&mut self, table: &files::Table) -> Result<Value> {
        let entries = table.entries().iter().map(|entry| Ok((entry.key.clone(), self.value(&entry.value)?)));
        let kind = Kind::Table(entries.collect::<Result<_>>()?);
        Ok(Value { kind, origin: (self.origin)(table.location().clone()) })
    }

    pub fn text(&mut self, text: &str, location: &Location) -> Result<Kind> {
        let Some(rest) = text.strip_prefix('@') else { return Ok(Kind::Text(text.into())) };
        Ok(match rest.as_bytes() {
            [] => Kind::Nothing,
            [b'@', ..] => Kind::Text(rest.into()),
            [b'=', ..] => {
                Kind::Number(rest[1..].parse().map_err(|_| location.error("expected a number after `@=`"))?)
            }
            _ => Kind::Link((self.link)(rest, location)?),
        })
    }
}

pub(crate) fn write_key(out: &mut impl Write, key: &str) -> fmt::Result {
    out.key(key)
}

fn write_number(f: &mut fmt::Formatter<'_>, number: impl fmt::Debug, as_single: f32) -> fmt::Result {
    if as_single.is_finite() { write!(f, "{number:?}") } else { write!(f, "\"@={number:?}\"") }
}

fn write_all<T>(
    f: &mut fmt::Formatter<'_>,
    [open, close]: [&str; 2],
    parts: impl IntoIterator<Item = T>,
    write: impl Fn(&mut fmt::Formatter<'_>, T) -> fmt::Result,
) -> fmt::Result {
    f.write_str(open)?;
    for (index, part) in parts.into_iter().enumerate() {
        f.write_str(if index > 0 { ", " } else { "" })?;
        write(f, part)?;
    }
    f.write_str(close)
}

/// A precision, as in `{:.1}`, rounds its decimals.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.kind, f.precision().zip(self.as_number())) {
            (Kind::Nothing, _) => f.write_str("\"@\""),
            (Kind::Flag(flag), _) => write!(f, "{flag}"),
            (Kind::Whole(whole), _) => write!(f, "{whole}"),
            (_, Some((digits, number))) => write!(f, "{number:.digits$}"),
            (Kind::Single(number), _) => write_number(f, number, *number),
            (Kind::Number(number), _) => write_number(f, number, *number as f32),
            (Kind::Text(text) | Kind::Path(text), _) => {
                let text = if text.starts_with('@') { &format!("@{text}") } else { text };
                f.value(TomlStringBuilder::new(text).as_basic())
            }
            (Kind::Link(Entity::DANGLING), _) => f.write_str("\"@gone\""),
            (Kind::Link(entity), _) => write!(f, "\"@{}\"", entity.id()),
            (Kind::Vector(pair), _) => {
                write_all(f, ["[", "]"], pair, |f, part| Self::from(Kind::Single(*part as f32)).fmt(f))
            }
            (Kind::List(items), _) => write_all(f, ["[", "]"], items, |f, item| item.fmt(f)),
            (Kind::Table(entries), _) if entries.is_empty() => f.write_str("{}"),
            (Kind::Table(entries) | Kind::Choice(entries), _) => {
                write_all(f, ["{ ", " }"], entries, |f, (key, value)| {
                    write_key(f, key)?;
                    f.write_str(" = ")?;
                    value.fmt(f)
                })
            }
        }
    }
}
