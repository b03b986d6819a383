// Nothing mixes here. Each pixel looks up where its water was a frame ago, or is inside a new drop.

// How much of red, green and blue each ink takes out of the light.
const INKS = array(
    vec3f(4.6, 3.6, 2.3), vec3f(0.3, 2.6, 3.3), vec3f(3.4, 1.3, 1.3), vec3f(0.15, 0.75, 2.9), vec3f(0.02, 0.03, 0.06),
);

// A current that neither gathers nor thins the water: each wave pushes along its own crests.
fn current(at: vec2f) -> vec2f {
    var velocity = vec2f(0.0);
    for (var index = 0.0; index < 5.0; index += 1.0) {
        let along = vec2f(cos(2.4 * index), sin(2.4 * index));
        let wave = sin((4.0 + 2.6 * index) * dot(at, along) + 0.11 * frame.time * (index - 1.7) + 5.0 * index);
        velocity += vec2f(-along.y, along.x) * wave / (1.0 + 0.6 * index);
    }
    return 0.045 * params.current * velocity;
}

// Catmull-Rom, since a linear look-up would blur the lines a little more in every frame.
fn sharp(uv: vec2f) -> vec3f {
    let at = uv * frame.size - 0.5;
    let f = fract(at);
    let weights = array(
        f * (f * (1.0 - 0.5 * f) - 0.5), 1.0 + f * f * (1.5 * f - 2.5), f * (0.5 + f * (2.0 - 1.5 * f)), f * f * (0.5 * f - 0.5),
    );
    var sum = vec3f(0.0);
    var least = vec3f(9.0);
    var most = vec3f(0.0);
    for (var y = 0; y < 4; y++) {
        for (var x = 0; x < 4; x++) {
            let place = clamp(vec2i(floor(at)) + vec2i(x - 1, y - 1), vec2i(0), vec2i(frame.size) - 1);
            let ink = textureLoad(before, place, 0).rgb;
            sum += weights[x].x * weights[y].y * ink;
            least = min(least, ink);
            most = max(most, ink);
        }
    }
    return clamp(sum, least, most);
}

// Where water was before a drop of this area pushed it aside, and how much of the pixel the drop covers.
fn push(at: vec2f, middle: vec2f, area: f32) -> vec3f {
    let away = at - middle;
    let squared = max(dot(away, away), 1e-9);
    let cover = saturate((sqrt(area) - sqrt(squared)) * frame.size.y + 0.5) * saturate(sqrt(area) * frame.size.y);
    return vec3f(middle + away * sqrt(max(1.0 - area / squared, 0.0)), cover);
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let shape = vec2f(frame.size.x / frame.size.y, 1.0);
    var at = (pixel.uv - 0.5) * shape;
    let to_pointer = at - (frame.pointer - 0.5) * shape;
    let whirl = 9.0 * frame.pressed * exp(-70.0 * dot(to_pointer, to_pointer)) * vec2f(-to_pointer.y, to_pointer.x);
    at -= (current(at) + whirl) * frame.delta;

    // Pitches go from left to right, and a note's ink changes as it rings, which makes circles.
    let semitone = round(12.0 * log2(max(params.pitch, 1.0) / 440.0));
    let bar = floor(params.beat / 8.0);
    let note_place = vec2f((semitone - 2.5) / 24.0 * shape.x, 0.3 * sin(2.1 * semitone + 1.3 * bar));
    let gong_place = 0.22 * shape * vec2f(sin(2.3 * bar + 0.6), cos(3.1 * bar + 1.0));
    let note = push(at, note_place, 0.042 * params.ring * frame.delta);
    let gong = push(note.xy, gong_place, 0.028 * params.gong * frame.delta);

    var ink = sharp(gong.xy / shape + 0.5);
    ink = mix(ink, INKS[select(0, 4, fract(params.beat * 1.5) > 0.6)], gong.z);
    ink = mix(ink, INKS[select(4, i32(semitone + 60.0 + bar) % 4, fract(params.beat * 4.0) < 0.6)], note.z);
    return vec4f(ink, 1.0);
}
