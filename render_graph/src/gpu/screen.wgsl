// Passes that cover their whole target. Users' shaders get the same vertex stage.

struct Pixel {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var picture_sampler: sampler;
@group(1) @binding(0) var<uniform> background: vec4f;

// One triangle, since two would shade the pixels along their shared edge twice.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Pixel {
    let uv = 2.0 * vec2f(f32(index & 1u), f32(index >> 1u));
    return Pixel(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), uv);
}

@fragment
fn stretch(pixel: Pixel) -> @location(0) vec4f {
    return textureSample(picture, picture_sampler, pixel.uv);
}

// An import or a target of whole floats may hold what no colour should.
@fragment
fn stretch_color(pixel: Pixel) -> @location(0) vec4f {
    return patchlight_finite(textureSample(picture, picture_sampler, pixel.uv));
}

@fragment
fn stretch_depth(pixel: Pixel) -> @builtin(frag_depth) f32 {
    return patchlight_finite_depth(textureSample(picture, picture_sampler, pixel.uv).r);
}

// The picture has the target's size, or is one blank pixel.
fn same(pixel: Pixel) -> vec4f {
    return textureLoad(picture, min(vec2u(pixel.position.xy), textureDimensions(picture) - 1u), 0);
}

@fragment
fn copy(pixel: Pixel) -> @location(0) vec4f {
    return same(pixel);
}

@fragment
fn copy_color(pixel: Pixel) -> @location(0) vec4f {
    return patchlight_finite(same(pixel));
}

@fragment
fn bits(pixel: Pixel) -> @location(0) vec4u {
    return bitcast<vec4u>(same(pixel));
}

// The mean of what a pixel of the next mip level covers. Along an odd side that is parts of three pixels, not two.
fn mean(pixel: Pixel) -> vec4f {
    let finer = textureDimensions(picture);
    let size = max(finer / 2u, vec2u(1u));
    // In units of which a finer pixel has `size`, and this one `finer`.
    let start = vec2u(pixel.position.xy) * finer;
    let end = start + finer;
    var sum = vec4f(0.0);
    for (var y = start.y / size.y; y * size.y < end.y; y++) {
        for (var x = start.x / size.x; x * size.x < end.x; x++) {
            let at = vec2u(x, y);
            let covered = vec2f(min((at + 1u) * size, end) - max(at * size, start)) / vec2f(finer);
            sum += covered.x * covered.y * textureLoad(picture, at, 0);
        }
    }
    return sum;
}

@fragment
fn average(pixel: Pixel) -> @location(0) vec4f {
    return mean(pixel);
}

// Some GPUs round towards zero, so that every level would lose a little, and a loop through them much more.
@fragment
fn average_to_half(pixel: Pixel) -> @location(0) vec4f {
    let exact = patchlight_finite(mean(pixel));
    // To the nearest, and from halfway to the even one.
    let threshold = vec4u(0xfffu) + ((bitcast<vec4u>(exact) >> vec4u(13u)) & vec4u(1u));
    return vec4f(
        patchlight_half(exact.r, threshold.r),
        patchlight_half(exact.g, threshold.g),
        patchlight_half(exact.b, threshold.b),
        patchlight_half(exact.a, threshold.a),
    );
}

// The picture over the background: still linear, but with straight alpha and between 0 and 1.
fn straight(uv: vec2f) -> vec4f {
    let front = patchlight_finite(textureSample(picture, picture_sampler, uv));
    let cover = saturate(front.a);
    let color = vec4f(front.rgb, cover) + background * (1.0 - cover);
    return select(vec4f(0.0), saturate(vec4f(color.rgb / max(color.a, 1e-9), color.a)), color.a > 0.0);
}

// For a target whose format does the encoding.
@fragment
fn finish(pixel: Pixel) -> @location(0) vec4f {
    return straight(pixel.uv);
}

@fragment
fn finish_and_encode(pixel: Pixel) -> @location(0) vec4f {
    let color = straight(pixel.uv);
    let curve = 1.055 * pow(color.rgb, vec3f(1.0 / 2.4)) - 0.055;
    return vec4f(select(curve, 12.92 * color.rgb, color.rgb <= vec3f(0.0031308)), color.a);
}
