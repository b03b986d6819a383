//! Values as TOML. What TOML lacks is text that starts with `@`, or in a save a table whose one key does.

use std::fmt::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use hecs::Entity;
use patchlight_files::{self as files, Location};
use toml_writer::{TomlStringBuilder, TomlWrite};

use super::{Kind, Origin, Rare, Value};
use crate::Result;

const ABSENT: &str = "@-";
const BYTES: &str = "@bytes";
const SOME: &str = "@some";
const PAIRS: &str = "@pairs";

/// How the values of one file are read.
pub(crate) struct Reading<'a> {
    pub origin: fn(Location) -> Origin,
    /// Is given the text after an `@`.
    pub link: &'a mut dyn FnMut(&str, &Location) -> Result<Entity>,
    /// Whether it has the [rare](Rare) values, so that an `@` at the start of a key is doubled.
    pub is_exact: bool,
}

impl<'a> Reading<'a> {
    /// For a file that people write.
    pub fn new(link: &'a mut dyn FnMut(&str, &Location) -> Result<Entity>) -> Self {
        Self { origin: Origin::File, link, is_exact: false }
    }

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
        let kind = match table.entries() {
            [only] if self.is_exact && [BYTES, SOME, PAIRS].contains(&only.key.as_str()) => {
                Kind::Rare(self.rare(&only.key, &only.value)?.into())
            }
            entries => {
                let read = |entry: &files::Entry| {
                    let key = entry.key.strip_prefix('@').filter(|_| self.is_exact).unwrap_or(&entry.key);
                    Ok((key.into(), self.value(&entry.value)?))
                };
                Kind::Table(entries.iter().map(read).collect::<Result<_>>()?)
            }
        };
        Ok(Value { kind, origin: (self.origin)(table.location().clone()) })
    }

    fn rare(&mut self, key: &str, content: &files::Value) -> Result<Rare> {
        let pair = |pair: &files::Value| match pair.items() {
            [key, value] => Ok([self.value(key)?, self.value(value)?]),
            _ => Err(pair.expected("a key and a value")),
        };
        Ok(match key {
            PAIRS => Rare::Pairs(content.items().iter().map(pair).collect::<Result<_>>()?),
            SOME => Rare::Some(self.value(content)?),
            _ => Rare::Bytes(BASE64.decode(content.text()?).map_err(|_| content.expected("Base64"))?),
        })
    }

    fn text(&mut self, text: &str, location: &Location) -> Result<Kind> {
        let Some(rest) = text.strip_prefix('@') else { return Ok(Kind::Text(text.into())) };
        Ok(match rest.as_bytes() {
            [] => Kind::Nothing,
            _ if self.is_exact && text == ABSENT => Kind::Absent,
            [b'@', ..] => Kind::Text(rest.into()),
            [b'=', ..]
                if self.is_exact
                    && (rest[1..].parse::<u128>().is_ok() || rest[1..].parse::<i128>().is_ok()) =>
            {
                Kind::Rare(Rare::Wide(rest[1..].into()).into())
            }
            [b'=', ..] => {
                Kind::Number(rest[1..].parse().map_err(|_| location.error("expected a number after `@=`"))?)
            }
            _ => Kind::Link((self.link)(rest, location)?),
        })
    }
}

/// How values are written.
pub(crate) struct Writing<'a> {
    pub out: &'a mut dyn Write,
    /// Writes the text after an `@`.
    pub link: &'a mut dyn FnMut(Entity, &mut dyn Write) -> fmt::Result,
    /// As in [`Reading`].
    pub is_exact: bool,
    /// The decimals that numbers are rounded to.
    pub precision: Option<usize>,
    /// How many more brackets may open. With none left, writing fails.
    pub brackets: usize,
}

impl Writing<'_> {
    pub fn value(&mut self, value: &Value) -> fmt::Result {
        match (&value.kind, self.precision.zip(value.as_number())) {
            (Kind::Nothing, _) => self.out.write_str("\"@\""),
            (Kind::Absent, _) => write!(self.out, "\"{ABSENT}\""),
            (Kind::Flag(flag), _) => write!(self.out, "{flag}"),
            (Kind::Whole(whole), _) => write!(self.out, "{whole}"),
            (_, Some((digits, number))) => write!(self.out, "{number:.digits$}"),
            // The shortest digits of this one `f32` are rounded to its neighbour by way of an `f64`.
            (Kind::Single(number), _) if number.abs() == 7.038_531e-26 => {
                self.number(f64::from(*number), *number)
            }
            (Kind::Single(number), _) => self.number(number, *number),
            (Kind::Number(number), _) => self.number(number, *number as f32),
            (Kind::Text(text) | Kind::Path(text), _) if text.starts_with('@') => {
                self.text(&format!("@{text}"))
            }
            (Kind::Text(text) | Kind::Path(text), _) => self.text(text),
            (Kind::Link(entity), _) => {
                self.out.write_str("\"@")?;
                (self.link)(*entity, self.out)?;
                self.out.write_str("\"")
            }
            (Kind::Vector(vector), _) => {
                self.list(vector.iter(), |this, part| this.value(&Kind::Single(*part as f32).into()))
            }
            (Kind::List(items), _) => self.list(items, Self::value),
            (Kind::Table(entries) | Kind::Choice(entries), _) => self.table(entries),
            (Kind::Rare(rare), _) => match &**rare {
                Rare::Wide(digits) => write!(self.out, "\"@={digits}\""),
                Rare::Bytes(bytes) => self.marked(BYTES, |this| this.text(&BASE64.encode(bytes))),
                Rare::Some(inner) => self.marked(SOME, |this| this.value(inner)),
                Rare::Pairs(pairs) => {
                    self.marked(PAIRS, |this| this.list(pairs, |this, pair| this.list(pair, Self::value)))
                }
            },
        }
    }

    /// Text as it is, with no meaning for an `@`.
    pub fn text(&mut self, text: &str) -> fmt::Result {
        (&mut self.out).value(TomlStringBuilder::new(text).as_basic())
    }

    pub fn key(&mut self, key: &str) -> fmt::Result {
        (&mut self.out).key(key)
    }

    pub fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        write: impl FnMut(&mut Self, T) -> fmt::Result,
    ) -> fmt::Result {
        self.enclose(["[", "]"], items, write)
    }

    pub fn table<'v>(&mut self, entries: impl IntoIterator<Item = (&'v String, &'v Value)>) -> fmt::Result {
        let mut entries = entries.into_iter().peekable();
        let brackets = if entries.peek().is_some() { ["{ ", " }"] } else { ["{", "}"] };
        self.enclose(brackets, entries, |this, (key, value)| {
            if this.is_exact && key.starts_with('@') { this.key(&format!("@{key}")) } else { this.key(key) }?;
            this.out.write_str(" = ")?;
            this.value(value)
        })
    }

    fn marked(&mut self, key: &str, write: impl Fn(&mut Self) -> fmt::Result) -> fmt::Result {
        self.enclose([&format!("{{ \"{key}\" = "), " }"], [()], |this, ()| write(this))
    }

    fn enclose<T>(
        &mut self,
        [open, close]: [&str; 2],
        parts: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> fmt::Result,
    ) -> fmt::Result {
        self.brackets = self.brackets.checked_sub(1).ok_or(fmt::Error)?;
        self.out.write_str(open)?;
        for (index, part) in parts.into_iter().enumerate() {
            self.out.write_str(if index > 0 { ", " } else { "" })?;
            write(self, part)?;
        }
        self.brackets += 1;
        self.out.write_str(close)
    }

    fn number(&mut self, number: impl fmt::Debug, as_single: f32) -> fmt::Result {
        if as_single.is_finite() {
            write!(self.out, "{number:?}")
        } else {
            write!(self.out, "\"@={number:?}\"")
        }
    }
}

/// A precision, as in `{:.1}`, rounds its decimals.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let link = &mut |entity: Entity, out: &mut dyn Write| match entity {
            Entity::DANGLING => out.write_str("gone"),
            entity => write!(out, "{}", entity.id()),
        };
        Writing { precision: f.precision(), out: f, link, is_exact: false, brackets: usize::MAX }.value(self)
    }
}
