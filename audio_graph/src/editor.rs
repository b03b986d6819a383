//! Builds the least that takes the engine from the running patch to a new one without a click.

use std::sync::Arc;

use patchlight_graph::Diff;

use crate::Result;
use crate::engine::{Change, Stage};
use crate::machine::Machine;
use crate::program::{Blueprint, Carry, Detours, Fading, Lineage, Program};

/// What the engine will be running once it has taken every edit so far.
#[derive(Clone)]
pub(crate) struct Editor {
    /// Its numbers may be newer than those of `program`, whose steps it shares.
    pub blueprint: Arc<Blueprint>,
    pub program: Arc<Program>,
}

impl Editor {
    /// `fade` is in frames. Unless the taps are the same, even an unchanged patch needs a new machine.
    pub fn change_to(&mut self, new: Arc<Blueprint>, fade: u64, same_taps: bool) -> Result<Change> {
        let mut change =
            Change { stages: Vec::new(), arrival: 0, retargets: Vec::new(), fade, taps: Vec::new() };
        let diff = new.plan.diff(&self.blueprint.plan);
        let lineage = Lineage::of(&diff, &new, &self.blueprint);
        if same_taps && lineage.same_shape {
            change.retargets = lineage.retargets(&self.program, &new, &self.blueprint);
        } else if let Some(stage) = self.detour(&new, &diff, &lineage)? {
            self.program = stage.machine.program().clone();
            change.retargets = lineage.retargets(&self.program, &new, &self.blueprint);
            change.stages.push(stage);
        } else {
            let last = Program::build(&new, self.program.rate, None)?;
            if !self.blend(&mut change, &last)? {
                self.swap(&mut change, &last)?;
            }
            self.program = last;
        }
        self.blueprint = new;
        Ok(change)
    }

    /// A blend that the new machine does by itself. Most edits that remove no node have one.
    fn detour(&self, new: &Arc<Blueprint>, diff: &Diff<'_>, lineage: &Lineage) -> Result<Option<Stage>> {
        let Some(detours) = diff.overlay().and_then(|overlay| Detours::find(new, overlay, lineage)) else {
            return Ok(None);
        };
        let (program, carry) = Program::with_detours(new, &detours, &self.program, lineage)?;
        Ok((!carry.rough).then(|| stage((&program, carry))))
    }

    /// Runs old and new as one, and crossfades the inputs that differ. Returns whether that can be done.
    fn blend(&self, change: &mut Change, last: &Arc<Program>) -> Result<bool> {
        let Some(blend) = Lineage::blend(&last.blueprint, &self.blueprint) else { return Ok(false) };
        let middle = Program::build(&blend.blueprint, last.rate, Some(&Fading::of_blend(&blend.from_old)))?;
        let carries = [
            Carry::between(&middle, &self.program, &blend.from_old),
            Carry::between(last, &middle, &blend.to_new),
        ];
        if carries.iter().any(|carry| carry.rough) {
            return Ok(false);
        }
        change.retargets = blend.from_old.retargets(&middle, &blend.blueprint, &self.blueprint);
        change.stages = [&middle, last].into_iter().zip(carries).map(stage).collect();
        Ok(true)
    }

    /// Fades out the inputs that differ, swaps, and fades them in.
    fn swap(&self, change: &mut Change, last: &Arc<Program>) -> Result<()> {
        let (old, new) = (&self.blueprint, &last.blueprint);
        let (lineage, (out, back)) = (&Lineage::between(new, old), Fading::of_swap(new, old));
        let (out, back) =
            (Program::build(old, last.rate, Some(&out))?, Program::build(new, last.rate, Some(&back))?);
        let carries = [
            Carry::between(&out, &self.program, &Lineage::between(old, old)),
            Carry::between(&back, &out, lineage),
            Carry::between(last, &back, &Lineage::between(new, new)),
        ];
        (change.arrival, change.retargets) = (1, lineage.retargets(&back, new, old));
        change.stages = [&out, &back, last].into_iter().zip(carries).map(stage).collect();
        Ok(())
    }
}

fn stage((program, carry): (&Arc<Program>, Carry)) -> Stage {
    Stage { machine: Machine::new(program, &carry), carry }
}
