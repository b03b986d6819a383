// The inks, printed on paper with some grain.
@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let grain = fract(sin(dot(floor(pixel.position.xy), vec2f(12.9898, 78.233))) * 43758.5) - 0.5;
    let ink = textureSample(water, linear_sampler, pixel.uv).rgb * (1.0 + 0.1 * grain);
    let shade = 1.0 - 0.45 * dot(pixel.uv - 0.5, pixel.uv - 0.5) + 0.025 * grain;
    return vec4f(vec3f(0.9, 0.84, 0.72) * exp(-ink) * shade, 1.0);
}
