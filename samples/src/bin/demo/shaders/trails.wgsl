// This frame's sparks, over what is left of the frames before.

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let at = vec2i(pixel.position.xy);
    return textureLoad(sparks, at, 0) + params.fade * textureLoad(previous_trails, at, 0);
}
