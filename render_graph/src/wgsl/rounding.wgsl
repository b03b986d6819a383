
// Rounds colour to half floats, up or down by a threshold that `rounding.rs` explains. The target then stores it as it is.
fn patchlight_rounded(color: vec4f) -> vec4f {
    let safe = patchlight_finite(color);
    return vec4f(
        patchlight_half(safe.r, frame.patchlight_threshold),
        patchlight_half(safe.g, frame.patchlight_threshold),
        patchlight_half(safe.b, frame.patchlight_threshold),
        patchlight_half(safe.a, frame.patchlight_threshold),
    );
}
