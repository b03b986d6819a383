// Blends all the layers of a composite in one draw. `feedback.rs` adds their bindings, and `fragment`.

struct Pixel {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

// In shares of the target.
struct Look { @align(16) corner: vec2f, size: vec2f, opacity: f32 }

fn layer(picture: texture_2d<f32>, picture_sampler: sampler, look: Look, uv: vec2f) -> vec4f {
    let at = (uv - look.corner) / look.size;
    let color = patchlight_finite(look.opacity * textureSample(picture, picture_sampler, at));
    let is_covered = look.opacity > 0.0 && all(at >= vec2f(0.0)) && all(at < vec2f(1.0));
    return select(vec4f(0.0), color, is_covered);
}

// These do what the GPU's own blending is set to do.

fn blend_normal(top: vec4f, under: vec4f) -> vec4f {
    return top + under * (1.0 - top.a);
}

fn blend_add(top: vec4f, under: vec4f) -> vec4f {
    return vec4f(top.rgb + under.rgb, under.a);
}

fn blend_multiply(top: vec4f, under: vec4f) -> vec4f {
    return vec4f(under.rgb * (top.rgb + 1.0 - top.a), under.a);
}

fn blend_screen(top: vec4f, under: vec4f) -> vec4f {
    return top + under * (1.0 - top);
}
