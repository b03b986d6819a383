//! Lists the dials that commands can name.

use super::builder::Builder;
use super::{Lineage, Program};
use crate::handles::Key;
use crate::unit::Unit;

impl Builder<'_> {
    /// The parameters that carry on those of an `old` program take their keys from that, hashed and sorted as they are.
    pub fn add_dial_keys(&mut self, old: Option<(&Program, &Lineage)>) {
        let Program { scope, steps, dial_keys, .. } = &mut self.program;
        let scope = Key::of(scope.as_deref().unwrap_or(""));
        let mut successors = vec![None; old.map_or(0, |(old, _)| old.dials.len())];
        let mut fresh = Vec::new();
        for (step, (unit, layout)) in self.blueprint.units.iter().zip(&*steps).enumerate() {
            let (Unit::Param(_) | Unit::BeatLength, Some(dial)) = (unit, layout.part) else { continue };
            if let Some(old_dial) = old.and_then(|(old, lineage)| old.steps[lineage.old_step[step]?].part) {
                successors[old_dial as usize] = Some(dial);
            } else if matches!(unit, Unit::BeatLength) {
                fresh.push((Key::TEMPO, dial));
            } else if let Some(name) = self.blueprint.plan.step(step).node().name() {
                fresh.push((scope.then(name), dial));
            }
        }
        fresh.sort_unstable_by_key(|entry| entry.0);
        let mut fresh = fresh.into_iter().peekable();
        for &(key, old_dial) in old.map_or(&[][..], |(old, _)| &old.dial_keys) {
            while let Some(entry) = fresh.next_if(|entry| entry.0 < key) {
                dial_keys.push(entry);
            }
            if let Some(dial) = successors[old_dial as usize] {
                dial_keys.push((key, dial));
            }
        }
        dial_keys.extend(fresh);
    }
}
