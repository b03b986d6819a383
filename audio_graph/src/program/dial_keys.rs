//! Lists the dials that commands can name.

use super::Program;
use super::builder::Builder;
use crate::handles::Key;
use crate::unit::Unit;

impl Builder<'_> {
    /// Names lie all over the heap. In a loop of their own, the waits for them overlap.
    pub fn add_dial_keys(&mut self) {
        let Program { scope, steps, dial_keys, .. } = &mut self.program;
        let scope = Key::of(scope.as_deref().unwrap_or(""));
        let mut names = Vec::with_capacity(steps.len());
        for ((step, unit), layout) in self.blueprint.plan.steps().zip(&self.blueprint.units).zip(&*steps) {
            match unit {
                Unit::Param(_) => names.extend(step.node().name().zip(layout.part)),
                Unit::BeatLength => dial_keys.extend(layout.part.map(|dial| (Key::TEMPO, dial))),
                _ => {}
            }
        }
        dial_keys.extend(names.into_iter().map(|(name, dial)| (scope.then(name), dial)));
        dial_keys.sort_unstable_by_key(|entry| entry.0);
    }
}
