// Halves the picture, and keeps what glows.
//
// Each pixel meets the threshold before any are mixed, and the tents of neighbouring outputs sum to one. So a
// bright pixel gives the same light wherever it is, and does not flicker as it moves.

fn glow(color: vec3f) -> vec3f {
    let level = brightest(color);
    let over = min(level, params.limit) - params.threshold;
    let knee = max(params.knee, 1e-5);
    let soft = clamp(over + knee, 0.0, 2.0 * knee);
    return color * max(over, soft * soft / (4.0 * knee)) / max(level, 1e-5);
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let size = vec2i(textureDimensions(input));
    let reach = clamp(vec2f(size) / frame.size, vec2f(1.0), vec2f(8.0));
    let center = pixel.position.xy * vec2f(size) / frame.size - 0.5;
    let first = vec2i(floor(center - reach)) + 1;
    let end = vec2i(ceil(center + reach));
    var sum = vec4f(0.0);
    for (var y = first.y; y < end.y; y++) {
        for (var x = first.x; x < end.x; x++) {
            let tent = reach - abs(vec2f(vec2i(x, y)) - center);
            let color = finite(textureLoad(input, clamp(vec2i(x, y), vec2i(0), size - 1), 0));
            sum += tent.x * tent.y * vec4f(glow(max(color.rgb, vec3f(0.0))), 1.0);
        }
    }
    return vec4f(sum.rgb / sum.a, 0.0);
}
