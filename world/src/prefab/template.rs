//! A prefab with its nested prefabs and its overrides worked in.

use indexmap::IndexMap;
use smol_str::SmolStr;

use super::Components;
use crate::world::Name;
use crate::{EntityState, Error, Link, Result};

#[derive(Default)]
pub(crate) struct Template {
    /// By their paths from the root, whose own is empty. Parents come first.
    pub parts: IndexMap<String, Part>,
    pub singletons: Components,
    /// The paths that the links in its values stand for.
    pub links: Vec<String>,
    /// The bytes of its parts and links, with those that it shares.
    pub size: usize,
}

#[derive(Clone, Default)]
pub(crate) struct Part {
    pub name: Name,
    /// What it goes by among its siblings, if there is something that lasts longer than its key.
    pub id: Option<SmolStr>,
    pub state: EntityState,
    /// Tell the template to [weigh](Template::weigh) it after a change.
    pub components: Components,
    /// With its path and its name.
    size: usize,
}

pub(super) fn join(above: &str, below: &str) -> String {
    if above.is_empty() || below.is_empty() { [above, below].concat() } else { format!("{above}/{below}") }
}

pub(super) fn parent_of(path: &str) -> Option<&str> {
    (!path.is_empty()).then(|| path.rsplit_once('/').map_or("", |(above, _)| above))
}

impl Template {
    const LARGEST: usize = 100_000;
    /// The bytes that are enough for an entity with several of the built-in components.
    pub const PART_SIZE: usize = 16 << 10;

    pub fn named(name: &str) -> Self {
        Self {
            parts: [(String::new(), Part { name: name.into(), ..Part::default() })].into(),
            ..Self::default()
        }
    }

    pub fn add(&mut self, path: &str, name: &str) -> Result<()> {
        self.make_room(1, 0, 0)?;
        self.parts.entry(path.into()).or_insert_with(|| Part { name: name.into(), ..Part::default() });
        Ok(())
    }

    /// Refuses to grow by so much, if that would take it beyond a limit.
    pub fn make_room(&self, parts: usize, links: usize, bytes: usize) -> Result<()> {
        const MEBIBYTES: usize = 64;
        let parts = self.parts.len().saturating_add(parts);
        if parts.max((self.links.len() + links) / 10) > Self::LARGEST {
            Err(Error::new(format!("a prefab has {} entities at most", Self::LARGEST)))
        } else if self.size.saturating_add(bytes) > (MEBIBYTES << 20) + parts * Self::PART_SIZE {
            Err(Error::new(format!(
                "a prefab takes {MEBIBYTES} MiB of memory at most, and {} KiB more for each entity",
                Self::PART_SIZE >> 10
            )))
        } else {
            Ok(())
        }
    }

    /// Counts a part that has been added or changed, and gives its size.
    pub fn weigh(&mut self, path: &str) -> Result<usize> {
        let part = &mut self.parts[path];
        let size = path.len() + part.name.as_str().len() + part.components.size();
        self.size = self.size + size - std::mem::replace(&mut part.size, size);
        self.make_room(0, 0, 0).map(|()| size)
    }

    pub fn link(&mut self, path: &str) -> hecs::Entity {
        self.size += path.len();
        self.links.push(path.into());
        Link::stand_in(self.links.len() - 1)
    }

    /// Takes away what is under a part, and perhaps the part too.
    pub fn remove(&mut self, path: &str, with_itself: bool) {
        let prefix = format!("{path}/");
        self.parts.retain(|other, part| {
            let goes = other.starts_with(&prefix) || with_itself && other == path;
            self.size -= if goes { part.size } else { 0 };
            !goes
        });
    }

    /// Makes the part at `path` an instance of another, which keeps its name. It gives the bytes that it has copied.
    pub fn include(&mut self, path: &str, nested: &Self) -> Result<usize> {
        let names = (nested.parts.len() + nested.links.len()).saturating_mul(path.len() + 1);
        self.make_room(nested.parts.len() - 1, nested.links.len(), nested.size.saturating_add(names))?;
        let offset = self.links.len();
        let mut copied = nested.singletons.size();
        for link in &nested.links {
            self.link(&join(path, link));
            copied += size_of::<String>() + path.len() + link.len();
        }
        let shift = |link: hecs::Entity| Some(Link::stand_in(link.id() as usize + offset));
        let moved = |components: &Components| components.relinked(|value| value.relinked(shift));
        let may_move = offset > 0 && !nested.links.is_empty();
        for (inner, part) in &nested.parts {
            let joined = join(path, inner);
            copied += size_of::<(String, Part)>()
                + 8 * part.components.iter().len()
                + joined.len()
                + part.name.as_str().len();
            let own = self.parts.entry(joined).or_insert_with(|| Part {
                name: part.name.clone(),
                id: part.id.clone(),
                ..Part::default()
            });
            own.state = part.state;
            own.components = part.components.clone();
            if may_move && part.components.iter().any(|it| it.has_links) {
                own.components = moved(&part.components);
                copied += part.size;
            }
            let size = part.size + path.len();
            self.size = self.size + size - std::mem::replace(&mut own.size, size);
        }
        moved(&nested.singletons)
            .iter()
            .for_each(|it| self.singletons.insert(&it.component, it.value.clone()));
        Ok(copied)
    }
}
