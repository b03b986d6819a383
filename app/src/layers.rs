mod settings;

use std::collections::VecDeque;
use std::fmt;

pub use self::settings::{LayerSettings, LayerState};
use crate::files::suggestion;
use crate::{Error, Layer, Result};

/// The layers of one scene, from the bottom up.
///
/// Changes take effect when every layer has had this tick, update or draw, in the order that they were asked for.
/// A scene whose last layer is removed leaves the stack.
pub struct Layers<Game: 'static = ()> {
    pub(crate) settings: Vec<LayerSettings>,
    /// The one that is being called.
    pub(crate) current: usize,
    pub(crate) changes: VecDeque<Change<Game>>,
}

pub(crate) enum Change<Game: 'static> {
    Insert(String, Box<dyn Layer<Game>>, Place),
    Remove(String),
    Pop,
}

pub(crate) enum Place {
    Top,
    Above(String),
    Below(String),
}

impl<Game> Layers<Game> {
    pub(crate) fn new() -> Self {
        Self { settings: Vec::new(), current: 0, changes: VecDeque::new() }
    }

    /// Puts a layer on top. If the scene has one of this name by then, nothing happens: asking twice does no harm.
    pub fn push(&mut self, name: &str, layer: impl Layer<Game>) {
        self.changes.push_back(Change::Insert(name.into(), layer.into_box(), Place::Top));
    }

    /// Puts a layer right above the one named `other`.
    pub fn insert_above(&mut self, other: &str, name: &str, layer: impl Layer<Game>) {
        self.changes.push_back(Change::Insert(name.into(), layer.into_box(), Place::Above(other.into())));
    }

    /// Puts a layer right below the one named `other`.
    pub fn insert_below(&mut self, other: &str, name: &str, layer: impl Layer<Game>) {
        self.changes.push_back(Change::Insert(name.into(), layer.into_box(), Place::Below(other.into())));
    }

    /// Takes off the top layer, whichever layer asks.
    pub fn pop(&mut self) {
        self.changes.push_back(Change::Pop);
    }

    /// Takes out a layer that is in the scene now. Asking twice does no harm.
    pub fn remove(&mut self, name: &str) -> Result<()> {
        self.position(name).map(|_| self.changes.push_back(Change::Remove(name.into())))
    }

    /// Takes out the layer that asks.
    pub fn remove_this(&mut self) {
        self.changes.push_back(Change::Remove(self.settings[self.current].name().into()));
    }

    /// Whether a layer of this name is in the scene, or is about to enter it.
    pub fn contains(&self, name: &str) -> bool {
        let is_coming =
            |change: &Change<Game>| matches!(change, Change::Insert(coming, ..) if coming == name);
        self.has(name) || self.changes.iter().any(is_coming)
    }

    /// The settings of the layer that asks.
    pub fn this(&mut self) -> &mut LayerSettings {
        &mut self.settings[self.current]
    }

    /// The settings of any layer of the scene.
    pub fn get(&self, name: &str) -> Result<&LayerSettings> {
        self.position(name).map(|index| &self.settings[index])
    }

    /// The same, to change them: `cx.layers.get_mut("world")?.pause()`.
    pub fn get_mut(&mut self, name: &str) -> Result<&mut LayerSettings> {
        self.position(name).map(|index| &mut self.settings[index])
    }

    /// The settings of all of them, from the bottom up.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &LayerSettings> + ExactSizeIterator {
        self.settings.iter()
    }

    /// The same, to change them.
    pub fn iter_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut LayerSettings> + ExactSizeIterator {
        self.settings.iter_mut()
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.iter().any(|layer| layer.name() == name)
    }

    pub(crate) fn position(&self, name: &str) -> Result<usize> {
        self.iter().position(|layer| layer.name() == name).ok_or_else(|| {
            let hint = suggestion(name, self.iter().map(LayerSettings::name));
            Error::Invalid(format!("this scene has no layer named `{name}`{hint}"))
        })
    }

    /// The index that a new layer gets.
    pub(crate) fn make_room(&self, name: &str, place: &Place) -> Result<usize> {
        if name.is_empty() || name.contains(['.', '/']) {
            return Err(Error::Invalid(format!(
                "a layer's name is not empty, and has no `.` or `/`: `{name}`"
            )));
        }
        if self.has(name) {
            return Err(Error::Invalid(format!(
                "there is a layer named `{name}` already; pick another name"
            )));
        }
        match place {
            Place::Top => Ok(self.settings.len()),
            Place::Above(other) => Ok(self.position(other)? + 1),
            Place::Below(other) => self.position(other),
        }
    }
}

impl<Game> fmt::Debug for Layers<Game> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter().map(LayerSettings::name)).finish()
    }
}
