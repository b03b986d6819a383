//! Writing a field into the scene that an entity came from.

use hecs::Entity;
use patchlight_files::{Draft, Files};

use crate::{Error, FilePath, Meta, Result, World};

/// Where one field of one entity stands in a scene's file. It outlasts the entity.
pub(crate) struct Override {
    path: FilePath,
    keys: Vec<String>,
}

impl World {
    /// Only the file that was loaded as the scene is written. Any other is a prefab, which other instances share.
    pub(crate) fn override_of(&self, entity: Entity, field: &str) -> Result<Override> {
        let in_scene = || {
            let membership = self.get::<Meta>(entity)?.membership?;
            let prefab = &Some(&self.instances[membership]).filter(|instance| instance.is_scene)?.prefab;
            let (name, _) = prefab.template.parts.get_index(membership.part as usize)?;
            let members = name.split('/').filter(|name| !name.is_empty()).flat_map(|name| ["entities", name]);
            Some(Override {
                path: prefab.path.clone(),
                keys: members.chain(field.split('.')).map(String::from).collect(),
            })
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
    /// The file's comments and line ends stay. `value` is TOML.
    pub fn write(&self, files: &Files, value: &str) -> Result<()> {
        if !self.path.has_extension("toml") {
            return Err(Error::in_file(self.path.as_str(), "only a TOML file can take a field"));
        }
        // Reading through the world's own list would hide this save from its reloading.
        let mut draft = Draft::new(&files.fork().read_text(&self.path)?)?;
        draft.set(&self.keys, value)?;
        draft.text().save(files.on_disk(&self.path)?)
    }
}
