@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let color = own(pixel);
    let away = length(pixel.uv - 0.5) * sqrt(2.0);
    let fade = smoothstep(0.0, 1.0, (away - params.radius) / max(params.softness, 1e-5));
    let veil = finite(saturate(params.strength) * fade * params.color);
    return vec4f(color.rgb * (1.0 - veil.a) + veil.rgb * color.a, color.a);
}
