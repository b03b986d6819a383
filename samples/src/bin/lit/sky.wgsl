// Dusk: night above, a band of afterglow, and haze below.
@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let down = pixel.uv.y;
    let air = mix(vec3f(0.003, 0.006, 0.025), vec3f(0.02, 0.025, 0.08), smoothstep(0.0, 0.45, down));
    let haze = mix(air, vec3f(0.012, 0.012, 0.035), smoothstep(0.45, 0.95, down));
    let glow = exp(-45.0 * (down - 0.42) * (down - 0.42)) * exp(-3.0 * pixel.uv.x);
    return vec4f(haze + glow * vec3f(0.6, 0.16, 0.04), 1.0);
}
