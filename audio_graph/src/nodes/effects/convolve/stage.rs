//! Convolution with one stretch of a response, in parts of equal size, by overlap-save.
//!
//! A stage takes the time that its next input needs to arrive to work on the last one, a share at each step. So no
//! step has more than one transform to do, however long the response is.

use std::sync::Arc;

use realfft::num_complex::Complex32;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};

/// The frames from one share of work to the next.
pub const STEP: usize = 64;

/// How far into the response a stage with parts of this size starts: the time it takes to have an answer.
pub const fn lead(size: usize) -> usize {
    2 * size - STEP
}

/// The spectra of a stretch's parts. All voices share them.
pub struct Stretch {
    size: usize,
    spectra: Vec<Complex32>,
    forward: Arc<dyn RealToComplex<f32>>,
    inverse: Arc<dyn ComplexToReal<f32>>,
}

impl Stretch {
    pub fn new(samples: &[f32], size: usize, planner: &mut RealFftPlanner<f32>) -> Self {
        let (forward, inverse) = (planner.plan_fft_forward(2 * size), planner.plan_fft_inverse(2 * size));
        let mut spectra = vec![Complex32::ZERO; samples.len().div_ceil(size) * (size + 1)];
        for (part, spectrum) in samples.chunks(size).zip(spectra.chunks_exact_mut(size + 1)) {
            let mut padded = forward.make_input_vec();
            padded.iter_mut().zip(part).for_each(|(to, sample)| *to = sample / (2 * size) as f32);
            forward.process(&mut padded, spectrum).expect("the lengths come from the plan");
        }
        Self { size, spectra, forward, inverse }
    }
}

#[derive(Clone)]
pub struct Stage {
    stretch: Arc<Stretch>,
    /// The last whole part of the input, and `filled` samples of the next.
    input: Vec<f32>,
    filled: usize,
    /// A ring of the input's spectra, from `newest` on. Only `known` of them are from after the last clearing.
    history: Vec<Complex32>,
    newest: usize,
    known: usize,
    sum: Vec<Complex32>,
    output: Vec<f32>,
    window: Vec<f32>,
    scratch: Vec<Complex32>,
}

impl Stage {
    pub fn new(stretch: Arc<Stretch>) -> Self {
        let (size, scratch) =
            (stretch.size, stretch.forward.get_scratch_len().max(stretch.inverse.get_scratch_len()));
        Self {
            input: vec![0.0; 2 * size],
            filled: 0,
            // A copy, unlike fresh zeros, has its pages mapped before the audio thread first writes to them.
            history: stretch.spectra.clone(),
            newest: 0,
            known: 0,
            sum: vec![Complex32::ZERO; size + 1],
            output: vec![0.0; size],
            window: vec![0.0; 2 * size],
            scratch: vec![Complex32::ZERO; scratch],
            stretch,
        }
    }

    /// About the bytes of a stage for this many frames of a response.
    pub fn memory(frames: usize, size: usize) -> usize {
        // Beside the history, the other buffers come to four or five spectra.
        (frames.div_ceil(size) + 5) * (size + 1) * size_of::<Complex32>()
    }

    pub fn clear(&mut self) {
        self.input.fill(0.0);
        self.output.fill(0.0);
        self.sum.fill(Complex32::ZERO);
        (self.filled, self.known) = (0, 0);
    }

    /// Takes one sample, and returns this stretch's share of the output.
    #[inline]
    pub fn tick(&mut self, sample: f32) -> f32 {
        let size = self.output.len();
        let out = self.output[(self.filled + STEP) & (size - 1)];
        self.input[size + self.filled] = sample;
        self.filled += 1;
        if self.filled.is_multiple_of(STEP) {
            self.step();
        }
        out
    }

    /// The transforms refuse only wrong lengths, and numbers that are not finite, which the engine reports.
    fn step(&mut self) {
        let Stretch { size, ref spectra, ref forward, ref inverse } = *self.stretch;
        let (bins, parts) = (size + 1, spectra.len() / (size + 1));
        if self.filled == size {
            self.window.copy_from_slice(&self.input);
            self.input.copy_within(size.., 0);
            (self.filled, self.newest, self.known) =
                (0, (self.newest + parts - 1) % parts, parts.min(self.known + 1));
            let spectrum = &mut self.history[self.newest * bins..][..bins];
            let _ = forward.process_with_scratch(&mut self.window, spectrum, &mut self.scratch);
        }
        let (step, steps) = (self.filled / STEP, size / STEP);
        for part in self.known * step / steps..self.known * (step + 1) / steps {
            let heard = &self.history[(self.newest + part) % parts * bins..][..bins];
            for ((sum, heard), response) in self.sum.iter_mut().zip(heard).zip(&spectra[part * bins..]) {
                *sum += heard * response;
            }
        }
        if step + 1 == steps {
            let _ = inverse.process_with_scratch(&mut self.sum, &mut self.window, &mut self.scratch);
            self.output.copy_from_slice(&self.window[size..]);
            self.sum.fill(Complex32::ZERO);
        }
    }
}
