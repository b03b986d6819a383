// Three numbers from 0 to 1 for each cell, cut from one scrambled word.
fn hash(cell: vec2f) -> vec3f {
    var word = bitcast<u32>(i32(cell.x)) * 40503u + bitcast<u32>(i32(cell.y)) * 2654435769u;
    for (var turn = 0; turn < 3; turn++) {
        word = (word ^ (word >> 15u)) * 2654435769u;
    }
    return vec3f((vec3u(word) >> vec3u(2u, 12u, 22u)) & vec3u(1023u)) / 1023.0;
}

// One star in each cell of a grid that drifts down.
fn stars(at: vec2f, cells: f32, speed: f32) -> f32 {
    let place = (at - vec2f(0.0, speed * frame.time)) * cells;
    let star = hash(floor(place) + cells);
    let pixels = length(fract(place) - 0.2 - 0.6 * star.xy) / cells * 540.0;
    return pow(star.z, 4.0) * exp(-pixels * pixels * cells / 14.0);
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let at = pixel.position.xy / frame.size.y;
    let haze = mix(vec3f(0.003, 0.004, 0.016), vec3f(0.030, 0.008, 0.050), pixel.uv.y * pixel.uv.y);
    let light = stars(at, 7.0, 0.09) + 0.5 * stars(at, 17.0, 0.04);
    return vec4f(haze + light * vec3f(0.8, 0.85, 1.0), 1.0);
}
