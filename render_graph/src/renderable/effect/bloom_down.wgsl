// Halves the picture. Four smooth reads weigh four pixels each way as 1, 3, 3, 1.
@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let step = 0.375 / frame.size;
    let other = vec2f(step.x, -step.y);
    return 0.25 * (read(pixel.uv - step) + read(pixel.uv + step) + read(pixel.uv - other) + read(pixel.uv + other));
}
