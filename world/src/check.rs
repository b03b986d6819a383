//! Validating files, with no GPU and no entities.

use std::path::Path;

use patchlight_files::Files;

use crate::prefab::Templates;
use crate::value::Kind;
use crate::{Animation, Error, FilePath, Result, Value, World};

/// As [`World::check`], for a tool that does not know the game. A component that is not built in gets a warning.
pub fn check(files: &Files, path: impl AsRef<Path>) -> Result<Vec<Error>> {
    World::new(files).check_with(&FilePath::of(path), true)
}

impl World {
    /// Validates a prefab, scene, table, save, map or script, and the files that it names. It gives the warnings.
    ///
    /// A script's top level is run, and none of its callbacks. Pictures and fonts are decoded only with the feature `draw`.
    pub fn check(&mut self, path: &str) -> Result<Vec<Error>> {
        self.check_with(&path.into(), false)
    }

    fn check_with(&mut self, path: &FilePath, is_lenient: bool) -> Result<Vec<Error>> {
        let running = std::mem::replace(&mut self.templates, Templates::checking(is_lenient));
        let outcome = self.check_file(path);
        let checking = std::mem::replace(&mut self.templates, running).checking;
        outcome.map(|()| checking.unwrap_or_default().warnings)
    }

    fn check_file(&mut self, path: &FilePath) -> Result<()> {
        if path.has_extension("lua") {
            return self.check_script_file(path);
        } else if path.has_extension("tmx") {
            return self.template(path).map(drop);
        }
        let document = self.files.read_toml(path)?;
        let kinds = ["prefab", "scene", "table", "save"].map(|kind| (kind, kind));
        match document.require("kind")?.choice(&kinds)? {
            "table" => self.tables.files.get(&self.files, path).map(drop),
            "save" => self.read_save(&document).map(drop),
            _ => self.template(path).map(drop),
        }
    }

    /// `written` is the part of `value` that one file gives.
    pub(crate) fn check_component(&mut self, name: &str, value: &Value, written: &Value) -> Result<()> {
        self.check_paths(name, value, written)?;
        match name {
            "animation" => {
                let animation: Animation = value.to()?;
                animation.check(self.sheet_of(&animation)?.as_deref()).map_err(|error| written.blame(error))
            }
            "tracks" => {
                written.table()?.values().filter_map(|track| track.get("field")).try_for_each(|field| {
                    let name = field.as_text().and_then(|path| path.split('.').next()).unwrap_or_default();
                    self.registry.require(name).map(drop).or_else(|error| self.doubt(field.blame(error)))
                })
            }
            _ => Ok(()),
        }
    }

    /// An error, unless the game may know better.
    fn doubt(&mut self, error: Error) -> Result<()> {
        match self.templates.checking.as_mut().filter(|checking| checking.is_lenient) {
            Some(checking) => checking.warnings.push(error),
            None => return Err(error),
        }
        Ok(())
    }

    fn check_paths(&mut self, name: &str, value: &Value, written: &Value) -> Result<()> {
        if let Kind::Path(path) = &value.kind
            && !path.is_empty()
        {
            return self.check_path(name, &path.as_str().into()).map_err(|error| written.blame(error));
        }
        let mut parts = written.keys().into_iter().filter_map(|key| value.get(&key).zip(written.get(&key)));
        parts.try_for_each(|(value, written)| self.check_paths(name, &value, &written))
    }

    pub(crate) fn check_path(&mut self, component: &str, path: &FilePath) -> Result<()> {
        match component {
            "map" => {
                let map = self.maps.get(&self.files, path)?.clone();
                let mut pictures = map.tiles.pictures.iter();
                pictures.try_for_each(|picture| {
                    self.check_path("sprite", &picture.path).map_err(|error| error.or_at(&map.location))
                })
            }
            "animation" => match self.sheets.get(&self.files, path)?.image.clone() {
                image if image.is_empty() => Ok(()),
                image => self.check_path("sprite", &image),
            },
            #[cfg(feature = "draw")]
            "sprite" => self.art.textures.get(&self.files, path).map(drop),
            #[cfg(feature = "draw")]
            "text" => self.art.font(&self.files, path).map(drop),
            _ => self.files.open(path).map(drop),
        }
    }
}
