//! Reaching into values, and laying one over another.

use patchlight_files::suggestion;

use super::{Entries, Kind, Origin, Value};
use crate::{Error, Result};

impl Value {
    /// The part at a path of [keys](Self::keys), such as `position.x`. An empty path gives all of it.
    pub fn get(&self, path: &str) -> Option<Self> {
        self.require(path).ok()
    }

    pub(crate) fn require(&self, path: &str) -> Result<Self> {
        if path.is_empty() {
            return Ok(self.clone());
        } else if let Kind::Vector(vector) = &self.kind
            && let Some(axis) = vector.axis(path)
        {
            return Ok(Kind::Number(vector[axis]).into());
        }
        let (key, rest) = path.split_once('.').unwrap_or((path, ""));
        let found = match (&self.kind, key) {
            (Kind::Table(entries) | Kind::Choice(entries), _) => entries.get(key),
            (Kind::List(items), _) => key.parse().ok().and_then(|index: usize| items.get(index)),
            (Kind::Rare(rare), _) => return Self::simplified(rare).require(path),
            _ => None,
        };
        found.ok_or_else(|| self.lacks(key))?.require(rest)
    }

    /// The part under these keys of tables, with no copy.
    pub(crate) fn at(&self, keys: &[impl AsRef<str>]) -> Option<&Self> {
        keys.iter().try_fold(self, |value, key| value.entries()?.get(key.as_ref()))
    }

    pub(crate) fn at_mut(&mut self, keys: &[impl AsRef<str>]) -> Option<&mut Self> {
        keys.iter().try_fold(self, |value, key| value.entries_mut()?.get_mut(key.as_ref()))
    }

    fn lacks(&self, key: &str) -> Error {
        Error::new(format!("there is no `{key}` in {}{}", self.sort(), suggestion(key, self.keys())))
    }

    /// Replaces the part at a path. Tables are made on the way.
    pub(crate) fn set(&mut self, path: &str, value: Self) -> Result<()> {
        const DEEPEST: usize = 32;
        if let (Kind::Vector(vector), Some(part)) = (&mut self.kind, value.as_number())
            && let Some(axis) = vector.axis(path)
        {
            vector[axis] = part;
            return Ok(());
        }
        if path.split('.').count() > DEEPEST {
            return Err(Error::new(format!("a field's path has {DEEPEST} parts at most")));
        }
        let mut place = self;
        for key in path.split('.').filter(|_| !path.is_empty()) {
            place.open_for(key);
            if matches!(place.kind, Kind::Nothing) {
                *place = Self { kind: Kind::Table(Entries::new()), origin: value.origin.clone() };
            }
            let index = key.parse::<usize>().ok().filter(|_| matches!(place.kind, Kind::List(_)));
            let lack = place.entries().is_none().then(|| place.lacks(key));
            place = match &mut place.kind {
                Kind::Table(entries) | Kind::Choice(entries) => Some(entries.entry(key.into()).or_default()),
                Kind::List(items) => index.and_then(|index| items.get_mut(index)),
                _ => None,
            }
            .ok_or_else(|| lack.unwrap_or_else(|| Error::new(path)))?;
        }
        *place = value;
        Ok(())
    }

    /// Makes it ready to have the part `key` changed.
    fn open_for(&mut self, key: &str) {
        match &mut self.kind {
            Kind::Vector(vector) if key.parse::<usize>().is_ok() => self.kind = Kind::List(vector.items()),
            Kind::Vector(vector) => {
                self.kind =
                    Kind::Table(vector.axes().iter().map(|&axis| axis.into()).zip(vector.items()).collect());
            }
            Kind::Choice(entries) if !entries.contains_key(key) => entries.clear(),
            _ => {}
        }
    }

    /// Tables are merged key by key, and anything else is replaced.
    pub(crate) fn merge(&mut self, over: &Self) {
        if let Some(key) = over.entries().and_then(|entries| entries.keys().next()) {
            self.open_for(key);
        }
        match (&mut self.kind, over.entries()) {
            (Kind::Table(entries) | Kind::Choice(entries), Some(parts)) => {
                parts.iter().for_each(|(key, part)| entries.entry(key.clone()).or_default().merge(part));
                if !matches!(self.origin, Origin::Numbered) {
                    self.origin = over.origin.clone();
                }
            }
            _ => *self = over.clone(),
        }
    }

    /// Makes the changes from `old` to `new`, except where it has left `old` or `is_pinned` says so of a path.
    pub(crate) fn follow(&mut self, old: &Self, new: &Self, path: &str, is_pinned: &impl Fn(&str) -> bool) {
        if old == new || is_pinned(path) {
            return;
        }
        let mut tags = self.entries().into_iter().flatten().filter(|(_, part)| part.is_tag());
        let is_one_variant = tags.all(|(key, tag)| [old, new].iter().all(|it| it.at(&[key]) == Some(tag)));
        match (&mut self.kind, &old.kind, &new.kind) {
            (Kind::Table(live), Kind::Table(old), Kind::Table(new)) if is_one_variant => {
                let inner = |key: &str| format!("{path}.{key}");
                live.retain(|key, live| {
                    new.contains_key(key) || old.get(key) != Some(live) || is_pinned(&inner(key))
                });
                for (key, new) in new {
                    match (live.get_mut(key), old.get(key)) {
                        (Some(live), Some(old)) => live.follow(old, new, &inner(key), is_pinned),
                        (None, None) => drop(live.insert(key.clone(), new.clone())),
                        _ => {}
                    }
                }
            }
            (Kind::Vector(live), Kind::Vector(old), Kind::Vector(new))
                if [old.len(), new.len()] == [live.len(); 2] =>
            {
                for (axis, key) in live.axes().iter().enumerate() {
                    let is_pinned =
                        is_pinned(&format!("{path}.{key}")) || is_pinned(&format!("{path}.{axis}"));
                    if live[axis] == old[axis] && !is_pinned {
                        live[axis] = new[axis];
                    }
                }
            }
            _ => {
                if self == old {
                    *self = new.clone();
                }
            }
        }
    }
}
