//! Validating files, with no GPU and no entities.

use std::any::TypeId;
use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use patchlight_files::nearest;

use crate::prefab::Prefab;
use crate::registry::Registered;
use crate::value::Kind;
use crate::{Error, FilePath, Result, Value, World};

pub(crate) type FileCheck = fn(&mut World, &FilePath) -> Result<()>;
type PartCheck = fn(&mut World, &Prefab, usize) -> Result<()>;

/// What the systems know about files, beyond the types of their components.
#[derive(Default)]
pub(crate) struct Checks {
    /// For the files that are not TOML or prefabs, by extension.
    pub files: Vec<(&'static str, FileCheck)>,
    /// For the files that a component names, by its type. Any other only has to be there.
    pub paths: HashMap<TypeId, FileCheck>,
    /// For one part of a prefab, once all overrides are in.
    pub parts: Vec<PartCheck>,
}

/// The components that are not registered, and may still be the game's.
#[derive(Default)]
pub(crate) enum Unregistered {
    #[default]
    None,
    /// Any whose name is not nearly that of a built-in one.
    Any,
    Only(HashSet<String>),
}

/// One check, while it runs.
#[derive(Default)]
pub(crate) struct Checking {
    unregistered: Unregistered,
    warnings: RefCell<Vec<Error>>,
    /// Each message, with the warnings that have it.
    by_message: RefCell<HashMap<String, Vec<usize>>>,
    /// The files that components have named, and that are good.
    passed: HashSet<(TypeId, String)>,
}

impl Checking {
    /// Of those with one message, the first few are enough.
    pub fn warn(&self, warning: Error) {
        const MOST: usize = 100;
        let (mut all, mut by_message) = (self.warnings.borrow_mut(), self.by_message.borrow_mut());
        let alike = by_message.entry(warning.message().into()).or_default();
        if alike.len() < MOST && alike.iter().all(|&index| all[index] != warning) {
            alike.push(all.len());
            all.push(warning);
        }
    }
}

impl World {
    /// Validates a prefab, scene, table, save, map or script, and the files that it names. It gives the warnings.
    ///
    /// A script's top level is run, and none of its callbacks. Pictures and fonts are decoded only with the feature `draw`.
    pub fn check(&mut self, path: impl AsRef<Path>) -> Result<Vec<Error>> {
        self.check_with(&FilePath::of(path), Unregistered::None)
    }

    pub(crate) fn check_with(&mut self, path: &FilePath, unregistered: Unregistered) -> Result<Vec<Error>> {
        let own = self.templates.for_checking(Checking { unregistered, ..Checking::default() });
        let running = std::mem::replace(&mut self.templates, own);
        let outcome = self.check_file(path);
        let checking = std::mem::replace(&mut self.templates, running).checking;
        outcome.map(|()| checking.unwrap_or_default().warnings.take())
    }

    fn check_file(&mut self, path: &FilePath) -> Result<()> {
        if let Some(&(_, check)) = self.registry.checks.files.iter().find(|it| path.has_extension(it.0)) {
            return check(self, path);
        } else if self.templates.readers.iter().any(|it| path.has_extension(it.0)) {
            return self.check_template(path);
        }
        self.refuse_left_out(path)?;
        let text = self.files.read_text(path)?;
        let is_save = text.as_str().starts_with(crate::save::START);
        let document =
            if is_save { crate::save::parse(&text) } else { patchlight_files::Table::parse(&text) }?;
        let kinds = ["prefab", "scene", "table", "save"].map(|kind| (kind, kind));
        match document.require("kind")?.choice(&kinds)? {
            "table" => self.tables.files.get(&self.files, path).map(drop),
            "save" => self.check_save(&document),
            _ => {
                drop(document);
                self.check_template(path)
            }
        }
    }

    /// What only shows once all overrides are in.
    fn check_template(&mut self, path: &FilePath) -> Result<()> {
        let (prefab, checks) = (self.template(path)?, self.registry.checks.parts.clone());
        for (part, name) in prefab.template.parts.keys().enumerate() {
            checks.iter().try_for_each(|check| check(self, &prefab, part)).map_err(|error| {
                match (error.path(), name.as_str()) {
                    (Some(_), _) => error,
                    (None, "") => Error::in_file(path.as_str(), error.message()),
                    (None, name) => Error::in_file(path.as_str(), format!("in `{name}`: {error}")),
                }
            })?;
        }
        Ok(())
    }

    /// Whether a tool is checking files, which does not know the game's components.
    pub(crate) fn is_lenient(&self) -> bool {
        self.templates.checking.as_ref().is_some_and(|it| !matches!(it.unregistered, Unregistered::None))
    }

    /// Whether a name that is not registered is likely one of the game's, to such a tool.
    pub(crate) fn may_be_the_games(&self, name: &str) -> bool {
        match self.templates.checking.as_ref().map(|it| &it.unregistered) {
            None | Some(Unregistered::None) => false,
            Some(Unregistered::Any) => nearest(name, self.registry.keys()).is_none(),
            Some(Unregistered::Only(names)) => names.contains(&name.to_ascii_lowercase()),
        }
    }

    /// The component that a file names. To a tool, one that is not registered is at most a warning.
    pub(crate) fn component_in_file(&self, name: &str, written: &Value) -> Result<Option<Arc<Registered>>> {
        match self.registry.find(name) {
            Some(registered) => Ok(Some(Arc::clone(registered))),
            None if self.may_be_the_games(name) => Ok(None),
            None => match self.registry.require(name) {
                Err(error) if self.is_lenient() => {
                    self.warn(written.error(format!("unless the game registers it, {error}")));
                    Ok(None)
                }
                other => other.cloned().map(Some),
            },
        }
    }

    /// `written` is the part of `value` that one file gives.
    pub(crate) fn check_paths(
        &mut self,
        component: &Registered,
        value: &Value,
        written: &Value,
    ) -> Result<()> {
        match (&value.kind, &written.kind) {
            (Kind::Path(path), _) if !path.is_empty() => self
                .check_path(component.type_id, &path.as_str().into())
                .map_err(|error| written.blame(error)),
            (Kind::List(items), Kind::List(written)) => items
                .iter()
                .zip(written)
                .try_for_each(|(item, written)| self.check_paths(component, item, written)),
            _ => written.entries().into_iter().flatten().try_for_each(|(key, written)| {
                match value.at(&[key]) {
                    Some(part) => self.check_paths(component, part, written),
                    None => Ok(()),
                }
            }),
        }
    }

    /// Checks a file as one that a component of this type names.
    pub(crate) fn check_path(&mut self, component: TypeId, path: &FilePath) -> Result<()> {
        let key = (component, path.to_string());
        if self.templates.checking.as_ref().is_some_and(|it| it.passed.contains(&key)) {
            return Ok(());
        }
        match self.registry.checks.paths.get(&component) {
            Some(check) => check(self, path)?,
            None => drop(self.files.open(path)?),
        }
        self.templates.checking.as_mut().map(|it| it.passed.insert(key));
        Ok(())
    }
}
