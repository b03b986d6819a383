// What the beam drew before fades, turns bluer, and drifts outwards.
@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let uv = 0.5 + (pixel.uv - 0.5) * exp(-0.75 * frame.delta);
    let lasts = vec3f(0.1, 0.2, 0.42) * (0.02 + params.mist);
    return vec4f(textureSample(before, linear_sampler, uv).rgb * exp(-frame.delta / lasts), 1.0);
}
