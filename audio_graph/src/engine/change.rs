//! How an edit takes effect: the engine swaps in machines that were built for it, and sends the old ones back.

use std::mem::swap;
use std::sync::Arc;

use super::Engine;
use crate::machine::Machine;
use crate::program::{Carry, Retarget};
use crate::tap::Ring;

/// How many edits may wait for the engine.
pub(crate) const CHANGE_LIMIT: usize = 64;

/// One edit. With no stage it only changes numbers. With both, the first blends the old patch into the new. With
/// only the last, the sound is faded out before it and in after it.
pub(crate) struct Change {
    pub blend: Option<Stage>,
    pub last: Option<Stage>,
    /// Dials of the first stage that there is, or else of the running machine.
    pub retargets: Vec<Retarget>,
    /// The length of each fade, in frames.
    pub fade: u64,
    pub taps: Vec<Arc<Ring>>,
}

pub(crate) struct Stage {
    pub machine: Machine,
    pub carry: Carry,
}

#[derive(Default)]
pub(super) struct Changer {
    /// The edit that is fading, and the frame at which its last stage is due.
    current: Option<(Box<Change>, u64)>,
    /// The frame at which a fade back in is over.
    quiet_until: u64,
    /// How many edits have had their nodes put in.
    pub edition: u64,
}

impl Changer {
    pub fn busy_until(&self) -> u64 {
        self.current.as_ref().map_or(self.quiet_until, |current| current.1)
    }
}

impl Engine {
    /// Returns the frame at which there is more to do.
    pub(super) fn advance_changes(&mut self) -> u64 {
        while self.changer.busy_until() <= self.now {
            if let Some((change, _)) = self.changer.current.take() {
                self.complete(change);
            } else if let Ok(change) = self.link.changes.pop() {
                self.begin(change);
            } else {
                return u64::MAX;
            }
        }
        self.changer.busy_until()
    }

    fn begin(&mut self, mut change: Box<Change>) {
        if let Some(blend) = &mut change.blend {
            self.install(blend, change.fade);
        } else if change.last.is_some() {
            self.volume.glide(self.now, 0.0, change.fade);
            self.changer.current = Some((change, self.now));
            return self.wait_for_fade();
        }
        self.settle_in(&mut change);
        let has_more = change.last.is_some();
        self.changer.current = Some((change, self.now));
        if has_more {
            self.wait_for_fade();
        }
    }

    fn wait_for_fade(&mut self) {
        if let Some((change, due)) = &mut self.changer.current {
            *due += change.fade;
        }
    }

    fn complete(&mut self, mut change: Box<Change>) {
        if let Some(last) = &mut change.last {
            self.install(last, change.fade);
            if change.blend.is_none() {
                self.settle_in(&mut change);
                // Fresh delay lines have nothing in them yet, so the way up starts below zero and waits for them.
                let latency = self.machine.program().latency();
                self.volume.glide(self.now, -(latency as f32) / change.fade.max(1) as f32, 0);
                self.volume.glide(self.now, 1.0, latency + change.fade);
                self.changer.quiet_until = self.now + latency + change.fade;
            }
        }
        // The game counts an edit until it has collected it, so there is always room.
        self.link.spent_changes.push(change).unwrap_or_else(std::mem::forget);
    }

    fn install(&mut self, stage: &mut Stage, fade: u64) {
        stage.machine.take_over(&mut self.machine, &stage.carry);
        stage.machine.start_fades(self.now, fade);
        swap(&mut self.machine, &mut stage.machine);
        self.set_beat_length(0);
    }

    /// What happens once the edit's nodes are there.
    fn settle_in(&mut self, change: &mut Change) {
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
