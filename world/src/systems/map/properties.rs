use patchlight_files::{Location, resolve};
use serde::de::DeserializeOwned;
use tiled::PropertyValue;

use super::Properties;
use crate::value::{Kind, Origin};
use crate::{Error, FilePath, Link, Result, Tint, Value};

/// With `links`, a reference to an object is a link that stands for its id. Otherwise it is that id.
pub(super) fn read(properties: &tiled::Properties, location: &Location, links: bool) -> Properties {
    properties.iter().map(|(name, property)| (name.clone(), value(property, location, links))).collect()
}

pub(super) fn tint(color: tiled::Color) -> Tint {
    Tint::from_bytes([color.red, color.green, color.blue, color.alpha])
}

fn value(property: &PropertyValue, location: &Location, links: bool) -> Value {
    let kind = match property {
        PropertyValue::BoolValue(flag) => Kind::Flag(*flag),
        PropertyValue::FloatValue(number) => Kind::Single(*number),
        PropertyValue::IntValue(whole) => Kind::Whole((*whole).into()),
        PropertyValue::ColorValue(color) => {
            Kind::List(tint(*color).0.map(|part| Kind::Single(part).into()).into())
        }
        PropertyValue::StringValue(text) => Kind::Text(text.clone()),
        PropertyValue::FileValue(path) if path.is_empty() => Kind::Path(String::new()),
        // It is resolved, so it must not count as written in the file.
        PropertyValue::FileValue(path) => {
            return Kind::Path(FilePath::of(resolve(location.path(), path)).to_string()).into();
        }
        PropertyValue::ObjectValue(0) if links => Kind::Nothing,
        PropertyValue::ObjectValue(id) if links => Kind::Link(Link::stand_in(*id as usize)),
        PropertyValue::ObjectValue(id) => Kind::Whole((*id).into()),
        PropertyValue::ListValue(items) => {
            Kind::List(items.iter().map(|item| value(item, location, links)).collect())
        }
        PropertyValue::ClassValue { properties, .. } => Kind::Table(read(properties, location, links)),
    };
    Value { kind, origin: Origin::File(location.clone()) }
}

/// A property that has a meaning, as the type that it must have.
pub(super) fn get<T: DeserializeOwned>(properties: &Properties, name: &str) -> Result<Option<T>> {
    let named = |error: Error| {
        let named = Error::new(format!("the property `{name}`: {}", error.message()));
        error.location().into_iter().fold(named, Error::or_at)
    };
    properties.get(name).map(|value| value.to().map_err(named)).transpose()
}
