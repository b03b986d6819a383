//! Adds up what a plan needs on the GPU. No device says how much memory it has, so there is one limit for all.

use glam::UVec2;
use patchlight_graph::{Place, Step};

use super::{Compiled, Stack};
use crate::budget::Budget;
use crate::pass::{Overlay, Work};
use crate::target::Holding;
use crate::{Error, ErrorKind, Result};

/// Enough for 32 targets of 8K at once.
pub(super) const MEMORY_LIMIT: u64 = 8 << 30;

/// A check knows no size. What is too much even in a window this small is refused.
pub(super) const SMALL_WINDOW: UVec2 = UVec2::new(640, 360);

impl Compiled {
    /// Refuses a plan whose targets, previous frames, buffers and arrays are too large together, in a frame of `size`.
    pub fn check_memory(&self, stack: &Stack<'_, '_>, size: UVec2) -> Result<()> {
        let mut budget = Budget::new("the frame's targets and buffers", MEMORY_LIMIT);
        let mut is_counted = vec![false; self.plan.slots().len()];
        let mut is_history_counted = vec![false; self.plan.histories().count()];
        let mut counted_scratch = Vec::new();
        for step in self.plan.steps() {
            let mut bytes = self.array_bytes(stack, step);
            if let Some(class) = Overlay::class(step)
                && self.entry(stack, step).is_some_and(|entry| entry.declaration().work == Work::Draws)
                && !counted_scratch.contains(&class)
            {
                counted_scratch.push(class);
                bytes = bytes.saturating_add(Holding::of(class).bytes(size).saturating_mul(2));
            }
            for value in step.outputs() {
                let (is_counted, copies) = match value.place() {
                    Place::Slot(slot) => (&mut is_counted[slot], 1),
                    Place::History(history) => (&mut is_history_counted[history], 2),
                    Place::External => continue,
                };
                if !std::mem::replace(is_counted, true) {
                    bytes =
                        bytes.saturating_add(Holding::of(value.class()).bytes(size).saturating_mul(copies));
                }
            }
            budget.spend(bytes).map_err(|why| {
                let message = format!("{}, in a frame of {}x{}: {why}", step.node(), size.x, size.y);
                Error::new(ErrorKind::Limit, message).or_at(step.node().location())
            })?;
        }
        Ok(())
    }

    /// Each pass has its own copy of its arrays, such as a grade's table.
    fn array_bytes(&self, stack: &Stack<'_, '_>, step: Step<'_>) -> u64 {
        let Some(code) = self.entry(stack, step).and_then(|entry| entry.0.wgsl()) else { return 0 };
        let stride = |name: &str| Some(code.program.as_ref()?.layout(name)?.stride as u64);
        let sizes =
            code.arrays.iter().map(|array| array.contents.count as u64 * stride(&array.name).unwrap_or(0));
        sizes.fold(0, u64::saturating_add)
    }
}
