@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    return params.color;
}
