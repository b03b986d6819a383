
const TURN = 6.2831853;

struct Lamp {
    at: vec2f,
    radius: f32,
    color: vec4f,
}

fn pillar_at(point: vec2f) -> f32 {
    return textureSampleLevel(pillars, linear_sampler, point / frame.logical_size, 0.0).r;
}
