struct Pixel {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) opacity: f32,
}

// In shares of the target. WebGL2 takes only uniforms whose size is a multiple of 16.
struct Look { @align(16) corner: vec2f, size: vec2f, opacity: f32 }

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var picture_sampler: sampler;
@group(1) @binding(0) var<uniform> look: Look;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Pixel {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u));
    let at = look.corner + uv * look.size;
    return Pixel(vec4f(2.0 * at.x - 1.0, 1.0 - 2.0 * at.y, 0.0, 1.0), uv, look.opacity);
}

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4f {
    return pixel.opacity * textureSample(picture, picture_sampler, pixel.uv);
}
