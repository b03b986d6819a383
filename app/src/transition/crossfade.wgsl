@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let old = textureSample(before, linear_sampler, pixel.uv).rgb;
    let young = saturate(textureSample(after, linear_sampler, pixel.uv).rgb);
    return vec4f(mix(old, young, params.progress), 1.0);
}
