use crate::dsp::built_in;
use crate::replica::portable;
use crate::{Inlet, Inputs, Outputs, Setup, SliceNode, Spec};

/// Holds a signal back by whole samples, so that it lines up with one that took a slower path.
#[derive(Clone)]
pub(super) struct Wait {
    frames: usize,
    /// A ring of `frames` samples for each channel.
    rings: Vec<f32>,
    at: usize,
    /// Whether it starts as if its first sample had always been there. Otherwise it starts silent.
    starts_full: bool,
    has_started: bool,
}

impl Wait {
    pub fn new(frames: u64, starts_full: bool) -> Self {
        Self { frames: frames as usize, rings: Vec::new(), at: 0, starts_full, has_started: false }
    }
}

portable!(Wait { frames, starts_full }..Self::new(0, false));

impl SliceNode for Wait {
    built_in!();

    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("wait").inlets([Inlet::sound("input")])
    }

    fn setup(&mut self, setup: &Setup) {
        self.rings = vec![0.0; self.frames * setup.channels];
    }

    fn memory(&self, setup: &Setup) -> usize {
        self.frames.saturating_mul(setup.channels * size_of::<f32>())
    }

    fn reset(&mut self, _seed: u32) {
        self.rings.fill(0.0);
        self.has_started = false;
    }

    fn process(&mut self, inputs: &Inputs<'_>, outputs: &mut Outputs<'_>) {
        for (channel, (ring, output)) in
            self.rings.chunks_exact_mut(self.frames).zip(outputs.iter_mut()).enumerate()
        {
            if self.starts_full && !self.has_started {
                ring.fill(inputs.get(0, channel)[0]);
            }
            let mut at = self.at;
            for (out, &sample) in output.iter_mut().zip(inputs.get(0, channel)) {
                *out = std::mem::replace(&mut ring[at], sample);
                at = if at + 1 == self.frames { 0 } else { at + 1 };
            }
        }
        self.at = (self.at + inputs.frames()) % self.frames;
        self.has_started = true;
    }

    fn take_over(&mut self, old: &Self) {
        self.rings.copy_from_slice(&old.rings);
        self.at = old.at;
        self.has_started = old.has_started;
    }
}
