//! A prefab with its nested prefabs and its overrides worked in.

use indexmap::IndexMap;

use crate::value::Entries;
use crate::{EntityState, Error, Link, Result};

#[derive(Default)]
pub(crate) struct Template {
    /// By their paths from the root, whose own is empty. Parents come first.
    pub parts: IndexMap<String, Part>,
    pub singletons: Entries,
    /// The paths that the links in its values stand for.
    pub links: Vec<String>,
}

#[derive(Clone, Default)]
pub(crate) struct Part {
    pub name: String,
    pub state: EntityState,
    pub components: Entries,
}

pub(super) fn join(above: &str, below: &str) -> String {
    if above.is_empty() || below.is_empty() { [above, below].concat() } else { format!("{above}/{below}") }
}

pub(super) fn parent_of(path: &str) -> Option<&str> {
    (!path.is_empty()).then(|| path.rsplit_once('/').map_or("", |(above, _)| above))
}

impl Template {
    const LARGEST: usize = 100_000;

    pub fn named(name: &str) -> Self {
        Self {
            parts: [(String::new(), Part { name: name.into(), ..Part::default() })].into(),
            ..Self::default()
        }
    }

    pub fn add(&mut self, path: &str, name: &str) -> Result<()> {
        self.make_room(1, 0)?;
        self.parts.entry(path.into()).or_insert_with(|| Part { name: name.into(), ..Part::default() });
        Ok(())
    }

    fn make_room(&self, parts: usize, links: usize) -> Result<()> {
        match (self.parts.len() + parts).max((self.links.len() + links) / 10) > Self::LARGEST {
            true => Err(Error::new(format!("a prefab has {} entities at most", Self::LARGEST))),
            false => Ok(()),
        }
    }

    pub fn link(&mut self, path: &str) -> hecs::Entity {
        self.links.push(path.into());
        Link::stand_in(self.links.len() - 1)
    }

    pub fn remove_under(&mut self, path: &str) {
        let prefix = format!("{path}/");
        self.parts.retain(|other, _| !other.starts_with(&prefix));
    }

    /// Makes the part at `path` an instance of another, which keeps its name.
    pub fn include(&mut self, path: &str, nested: &Self) -> Result<()> {
        self.make_room(nested.parts.len() - 1, nested.links.len())?;
        let offset = self.links.len();
        self.links.extend(nested.links.iter().map(|link| join(path, link)));
        let moved = |entries: &Entries| -> Entries {
            let shift = |link: hecs::Entity| Some(Link::stand_in(link.id() as usize + offset));
            entries.iter().map(|(name, value)| (name.clone(), value.relinked(shift))).collect()
        };
        for (inner, part) in &nested.parts {
            let own = self
                .parts
                .entry(join(path, inner))
                .or_insert_with(|| Part { name: part.name.clone(), ..Part::default() });
            (own.state, own.components) = (part.state, moved(&part.components));
        }
        self.singletons.extend(moved(&nested.singletons));
        Ok(())
    }
}
