//! How an edit takes effect: the engine swaps in machines that were built for it, and sends the old ones back.

use std::mem::swap;
use std::sync::Arc;

use super::Engine;
use crate::machine::Machine;
use crate::program::{Carry, Retarget};
use crate::tap::Ring;

/// How many edits may wait for the engine.
pub(crate) const CHANGE_LIMIT: usize = 64;

/// One edit.
pub(crate) struct Change {
    /// Each but the last gives way to the next when its fade is over. There are none if only numbers change.
    pub stages: Vec<Stage>,
    /// The first stage that has the new nodes.
    pub arrival: usize,
    /// Dials of that stage, or else of the running machine.
    pub retargets: Vec<Retarget>,
    /// In frames.
    pub fade: u64,
    pub taps: Vec<Arc<Ring>>,
}

impl Change {
    /// Whether it has an instrument that does not carry on a running one.
    pub fn brings_instrument(&self) -> bool {
        self.stages.iter().any(|stage| stage.carry.polys.len() < stage.machine.program().polys.len())
    }
}

pub(crate) struct Stage {
    pub machine: Machine,
    pub carry: Carry,
}

#[derive(Default)]
pub(super) struct Changer {
    /// The edit that is under way, and its next stage.
    current: Option<(Box<Change>, usize)>,
    /// The frame at which the running stage is over.
    pub busy_until: u64,
    /// How many edits have had their nodes put in.
    pub edition: u64,
}

impl Engine {
    /// Returns the frame at which there is more to do.
    pub(super) fn advance_changes(&mut self) -> u64 {
        while self.changer.busy_until <= self.now {
            let next = self.changer.current.take().or_else(|| Some((self.link.changes.pop().ok()?, 0)));
            let Some((mut change, index)) = next else { return u64::MAX };
            if let Some(stage) = change.stages.get_mut(index) {
                stage.machine.take_over(&mut self.machine, &stage.carry);
                stage.machine.start_fades(self.now, change.fade);
                if stage.machine.program().fades() {
                    self.changer.busy_until = self.now + change.fade;
                }
                swap(&mut self.machine, &mut stage.machine);
                self.set_beat_length(0);
            }
            if index == change.arrival {
                self.arrive(&mut change);
            }
            if index + 1 < change.stages.len() {
                self.changer.current = Some((change, index + 1));
            } else {
                // The game counts an edit until it has collected it, so there is always room.
                self.link.spent_changes.push(change).unwrap_or_else(std::mem::forget);
            }
        }
        // The end of a fade is worth cutting a block for only if something waits for it.
        let is_awaited = self.changer.current.is_some() || !self.link.changes.is_empty();
        if is_awaited { self.changer.busy_until } else { u64::MAX }
    }

    fn arrive(&mut self, change: &mut Change) {
        self.changer.edition += 1;
        swap(&mut self.taps, &mut change.taps);
        let glide = self.machine.program().frames(crate::GLIDE.as_secs_f32());
        for retarget in &change.retargets {
            let dial = self.machine.dial(retarget);
            if dial.edition < self.changer.edition {
                dial.glide(self.now, retarget.value, glide);
            }
        }
    }
}
