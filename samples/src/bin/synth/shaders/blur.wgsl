// One direction of a Gaussian blur. Samples fall between pixels, so five do the work of nine.

fn pair(uv: vec2f, offset: vec2f) -> vec4f {
    return textureSample(source, linear_sampler, uv + offset) + textureSample(source, linear_sampler, uv - offset);
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let stride = params.way / frame.size;
    return 0.2270 * textureSample(source, linear_sampler, pixel.uv)
        + 0.3162 * pair(pixel.uv, 1.3846 * stride)
        + 0.0703 * pair(pixel.uv, 3.2308 * stride);
}
