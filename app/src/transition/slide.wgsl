@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    // Whole pixels, so that text stays sharp on the way.
    let uv = pixel.uv - round(params.way * smoothstep(0.0, 1.0, params.progress) * frame.size) / frame.size;
    let old = textureSample(before, linear_sampler, uv).rgb;
    let young = textureSample(after, linear_sampler, uv + params.way).rgb;
    return vec4f(select(young, old, all(uv == saturate(uv))), 1.0);
}
