// Bulging glass, scan lines, and beams that do not quite meet.

fn beam(uv: vec2f) -> vec3f {
    return textureSample(glow, linear_sampler, uv).rgb;
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let centered = 2.0 * pixel.uv - 1.0;
    let bent = centered * (1.0 + 0.045 * dot(centered, centered));
    let uv = 0.5 + 0.5 * bent;
    let stray = 0.002 * bent;
    let picture = vec3f(beam(uv + stray).r, beam(uv).g, beam(uv - stray).b) + vec3f(0.004, 0.016, 0.009);
    let lines = 0.75 + 0.25 * cos(6.2832 * 150.0 * uv.y);
    let beyond = length(max(abs(bent) - 0.94, vec2f(0.0))) - 0.08;
    return vec4f(picture * lines * (1.0 - 0.25 * dot(bent, bent)) * (1.0 - smoothstep(-0.01, 0.0, beyond)), 1.0);
}
