//! A player's saved games, by name.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use crate::metadata::{FileKind, Metadata};
use crate::{Error, Files, Result, Text, make_folder, platform, save, suggestion};

const EXTENSION: &str = ".toml";

/// Texts that are kept under names, each written whole or not at all. Clones share them.
///
/// A name is any text of up to 80 bytes, so a player can type it. Names that differ in any way are different slots, on every system.
///
/// ```
/// let slots = patchlight_files::SaveSlots::in_memory();
/// slots.write("Before the dragon", "gold = 3")?;
/// assert_eq!(slots.list()?[0].name, "Before the dragon");
/// assert_eq!(slots.read("Before the dragon")?.as_str(), "gold = 3");
/// # Ok::<(), patchlight_files::Error>(())
/// ```
#[derive(Clone)]
pub struct SaveSlots {
    /// An error if the system has no place for one.
    folder: Option<Result<PathBuf>>,
    /// What stands over the folder, if nothing may be written there. `None` is a slot that was removed.
    memory: Option<Arc<Mutex<Memory>>>,
}

type Memory = BTreeMap<String, Option<(Text, SystemTime)>>;

/// One entry of [`SaveSlots::list`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SaveSlot {
    /// As it was given.
    pub name: String,
    /// When it was last written.
    pub saved: SystemTime,
}

impl SaveSlots {
    /// Those in a folder, which the first save makes.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(Ok(folder.into())), memory: None }
    }

    /// Slots that end with the program, as suits a test.
    pub fn in_memory() -> Self {
        Self { folder: None, memory: Some(Arc::default()) }
    }

    /// Slots whose every use fails in this way.
    pub fn unavailable(why: Error) -> Self {
        Self { folder: Some(Err(why)), memory: None }
    }

    /// The same slots, but what is written or removed from now on is so only in memory, as suits a replay.
    #[must_use]
    pub fn read_only(self) -> Self {
        Self { memory: Some(Arc::default()), ..self }
    }

    /// Where they are kept.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_ref()?.as_deref().ok()
    }

    /// All of them, the newest first.
    pub fn list(&self) -> Result<Vec<SaveSlot>> {
        let mut all = BTreeMap::new();
        if let Some(folder) = self.folder.clone().transpose()? {
            let names = match platform::names_in(&folder) {
                Err(error) if error.kind() == ErrorKind::NotFound => None,
                other => {
                    Some(other.map_err(|error| Error::in_file(&folder, format!("cannot list it: {error}")))?)
                }
            };
            all.extend(names.into_iter().flatten().filter_map(|name| {
                Some((name_of(name.to_str()?)?, Some(file_at(&folder.join(&name))?.modified?)))
            }));
        }
        all.extend(
            self.memory()
                .iter()
                .flat_map(|it| it.iter())
                .map(|(name, it)| (name.clone(), it.as_ref().map(|it| it.1))),
        );
        let mut all = Vec::from_iter(
            all.into_iter().filter_map(|(name, saved)| Some(SaveSlot { name, saved: saved? })),
        );
        all.sort_by_key(|slot| std::cmp::Reverse(slot.saved));
        Ok(all)
    }

    /// Whether there is one of this name.
    pub fn contains(&self, name: &str) -> bool {
        let known = self.memory().and_then(|memory| memory.get(name).map(Option::is_some));
        known.unwrap_or_else(|| {
            self.path(name).is_ok_and(|path| path.is_some_and(|path| file_at(&path).is_some()))
        })
    }

    /// A slot's text.
    pub fn read(&self, name: &str) -> Result<Text> {
        let path = self.path(name)?;
        if !self.contains(name) {
            let hint = suggestion(name, self.list()?.iter().map(|slot| &slot.name));
            return Err(Error::new(format!("there is no save named `{name}`{hint}")));
        }
        match self.memory().and_then(|memory| memory.get(name)?.clone()) {
            Some((text, _)) => Ok(text),
            None => Files::new().read_text(path.unwrap_or_default()),
        }
    }

    /// Makes a slot, or replaces the one of that name.
    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        let path = self.path(name)?.unwrap_or_else(|| name.into());
        if text.len() as u64 > Files::TEXT_SIZE_LIMIT {
            return Err(Error::in_file(
                path,
                format!("a save has {} MiB at most", Files::TEXT_SIZE_LIMIT >> 20),
            ));
        } else if let Some(mut memory) = self.memory() {
            memory.insert(name.into(), Some((Text::new(path, text), platform::now())));
            return Ok(());
        }
        make_folder(path.parent().unwrap_or(&path))?;
        save(&path, |file| file.write_all(text.as_bytes()))
    }

    /// Deletes a slot, and says whether it was there.
    pub fn remove(&self, name: &str) -> Result<bool> {
        let (path, was_there) = (self.path(name)?, self.contains(name));
        match (self.memory(), path) {
            (Some(mut memory), _) => _ = memory.insert(name.into(), None),
            (None, Some(path)) if was_there => {
                platform::remove(&path)
                    .map_err(|error| Error::in_file(path, format!("cannot delete it: {error}")))?;
            }
            (None, _) => {}
        }
        Ok(was_there)
    }

    fn memory(&self) -> Option<MutexGuard<'_, Memory>> {
        self.memory.as_ref().map(|memory| memory.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn path(&self, name: &str) -> Result<Option<PathBuf>> {
        /// A byte takes up to three in a file's name, which has 255.
        const LONGEST: usize = 80;
        if name.is_empty() || name.len() > LONGEST {
            return Err(Error::new(format!(
                "the name of a save is not empty, and has {LONGEST} bytes at most"
            )));
        }
        Ok(self.folder.clone().transpose()?.map(|folder| folder.join(file_name(name))))
    }
}

fn file_at(path: &Path) -> Option<Metadata> {
    platform::metadata(path).ok().filter(|metadata| metadata.kind == FileKind::File)
}

/// Some systems ignore letter case or accents' forms, forbid many signs, and keep names such as `con` for devices.
/// So a capital gets a `+` before it, all that is not plain is escaped, and an `_` comes first.
fn file_name(name: &str) -> String {
    let escape = |byte: u8| match byte {
        b'a'..=b'z' | b'0'..=b'9' | b' ' | b'-' | b'_' => char::from(byte).to_string(),
        b'A'..=b'Z' => format!("+{}", char::from(byte)),
        _ => format!("%{byte:02x}"),
    };
    format!("_{}{EXTENSION}", String::from_iter(name.bytes().map(escape)))
}

fn name_of(file: &str) -> Option<String> {
    let escaped = file.strip_prefix('_')?.strip_suffix(EXTENSION)?.replace('+', "");
    let name = percent_encoding::percent_decode_str(&escaped).decode_utf8().ok()?;
    (file_name(&name) == file).then(|| name.into())
}

impl fmt::Debug for SaveSlots {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SaveSlots").field(&self.folder()).finish()
    }
}
