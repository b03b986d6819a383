
// Rounds to a half float, which has 13 bits fewer. `threshold` is added to those before they are dropped.
fn patchlight_half(part: f32, threshold: u32) -> f32 {
    let bits = bitcast<u32>(part);
    let magnitude = bits & 0x7fffffffu;
    var rounded = (magnitude + threshold) & 0xffffe000u;
    if magnitude < 0x38800000u {
        // Below 2^-14, half floats are the multiples of 2^-24.
        let steps = (u32(bitcast<f32>(magnitude) * 0x1p37f) + threshold) >> 13u;
        rounded = bitcast<u32>(f32(steps) * 0x1p-24f);
    }
    return bitcast<f32>(rounded | (bits & 0x80000000u));
}
