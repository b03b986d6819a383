use std::fmt;

use patchlight_files::{Location, suggestion};
use serde::{de, ser};

use super::Value;
use crate::Error;

/// Why a value does not fit a type, and where in it.
#[derive(Debug)]
pub(crate) struct Mistake {
    message: String,
    /// The innermost first.
    keys: Vec<String>,
    location: Option<Location>,
}

impl Mistake {
    pub fn new(message: impl fmt::Display) -> Self {
        Self { message: message.to_string(), keys: Vec::new(), location: None }
    }

    pub fn or_at(self, value: &Value) -> Self {
        Self { location: self.location.or_else(|| value.location().cloned()), ..self }
    }

    /// For a mistake in a list of arguments, which a script counts from `first`.
    #[cfg(feature = "lua")]
    pub fn of_argument(mut self, first: usize) -> String {
        match self.keys.pop().and_then(|index| index.parse::<usize>().ok()) {
            Some(index) => format!("argument {}: {self}", index + first),
            None => format!("wrong arguments: {self}"),
        }
    }

    pub fn within(mut self, key: impl fmt::Display) -> Self {
        self.keys.push(key.to_string());
        self
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Vec::from_iter(self.keys.iter().rev().map(String::as_str)).join(".").as_str() {
            "" => f.write_str(&self.message),
            path => write!(f, "`{path}`: {}", self.message),
        }
    }
}

impl From<Mistake> for Error {
    fn from(mistake: Mistake) -> Self {
        let message = mistake.to_string();
        mistake.location.map_or_else(|| Self::new(&message), |location| location.error(&message))
    }
}

impl std::error::Error for Mistake {}

impl ser::Error for Mistake {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(message)
    }
}

impl de::Error for Mistake {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(message)
    }

    fn invalid_type(found: de::Unexpected<'_>, wanted: &dyn de::Expected) -> Self {
        Self::new(format!("expected {wanted}, found {found}"))
    }

    fn invalid_value(found: de::Unexpected<'_>, wanted: &dyn de::Expected) -> Self {
        Self::invalid_type(found, wanted)
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        Self::new(format!("unknown option `{name}`{}", suggestion(name, known)))
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        Self::new(format!("unknown key `{name}`{}", suggestion(name, known)))
    }

    fn missing_field(name: &'static str) -> Self {
        Self::new(format!("`{name}` is missing, and its type has no `#[serde(default)]`"))
    }
}
