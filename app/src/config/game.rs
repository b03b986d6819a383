//! The game's own table.

use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue, ValueDeserializer};
use toml::{Table, Value};

use super::{Config, edit};
use crate::files::{self, Text};
use crate::{Error, Result};

impl Config {
    /// The table `[game]`, with each key that it lacks taken from `T::default()`, at any depth.
    ///
    /// If it does not fit `T`, that is logged and becomes the [problem](Self::problem), and the default is returned.
    /// It parses the text, so keep what it returns.
    pub fn game<T: Default + Serialize + DeserializeOwned>(&mut self) -> T {
        read(&self.draft).unwrap_or_else(|problem| {
            super::report(&problem);
            self.problem.get_or_insert(problem);
            self.draft = edit::without(&self.draft, "game");
            T::default()
        })
    }

    /// Replaces the table `[game]`, for the next [save](Self::save).
    ///
    /// TOML cannot say that a key is absent. So it is an error to set `None` where the default is `Some`, or to take
    /// out of a map a key that the default has.
    pub fn set_game<T: Default + Serialize + DeserializeOwned>(&mut self, game: &T) -> Result<()> {
        let [old, new, defaults] = [&self.game::<T>(), game, &T::default()].map(to_table);
        let new = new?;
        let draft = edit::rewrite(&self.draft, &old?, &new, &defaults?)?;
        let again = read::<T>(&draft).map_err(|error| unfit(error.message()))?;
        if let Some(key) = extra_key(&to_table(&again)?, &new) {
            return Err(Error::Invalid(format!("`{key}` cannot be saved as absent, since it has a default")));
        }
        self.draft = draft;
        Ok(())
    }
}

fn unfit(why: impl std::fmt::Display) -> files::Error {
    files::Error::new(format!("the game's settings do not fit a TOML table: {why}"))
}

/// A table with the one key `game`. It goes by way of text, which writes an `f32` with no stray digits.
fn to_table<T: Serialize>(game: &T) -> files::Result<Table> {
    let table: Table = toml::to_string(game).map_err(unfit)?.parse().map_err(unfit)?;
    Ok(Table::from_iter([("game".into(), table.into())]))
}

fn read<T: Default + Serialize + DeserializeOwned>(text: &Text) -> files::Result<T> {
    let locate =
        |error: toml::de::Error| text.locate(error.span().unwrap_or_default().start).error(error.message());
    let document = DeTable::parse(text.as_str()).map_err(locate)?;
    let Some(written) = document.get_ref().get("game") else { return Ok(T::default()) };
    let defaults = toml::to_string(&T::default()).map_err(unfit)?;
    let defaults = DeTable::parse(&defaults).map_err(unfit)?.into_inner();
    let attempt = |defaults: &DeTable<'_>, variants: bool| {
        let mut game = written.clone();
        fill(game.get_mut(), defaults, variants);
        T::deserialize(ValueDeserializer::from(game))
    };
    // Only `T` knows whether a table of one key is an enum's variant, or whether a key is another's alias.
    attempt(&defaults, false).or_else(|as_structs| {
        attempt(&defaults, true).or_else(|as_variants| {
            let is_variant = as_structs.message().contains("exactly 1 element");
            attempt(&DeTable::new(), false)
                .map_err(|_| locate(if is_variant { as_variants } else { as_structs }))
        })
    })
}

/// Adds the keys that `written` lacks. With `variants`, a table of one key gets none from a default of one key.
fn fill<'a>(written: &mut DeValue<'a>, defaults: &DeTable<'a>, variants: bool) {
    let DeValue::Table(written) = written else { return };
    let is_variant = variants && written.len() == 1 && defaults.len() == 1;
    for (key, default) in defaults {
        match (written.get_mut(key.get_ref().as_ref()), default.get_ref()) {
            (Some(own), DeValue::Table(defaults)) => fill(own.get_mut(), defaults, variants),
            (None, _) if !is_variant => drop(written.insert(key.clone(), default.clone())),
            _ => {}
        }
    }
}

/// The dotted name of a key that `table` has and `other` lacks.
fn extra_key(table: &Table, other: &Table) -> Option<String> {
    table.iter().find_map(|(key, value)| match (value, other.get(key)) {
        (_, None) => Some(key.clone()),
        (Value::Table(table), Some(Value::Table(other))) => {
            Some(format!("{key}.{}", extra_key(table, other)?))
        }
        _ => None,
    })
}
