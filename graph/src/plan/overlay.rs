//! A transition that is the new plan with a few more reads, and so needs no compiling.

use super::diff::same_output;
use super::{NONE, ReadData};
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
        if self.removed().next().is_some() || !old.roots().all(stays_root) {
            return None;
        }
        let (mut plan, mut rewired) = (new.clone(), Vec::new());
        // The old value of each new one so far, unless its node has changed its ports.
        let mut old_values = vec![NONE; new.values.len()];
        for step in new.steps() {
            let Some(before) = self.old_step(step) else { continue };
            let same_ports = step.node().node_type() == before.node().node_type();
            if same_ports {
                for (value, was) in step.outputs().zip(before.outputs()) {
                    if was.class() > value.class() {
                        return None;
                    }
                    old_values[value.index()] = was.index;
                }
            } else if step
                .outputs()
                .any(|value| same_output(before, value).is_some_and(|was| was.class() > value.class()))
            {
                return None;
            }
            if !(same_ports && reads_alike(step, before, &old_values)) {
                rewired.push((step.index, self.overlay_reads(step, before, &mut plan)?));
            }
        }
        replace_reads(&mut plan, new, &rewired);
        Some(plan)
    }

    /// The old and the new reads of a step. The values that thereby have to last longer are moved in `plan`.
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

/// A quick proof, good for most steps, that no input is rewired.
fn reads_alike(step: Step<'_>, before: Step<'_>, old_values: &[u32]) -> bool {
    let edge = |value: u32, ends: Ends| (value, ends.input(), ends.has(Ends::DELAYED));
    let (now, before) = (step.plan.reads_of(step.index), before.plan.reads_of(before.index));
    now.len() == before.len()
        && now.iter().zip(before).all(|(now, before)| {
            edge(old_values[now.value as usize], now.ends) == edge(before.value, before.ends)
        })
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
    let (mut rewired, mut copied, mut growth) = (rewired.iter().peekable(), 0, 0);
    for (index, step) in (0..).zip(&mut plan.steps) {
        let first_read = step.first_read as usize;
        step.first_read += growth;
        if let Some((_, reads)) = rewired.next_if(|entry| entry.0 == index) {
            plan.reads.extend(&new.reads[copied..first_read]);
            plan.reads.extend(reads);
            copied = first_read + new.reads_of(index).len();
            growth = (plan.reads.len() - copied) as u32;
        }
    }
    plan.reads.extend(&new.reads[copied..]);
}
