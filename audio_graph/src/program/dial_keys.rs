//! Lists the dials that commands can name.

use super::{Carry, Lineage, Program};
use crate::handles::Key;
use crate::unit::Unit;

impl Program {
    pub(super) fn list_dial_keys(&mut self) {
        self.dial_keys = self.sorted_keys(0..self.steps.len());
    }

    /// The same, where the dials that carry on those of `old` take their keys from it, hashed and sorted as they are.
    pub(super) fn inherit_dial_keys(&mut self, old: &Self, carry: &Carry, lineage: &Lineage) {
        let mut successors = vec![None; old.dials.len()];
        for &(from, to) in &carry.dials {
            successors[from as usize] = Some(to);
        }
        let added = self.sorted_keys((0..self.steps.len()).filter(|&step| lineage.old_step[step].is_none()));
        let mut keys = Vec::with_capacity(old.dial_keys.len() + added.len());
        let mut added = &added[..];
        for &(key, dial) in &old.dial_keys {
            while let [first, rest @ ..] = added
                && first.0 < key
            {
                keys.push(*first);
                added = rest;
            }
            if let Some(dial) = successors[dial as usize] {
                keys.push((key, dial));
            }
        }
        keys.extend(added);
        self.dial_keys = keys;
    }

    fn sorted_keys(&self, steps: impl Iterator<Item = usize>) -> Vec<(Key, u32)> {
        let scope = Key::of(self.scope.as_deref().unwrap_or(""));
        let entry = |step: usize| {
            let key = match self.blueprint.units[step] {
                Unit::Param(_) => scope.then(self.blueprint.plan.step(step).node().name()?),
                Unit::BeatLength => Key::TEMPO,
                _ => return None,
            };
            Some((key, self.steps[step].part?))
        };
        let mut keys: Vec<_> = steps.filter_map(entry).collect();
        keys.sort_unstable_by_key(|entry| entry.0);
        keys
    }
}
