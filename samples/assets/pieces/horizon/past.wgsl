// The spectra of the last eight beats. The rows are a ring, and each has its turn for an eighth of a beat.
@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let at = vec2i(pixel.position.xy);
    // A slow frame also fills the rows that it has passed over, at 16 a second.
    if (i32(params.beat * 8.0) + 64 - at.y) % 64 <= i32(16.0 * frame.delta) {
        return textureLoad(bars, vec2i(at.x, 0), 0);
    }
    return textureLoad(before, at, 0);
}
