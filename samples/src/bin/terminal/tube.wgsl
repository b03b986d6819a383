// A picture tube: bulging glass, scan lines, beams that do not quite meet, and a rolling band.

const LINES = 120.0;

fn beam(uv: vec2f) -> vec3f {
    return textureSample(ui, linear_sampler, uv).rgb;
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let centered = 2.0 * pixel.uv - 1.0;
    let bent = centered * (1.0 + params.curvature * dot(centered, centered));
    let uv = 0.5 + 0.5 * bent;

    let stray = 0.0012 * bent;
    let picture = vec3f(beam(uv + stray).r, beam(uv).g, beam(uv - stray).b);
    let lines = 0.82 + 0.18 * cos(6.2832 * LINES * uv.y);
    let band = 1.0 + 0.12 * pow(fract(uv.y - 0.15 * frame.time), 8.0);
    let shade = 1.0 - 0.22 * dot(bent, bent);

    let beyond = length(max(abs(bent) - 0.92, vec2f(0.0))) - 0.08;
    let inside = 1.0 - smoothstep(-0.012, 0.0, beyond);
    return vec4f(picture * lines * band * shade * inside, 1.0);
}
