// Blends what a pass drew with what lies under it. `overlay.rs` says why.

struct Frame { @align(16) patchlight_threshold: u32, is_screen: u32 }

@group(0) @binding(0) var top_picture: texture_2d<f32>;
@group(1) @binding(0) var under_picture: texture_2d<f32>;
@group(2) @binding(0) var<uniform> frame: Frame;

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let top = patchlight_finite(textureLoad(top_picture, vec2u(position.xy), 0));
    let under = textureLoad(under_picture, vec2u(position.xy), 0);
    let cover = select(top.aaaa, top, frame.is_screen != 0u);
    return patchlight_rounded(top + under * (1.0 - cover));
}
