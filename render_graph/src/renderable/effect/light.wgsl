
// What every effect can call.

fn finite(color: vec4f) -> vec4f {
    return patchlight_finite(color);
}

fn brightest(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

fn luminance(color: vec3f) -> f32 {
    return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}

// What to divide premultiplied colour by before a curve, and to multiply it by after. Light that was added to a
// transparent pixel goes through the curve as it is.
fn coverage(color: vec4f) -> f32 {
    return select(1.0, min(color.a, 1.0), color.a > 1e-4);
}

fn read(uv: vec2f) -> vec4f {
    return textureSampleLevel(input, linear_sampler, uv, 0.0);
}

// Nine reads, weighed 1, 2, 1 each way.
fn tent(uv: vec2f, step: vec2f) -> vec4f {
    var sum = vec4f(0.0);
    for (var y = -1.0; y <= 1.0; y += 1.0) {
        for (var x = -1.0; x <= 1.0; x += 1.0) {
            sum += (2.0 - abs(x)) * (2.0 - abs(y)) * read(uv + step * vec2f(x, y));
        }
    }
    return sum / 16.0;
}

// The input under a pixel. Where the sizes agree it is read alone, so that a NaN beside it cannot leak in.
fn own(pixel: Pixel) -> vec4f {
    if all(vec2f(textureDimensions(input)) == frame.size) {
        return finite(textureLoad(input, vec2i(pixel.position.xy), 0));
    }
    return finite(read(pixel.uv));
}
