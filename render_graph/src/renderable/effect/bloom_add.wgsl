// Four reads hide the corners that one would leave in a stretched picture.
fn smoothly(picture: texture_2d<f32>, uv: vec2f) -> vec4f {
    let step = 0.5 / vec2f(textureDimensions(picture));
    let other = vec2f(step.x, -step.y);
    return 0.25 * (textureSample(picture, linear_sampler, uv - step) + textureSample(picture, linear_sampler, uv + step)
        + textureSample(picture, linear_sampler, uv - other) + textureSample(picture, linear_sampler, uv + other));
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let glow = mix(smoothly(near, pixel.uv), smoothly(wide, pixel.uv), saturate(params.spread));
    return own(pixel) + finite(vec4f(params.strength * glow.rgb, 0.0));
}
