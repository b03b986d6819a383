// The glass, with its grid.
@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let at = (pixel.uv - 0.5) * frame.size / frame.size.y;
    let to_line = abs(fract(at * 8.0 + 0.5) - 0.5) / 8.0 * frame.size.y;
    let grid = saturate(1.0 - min(to_line.x, to_line.y));
    let glass = (vec3f(0.002, 0.007, 0.009) + grid * vec3f(0.006, 0.02, 0.022)) * exp(-2.2 * dot(at, at));
    return vec4f(glass + textureSample(light, linear_sampler, pixel.uv).rgb, 1.0);
}
