//! Which tasks have to run, by the plan's two sweeps.
//!
//! The backward sweep finds what cannot be heard behind a gain that rests at zero. The forward sweep finds what
//! would only write the same steady values again, and takes it off the list.

use patchlight_graph::{Read, Step, Sweeps};

use super::Machine;
use crate::program::{BLOCK, Program, Task};

/// Tasks are retired this often, in frames. They are woken at once.
const REVIEW_PERIOD: u64 = 8 * BLOCK as u64;

pub(super) struct Agenda {
    sweeps: Sweeps,
    pub tasks: Vec<u32>,
    /// By step.
    pub heard: Vec<bool>,
    /// Something may have to wake.
    pub stale: bool,
    /// The period of the last review.
    period: u64,
    /// The first frame without detours. They run on to the end of a block, which is cheaper than cutting it in two.
    pub fade_end: u64,
    /// Whether the last review was before that frame. There is no answer before the first.
    fading: Option<bool>,
}

impl Agenda {
    pub fn new(program: &Program) -> Self {
        Self {
            sweeps: Sweeps::new(&program.blueprint.plan),
            tasks: (0..(program.tasks.len() - program.detours.len()) as u32).collect(),
            heard: vec![true; program.steps.len() + 1],
            stale: true,
            period: 0,
            fade_end: 0,
            fading: None,
        }
    }
}

impl Machine {
    pub(super) fn review(&mut self, now: u64) {
        let Agenda { sweeps, tasks, heard, stale, period, fade_end, fading } = &mut self.agenda;
        let is_fading = self.program.overlay.is_some() && now < *fade_end;
        let was_fading = fading.replace(is_fading);
        *stale |= was_fading != Some(is_fading);
        if !std::mem::take(stale) & (std::mem::replace(period, now / REVIEW_PERIOD) == *period) {
            return;
        }
        let program = &*self.program;
        let plan = program.overlay.as_deref().filter(|_| is_fading).unwrap_or(&program.blueprint.plan);

        let is_muted = |dial: u32| self.dials[dial as usize].resting(now) == Some(0.0);
        heard.fill(true);
        if !program.in_voice() && program.mutes.iter().any(|&dial| is_muted(dial)) {
            let wants = |step: Step<'_>, read: Read<'_>| {
                program.steps[step.index()].mute.is_none_or(|(input, dial)| {
                    let input = usize::from(input);
                    read.input() == input
                        || !is_muted(dial)
                        || step.reads_at(input).any(|read| read.fade().is_some())
                })
            };
            sweeps.backward_with(plan, |step| program.steps[step.index()].insists, wants);
            plan.steps().for_each(|step| heard[step.index()] = sweeps.is_needed(step));
        }

        let is_still = |task: &Task, step: usize| {
            let asleep = task.sleeper.is_some_and(|sleeper| self.naps[sleeper as usize].asleep);
            (task.calm || (task.stride == u32::MAX && (asleep || (task.pauses_when_unheard && !heard[step]))))
                && program.outputs_of(step).all(|output| self.steady[output.wire as usize])
        };
        // Before the first run nothing is steady, so every task stays.
        if was_fading.is_some() {
            tasks.clear();
            tasks.extend(program.fades().then_some(0));
            sweeps.forward(plan, |step, fed| {
                let task = program.steps[step.index()].task;
                let active = fed || !is_still(&program.tasks[task as usize], step.index());
                if active && tasks.last() != Some(&task) {
                    tasks.push(task);
                }
                active
            });
        }
        if is_fading {
            for task in tasks {
                if let Ok(found) = program.detours.binary_search_by_key(task, |detour| detour.0) {
                    *task = program.detours[found].1;
                }
            }
        }
    }
}
