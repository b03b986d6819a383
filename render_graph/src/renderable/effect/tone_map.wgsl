fn aces(x: vec3f) -> vec3f {
    return x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14);
}

fn neutral(light: vec3f) -> vec3f {
    const START = 0.76;
    const ROOM = 1.0 - START;
    let least = min(light.r, min(light.g, light.b));
    let color = light - select(0.04, least - 6.25 * least * least, least < 0.08);
    let peak = brightest(color);
    if peak < START {
        return color;
    }
    let squeezed = 1.0 - ROOM * ROOM / (peak + ROOM - START);
    return mix(vec3f(squeezed), color * squeezed / peak, 1.0 / (0.15 * (peak - squeezed) + 1.0));
}

fn hable(x: vec3f) -> vec3f {
    return (x * (0.15 * x + 0.05) + 0.004) / (x * (0.15 * x + 0.5) + 0.06) - 0.02 / 0.3;
}

// The cases are in the order of `ToneCurve`.
fn curve(light: vec3f) -> vec3f {
    switch params.curve {
        case 0u: { return aces(light); }
        case 1u: { return neutral(light); }
        case 2u: { return hable(2.0 * light) / hable(vec3f(11.2)); }
        case 3u: { return light / (1.0 + light); }
        default: { return light; }
    }
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let color = own(pixel);
    // Within these stops, the product cannot overflow.
    let gain = exp2(clamp(finite(vec4f(params.exposure)).x, -64.0, 64.0));
    let light = max(finite(color * gain / coverage(color)).rgb, vec3f(0.0));
    return vec4f(saturate(curve(light)) * coverage(color), color.a);
}
