//! TOML into a serde type.

use serde::de::DeserializeOwned;

use super::budget::{Costs, USUAL_RATIO};
use crate::{Result, Table, Text};

impl Text {
    /// Reads the text as TOML, into any serde type. It needs the feature `serde`.
    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T> {
        Costs::TOML_CRATES.check(self, USUAL_RATIO)?;
        toml::from_str(self.as_str()).map_err(|error| {
            // `Table` has more to say about a syntax error.
            let mistake = self.locate(error.span().unwrap_or_default().start).error(error.message());
            Table::parse(self).err().unwrap_or(mistake)
        })
    }
}
