// Mixes the square roots, since the eye takes a straight line of light for a jump at the dark end.
@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let old = textureSample(before, linear_sampler, pixel.uv).rgb;
    let young = saturate(textureSample(after, linear_sampler, pixel.uv).rgb);
    let scene = select(old, young, params.progress >= 0.5);
    let mixed = mix(sqrt(saturate(params.color.rgb)), sqrt(scene), abs(2.0 * params.progress - 1.0));
    return vec4f(mixed * mixed, 1.0);
}
