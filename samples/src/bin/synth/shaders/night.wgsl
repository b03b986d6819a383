// A dusk with stars, and the light of the notes in it.

fn hash(cell: vec2f) -> vec3f {
    var mixed = fract(cell.xyx * vec3f(0.1031, 0.1030, 0.0973));
    mixed += dot(mixed, mixed.yxz + 33.33);
    return fract((mixed.xxy + mixed.yzz) * mixed.zyx);
}

// One star in each cell of a grid, most of them too faint to see.
fn stars(point: vec2f) -> f32 {
    let cell = floor(point / 34.0);
    let star = hash(cell + 40.0);
    let away = point - 34.0 * (cell + 0.1 + 0.8 * star.xy);
    let rarity = star.z * star.z * star.z;
    return rarity * rarity * saturate(1.0 - dot(away, away) / 1.8);
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    // The same fit as a canvas makes for its view.
    let fit = frame.size / params.view;
    let point = (pixel.position.xy - 0.5 * frame.size) / min(fit.x, fit.y) + 0.5 * params.view;

    let across = saturate(point.x / params.view.x);
    let from_horizon = (point - vec2f(params.center.x, 560.0)) / vec2f(760.0, select(290.0, 90.0, point.y > 560.0));
    let haze = 1.0 / (1.0 + 2.5 * dot(from_horizon, from_horizon));
    var color = vec3f(0.0016, 0.0018, 0.0075);
    color += haze * haze * mix(vec3f(0.026, 0.003, 0.026), vec3f(0.001, 0.010, 0.048), across);

    let outside = smoothstep(140.0, 170.0, distance(point, params.center));
    color *= 0.35 + 0.65 * outside;
    color += vec3f(0.35, 0.38, 0.55) * stars(point) * outside * saturate((540.0 - point.y) / 300.0);
    return vec4f(color + textureLoad(light, vec2i(pixel.position.xy), 0).rgb, 1.0);
}
