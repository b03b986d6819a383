// Bends the sky around the scope, so that the keyboard lies along each petal of a flower and its light streams out.

const PETALS = 4.0;
const TAU = 6.2831853;

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let fit = frame.size / params.view;
    let zoom = min(fit.x, fit.y);
    let point = (pixel.position.xy - 0.5 * frame.size) / zoom + 0.5 * params.view;
    let away = point - params.center;

    let turn = atan2(away.x, away.y) / TAU;
    let folded = abs(2.0 * fract(PETALS * turn + 0.5) - 1.0);
    let height = length(away) - 160.0;
    let source = params.view * vec2f(0.06 + 0.88 * folded, 0.78) - vec2f(0.0, 1.25 * height);

    let uv = (source - 0.5 * params.view) * zoom / frame.size + 0.5;
    let shown = smoothstep(0.0, 40.0, height) * smoothstep(0.0, 90.0, source.y);
    let above_keys = 1.0 - smoothstep(490.0, 580.0, point.y);
    return textureSample(trails, linear_sampler, uv) * shown * above_keys;
}
