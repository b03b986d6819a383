use std::any::{Any, TypeId};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Error, Result};

/// An event that goes by a name, with plain data: numbers, text, truth values, lists and tables.
///
/// ```
/// # use patchlight::prelude::*;
/// # fn enter(cx: &mut Context) -> Result<()> {
/// cx.events.listen(|message: &NamedEvent, _| Ok(println!("door {}", message.data::<u32>()?))).named("open");
/// cx.events.send_named("open", 7)?;
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct NamedEvent {
    name: String,
    data: Value,
}

impl NamedEvent {
    pub(super) fn new(name: &str, data: impl Serialize) -> Result<Self> {
        let data = serde_json::to_value(data).map_err(|why| misfit(name, &why))?;
        Ok(Self { name: name.into(), data })
    }

    /// What it was sent as.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its data, as any type that fits.
    pub fn data<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(&self.data).map_err(|why| misfit(&self.name, &why))
    }
}

fn misfit(name: &str, why: &serde_json::Error) -> Error {
    Error::Invalid(format!("the data of the event `{name}` does not fit: {why}"))
}

/// A name that stands for a type, and the way from each to the other.
pub(super) struct Alias {
    pub name: String,
    pub event: TypeId,
    pub read: fn(&NamedEvent) -> Result<Box<dyn Any>>,
    pub write: fn(&str, &dyn Any) -> Result<NamedEvent>,
}

impl Alias {
    pub fn new<E: Any + Serialize + DeserializeOwned>(name: &str) -> Self {
        Self {
            name: name.into(),
            event: TypeId::of::<E>(),
            read: |message| Ok(Box::new(message.data::<E>()?)),
            write: |name, event| NamedEvent::new(name, event.downcast_ref::<E>()),
        }
    }
}
