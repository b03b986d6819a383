//! From a TOML file to a template.

use std::path::Path;
use std::sync::Arc;

use patchlight_files::{self as files, Entry, Location, suggestion};

use super::template::{Template, join};
use super::{Components, Prefab};
use crate::value::{Kind, Reading};
use crate::{Error, FilePath, Result, Value, World};

/// One file on its way to a template.
struct Draft {
    template: Template,
    /// The links that this file has written, which have to lead somewhere.
    written: Vec<(String, Location)>,
}

impl Draft {
    fn value(&mut self, value: &files::Value) -> Result<Value> {
        let link = &mut |path: &str, location: &Location| {
            let path = if path == "." { "" } else { path };
            self.written.push((path.into(), location.clone()));
            Ok(self.template.link(path))
        };
        Reading::new(link).value(value)
    }
}

impl World {
    pub(crate) fn template(&mut self, path: &FilePath) -> Result<Arc<Prefab>> {
        const DEEPEST: usize = 32;
        if let Some(ready) = self.templates.ready.get(path) {
            return Ok(Arc::clone(ready));
        }
        let (identity, open) = (self.files.identify(path), &mut self.templates.open);
        if let Some(first) = open.iter().position(|(_, other)| *other == identity) {
            let line =
                Vec::from_iter(open[first..].iter().map(|(path, _)| path.as_str()).chain([path.as_str()]));
            return Err(Error::new(format!("a prefab cannot contain itself: {}", line.join(" -> "))));
        } else if open.len() == DEEPEST {
            return Err(Error::new(format!("prefabs nest {DEEPEST} deep at most")));
        }
        if open.is_empty() {
            self.templates.made = 0;
        }
        open.push((path.clone(), identity));
        let name = Path::new(path.as_str()).file_stem().unwrap_or_default().to_string_lossy();
        let made = match self.templates.readers.iter().find(|(extension, _)| path.has_extension(extension)) {
            Some(&(_, read)) => read(self, path, &name),
            None => self.refuse_left_out(path).and_then(|()| self.read_template(path, &name)),
        };
        self.templates.open.pop();
        let made = Arc::new(Prefab::new(path.clone(), made?));
        self.templates.ready.insert(path.clone(), Arc::clone(&made));
        Ok(made)
    }

    /// Refuses a file that only a cargo feature that is off can read.
    pub(crate) fn refuse_left_out(&self, path: &FilePath) -> Result<()> {
        let extension = path.as_str().rfind('.').map_or("", |dot| &path.as_str()[dot..]);
        self.registry
            .lacks_feature(extension)
            .map_or(Ok(()), |error| Err(Error::in_file(path.as_str(), error.message())))
    }

    /// Counts what is made on the way to a template, in all its files. That bounds the time, also where a file takes
    /// away again what it has included.
    pub(crate) fn count_made(&mut self, bytes: usize) -> Result<()> {
        const MEBIBYTES: usize = 1536;
        self.count_steps(bytes / 4);
        self.templates.made = self.templates.made.saturating_add(bytes);
        if self.templates.made > MEBIBYTES << 20 {
            return Err(Error::new(format!(
                "reading a prefab, with those that it nests, copies {MEBIBYTES} MiB at most"
            )));
        }
        Ok(())
    }

    fn read_template(&mut self, path: &FilePath, name: &str) -> Result<Template> {
        let document = self.files.read_toml(path)?;
        let is_scene = document.get("kind").is_some_and(|kind| kind.choice(&[("scene", ())]).is_ok());
        document.expect_kind(if is_scene { "scene" } else { "prefab" }, 1)?;
        let mut draft = Draft { template: Template::named(name), written: Vec::new() };
        self.read_part(&mut draft, "", &document)?;
        for entry in document.section("singletons")? {
            if !is_scene {
                return Err(entry.location.error("only a file with `kind = \"scene\"` has singletons"));
            }
            let value = draft.value(&entry.value)?;
            self.overlay(&mut draft.template.singletons, &entry.key, &value)
                .map_err(|error| error.or_at(&entry.location))?;
        }
        let Draft { template, written } = draft;
        match written.iter().find(|(path, _)| !template.parts.contains_key(path)) {
            Some((path, location)) => {
                let deeper = template.parts.keys().find(|other| other.ends_with(&format!("/{path}")));
                let hint = deeper.map(|other| format!("; did you mean `{other}`?"));
                let hint = hint.unwrap_or_else(|| suggestion(path, template.parts.keys().skip(1)));
                Err(location.error(format!(
                    "no entity is named `{path}`{hint}\n  text that starts with `@` is written with `@@`"
                )))
            }
            None => Ok(template),
        }
    }

    /// It recurses only as deep as TOML nests.
    fn read_part(&mut self, draft: &mut Draft, path: &str, table: &files::Table) -> Result<()> {
        if let Some(key) = table.get("prefab") {
            let nested =
                self.template(&FilePath::of(key.path()?)).map_err(|error| error.or_at(key.location()))?;
            let copied = draft.template.include(path, &nested.template);
            copied.and_then(|bytes| self.count_made(bytes)).map_err(|error| error.or_at(key.location()))?;
        }
        let mut is_changed = table.get("prefab").is_none();
        for Entry { key, location, value, .. } in table.entries() {
            match key.as_str() {
                "kind" | "format" | "singletons" if path.is_empty() => {}
                "prefab" | "entities" => {}
                "state" => draft.template.parts[path].state = draft.value(value)?.to()?,
                _ => {
                    let value = draft.value(value)?;
                    self.overlay(&mut draft.template.parts[path].components, key, &value)
                        .map_err(|error| error.or_at(location))?;
                    is_changed = true;
                }
            }
        }
        if is_changed {
            let size = draft.template.weigh(path);
            size.and_then(|bytes| self.count_made(bytes)).map_err(|error| error.or_at(table.location()))?;
        }
        for Entry { key, location, value, .. } in table.section("entities")? {
            let (inner, template) = (join(path, key), &mut draft.template);
            if key.is_empty() || key.contains(['/', '.']) {
                return Err(location.error("an entity's name is not empty, and holds no `/` or `.`"));
            }
            let is_removed = value.flag().is_ok_and(|stays| !stays);
            let is_there = template.parts.contains_key(&inner);
            if is_there && (is_removed || value.table()?.get("prefab").is_some()) {
                // This looks at every part.
                self.count_made(template.parts.len()).map_err(|error| error.or_at(location))?;
                template.remove(&inner, is_removed);
            }
            if !is_removed {
                template.add(&inner, key).map_err(|error| error.or_at(location))?;
                self.read_part(draft, &inner, value.table()?)?;
            } else if !is_there {
                return Err(location.error(format!(
                    "there is no `{inner}` to remove{}",
                    suggestion(&inner, template.parts.keys().skip(1))
                )));
            }
        }
        Ok(())
    }

    /// Lays one component of a file over what is there. `false` removes it.
    pub(crate) fn overlay(&mut self, components: &mut Components, name: &str, over: &Value) -> Result<()> {
        let Some(registered) = self.component_in_file(name, over)? else { return Ok(()) };
        if over.kind == Kind::Flag(false) && !registered.is_flag() {
            components.remove(&registered.name);
            return Ok(());
        }
        let value = registered.overlaid(components.get(&registered.name), over)?;
        if let Some(check) = registered.check {
            check(self, &value, over)?;
        }
        if self.templates.checking.is_some() {
            self.check_paths(&registered, &value, over)?;
        }
        components.insert(&registered, value);
        Ok(())
    }
}
