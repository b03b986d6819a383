// Lottes's method: find the edge through a pixel, walk along it to both ends of its stair step, and take from across
// the edge as much as a straight line between the steps would cover.

// Below this, contrast in the dark is noise.
const FAINTEST = 0.03;
const STRIDES = array(1.0, 1.0, 1.0, 1.0, 1.5, 2.0, 2.0, 2.0, 4.0, 8.0);

// Roughly as the eye sees it. A dark grey shows through what is transparent, so that black shapes have edges too.
fn shade(uv: vec2f) -> f32 {
    let color = saturate(finite(read(uv)));
    return sqrt(luminance(color.rgb) + 0.1 * (1.0 - color.a));
}

// How many pixels away the edge ends, and how the shade there differs from that on the edge.
fn walk(start: vec2f, step: vec2f, on_edge: f32, enough: f32) -> vec2f {
    var end = vec2f(0.0);
    for (var index = 0; index < 10 && abs(end.y) < enough; index++) {
        end.x += STRIDES[index];
        end.y = shade(start + end.x * step) - on_edge;
    }
    return end;
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let uv = pixel.uv;
    let x = vec2f(1.0 / f32(textureDimensions(input).x), 0.0);
    let y = vec2f(0.0, 1.0 / f32(textureDimensions(input).y));
    let here = shade(uv);
    // Left, right, up and down.
    let sides = vec4f(shade(uv - x), shade(uv + x), shade(uv - y), shade(uv + y));
    let most = max(max(here, sides.w), brightest(sides.xyz));
    let range = most + max(max(-here, -sides.w), brightest(-sides.xyz));
    if range < max(FAINTEST, most * params.threshold) {
        return own(pixel);
    }

    let above = vec3f(shade(uv - x - y), sides.z, shade(uv + x - y));
    let level = vec3f(sides.x, here, sides.y);
    let under = vec3f(shade(uv - x + y), sides.w, shade(uv + x + y));
    const BEND = vec3f(1.0, -2.0, 1.0);
    const TENT = vec3f(1.0, 2.0, 1.0);
    let bend_down = dot(abs(above - 2.0 * level + under), TENT);
    let bend_across = dot(abs(vec3f(dot(above, BEND), dot(level, BEND), dot(under, BEND))), TENT);
    let is_level = bend_down >= bend_across;

    let steps = select(sides.xy, sides.zw, is_level) - here;
    let is_before = abs(steps.x) >= abs(steps.y);
    let step = select(steps.y, steps.x, is_before);
    let across = select(x, y, is_level) * select(1.0, -1.0, is_before);
    let along = select(y, x, is_level);
    let back = walk(uv + 0.5 * across, -along, here + 0.5 * step, 0.25 * abs(step));
    let forth = walk(uv + 0.5 * across, along, here + 0.5 * step, 0.25 * abs(step));
    let nearer = select(forth, back, back.x < forth.x);
    // Only where the other side closes in does the line cut through this pixel.
    let by_edge = select(0.0, 0.5 - nearer.x / (back.x + forth.x), nearer.y * step > 0.0);

    let around = (dot(above + 2.0 * level + under, TENT) - 4.0 * here) / 12.0;
    let alone = smoothstep(0.0, 1.0, abs(around - here) / range);
    return read(uv + across * max(by_edge, alone * alone * saturate(params.softness)));
}
