use std::fmt;

use patchlight_files::{Location, suggestion};
use serde::{de, ser};

use super::Value;
use crate::Error;

/// Why a value does not fit a type, and where in it.
///
/// An error is also the only way to leave serde's code early. Such a [stop](Self::STOP) holds nothing, and costs nothing.
#[derive(Debug)]
pub(crate) struct Mistake(Option<Box<Details>>);

#[derive(Debug)]
struct Details {
    message: String,
    cause: Cause,
    /// The innermost first.
    keys: Vec<(String, Role)>,
    location: Option<Location>,
}

/// What a key on the way to a mistake stands for. All but a field have siblings of the same type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    /// Of a struct or a tuple, or the content of a variant.
    Field,
    Item,
    MapKey,
    MapValue,
}

/// The mistakes that come of a type that has changed since the value was written.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cause {
    MissingField(&'static str),
    /// A field is there by its name and by an alias.
    DuplicateField(&'static str),
    UnknownField,
    UnknownVariant(String),
    Other,
}

impl Mistake {
    pub const STOP: Self = Self(None);

    pub fn new(message: impl fmt::Display) -> Self {
        Self::caused_by(Cause::Other, message.to_string())
    }

    #[cold]
    fn caused_by(cause: Cause, message: String) -> Self {
        Self(Some(Box::new(Details { message, cause, keys: Vec::new(), location: None })))
    }

    #[inline]
    pub fn is_stop(&self) -> bool {
        self.0.is_none()
    }

    pub fn cause(&self) -> &Cause {
        self.0.as_ref().map_or(&Cause::Other, |details| &details.cause)
    }

    /// The way to it, from the outside in.
    pub fn way(&self) -> Vec<(&str, Role)> {
        self.0
            .iter()
            .flat_map(|details| details.keys.iter().rev())
            .map(|(key, role)| (&**key, *role))
            .collect()
    }

    pub fn keys(&self) -> Vec<&str> {
        self.way().into_iter().map(|(key, _)| key).collect()
    }

    pub fn or_at(mut self, value: &Value) -> Self {
        if let Some(details) = self.0.as_mut().filter(|details| details.location.is_none()) {
            details.location = value.location().cloned();
        }
        self
    }

    /// For a mistake in a list: which item it is in, and the mistake within that.
    #[cfg_attr(not(feature = "lua"), allow(dead_code))]
    pub fn in_item(mut self) -> (Option<usize>, Self) {
        let outermost = self.0.as_mut().and_then(|details| details.keys.pop());
        (outermost.and_then(|(index, _)| index.parse().ok()), self)
    }

    pub fn within(self, key: impl fmt::Display) -> Self {
        self.within_as(key, Role::Field)
    }

    pub fn within_as(mut self, key: impl fmt::Display, role: Role) -> Self {
        if let Some(details) = &mut self.0 {
            details.keys.push((key.to_string(), role));
        }
        self
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = self.0.as_ref().map_or("it was left unfinished", |details| &details.message);
        match self.keys().join(".").as_str() {
            "" => f.write_str(message),
            path => write!(f, "`{path}`: {message}"),
        }
    }
}

impl From<Mistake> for Error {
    fn from(mistake: Mistake) -> Self {
        let error = Self::new(mistake.to_string());
        mistake.0.and_then(|details| details.location).iter().fold(error, Self::or_at)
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
        let message = format!("unknown option `{name}`{}", suggestion(name, known));
        Self::caused_by(Cause::UnknownVariant(name.into()), message)
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        Self::caused_by(Cause::UnknownField, format!("unknown key `{name}`{}", suggestion(name, known)))
    }

    fn missing_field(name: &'static str) -> Self {
        let message = format!("`{name}` is missing, and its type has no `#[serde(default)]`");
        Self::caused_by(Cause::MissingField(name), message)
    }

    fn duplicate_field(name: &'static str) -> Self {
        Self::caused_by(Cause::DuplicateField(name), format!("`{name}` is given twice, under two names"))
    }
}
