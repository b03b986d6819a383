// Gradients and blurred boxes.

// Oklab's cone responses, premultiplied. The rest of Oklab is linear, so mixing these is mixing in it.
fn canvas_to_cones(color: vec4f) -> vec4f {
    let cones = color.rgb / max(color.a, 1e-6) * mat3x3f(
        0.4122215, 0.5363325, 0.0514460,
        0.2119035, 0.6806995, 0.1073970,
        0.0883025, 0.2817188, 0.6299787,
    );
    return vec4f(pow(max(cones, vec3f(1e-12)), vec3f(1.0 / 3.0)), 1.0) * color.a;
}

fn canvas_from_cones(mixed: vec4f) -> vec4f {
    let roots = mixed.rgb / max(mixed.a, 1e-6);
    let light = roots * roots * roots * mat3x3f(
        4.0767417, -3.3077116, 0.2309699,
        -1.2684380, 2.6097574, -0.3413194,
        -0.0041961, -0.7034186, 1.7076147,
    );
    return vec4f(light, 1.0) * mixed.a;
}

fn canvas_gradient() -> vec4f {
    let point = canvas_in.point.zw;
    let half = max(canvas_in.first.xy, vec2f(1e-6));
    let way = canvas_in.size.xy;
    let along = 0.5 + 0.5 * dot(point, way) / max(dot(half, abs(way)), 1e-6);
    let share = saturate(select(along, length(point / half), canvas_has(CANVAS_RADIAL)));
    let color = canvas_from_cones(mix(canvas_in.color, canvas_in.borders, share));
    // Noise of one step of 8-bit sRGB hides the bands. The plastic number's sequence spreads it evenly.
    let noise = fract(dot(floor(canvas_in.position.xy), vec2f(0.7548777, 0.5698403))) - 0.5;
    let level = max(2.275 * pow(max(color.rgb, vec3f(1e-6)), vec3f(0.5833)), vec3f(0.0774)) / 255.0;
    return vec4f(max(color.rgb + noise * level * saturate(16.0 * color.a), vec3f(0.0)), color.a);
}

// The share of a normal distribution that lies below each number of deviations, to within 0.0002.
fn canvas_below(deviations: vec2f) -> vec2f {
    let near = clamp(deviations, vec2f(-6.0), vec2f(6.0));
    return 1.0 / (1.0 + exp(-near * (1.5976 + 0.070566 * near * near)));
}

// A rounded box under a Gaussian, with all lengths in deviations. It is cut into rows, each of which blurs exactly.
fn canvas_blurred_box(wanted_point: vec2f, wanted_half: vec2f, wanted_radii: vec4f) -> f32 {
    const ROWS = 10;
    // The rows cross the nearest edge, since one that ran along it would show as a step.
    let beyond = abs(wanted_point) - wanted_half;
    let is_turned = beyond.y > beyond.x;
    let point = select(wanted_point, wanted_point.yx, is_turned);
    let half = max(select(wanted_half, wanted_half.yx, is_turned), vec2f(0.0));
    let radii = clamp(select(wanted_radii, wanted_radii.xwzy, is_turned), vec4f(0.0), vec4f(min(half.x, half.y)));
    let reach = clamp(point.y + vec2f(-3.0, 3.0), vec2f(-half.y), vec2f(half.y));
    let height = (reach.y - reach.x) / f32(ROWS);
    var sum = 0.0;
    for (var row = 0; row < ROWS; row++) {
        let middle = reach.x + (f32(row) + 0.5) * height;
        let radius = select(radii.wz, radii.xy, middle < 0.0);
        let rise = max(abs(middle) - half.y + radius, vec2f(0.0));
        let ends = half.x - radius + sqrt(max(radius * radius - rise * rise, vec2f(0.0)));
        let across = canvas_below(vec2f(-ends.x, ends.y) - point.x);
        let down = canvas_below(middle + vec2f(-0.5, 0.5) * height - point.y);
        sum += (across.y - across.x) * (down.y - down.x);
    }
    let whole = canvas_below(vec2f(-3.0, 3.0));
    return sum / (whole.y - whole.x);
}
