// Doubles the wider glow through a tent, and mixes it with that of this level, which keeps the sum of the light.
@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let step = 1.0 / vec2f(textureDimensions(input));
    var wide = vec4f(0.0);
    for (var y = -1.0; y <= 1.0; y += 1.0) {
        for (var x = -1.0; x <= 1.0; x += 1.0) {
            wide += (2.0 - abs(x)) * (2.0 - abs(y)) / 16.0 * read(pixel.uv + step * vec2f(x, y));
        }
    }
    return mix(textureLoad(near, vec2i(pixel.position.xy), 0), wide, saturate(params.spread));
}
