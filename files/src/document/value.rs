use std::path::PathBuf;

use toml_spanner::{Item, Value as Parsed};

use crate::{Error, Location, Result, Table, Text, paths, suggestion};

/// A TOML value and its place. Asking for the wrong type gives an error at that place.
#[derive(Clone, Debug)]
pub struct Value {
    pub(super) content: Content,
    pub(super) location: Location,
}

/// Boxed to keep it small, since a file may hold millions.
#[derive(Clone, Debug)]
pub(super) enum Content {
    Text(Box<str>),
    Whole(i64),
    Decimal(f64),
    Flag(bool),
    /// As it is written.
    Date(Box<str>),
    List(Box<[Value]>),
    Table(Box<Table>),
}

impl Value {
    /// Recurses only as deep as the budget allows values to nest.
    pub(super) fn convert(parsed: &Item<'_>, text: &Text) -> Result<Self> {
        let location = text.locate(parsed.span().start as usize);
        let content = match parsed.value() {
            Parsed::String(&string) => Content::Text(string.into()),
            Parsed::Integer(whole) => {
                Content::Whole(whole.as_i64().ok_or_else(|| location.error("this number is too large"))?)
            }
            Parsed::Float(&decimal) => Content::Decimal(decimal),
            Parsed::Boolean(&flag) => Content::Flag(flag),
            Parsed::DateTime(_) => {
                let span = parsed.span().start as usize..parsed.span().end as usize;
                Content::Date(text.as_str().get(span).unwrap_or_default().into())
            }
            Parsed::Array(parsed) => {
                let mut items = Vec::with_capacity(parsed.len());
                for item in parsed.iter() {
                    items.push(Self::convert(item, text)?);
                }
                Content::List(items.into())
            }
            Parsed::Table(table) => Content::Table(Table::convert(table, location.clone(), text)?.into()),
        };
        Ok(Self { content, location })
    }

    /// Where the value starts.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// An error at this value.
    pub fn error(&self, message: impl Into<String>) -> Error {
        self.location.error(message)
    }

    /// An error saying that `wanted` should stand here, and what stands here instead.
    pub fn expected(&self, wanted: &str) -> Error {
        let found = match self.content {
            Content::Text(_) => "text",
            Content::Whole(_) | Content::Decimal(_) => "a number",
            Content::Flag(_) => "true or false",
            Content::Date(_) => "a date",
            Content::List(_) => "a list",
            Content::Table(_) => "a table",
        };
        self.error(format!("expected {wanted}, found {found}"))
    }

    /// Whether this is a whole or a decimal number.
    pub fn is_number(&self) -> bool {
        matches!(self.content, Content::Whole(_) | Content::Decimal(_))
    }

    /// Whether this is a number that is written with no point or exponent.
    pub fn is_whole(&self) -> bool {
        matches!(self.content, Content::Whole(_))
    }

    /// Whether this is text.
    pub fn is_text(&self) -> bool {
        matches!(self.content, Content::Text(_))
    }

    /// Whether this is a list.
    pub fn is_list(&self) -> bool {
        matches!(self.content, Content::List(_))
    }

    /// Whether this is a table.
    pub fn is_table(&self) -> bool {
        matches!(self.content, Content::Table(_))
    }

    /// The text.
    pub fn text(&self) -> Result<&str> {
        match &self.content {
            Content::Text(text) => Ok(text),
            _ => Err(self.expected("text in quotes")),
        }
    }

    /// The number, whole or decimal. It is finite, also as an `f32`.
    pub fn number(&self) -> Result<f64> {
        match self.content {
            Content::Whole(whole) => Ok(whole as f64),
            Content::Decimal(decimal) if (decimal as f32).is_finite() => Ok(decimal),
            Content::Decimal(_) => Err(self.error("a number must be finite, and within ±3.4e38")),
            _ => Err(self.expected("a number")),
        }
    }

    /// The whole number, which must lie in `range`. `8.0` serves for `8`.
    pub fn whole(&self, range: std::ops::RangeInclusive<i64>) -> Result<i64> {
        let number = self.number()?;
        let whole = if let Content::Whole(whole) = self.content { whole } else { number as i64 };
        if number.fract() == 0.0 && range.contains(&whole) {
            return Ok(whole);
        }
        Err(self.error(format!(
            "expected a whole number from {} to {}, found {number}",
            range.start(),
            range.end()
        )))
    }

    /// `true` or `false`.
    pub fn flag(&self) -> Result<bool> {
        match self.content {
            Content::Flag(flag) => Ok(flag),
            _ => Err(self.expected("true or false")),
        }
    }

    /// The option that the text names, in any letter case.
    pub fn choice<T: Copy>(&self, options: &[(&str, T)]) -> Result<T> {
        let name = self.text()?;
        let chosen = options.iter().find(|option| option.0.eq_ignore_ascii_case(name));
        chosen.map(|option| option.1).ok_or_else(|| {
            self.error(format!("unknown option `{name}`{}", suggestion(name, options.iter().map(|o| o.0))))
        })
    }

    /// The path, which is absolute or relative to the file that holds it, with `/` or `\`.
    pub fn path(&self) -> Result<PathBuf> {
        match self.text()? {
            "" => Err(self.error("the path is empty")),
            written if written.contains(char::is_control) => Err(self.error(
                "the path holds a control character; between double quotes, write `/` or `\\\\` for `\\`",
            )),
            written => Ok(paths::relative_to(self.location.path(), written)),
        }
    }

    /// The items of a list. Any other value serves as a list of one.
    pub fn items(&self) -> &[Value] {
        match &self.content {
            Content::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// The table.
    pub fn table(&self) -> Result<&Table> {
        match &self.content {
            Content::Table(table) => Ok(table),
            _ => Err(self.expected("a table")),
        }
    }
}
