//! Which steps a frame has to run, by the plan's two sweeps.

use patchlight_graph::{Place, Step, Sweeps};

use crate::frame::Compiled;

pub(super) struct Skipping {
    sweeps: Sweeps,
    /// By value: it is still there in the next frame.
    lasts: Vec<bool>,
    /// By step: it has changed since it last ran.
    pub changed: Vec<bool>,
    /// By step: it has written only one side of a history since it last changed.
    owes: Vec<bool>,
    remembers: Vec<bool>,
}

impl Skipping {
    pub fn new(compiled: &Compiled) -> Self {
        let plan = &compiled.plan;
        let mut lasts: Vec<bool> = plan.values().map(|value| value.place() == Place::External).collect();
        let mut remembers = vec![false; plan.len()];
        compiled.pins.iter().for_each(|&pin| lasts[pin] = true);
        for value in plan.histories() {
            (lasts[value.index()], remembers[value.step().index()]) = (true, true);
        }
        let (changed, owes) = (vec![true; plan.len()], vec![false; plan.len()]);
        Self { sweeps: Sweeps::new(plan), lasts, changed, owes, remembers }
    }

    /// Returns whether any step has to run.
    ///
    /// A step runs if it would make something new, or if one that runs reads a value of its that has not lasted.
    pub fn choose(&mut self, compiled: &Compiled) -> bool {
        let Self { sweeps, lasts, changed, owes, remembers } = self;
        let plan = &compiled.plan;
        sweeps.forward(plan, |step, fed| std::mem::take(&mut changed[step.index()]) || fed);
        let is_busy = plan.steps().any(|step| sweeps.is_active(step) || owes[step.index()]);
        // Whatever runs may use the slot of the picture that is shown.
        let shown = compiled
            .shown()
            .filter(|value| is_busy && !lasts[value.index()])
            .map(|value| value.step().index());
        let starts = |step: Step<'_>, active: bool| {
            let index = step.index();
            std::mem::replace(&mut owes[index], active && remembers[index]) || active || shown == Some(index)
        };
        sweeps.backward_from(plan, starts, |_, read| !lasts[read.value().index()]);
        is_busy
    }

    pub fn runs(&self, step: Step<'_>) -> bool {
        self.sweeps.is_needed(step)
    }
}
