
// Rounds colour to half floats, up or down by a threshold that `rounding.rs` explains. The target then stores it as it is.
fn patchlight_rounded_part(part: f32) -> f32 {
    let bits = bitcast<u32>(part);
    let magnitude = bits & 0x7fffffffu;
    // A half float has 13 bits fewer.
    var rounded = (magnitude + frame.patchlight_threshold) & 0xffffe000u;
    if magnitude < 0x38800000u {
        // Below 2^-14, half floats are the multiples of 2^-24.
        let steps = (u32(bitcast<f32>(magnitude) * 0x1p37f) + frame.patchlight_threshold) >> 13u;
        rounded = bitcast<u32>(f32(steps) * 0x1p-24f);
    }
    return bitcast<f32>(rounded | (bits & 0x80000000u));
}

fn patchlight_rounded(color: vec4f) -> vec4f {
    let safe = patchlight_finite(color);
    return vec4f(
        patchlight_rounded_part(safe.r),
        patchlight_rounded_part(safe.g),
        patchlight_rounded_part(safe.b),
        patchlight_rounded_part(safe.a),
    );
}
