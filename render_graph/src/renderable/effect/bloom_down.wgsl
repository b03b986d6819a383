// Halves the picture through a tent. Four reads would do for even sizes, but at odd ones some pixels would count
// three times as much as others, and flicker.
@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    return tent(pixel.uv, 0.5 / frame.size);
}
