// The mean of four by four pixels, from four samples that each fall between four.

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let reach = 0.25 / frame.size;
    return 0.25 * (textureSample(below, linear_sampler, pixel.uv + reach)
        + textureSample(below, linear_sampler, pixel.uv - reach)
        + textureSample(below, linear_sampler, pixel.uv + reach * vec2f(1.0, -1.0))
        + textureSample(below, linear_sampler, pixel.uv + reach * vec2f(-1.0, 1.0)));
}
