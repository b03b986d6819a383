//! Values that code makes, and writing any value as TOML.

use std::fmt::{self, Write};
use std::sync::LazyLock;

use super::value::Content;
use crate::{Entry, Error, Location, Result, Table, Text, Value};

/// The place of all values that come from no file.
fn nowhere() -> Location {
    static EMPTY: LazyLock<Text> = LazyLock::new(|| Text::new("<code>", ""));
    EMPTY.locate(0)
}

impl Value {
    /// Reads one value, as it would stand after a `=`. A value prints in the same form.
    ///
    /// ```
    /// # use patchlight_files::Value;
    /// let typed = Value::parse("{ previous = 'echo' }")?;
    /// assert_eq!(typed, Value::from_entries([("previous", "echo".into())]));
    /// assert_eq!(typed.to_string(), r#"{ previous = "echo" }"#);
    /// # Ok::<(), patchlight_files::Error>(())
    /// ```
    pub fn parse(text: &str) -> Result<Self> {
        let wrong = |why: &str| Error::new(format!("`{}` is no TOML value: {why}", text.trim()));
        let table = Table::parse(&Text::new("<typed>", &format!("value = {}", text.trim())));
        match table.map_err(|error| wrong(error.message()))?.entries() {
            [entry] => Ok(entry.value.clone()),
            _ => Err(wrong("more follows it")),
        }
    }

    /// A table with these keys and values.
    pub fn from_entries<K: Into<String>>(entries: impl IntoIterator<Item = (K, Self)>) -> Self {
        let entry = |(key, value): (K, Self)| Entry { key: key.into(), location: nowhere(), value };
        let table = Table { entries: entries.into_iter().map(entry).collect(), location: nowhere() };
        Self::made(Content::Table(table.into()))
    }

    fn made(content: Content) -> Self {
        Self { content, location: nowhere() }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::made(Content::Flag(flag))
    }
}

impl From<i64> for Value {
    fn from(whole: i64) -> Self {
        Self::made(Content::Whole(whole))
    }
}

impl From<i32> for Value {
    fn from(whole: i32) -> Self {
        i64::from(whole).into()
    }
}

/// A number with no fraction becomes a whole one, as people write it.
impl From<f64> for Value {
    fn from(number: f64) -> Self {
        match number.fract() == 0.0 && number.abs() < 1e15 {
            true => (number as i64).into(),
            false => Self::made(Content::Decimal(number)),
        }
    }
}

/// By its shortest digits, so that `0.1` stays `0.1`.
impl From<f32> for Value {
    fn from(number: f32) -> Self {
        number.to_string().parse().unwrap_or(f64::from(number)).into()
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::made(Content::Text(text.into()))
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Self {
        items.into_iter().collect()
    }
}

/// A list.
impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::made(Content::List(items.into_iter().map(T::into).collect()))
    }
}

/// Values are equal if they are written alike, wherever they stand.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

/// On one line. Text, flags and finite numbers come out as JSON has them too.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index: usize| if index == 0 { "" } else { ", " };
        match &self.content {
            Content::Text(text) => quote(f, text),
            Content::Whole(whole) => write!(f, "{whole}"),
            Content::Decimal(decimal) if decimal.is_nan() => f.write_str("nan"),
            Content::Decimal(decimal) => write!(f, "{decimal:?}"),
            Content::Flag(flag) => write!(f, "{flag}"),
            Content::Date(written) => f.write_str(written),
            Content::List(items) => {
                f.write_char('[')?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", comma(index))?;
                }
                f.write_char(']')
            }
            Content::Table(table) if table.entries.is_empty() => f.write_str("{}"),
            Content::Table(table) => {
                f.write_str("{ ")?;
                for (index, Entry { key, value, .. }) in table.entries.iter().enumerate() {
                    let is_bare = |letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter);
                    f.write_str(comma(index))?;
                    if !key.is_empty() && key.chars().all(is_bare) {
                        f.write_str(key)
                    } else {
                        quote(f, key)
                    }?;
                    write!(f, " = {value}")?;
                }
                f.write_str(" }")
            }
        }
    }
}

fn quote(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    f.write_char('"')?;
    for letter in text.chars() {
        match letter {
            '"' | '\\' => write!(f, "\\{letter}")?,
            '\n' => f.write_str("\\n")?,
            _ if letter.is_control() => write!(f, "\\u{:04x}", letter as u32)?,
            _ => f.write_char(letter)?,
        }
    }
    f.write_char('"')
}
