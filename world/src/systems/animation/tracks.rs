use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

use super::Track;

/// An entity's tracks, in the order of their names: the component `tracks`. It is used as a map is.
// A `BTreeMap` would put 2 KiB between one entity's track and the next, and a tick would mostly wait for memory.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tracks(SmallVec<[(String, Track); 1]>);

impl Tracks {
    fn search(&self, name: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(own, _)| own.as_str().cmp(name))
    }

    /// The track of a name.
    pub fn get(&self, name: &str) -> Option<&Track> {
        self.search(name).ok().map(|index| &self.0[index].1)
    }

    /// The same, to change.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut Track> {
        self.search(name).ok().map(|index| &mut self.0[index].1)
    }

    /// Whether there is one of this name.
    pub fn contains_key(&self, name: &str) -> bool {
        self.search(name).is_ok()
    }

    /// Adds one, and gives the one of that name that it replaces.
    pub fn insert(&mut self, name: String, track: Track) -> Option<Track> {
        match self.search(&name) {
            Ok(index) => Some(std::mem::replace(&mut self.0[index].1, track)),
            Err(index) => {
                self.0.insert(index, (name, track));
                None
            }
        }
    }

    /// Takes one out, which leaves its field as it is.
    pub fn remove(&mut self, name: &str) -> Option<Track> {
        self.search(name).ok().map(|index| self.0.remove(index).1)
    }

    /// Takes all out.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// How many there are, playing or not.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each with its name.
    pub fn iter(&self) -> impl Iterator<Item = (&String, &Track)> {
        self.0.iter().map(|(name, track)| (name, track))
    }

    /// The same, to change.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&String, &mut Track)> {
        self.0.iter_mut().map(|(name, track)| (&*name, track))
    }

    /// Each without its name.
    pub fn values(&self) -> impl Iterator<Item = &Track> {
        self.0.iter().map(|(_, track)| track)
    }

    /// The same, to change.
    #[inline]
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Track> {
        self.0.iter_mut().map(|(_, track)| track)
    }
}

/// # Panics
///
/// If there is none of that name.
impl std::ops::Index<&str> for Tracks {
    type Output = Track;

    fn index(&self, name: &str) -> &Track {
        self.get(name).expect("there is a track of that name")
    }
}

impl Serialize for Tracks {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Tracks {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(BTreeMap::deserialize(deserializer)?.into_iter().collect()))
    }
}
