//! Picks the instruction set at run time. The target's baseline is compiled, and on x86 AVX2 and AVX-512 too.

use fearless_simd::{Level, Simd};

use super::Lanes;
use super::pack::{Quad, Wide};

/// Work that is written once for every instruction set. `run` and all that it calls must be `#[inline(always)]`,
/// or it is compiled for the baseline.
pub(crate) trait OnLanes {
    type Output;

    /// `W` has a whole group's lanes, and `Q` has four.
    fn run<W: Lanes, Q: Lanes>(self) -> Self::Output;
}

/// Whether the vectors' own `min` and `max` give their second operand if either is NaN, as x86's do. NEON's give NaN.
pub(super) const MIN_MAX_DROP_NAN: bool = cfg!(target_feature = "sse2");

/// The best instruction set of this processor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Isa(Level);

impl Isa {
    pub fn detect() -> Self {
        Self(Level::new())
    }

    #[inline(always)]
    pub fn run<T: OnLanes>(self, work: T) -> T::Output {
        #[cfg(target_feature = "sse2")]
        if let Some(avx512) = self.0.as_avx512() {
            return run_on(avx512, work);
        } else if let Some(avx2) = self.0.as_avx2() {
            return run_on(avx2, work);
        }
        run_on(Baseline::proof(), work)
    }
}

#[inline(always)]
fn run_on<S: Token, T: OnLanes>(simd: S, work: T) -> T::Output {
    simd.vectorize(
        #[inline(always)]
        || work.run::<Wide<S>, Quad<S>>(),
    )
}

/// An instruction set whose proof of support can be had anywhere, so that `L::from(1.0)` needs no argument.
pub trait Token: Simd {
    fn proof() -> Self;
}

#[cfg(target_feature = "sse2")]
type Baseline = fearless_simd::Sse2;
#[cfg(target_arch = "aarch64")]
type Baseline = fearless_simd::Neon;
#[cfg(target_feature = "simd128")]
type Baseline = fearless_simd::WasmSimd128;
#[cfg(not(any(target_feature = "sse2", target_arch = "aarch64", target_feature = "simd128")))]
type Baseline = fearless_simd::Fallback;

#[cfg(any(target_feature = "sse2", target_arch = "aarch64"))]
#[expect(unsafe_code, reason = "see the safety comment")]
impl Token for Baseline {
    #[inline(always)]
    fn proof() -> Self {
        // SAFETY: every processor that this is built for has this instruction set.
        unsafe { Self::assume_supported() }
    }
}

#[cfg(target_feature = "simd128")]
impl Token for Baseline {
    #[inline(always)]
    fn proof() -> Self {
        Self::assume_supported()
    }
}

#[cfg(not(any(target_feature = "sse2", target_arch = "aarch64", target_feature = "simd128")))]
impl Token for Baseline {
    #[inline(always)]
    fn proof() -> Self {
        Self::new()
    }
}

#[cfg(target_feature = "sse2")]
#[expect(unsafe_code, reason = "see the safety comment")]
impl Token for fearless_simd::Avx2 {
    #[inline(always)]
    fn proof() -> Self {
        // SAFETY: only the lanes in `pack` call this, and they cannot be named outside this module's parent.
        // Code gets hold of their AVX2 form in `Isa::run` alone, after support has been detected.
        unsafe { Self::assume_supported() }
    }
}

#[cfg(target_feature = "sse2")]
#[expect(unsafe_code, reason = "see the safety comment")]
impl Token for fearless_simd::Avx512 {
    #[inline(always)]
    fn proof() -> Self {
        // SAFETY: as for AVX2.
        unsafe { Self::assume_supported() }
    }
}
