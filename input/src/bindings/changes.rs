use super::{Bindings, Entry};
use crate::Input;

/// What one [`Bindings::store_overrides`] changed, for the other contexts to follow.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    chosen: Vec<Entry>,
    /// Those that went back to their defaults.
    reset: Vec<Entry>,
}

impl Bindings {
    /// Takes in what [`Input::save_overrides`] would write, for [`Input::apply_overrides`], and says what was new.
    ///
    /// A choice that was made for an action of one type is not applied to that of another type with the same name.
    pub fn store_overrides(&mut self, input: &Input) -> Changes {
        let mut changes = Changes::default();
        for (entry, is_default, _) in input.entries().filter(|&(_, _, touched)| touched) {
            let old = self.entries.iter().rfind(|old| old.is_like(&entry));
            if old.map_or(is_default, |old| old.list == entry.list) {
                continue;
            }
            self.entries.retain(|old| !old.is_like(&entry));
            if is_default {
                changes.reset.push(entry);
            } else {
                self.entries.push(entry.clone());
                changes.chosen.push(entry);
            }
        }
        changes
    }
}

impl Changes {
    /// Makes the same changes in a context. Its other choices stay as they are.
    pub fn apply_to(&self, input: &mut Input) {
        self.reset.iter().for_each(|entry| input.controls_of(entry.player).unchoose(entry));
        self.chosen.iter().for_each(|entry| input.controls_of(entry.player).choose(entry));
    }
}
