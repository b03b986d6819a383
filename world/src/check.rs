//! Validating files, with no GPU and no entities.

use std::path::Path;

use patchlight_files::Files;

use crate::prefab::{Template, Templates};
use crate::value::{Entries, Kind};
use crate::{Animation, Error, FilePath, Machine, Result, Track, Tracks, Value, World};

/// As [`World::check`], for a tool that does not know the game. A component that is not built in gets a warning.
pub fn check(files: &Files, path: impl AsRef<Path>) -> Result<Vec<Error>> {
    World::new(files).check_with(&FilePath::of(path), true)
}

impl World {
    /// Validates a prefab, scene, table, save, map or script, and the files that it names. It gives the warnings.
    ///
    /// A script's top level is run, and none of its callbacks. Pictures and fonts are decoded only with the feature `draw`.
    pub fn check(&mut self, path: impl AsRef<Path>) -> Result<Vec<Error>> {
        self.check_with(&FilePath::of(path), false)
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
            return self.check_template(path);
        }
        let document = self.files.read_toml(path)?;
        let kinds = ["prefab", "scene", "table", "save"].map(|kind| (kind, kind));
        match document.require("kind")?.choice(&kinds)? {
            "table" => self.tables.files.get(&self.files, path).map(drop),
            "save" => self.read_save(&document).map(drop),
            _ => self.check_template(path),
        }
    }

    /// What only shows once all overrides are in.
    fn check_template(&mut self, path: &FilePath) -> Result<()> {
        let template = self.template(path)?;
        for (name, part) in &template.parts {
            self.check_entity(&template, &part.components).map_err(|error| {
                match (error.path(), name.as_str()) {
                    (Some(_), _) => error,
                    (None, "") => Error::in_file(path.as_str(), error.message()),
                    (None, name) => Error::in_file(path.as_str(), format!("in `{name}`: {error}")),
                }
            })?;
        }
        Ok(())
    }

    fn check_entity(&mut self, template: &Template, components: &Entries) -> Result<()> {
        if let Some(script) = components.get("script") {
            self.check_script(script, script)?;
            self.check_script_file(&script.require("path")?.to()?)?;
        }
        let animation: Animation =
            components.get("animation").map(Value::to).transpose()?.unwrap_or_default();
        if let Some(written) = components.get("animation") {
            animation.check(self.sheet_of(&animation)?.as_deref()).map_err(|error| written.blame(error))?;
        }
        let machine: Machine = components.get("machine").map(Value::to).transpose()?.unwrap_or_default();
        for clip in machine.states.values().filter_map(|state| state.clip.as_ref()) {
            animation.clone().playing(clip).check(self.sheet_of(&animation)?.as_deref())?;
        }
        let Tracks(tracks) = components.get("tracks").map(Value::to).transpose()?.unwrap_or_default();
        for (name, track) in tracks {
            let target = track
                .target
                .get()
                .and_then(|link| template.parts.get(template.links.get(link.id() as usize)?));
            let outcome = self.check_track(&track, target.map_or(components, |part| &*part.components));
            outcome.map_err(|error| Error::new(format!("the track `{name}`: {error}")))?;
        }
        Ok(())
    }

    fn check_track(&self, track: &Track, components: &Entries) -> Result<()> {
        let (name, rest) = track.field.split_once('.').unwrap_or((&track.field, ""));
        if self.registry.find(name).is_none()
            && self.templates.checking.as_ref().is_some_and(|it| it.is_lenient)
        {
            return Ok(());
        }
        let (name, registered) = self.registry.require(name)?;
        let mut whole = components.get(name).cloned().map_or_else(|| registered.default(), Ok)?;
        whole.require(rest)?;
        track.keys.first().ok_or_else(|| Error::new("it has no keys"))?;
        let mut keys = track.keys.iter().filter(|_| !track.relative);
        keys.try_for_each(|key| {
            whole.set(rest, key.value.clone()).and_then(|()| registered.normal(name, &whole).map(drop))
        })
    }

    /// `written` is the part of `value` that one file gives.
    pub(crate) fn check_paths(&mut self, name: &str, value: &Value, written: &Value) -> Result<()> {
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
