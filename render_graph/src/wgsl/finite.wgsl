
// Colour that is safe to store, blend and filter. `Color::finite` follows the same rule.
//
// This is put after users' WGSL, whose own names can hide built-in functions, so it calls as few as it can. It tests
// bits, since a compiler may assume that no number is NaN or infinite.

// The largest half float.
const PATCHLIGHT_BRIGHTEST = 65504.0;

// Infinity becomes 1, as a screen would show it, and not the brightest, which would flood a blur and shine through
// whatever is nearly opaque. NaN and minus infinity become 0.
fn patchlight_finite_part(part: f32) -> f32 {
    let bits = bitcast<u32>(part);
    var safe = part;
    if safe > PATCHLIGHT_BRIGHTEST { safe = PATCHLIGHT_BRIGHTEST; }
    if safe < -PATCHLIGHT_BRIGHTEST { safe = -PATCHLIGHT_BRIGHTEST; }
    if (bits & 0x7f800000u) == 0x7f800000u { safe = f32(bits == 0x7f800000u); }
    return safe;
}

fn patchlight_finite(color: vec4f) -> vec4f {
    return vec4f(
        patchlight_finite_part(color.r),
        patchlight_finite_part(color.g),
        patchlight_finite_part(color.b),
        patchlight_finite_part(color.a),
    );
}

// Nothing passes a depth test against NaN, so that becomes the far plane.
fn patchlight_finite_depth(depth: f32) -> f32 {
    var safe = depth;
    if (bitcast<u32>(depth) & 0x7fffffffu) > 0x7f800000u { safe = 1.0; }
    return safe;
}
