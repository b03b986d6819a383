// The backdrop. Save this file while the game runs, and it reloads.

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let swell = sin(9.0 * pixel.uv.x + 0.4 * frame.time) * sin(7.0 * pixel.uv.y - 0.3 * frame.time);
    return vec4f(vec3f(0.01, 0.015, 0.05) * (1.5 + swell), 1.0);
}
