//! Short filters that are worked out sample by sample.

use super::level::flush;

/// The last `N` samples in one piece, newest first.
#[derive(Clone, Debug)]
pub(super) struct Recent<const N: usize> {
    /// Each sample is written to both halves, so that no read has to wrap.
    twice: [[f32; N]; 2],
    newest: usize,
}

impl<const N: usize> Default for Recent<N> {
    fn default() -> Self {
        Self { twice: [[0.0; N]; 2], newest: 0 }
    }
}

impl<const N: usize> Recent<N> {
    #[inline]
    pub fn push(&mut self, sample: f32) {
        self.newest = self.newest.checked_sub(1).unwrap_or(N - 1);
        [self.twice[0][self.newest], self.twice[1][self.newest]] = [flush(sample); 2];
    }

    /// The samples times their weights, added up. `N` is a multiple of eight.
    #[inline]
    pub fn weigh(&self, weights: &[f32; N]) -> f32 {
        let samples = &self.twice.as_flattened()[self.newest..][..N];
        // Eight sums apart let the compiler use wide instructions.
        let mut sums = [0.0; 8];
        for (samples, weights) in samples.as_chunks::<8>().0.iter().zip(weights.as_chunks::<8>().0) {
            for lane in 0..8 {
                sums[lane] += samples[lane] * weights[lane];
            }
        }
        sums.iter().sum()
    }
}
