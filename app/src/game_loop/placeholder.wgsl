// Stripes, so that the layers below still show.
@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    return vec4f(1.0, 0.0, 1.0, 1.0) * f32(u32(pixel.position.x + pixel.position.y) % 32u < 8u);
}
