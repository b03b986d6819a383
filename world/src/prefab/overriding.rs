//! Writing a field into the scene that an entity came from.

use hecs::Entity;
use patchlight_files::{Draft, Files, Value};

use crate::{Error, FilePath, Meta, Result, World};

/// Where one entity stands in a scene's file. It outlasts the entity.
pub(crate) struct Override {
    path: FilePath,
    keys: Vec<String>,
}

impl World {
    /// Only the file that was loaded as the scene is written. Any other is a prefab, which other instances share.
    pub(crate) fn override_of(&self, entity: Entity) -> Result<Override> {
        let in_scene = || {
            let membership = self.get::<Meta>(entity)?.membership?;
            let prefab = &Some(&self.instances[membership]).filter(|instance| instance.is_scene)?.prefab;
            let (name, _) = prefab.template.parts.get_index(membership.part as usize)?;
            let members = name.split('/').filter(|name| !name.is_empty()).flat_map(|name| ["entities", name]);
            Some(Override { path: prefab.path.clone(), keys: members.map(String::from).collect() })
        };
        in_scene().ok_or_else(|| {
            Error::new(format!(
                "{} does not come from the file that `load_scene` loaded",
                self.describe(entity)
            ))
        })
    }
}

impl Override {
    /// The file's comments and line ends stay.
    pub fn write(&self, files: &Files, field: &str, value: &Value) -> Result<()> {
        if !self.path.has_extension("toml") {
            return Err(Error::in_file(self.path.as_str(), "only a TOML file can take a field"));
        }
        // Reading through the world's own list would hide this save from its reloading.
        let mut draft = Draft::new(&files.fork().read_text(&self.path)?)?;
        let keys = Vec::from_iter(self.keys.iter().map(String::as_str).chain(field.split('.')));
        draft.set(&keys, &value.to_string())?;
        draft.text().save(files.on_disk(&self.path)?)
    }
}
