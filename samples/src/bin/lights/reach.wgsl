// A row for each lamp and a column for each direction: how far the light gets before it meets a pillar.

const STRIDE = 3.0;

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let lamp = lamps[u32(pixel.position.y)];
    let way = vec2f(cos(TURN * pixel.uv.x), sin(TURN * pixel.uv.x));
    // A lamp that floats over a pillar is not shut in by it.
    var is_out = false;
    for (var gone = 0.0; gone < lamp.radius; gone += STRIDE) {
        let is_in = pillar_at(lamp.at + gone * way) > 0.5;
        if is_in && is_out {
            return vec4f(gone);
        }
        is_out = !is_in;
    }
    return vec4f(2.0 * lamp.radius);
}
