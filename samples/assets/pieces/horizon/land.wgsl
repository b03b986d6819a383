const RIDGES = 44;
const HORIZON = 0.02;
const PINK = vec3f(1.0, 0.08, 0.42);
const CYAN = vec3f(0.05, 0.75, 1.0);

fn hash(cell: vec2f) -> f32 {
    return fract(sin(dot(cell, vec2f(127.1, 311.7))) * 43758.5);
}

fn sky(at: vec2f, pixel_size: f32) -> vec3f {
    let up = max(at.y - HORIZON, 0.0);
    var color = vec3f(0.004, 0.002, 0.02) + vec3f(0.28, 0.02, 0.2) * exp(-9.0 * up) + vec3f(0.02, 0.004, 0.07) * exp(-3.0 * up);

    let cell = floor(at * 28.0);
    let star = length(fract(at * 28.0) - 0.2 - 0.6 * vec2f(hash(cell + 1.0), hash(cell + 2.0))) / 28.0;
    let flash = 0.25 + 9.0 * params.bands.w * hash(cell + floor(params.beat * 2.0) % 64.0);
    color += step(0.8, hash(cell)) * flash * smoothstep(0.0024, 0.0004, star) * smoothstep(0.04, 0.3, up);

    // The stripes sink by one in each beat, and widen on the way down.
    let radius = 0.21 + 0.022 * params.kick;
    let within = at - vec2f(0.0, HORIZON + 0.15);
    let gap = saturate(0.2 - 3.0 * within.y) * 0.014 - abs(fract(within.y * 30.0 + params.beat) - 0.5) / 30.0;
    let edge = max(length(within) - radius, gap - pixel_size);
    let fire = mix(PINK, vec3f(1.0, 0.72, 0.12), smoothstep(-0.14, 0.17, within.y));
    return mix(color, fire * (0.5 + params.heat + 0.9 * params.kick), saturate(0.5 - edge / pixel_size));
}

// How high a ridge is, at a place across the valley. The treble lies beside the road, and the bass far out.
fn height(across: f32, age: i32) -> f32 {
    let row = (i32(params.beat * 8.0) + 64 - age) % 64;
    let swing = abs(fract(abs(across) / 5.2 + 0.5) * 2.0 - 1.0);
    // Easing from each bin to the next rounds the hills.
    let bin = 31.0 * (1.0 - swing);
    let uv = vec2f(floor(bin) + smoothstep(0.0, 1.0, fract(bin)) + 0.5, f32(row) + 0.5) / vec2f(32.0, 64.0);
    let loudness = textureSampleLevel(past, linear_sampler, uv, 0.0).r;
    return (0.1 * loudness + 0.75 * loudness * loudness) * smoothstep(0.0, 1.6, abs(across));
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let pixel_size = 1.0 / frame.size.y;
    let at = (pixel.uv - 0.5) * vec2f(frame.size.x * pixel_size, -1.0);
    var color = vec3f(0.0);
    var clear = 1.0;
    // From the nearest ridge, which is the sound of now, to the farthest. Each hides what is behind it.
    for (var age = 0; age < RIDGES && clear > 0.0 && at.y < 0.3; age++) {
        let travel = f32(age) + fract(params.beat * 8.0);
        let depth = 1.0 + 0.11 * travel + 0.0035 * travel * travel;
        let across = (at.x + 0.5 * (frame.pointer.x - 0.5) / depth) * depth * 2.4;
        let top = HORIZON + (height(across, age) - 0.5) / depth;
        let slope = (height(across + 0.02, age) - height(across, age)) * 2.4 / 0.02;
        let above = (at.y - top) / (pixel_size * sqrt(1.0 + slope * slope));

        let far = travel / f32(RIDGES);
        let fade = (1.0 - far * far) * saturate(travel);
        let line = saturate(0.6 + 0.0022 / (depth * pixel_size) - abs(above));
        color += clear * line * fade * mix(CYAN, PINK, smoothstep(0.0, 0.55, far)) * (0.5 + 1.6 / depth);
        let ground = saturate(0.5 - above) * saturate(4.0 * fade);
        color += clear * ground * (vec3f(0.003, 0.002, 0.016) + vec3f(0.12, 0.008, 0.1) * far * far);
        clear *= 1.0 - ground;
    }
    return vec4f(color + clear * sky(at, pixel_size), 1.0);
}
