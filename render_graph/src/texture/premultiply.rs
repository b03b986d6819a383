//! Multiplies 8-bit sRGB pixels by their alpha, as light, several at once.
//!
//! Decoding, multiplying and encoding would take two powers for each part, and a table of all results is slower
//! than this. Where sRGB is a power curve, the powers cancel: `part + OFFSET` is just scaled by `alpha^(1/2.4)`.
//! Only dark parts, for which sRGB is a straight line, need more. All numbers here are in levels from 0 to 255.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

/// Of the power curve.
const OFFSET: f32 = 0.055 * 255.0;
/// Where the straight line meets that curve.
const KNEE: f32 = 12.92 * 0.003_130_8 * 255.0;

// Both are least-squares fits, highest power first. Together they are off by under 0.002 of a level,
// and where alpha is 0 by too little to round up.

/// `alpha^(1/2.4)`, from the fourth root of an alpha of 0 to 1.
const SCALE: [f32; 7] =
    [0.048_282_795, -0.238_460_1, 0.524_149_1, -0.729_431_57, 1.260_618_3, 0.139_798_97, -0.004_956_763_7];
/// How far the line is above the curve, over how far the curve is below the knee, from the latter.
const LIFT: [f32; 4] = [-0.000_001_998_944_3, -0.000_142_921_94, 0.029_142_546, -0.016_865_7];

/// The pixels that go through each stage together. One long chain of steps for each vector would stall the processor.
const BLOCK: usize = 128;

pub(crate) fn premultiply(rgba: &mut [u8]) {
    let (blocks, rest) = rgba.as_chunks_mut();
    let mut last = [[u8::MAX; 4 * BLOCK]];
    last[0][..rest.len()].copy_from_slice(rest);
    for blocks in [blocks, &mut last] {
        dispatch!(Level::new(), simd => whole_blocks(simd, blocks));
    }
    rest.copy_from_slice(&last[0][..rest.len()]);
}

#[inline(always)]
fn whole_blocks<S: Simd>(simd: S, blocks: &mut [[u8; 4 * BLOCK]]) {
    let mut scales = [0.0; BLOCK];
    for block in blocks {
        // Most of a picture is one or the other.
        if block.as_chunks().0.iter().all(|&[_, _, _, alpha]| alpha == u8::MAX) {
            continue;
        }
        if block.as_chunks().0.iter().all(|&[_, _, _, alpha]| alpha == 0) {
            block.fill(0);
            continue;
        }
        for (bytes, scale) in block.chunks_exact(S::u8s::LEN).zip(scales.chunks_exact_mut(S::f32s::LEN)) {
            let (_, opacity) = load(simd, bytes);
            polynomial(simd, SCALE, opacity.sqrt().sqrt()).store_slice(scale);
        }
        for (bytes, scale) in block.chunks_exact_mut(S::u8s::LEN).zip(scales.chunks_exact(S::f32s::LEN)) {
            scale_parts(simd, bytes, S::f32s::from_slice(simd, scale));
        }
    }
}

/// A vector of pixels, and their alphas from 0 to 1.
#[inline(always)]
fn load<S: Simd>(simd: S, bytes: &[u8]) -> (S::i32s, S::f32s) {
    let pixels: S::i32s = S::u8s::from_slice(simd, bytes).bitcast();
    (pixels, ((pixels >> 24) & 255).to_float::<S::f32s>() * (1.0 / 255.0))
}

#[inline(always)]
fn scale_parts<S: Simd>(simd: S, bytes: &mut [u8], scale: S::f32s) {
    let (pixels, opacity) = load(simd, bytes);
    // Each result is half a level too high, so that cutting off its fraction rounds it.
    let shift = scale.mul_add(OFFSET, 0.5 - OFFSET);
    let mut result = (pixels >> 24) << 24;
    for place in [0, 8, 16] {
        let part = ((pixels >> place) & 255).to_float::<S::f32s>();
        let curve = part.mul_add(scale, shift);
        let below = (-curve + (KNEE + 0.5)).max(0.0);
        let lifted = polynomial(simd, LIFT, below).mul_add(below, curve);
        let level = part.simd_le(KNEE).select(part.mul_add(opacity, 0.5), lifted);
        result |= level.to_int::<S::i32s>() << place;
    }
    result.bitcast::<S::u8s>().store_slice(bytes);
}

#[inline(always)]
fn polynomial<S: Simd, const N: usize>(simd: S, coefficients: [f32; N], x: S::f32s) -> S::f32s {
    let mut sum = S::f32s::splat(simd, coefficients[0]);
    for &coefficient in &coefficients[1..] {
        sum = sum.mul_add(x, coefficient);
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_part_at_every_alpha_gets_the_nearest_level() {
        let exact = |part: u8, alpha: u8| {
            let part = f64::from(part) / 255.0;
            let light = if part <= 0.04045 { part / 12.92 } else { ((part + 0.055) / 1.055).powf(2.4) };
            let light = light * f64::from(alpha) / 255.0;
            255.0 * if light <= 0.003_130_8 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
        };
        // Alphas come both in rows and mixed, and the last pixels fill no vector.
        let pairs = (0..=u16::MAX).map(u16::to_le_bytes);
        let pairs = pairs.chain((0..=u16::MAX).map(u16::to_be_bytes)).chain([[200, 100]; 3]);
        let given = Vec::from_iter(pairs.map(|[part, alpha]| [part, !part, part ^ 0x55, alpha]));
        let mut got = given.clone();
        premultiply(got.as_flattened_mut());
        for (given, got) in given.into_iter().zip(got) {
            let is_near = |part: usize| (f64::from(got[part]) - exact(given[part], given[3])).abs() < 0.502;
            assert!(got[3] == given[3] && (0..3).all(is_near), "{given:?} became {got:?}");
        }
    }
}
