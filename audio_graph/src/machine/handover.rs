//! Moves state from the machine that has been running to its successor.

use std::mem::swap;

use super::{Dial, Machine};
use crate::program::{BLOCK, Carry, FADE_IN, FADE_OUT};

impl Machine {
    /// Whatever this machine had in the places that `carry` names is left in `old`, to be freed elsewhere.
    pub fn take_over(&mut self, old: &mut Machine, carry: &Carry) {
        let stride = self.program.stride();
        let groups = bytemuck::cast_slice_mut::<_, f32>(&mut self.state)
            .chunks_exact_mut((self.program.words * stride).max(1));
        let old_groups =
            bytemuck::cast_slice::<_, f32>(&old.state).chunks_exact((old.program.words * stride).max(1));
        // Outside voices there is one group, and then padding.
        for (new, old) in groups.zip(old_groups).take(if stride == 1 { 1 } else { usize::MAX }) {
            for &(from, to, words) in &carry.state {
                let count = words as usize * stride;
                new[to as usize * stride..][..count].copy_from_slice(&old[from as usize * stride..][..count]);
            }
        }
        for &(from, to) in &carry.dials {
            self.dials[to as usize].take_over(&old.dials[from as usize]);
        }
        // A new twin copies an object that is about to be moved.
        for &(from, to) in &carry.revised {
            for (new, old) in self.objects.all[to as usize].iter_mut().zip(&old.objects.all[from as usize]) {
                new.take_over(old);
            }
        }
        for &(from, to) in &carry.objects {
            swap(&mut self.objects.all[to as usize], &mut old.objects.all[from as usize]);
        }
        for (from, to, inner) in &carry.polys {
            let (new, old) = (&mut self.instruments[*to as usize], &mut old.instruments[*from as usize]);
            swap(&mut new.allocator, &mut old.allocator);
            new.voice.take_over(&mut old.voice, inner);
        }
    }

    /// Starts the fades of a machine that has them, here and in its voices.
    pub fn start_fades(&mut self, now: u64, frames: u64) {
        if self.program.fades() {
            self.agenda.fade_end = (now + frames).next_multiple_of(BLOCK as u64);
            for (dial, from) in [(FADE_IN, 0.0), (FADE_OUT, 1.0)] {
                self.dials[dial] = Dial::at(from);
                self.dials[dial].glide(now, 1.0 - from, frames);
            }
        }
        self.instruments.iter_mut().for_each(|instrument| instrument.voice.start_fades(now, frames));
    }
}
