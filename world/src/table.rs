//! Tables of game data, such as items and monsters.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use patchlight_files::{Files, suggestion};

use crate::cache::Cache;
use crate::value::{Form, Kind, Reading};
use crate::{Component, Error, FilePath, Result, Value, World};

/// The rows of a `kind = "table"` file, in its order.
///
/// ```
/// # use patchlight_world::*;
/// #[derive(Default, serde::Serialize, serde::Deserialize)]
/// struct Item { damage: u32, price: u32 }
///
/// let text = "kind = 'table'
///     rows.dagger = { damage = 2, price = 10 }
///     rows.sword = { like = 'dagger', damage = 5 }";
/// let items = World::new(&Files::embedded([("items.toml", text)])).table::<Item>("items.toml")?;
/// assert_eq!(items.get("sword")?.price, 10);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct Table<T> {
    path: FilePath,
    rows: indexmap::IndexMap<String, T>,
}

impl<T> Table<T> {
    /// A row, or an error with the nearest name.
    pub fn get(&self, name: &str) -> Result<&T> {
        let hint = || suggestion(name, self.rows.keys());
        self.rows
            .get(name)
            .ok_or_else(|| Error::in_file(self.path.as_str(), format!("no row is named `{name}`{}", hint())))
    }

    /// Every row, with its name.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &T)> {
        self.rows.iter().map(|(name, row)| (name.as_str(), row))
    }
}

/// Each row's own value, after those of the rows that it is like.
pub(crate) type Layers = Table<Vec<Value>>;

/// A table in one type, after what it was made from.
type Typed = (Arc<Layers>, Arc<dyn Any + Send + Sync>);

pub(crate) struct Tables {
    pub files: Cache<Layers>,
    typed: HashMap<(TypeId, FilePath), Typed>,
}

impl Default for Tables {
    fn default() -> Self {
        Self { files: Cache::new(read), typed: HashMap::default() }
    }
}

pub(crate) fn read(files: &Files, path: &FilePath) -> Result<Layers> {
    const LONGEST_LINE: usize = 32;
    const INHERITED_MEBIBYTES: usize = 256;
    let document = files.read_toml(path)?;
    document.expect_kind("table", 1)?;
    document.allow_only(&["kind", "format", "rows"])?;
    let link = &mut |_: &str, at: &patchlight_files::Location| {
        Err(at.error("a table cannot refer to an entity; write `@@` for an `@` at the start"))
    };
    let (mut reading, mut own) = (Reading::new(link), BTreeMap::new());
    for row in document.section("rows")? {
        let mut value = reading.value(&row.value)?;
        let like = if let Kind::Table(entries) = &mut value.kind { entries.remove("like") } else { None };
        let size = value.size();
        own.insert(row.key.as_str(), (value, like, size));
    }
    let mut inherited = 0;
    let mut line = |name: &str| {
        let (mut names, mut layers, mut row) = (vec![name], Vec::new(), &own[name]);
        while let Some(like) = &row.1 {
            layers.insert(0, &row.0);
            let written: String = like.to()?;
            let unknown =
                || like.error(format!("no row is named `{written}`{}", suggestion(&written, own.keys())));
            let (other, next) = own.get_key_value(written.as_str()).ok_or_else(unknown)?;
            if names.contains(other) {
                return Err(
                    like.error(format!("a row cannot be like itself: {} -> {other}", names.join(" -> ")))
                );
            } else if names.len() == LONGEST_LINE {
                return Err(like.error(format!("at most {LONGEST_LINE} rows can each be like the next")));
            }
            inherited += next.2;
            if inherited > INHERITED_MEBIBYTES << 20 {
                return Err(like.error(format!(
                    "a table's rows copy {INHERITED_MEBIBYTES} MiB at most from those that they are like"
                )));
            }
            names.push(other);
            row = next;
        }
        layers.insert(0, &row.0);
        Ok(layers)
    };
    // Nothing is copied until all rows are known to fit.
    let lines = document.section("rows")?.iter().map(|row| Ok((row.key.clone(), line(&row.key)?)));
    let lines = lines.collect::<Result<Vec<_>>>()?;
    let rows = lines.into_iter().map(|(name, layers)| (name, layers.into_iter().cloned().collect()));
    Ok(Table { path: path.clone(), rows: rows.collect() })
}

impl Layers {
    fn typed<T: Component>(&self) -> Result<Table<T>> {
        let row = |name: &str, layers: &[Value]| {
            layers.iter().try_fold(T::default(), |base, layer| {
                let mut value = Value::encode(&base, Form::Own)?;
                value.merge(layer);
                Ok::<_, Error>(value.decode().map_err(|mistake| mistake.within(name))?)
            })
        };
        let rows = self.iter().map(|(name, layers)| Ok((name.into(), row(name, layers)?)));
        Ok(Table { path: self.path.clone(), rows: rows.collect::<Result<_>>()? })
    }
}

impl World {
    /// Reads a table, whose rows are read as components are. Asking again is cheap, and follows a [reload](Self::reload).
    pub fn table<T: Component>(&mut self, path: impl AsRef<Path>) -> Result<Arc<Table<T>>> {
        let key = (TypeId::of::<T>(), FilePath::of(path));
        let layers = Arc::clone(self.tables.files.get(&self.files, &key.1)?);
        let table = match self.tables.typed.remove(&key) {
            Some((source, table)) if Arc::ptr_eq(&source, &layers) => table,
            known => match (layers.typed::<T>(), known) {
                (Ok(table), _) => Arc::new(table),
                (Err(error), None) => return Err(error),
                (Err(error), Some((_, last_good))) => {
                    self.fault(error);
                    last_good
                }
            },
        };
        self.tables.typed.insert(key, (layers, Arc::clone(&table)));
        Ok(table.downcast().expect("the key holds the type"))
    }
}
