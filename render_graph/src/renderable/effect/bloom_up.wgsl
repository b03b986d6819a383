// Doubles the wider glow, and mixes it with that of this level, which keeps the sum of the light.
@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let wide = tent(pixel.uv, 1.0 / vec2f(textureDimensions(input)));
    return mix(textureLoad(near, vec2i(pixel.position.xy), 0), wide, saturate(params.spread));
}
