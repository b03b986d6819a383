@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let light = textureSample(world, linear_sampler, pixel.uv).rgb;
    return vec4f(1.0 - exp(-1.3 * light), 1.0);
}
