// A stroke from each sample to the next. Where the beam hurries, it leaves less light.
struct Stroke {
    @builtin(position) position: vec4f,
    @location(0) across: f32,
    @location(1) light: f32,
}

fn beam(index: u32) -> vec2f {
    return textureLoad(wave, vec2u(index, 0u), 0).xy * vec2f(0.5, -0.5);
}

@vertex
fn vertex(quad: Quad) -> Stroke {
    let start = beam(quad.index);
    let travel = beam(quad.index + 1u) - start;
    let side = normalize(vec2f(-travel.y, travel.x) + 1e-9);
    let width = max(0.004, 1.5 / frame.size.y);
    let at = start + travel * (0.5 + 0.5 * corner(quad).x) + side * width * corner(quad).y;
    let light = frame.delta * 0.42 / (length(travel) + 0.002);
    return Stroke(to_clip(0.5 * frame.logical_size + at * frame.logical_size.y), corner(quad).y, light);
}

@fragment
fn fragment(stroke: Stroke) -> @location(0) vec4f {
    let tint = mix(vec3f(0.25, 1.0, 0.5), vec3f(1.0, 0.55, 0.25), smoothstep(-0.6, 0.6, -cos(params.beat * 0.196)));
    return vec4f(tint * stroke.light * exp(-5.0 * stroke.across * stroke.across), 0.0);
}
