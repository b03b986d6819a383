//! Writing a field into the file that an entity came from.

use std::io::Write;

use hecs::Entity;
use toml_edit::{DocumentMut, InlineTable, Item, TableLike};

use super::Instance;
use crate::{Error, Result, World};

impl World {
    /// Into the outermost scene or prefab that has the entity, whose comments stay. `value` is TOML.
    pub(crate) fn write_override(&self, entity: Entity, field: &str, value: &str) -> Result<()> {
        let homes = [entity].into_iter().chain(self.ancestors(entity)).filter_map(|root| {
            let instance = self.get::<Instance>(root)?;
            let key = instance.members.iter().find(|(_, link)| link.get() == Some(entity))?.0.clone();
            Some((instance.path.clone(), key))
        });
        let (path, key) =
            homes.last().ok_or_else(|| Error::new(format!("{} is from no file", self.describe(entity))))?;
        let wrong = |why: &dyn ToString| Error::in_file(path.as_str(), why.to_string());
        let root = self.files.root().filter(|_| path.has_extension("toml"));
        let root = root.ok_or_else(|| wrong(&"only a TOML file on disk can take a field"))?;
        let mut document: DocumentMut =
            self.files.fork().read_text(&path)?.as_str().parse().map_err(|why| wrong(&why))?;
        let members = key.split('/').filter(|name| !name.is_empty()).flat_map(|name| ["entities", name]);
        let mut keys = Vec::from_iter(members.chain(field.split('.')));
        let (last, mut table) =
            (keys.pop().unwrap_or_default(), document.as_table_mut() as &mut dyn TableLike);
        for key in keys {
            let mut dotted = InlineTable::new();
            dotted.set_dotted(true);
            let inner = table.entry(key).or_insert(Item::Value(dotted.into())).as_table_like_mut();
            table = inner.ok_or_else(|| wrong(&format!("`{key}` is no table there")))?;
        }
        let mut value: toml_edit::Value = value.trim().parse().map_err(|why| wrong(&why))?;
        match table.get_mut(last).and_then(Item::as_value_mut) {
            Some(old) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            None => _ = table.insert(last, Item::Value(value)),
        }
        patchlight_files::save(root.join(&path), |file| file.write_all(document.to_string().as_bytes()))
    }
}
