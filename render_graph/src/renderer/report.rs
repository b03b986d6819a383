//! What the last frame did, and what it cost.

use std::fmt;
use std::time::Duration;

use glam::UVec2;
use patchlight_graph::{NodeRef, Place};

use super::Renderer;
use super::job::has_work;
use super::timer::Timer;
use crate::Result;
use crate::target::{BUFFER, PICTURE, TargetFormat};

/// The passes and targets of one frame. It prints as two tables.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// In the order of the plan, and then those that were culled.
    pub passes: Vec<PassReport>,
    /// In the order in which they are made. Pictures that were loaded or imported are not among them.
    pub targets: Vec<TargetReport>,
    /// The memory of all targets. It is less than the sum of theirs, since they take turns in it.
    pub bytes: u64,
}

/// One renderable in a [`Report`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PassReport {
    /// One that the frame added itself has its type in brackets.
    pub name: String,
    /// Whether it ran.
    pub outcome: Outcome,
    /// The GPU's time, if it ran while [timing](Renderer::set_timing) was on.
    pub time: Option<Duration>,
}

/// What became of a pass in one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It was drawn.
    Ran,
    /// It would have drawn what it did before, and nothing needed that again.
    Skipped,
    /// It is switched off, or nothing that is shown or exported depends on it.
    Culled,
}

/// One target in a [`Report`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TargetReport {
    /// `"node"` or `"node.port"`.
    pub name: String,
    /// In pixels. That of a buffer is zero.
    pub size: UVec2,
    /// A buffer has none.
    pub format: Option<TargetFormat>,
    /// Its memory, which is doubled if its previous frame is read.
    pub bytes: u64,
    /// Targets with one number here take turns in one texture or buffer. One with a previous frame has none.
    pub slot: Option<usize>,
    /// Whether it lasts into the next frame: it is exported, read as a previous frame, or at the edge of a still region.
    pub kept: bool,
}

impl Renderer {
    /// Turns on the timing of each pass, and returns whether this GPU can do that. Timed passes are not merged.
    pub fn set_timing(&mut self, on: bool) -> bool {
        self.timer = self.timer.take().or_else(|| Timer::new(&self.gpu)).filter(|_| on);
        self.gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY)
    }

    /// Describes the last frame that was drawn. With timing on, this waits for the GPU.
    pub fn report(&self) -> Result<Report> {
        let stage = self.last_stage()?;
        let (plan, times) = (&stage.compiled.plan, self.timer.as_ref().map(|timer| || timer.read(&self.gpu)));
        let times = times.map(|read| self.gpu.guard("the timing", read)).transpose()?.unwrap_or_default();
        let run = plan.steps().filter(|&step| has_work(step)).map(|step| PassReport {
            name: name_of(step.node()),
            outcome: if stage.skipping.runs(step) { Outcome::Ran } else { Outcome::Skipped },
            time: times.iter().find(|timed| timed.0 == step.index()).map(|timed| timed.1),
        });
        let draws = |node: &NodeRef<'_>| {
            node.node_type().outputs().iter().any(|port| [PICTURE, BUFFER].contains(&port.port_type()))
        };
        let culled = plan.culled().filter(draws).map(|node| PassReport {
            name: name_of(node),
            outcome: Outcome::Culled,
            time: None,
        });

        let targets = plan.values().filter(|value| value.place() != Place::External).map(|value| {
            let (store, node) = (stage.last(value), name_of(value.step().node()));
            let slot = if let Place::Slot(slot) = value.place() { Some(slot) } else { None };
            TargetReport {
                name: if value.output() == 0 { node } else { format!("{node}.{}", value.port().name()) },
                size: store.size(),
                format: TargetFormat::of(value),
                bytes: store.bytes() * if slot.is_some() { 1 } else { 2 },
                kept: slot.is_none() || stage.compiled.pins.contains(&value.index()),
                slot,
            }
        });
        Ok(Report {
            passes: run.chain(culled).collect(),
            targets: targets.collect(),
            bytes: stage.stores.bytes(),
        })
    }
}

fn name_of(node: NodeRef<'_>) -> String {
    node.name().map_or_else(|| format!("({})", node.node_type().name()), String::from)
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mebibytes = |bytes: u64| bytes as f64 / f64::from(1 << 20);
        let width = self.targets.iter().map(|it| &it.name).chain(self.passes.iter().map(|it| &it.name));
        let width = width.map(|name| name.chars().count()).max().unwrap_or(0);
        for PassReport { name, outcome, time } in &self.passes {
            let time = time.map(|time| format!(" in {:.3} ms", 1e3 * time.as_secs_f64())).unwrap_or_default();
            writeln!(f, "{name:width$}  {}{time}", format!("{outcome:?}").to_lowercase())?;
        }
        for TargetReport { name, size, format, bytes, slot, kept } in &self.targets {
            let what = format.map_or("buffer".into(), |format| format!("{}x{} {format:?}", size.x, size.y));
            let place = slot
                .map_or("history".into(), |slot| format!("slot {slot}{}", if *kept { ", kept" } else { "" }));
            write!(f, "\n{name:width$}  {:7.2} MiB  {what}, {place}", mebibytes(*bytes))?;
        }
        write!(f, "\n{:width$}  {:7.2} MiB in all", "", mebibytes(self.bytes))
    }
}
