// What is left of the frames before. This frame's sparks are drawn onto it.

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    return params.fade * textureLoad(previous_trails, vec2i(pixel.position.xy), 0);
}
