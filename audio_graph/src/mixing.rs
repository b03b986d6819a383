//! The rules for fitting a signal to another number of channels.

use std::f32::consts::FRAC_1_SQRT_2 as HALF_POWER;

/// How much of channel `from` of a signal with `sources` channels goes into channel `to` of `targets`.
///
/// Mono goes to every channel. Otherwise channels keep their numbers and the extra ones are silent, except that
/// a mix down to stereo or mono folds in all but the low-frequency channel.
pub(crate) fn weight(from: usize, sources: usize, to: usize, targets: usize) -> f32 {
    match (sources, targets) {
        (1, _) => 1.0,
        (_, 1) => 0.5 * (weight(from, sources, 0, 2) + weight(from, sources, 1, 2)),
        (3.., 2) => stereo_weights(from, sources)[to],
        _ => f32::from(from == to),
    }
}

/// Channels are in WAV order: left, right, then centre (not in quad), low-frequency (from 6), and surround.
fn stereo_weights(channel: usize, channels: usize) -> [f32; 2] {
    const LEFT: [f32; 2] = [HALF_POWER, 0.0];
    const RIGHT: [f32; 2] = [0.0, HALF_POWER];
    const CENTRE: [f32; 2] = [HALF_POWER; 2];
    let rest: &[[f32; 2]] = match channels {
        3 => &[CENTRE],
        4 => &[LEFT, RIGHT],
        5 => &[CENTRE, LEFT, RIGHT],
        7 => &[CENTRE, [0.0; 2], [0.5; 2], LEFT, RIGHT],
        _ => &[CENTRE, [0.0; 2], LEFT, RIGHT, LEFT, RIGHT],
    };
    [[1.0, 0.0], [0.0, 1.0]].iter().chain(rest).nth(channel).copied().unwrap_or_default()
}

/// The same for a device, where mono goes to the front pair only.
pub(crate) fn device_weight(from: usize, sources: usize, to: usize, targets: usize) -> f32 {
    if sources == 1 && to > 1 { 0.0 } else { weight(from, sources, to, targets) }
}
