//! An action's bindings in one context: the game's defaults, and what the player has chosen in their place.

use crate::{Axis, Chord};

/// A chord or an axis.
pub(crate) trait Binding: Clone + PartialEq {
    fn is_for_pad(&self) -> bool;
}

impl Binding for Chord {
    fn is_for_pad(&self) -> bool {
        self.buttons().any(|button| button.is_on_pad())
    }
}

impl Binding for Axis {
    fn is_for_pad(&self) -> bool {
        self.is_on_pad()
    }
}

/// An action's chords, or its axes.
#[derive(Clone, Debug)]
pub(crate) struct Choice<T> {
    /// Those in force.
    pub(crate) live: Vec<T>,
    /// The game's, once the player has chosen any. Until then, they are the live ones.
    defaults: Option<Vec<T>>,
    /// A choice from another context or from a file, which leaves the defaults that it did not know of in force.
    shared: Option<Vec<T>>,
    /// The defaults that such a choice was made in place of.
    replaced_elsewhere: Vec<T>,
    /// Whether the player ever chose, so that a saved file may have an entry to take out.
    pub(crate) touched: bool,
}

impl<T: Binding> Choice<T> {
    /// Says whether it has come into force, in which case it is the last of the live ones.
    pub(super) fn add_default(&mut self, item: &T) -> bool {
        let in_force = self.defaults.is_none();
        let list = self.defaults.as_mut().unwrap_or(&mut self.live);
        let is_new = !list.contains(item);
        list.extend(is_new.then(|| item.clone()));
        in_force && is_new
    }

    /// Takes a choice in, and gives the bindings to bring into force. With no `replaced`, it replaces every default.
    pub(super) fn choose(&mut self, chosen: Vec<T>, replaced: Option<&[T]>) -> Vec<T> {
        self.touched = true;
        self.defaults.get_or_insert_with(|| self.live.clone());
        self.shared = replaced.map(|_| chosen.clone());
        if let Some(replaced) = replaced {
            self.replaced_elsewhere = replaced.into();
        }
        self.merged().unwrap_or(chosen)
    }

    /// A shared choice, with the defaults that it leaves in force. Menus go by slots, so each default's slot stays with
    /// its device.
    pub(super) fn merged(&self) -> Option<Vec<T>> {
        let (chosen, defaults, replaced) =
            (self.shared.as_ref()?, self.defaults.as_ref()?, &self.replaced_elsewhere);
        let stays = |default: &T| {
            let is_alike = |other: &T| other.is_for_pad() == default.is_for_pad();
            // If this context has other defaults for a device than the chooser had, the choice stands for them all.
            let has_same_defaults = defaults.iter().any(|own| is_alike(own) && replaced.contains(own));
            let is_other_device = !chosen.iter().chain(replaced).any(is_alike);
            !replaced.contains(default) && !chosen.contains(default) && (has_same_defaults || is_other_device)
        };
        if defaults == replaced {
            return Some(chosen.clone());
        }
        let (mut merged, mut unplaced) = (Vec::new(), chosen.clone());
        for default in defaults {
            let can_stand_in =
                |item: &T| item.is_for_pad() == default.is_for_pad() && !defaults.contains(item);
            let itself = unplaced.iter().position(|item| item == default);
            if stays(default) {
                merged.push(default.clone());
            } else if let Some(index) = itself.or_else(|| unplaced.iter().position(can_stand_in)) {
                merged.push(unplaced.remove(index));
            }
        }
        merged.append(&mut unplaced);
        Some(merged)
    }

    /// Forgets the choice, and gives the defaults to bring into force if there was one.
    pub(super) fn reset(&mut self) -> Option<Vec<T>> {
        self.shared = None;
        self.replaced_elsewhere.clear();
        self.defaults.take()
    }

    /// Every default, here or elsewhere, that the live bindings are known to stand for.
    pub(crate) fn replaced(&self) -> Vec<T> {
        let own = self.defaults.as_ref().unwrap_or(&self.live);
        own.iter().chain(self.replaced_elsewhere.iter().filter(|item| !own.contains(item))).cloned().collect()
    }

    pub(crate) fn was_never_bound(&self) -> bool {
        self.live.is_empty() && !self.touched
    }

    pub(crate) fn is_default(&self) -> bool {
        self.defaults.as_ref().is_none_or(|defaults| *defaults == self.live)
    }
}

impl<T> Default for Choice<T> {
    fn default() -> Self {
        Self {
            live: Vec::new(),
            defaults: None,
            shared: None,
            replaced_elsewhere: Vec::new(),
            touched: false,
        }
    }
}
