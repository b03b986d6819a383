// `table` holds the curves and then the cube, in which red runs fastest. Either may have a size of 0.

fn encode(light: vec3f) -> vec3f {
    return select(1.055 * pow(max(light, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055, 12.92 * light, light <= vec3f(0.0031308));
}

fn decode(color: vec3f) -> vec3f {
    return select(pow(max(color + 0.055, vec3f(1e-6)) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}

fn by_curves(color: vec3f) -> vec3f {
    let at = saturate((color - params.curves_low) / (params.curves_high - params.curves_low)) * f32(params.curves - 1u);
    let cell = min(vec3u(at), vec3u(params.curves - 2u));
    let low = vec3f(table[cell.r].r, table[cell.g].g, table[cell.b].b);
    let high = vec3f(table[cell.r + 1u].r, table[cell.g + 1u].g, table[cell.b + 1u].b);
    return mix(low, high, at - vec3f(cell));
}

// Tetrahedral: a walk from a cell's darkest corner to its brightest, along the axis of the largest share first.
// Unlike a mix of all eight corners, it keeps greys on the table's own diagonal.
fn by_cube(color: vec3f) -> vec3f {
    let side = params.cube;
    let at = saturate((color - params.cube_low) / (params.cube_high - params.cube_low)) * f32(side - 1u);
    let cell = min(vec3u(at), vec3u(side - 2u));
    var shares = at - vec3f(cell);
    var strides = vec3u(1u, side, side * side);
    let first = params.curves + dot(cell, strides);
    if shares.x < shares.y { shares = shares.yxz; strides = strides.yxz; }
    if shares.y < shares.z { shares = shares.xzy; strides = strides.xzy; }
    if shares.x < shares.y { shares = shares.yxz; strides = strides.yxz; }
    return (1.0 - shares.x) * table[first]
        + (shares.x - shares.y) * table[first + strides.x]
        + (shares.y - shares.z) * table[first + strides.x + strides.y]
        + shares.z * table[first + strides.x + strides.y + strides.z];
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let color = own(pixel);
    let before = encode(color.rgb / coverage(color));
    var after = before;
    if params.curves > 0u {
        after = by_curves(after);
    }
    if params.cube > 0u {
        after = by_cube(after);
    }
    // A table that lifts black must not light up what is empty.
    let shown = select(coverage(color), saturate(brightest(color.rgb)), color.a <= 1e-4);
    let graded = mix(before, after, saturate(params.strength) * shown / coverage(color));
    return vec4f(decode(graded) * coverage(color), color.a);
}
