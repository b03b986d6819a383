//! Finds the still regions of a graph, and the values at their edges, which are worth a texture each.

use patchlight_graph::{Place, Read, Step, Sweeps};

use crate::frame::Compiled;

/// The frames for which a step has to be still at first. It doubles each time that it turns out not to be, since
/// every change of mind costs a plan.
const PATIENCE: u32 = 8;
const MOST_PATIENCE: u32 = 1024;

/// An active frame adds this much heat, and a still one takes 1 away. So a rare change leaves a step settled.
const HEAT: u32 = 4;
const TOO_HOT: u32 = 3 * HEAT;

/// It lasts through all the plans of one graph, whose steps are the same whatever is pinned.
#[derive(Clone)]
pub(super) struct Stillness {
    sweeps: Sweeps,
    moods: Vec<Mood>,
}

#[derive(Clone, Copy)]
struct Mood {
    settled: bool,
    still_for: u32,
    patience: u32,
    heat: u32,
}

impl Stillness {
    pub fn new(compiled: &Compiled) -> Self {
        let mood = Mood { settled: false, still_for: 0, patience: PATIENCE, heat: 0 };
        Self { sweeps: Sweeps::new(&compiled.plan), moods: vec![mood; compiled.plan.len()] }
    }

    /// Takes note of which steps changed in a frame. Returns the values to pin, if they may be others than before.
    pub fn observe(&mut self, compiled: &Compiled, changed: &[bool]) -> Option<Vec<usize>> {
        let mut has_swung = false;
        self.sweeps.forward(&compiled.plan, |step, fed| {
            let active = fed || changed[step.index()];
            has_swung |= self.moods[step.index()].feel(active);
            active
        });
        has_swung.then(|| self.edge(compiled))
    }

    fn edge(&self, compiled: &Compiled) -> Vec<usize> {
        let is_settled = |step: Step<'_>| self.moods[step.index()].settled;
        let mut restless = compiled.plan.steps().filter(|&step| !is_settled(step)).peekable();
        let shown = compiled.shown().filter(|_| restless.peek().is_some());
        let wanted = restless.flat_map(Step::reads).map(Read::value).chain(shown);
        let remembered: Vec<usize> = compiled.plan.histories().map(|value| value.index()).collect();
        let edge = wanted.filter(|value| is_settled(value.step()) && value.place() != Place::External);
        edge.map(|value| value.index()).filter(|value| !remembered.contains(value)).collect()
    }
}

impl Mood {
    /// Returns whether it has just settled, or stopped being so.
    fn feel(&mut self, active: bool) -> bool {
        (self.still_for, self.heat) = match active {
            true => (0, TOO_HOT.min(self.heat + HEAT)),
            false => (self.still_for.saturating_add(1), self.heat.saturating_sub(1)),
        };
        let swings = if self.settled { self.heat == TOO_HOT } else { self.still_for >= self.patience };
        if swings && self.settled {
            self.patience = MOST_PATIENCE.min(2 * self.patience);
        } else if swings {
            self.heat = 0;
        }
        self.settled ^= swings;
        swings
    }
}
