// Adds the bloom, and rolls light that is too bright for the screen off towards white.

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    var light = textureLoad(below, vec2i(pixel.position.xy), 0).rgb
        + 0.30 * textureSample(near, linear_sampler, pixel.uv).rgb
        + 0.22 * textureSample(far, linear_sampler, pixel.uv).rgb;
    light += 0.03 * max(max(light.r, max(light.g, light.b)) - 0.6, 0.0);

    let off_center = pixel.uv - 0.5;
    let vignette = 1.0 - 0.9 * dot(off_center, off_center);
    return vec4f(1.0 - exp(-1.25 * vignette * light), 1.0);
}
