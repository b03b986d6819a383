//! A transition that is the new plan with a few more reads, and so needs no compiling.

use super::diff::same_output;
use super::{NONE, ReadData, StepData};
use crate::shape::Ends;
use crate::{Diff, Fade, Place, Plan, Read, Step};

impl Diff<'_> {
    /// The plan of a [transition](Diff::transition) that has the new plan's steps, values, groups and waits, index
    /// for index. Its places also serve the new plan, so a domain can go on in the same storage after the blend.
    ///
    /// There is one for most edits that only add nodes and edges. There is none if a step or a root is gone, a value
    /// has narrowed, or an edge that fades out would change an order, a class, a history or a wait.
    pub fn overlay(&self) -> Option<Plan> {
        let (new, old) = (self.new, self.old);
        let stays_root = |root| self.new_step(root).is_some_and(|step| new.roots.contains(&step.index));
        if self.pairs.new_of.contains(&NONE) || !old.roots().all(stays_root) {
            return None;
        }
        let (mut plan, mut rewired) = (new.clone(), Vec::new());
        // The old value of each new one so far, unless its node has changed its ports.
        let mut old_values = vec![NONE; new.values.len()];
        for (index, (bounds, &before)) in (0..).zip(new.steps.array_windows().zip(&self.pairs.old_of)) {
            let Some(old_bounds) = old.steps.get(before as usize..).and_then(<[_]>::first_chunk) else {
                continue;
            };
            let ([now, next], [was, old_next]): (&[StepData; 2], &[StepData; 2]) = (bounds, old_bounds);
            let (step, before) = (Step { plan: new, index }, Step { plan: old, index: before });
            let same_ports = (now.node == was.node && self.pairs.is_kept[now.node as usize])
                || step.node().node_type() == before.node().node_type();
            if same_ports {
                for (value, old_value) in (now.first_value..next.first_value).zip(was.first_value..) {
                    if old.values[old_value as usize].class > new.values[value as usize].class {
                        return None;
                    }
                    old_values[value as usize] = old_value;
                }
            } else if has_narrowed(step, before) {
                return None;
            }
            let reads = &new.reads[now.first_read as usize..next.first_read as usize];
            let old_reads = &old.reads[was.first_read as usize..old_next.first_read as usize];
            if !(same_ports && reads_alike(reads, old_reads, &old_values)) {
                rewired.push((index, self.overlay_reads(step, before, &mut plan)?));
            }
        }
        replace_reads(&mut plan, new, &rewired);
        Some(plan)
    }

    /// The old and the new reads of a step. The values that thereby have to last longer are moved in `plan`.
    #[inline(never)]
    fn overlay_reads(&self, step: Step<'_>, before: Step<'_>, plan: &mut Plan) -> Option<Vec<ReadData>> {
        let (mut reads, mut has_old_reads) = (Vec::new(), false);
        for input in 0..step.node().node_type().inputs().len() {
            for (read, fade) in self.merged_reads(before, step, input) {
                if fade == Some(Fade::Out) {
                    let read = self.lingering(read, step, input)?;
                    set_apart(plan, read.value);
                    reads.push(read);
                    has_old_reads = true;
                } else {
                    reads.push(ReadData {
                        ends: read.data.ends.with(Ends::FADES_IN, fade.is_some()),
                        ..read.data
                    });
                }
            }
        }
        // An output continues the first read of its input, which may now be an old one.
        for value in step.outputs().filter(|value| has_old_reads && value.is_in_place()) {
            set_apart(plan, value.continues()?.value().index);
        }
        Some(reads)
    }

    /// An old read as one of a new step, if it fits into the new plan as that is.
    fn lingering(&self, read: Read<'_>, reader: Step<'_>, input: usize) -> Option<ReadData> {
        let source = self.new_step(read.value().step())?;
        let value = same_output(source, read.value())?;
        let group = self.new.groups.partition_point(|group| group.steps.end <= reader.index);
        let fits =
            !read.is_delayed()
                && source.index < reader.index
                && self.new.groups[group].stride.is_none()
                && value.class() == read.value().class()
                && reader.node().node_type().0.rules.iter().zip(reader.outputs()).all(|(rule, output)| {
                    !rule.widened_by.contains(&input) || output.class() >= value.class()
                })
                && source.arrival() + u64::from(source.node().node_type().0.lag) <= reader.arrival();
        let ends = Ends::new(value.output(), input).with(Ends::FADES_OUT, true);
        fits.then_some(ReadData { value: value.index, ends })
    }
}

#[cold]
fn has_narrowed(step: Step<'_>, before: Step<'_>) -> bool {
    step.outputs().any(|value| same_output(before, value).is_some_and(|was| was.class() > value.class()))
}

/// A quick proof, good for most steps, that no input is rewired.
#[inline]
fn reads_alike(now: &[ReadData], before: &[ReadData], old_values: &[u32]) -> bool {
    let is_alike = |(now, before): (&ReadData, &ReadData)| {
        old_values[now.value as usize] == before.value && now.ends.enters_like(before.ends)
    };
    now.len() == before.len() && now.iter().zip(before).all(is_alike)
}

/// Gives a value a place that no other one uses, unless it is known to have one.
fn set_apart(plan: &mut Plan, index: u32) {
    let value = &mut plan.values[index as usize];
    match Place::unpack(value.place) {
        Place::External => {}
        Place::History(history) if plan.histories[history] == index => {}
        _ => {
            value.place = Place::Slot(plan.slots.len()).pack();
            plan.slots.push(value.class);
        }
    }
}

/// Gives `plan` the reads of `new`, but for the steps in `rewired`, which rise.
fn replace_reads(plan: &mut Plan, new: &Plan, rewired: &[(u32, Vec<ReadData>)]) {
    plan.reads.clear();
    let (mut copied, mut shifted, mut growth) = (0, 0, 0);
    for &(step, ref reads) in rewired {
        let (first_read, next) = (new.steps[step as usize].first_read as usize, step as usize + 1);
        plan.steps[shifted..next].iter_mut().for_each(|step| step.first_read += growth);
        plan.reads.extend(&new.reads[copied..first_read]);
        plan.reads.extend(reads);
        (copied, shifted) = (first_read + new.reads_of(step).len(), next);
        growth = (plan.reads.len() - copied) as u32;
    }
    plan.steps[shifted..].iter_mut().for_each(|step| step.first_read += growth);
    plan.reads.extend(&new.reads[copied..]);
}
