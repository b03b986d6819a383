// A wide Gaussian leaves a smooth picture, so it is worked out exactly only on a grid whose spacing grows with the
// radius, and interpolated in between. The grid fills a corner of its target, so any radius fits one plan.

// Grid points in one standard deviation. Interpolation then errs by under 1% of the peak of a blurred point.
const DENSITY = 4.0;
// In standard deviations. What lies beyond weighs under 0.05%.
const REACH = 3.5;
// In pixels of the picture that is read.
const WIDEST = 1024.0;

// For a picture of this size.
fn deviation(size: vec2f) -> vec2f {
    return clamp(finite(vec4f(params.radius)).x * size / frame.logical_size, vec2f(0.0), vec2f(WIDEST));
}

// How many points the grid has. The outermost lie on the outermost pixels.
fn points() -> vec2f {
    let spacing = max(deviation(frame.size) / DENSITY, vec2f(1.0));
    return ceil((frame.size - 1.0) / spacing) + 1.0;
}

// Pixels from one point to the next.
fn spacing() -> vec2f {
    return max(frame.size - 1.0, vec2f(1.0)) / max(points() - 1.0, vec2f(1.0));
}

// The Gaussian along one axis, around `uv`. Each read takes two pixels, placed so as to weigh them rightly.
fn gaussian(uv: vec2f, axis: vec2f) -> vec4f {
    let size = vec2f(textureDimensions(input));
    let sigma = dot(deviation(size), axis);
    if sigma < 0.2 {
        return read(uv);
    }
    let center = dot(uv * size, axis) - 0.5;
    var sum = vec4f(0.0);
    var total = 0.0;
    for (var at = floor(center - REACH * sigma); at <= ceil(center + REACH * sigma); at += 2.0) {
        let away = (vec2f(at, at + 1.0) - center) / sigma;
        let weights = exp(-0.5 * away * away);
        let weight = max(weights.x + weights.y, 1e-20);
        var pair = read(uv + axis * (at + weights.y / weight - center) / size);
        // Only the first pass can meet an import, whose NaN would leave a hole as wide as the blur.
        if axis.x > 0.0 {
            pair = finite(pair);
        }
        sum += weight * pair;
        total += weight;
    }
    return sum / total;
}

fn across(pixel: Pixel) -> vec4f {
    let at = floor(pixel.position.xy);
    if at.x >= points().x {
        return vec4f(0.0);
    }
    // A small target takes in all the rows of the input that each of its own covers.
    let rows = clamp(ceil(0.5 * f32(textureDimensions(input).y) / frame.size.y), 1.0, 8.0);
    var sum = vec4f(0.0);
    for (var row = 0.5; row < rows; row += 1.0) {
        sum += gaussian(vec2f(at.x * spacing().x + 0.5, at.y + row / rows) / frame.size, vec2f(1.0, 0.0));
    }
    return sum / rows;
}

fn down(pixel: Pixel) -> vec4f {
    let at = floor(pixel.position.xy);
    if any(at >= points()) {
        return vec4f(0.0);
    }
    return gaussian((vec2f(at.x, at.y * spacing().y) + 0.5) / frame.size, vec2f(0.0, 1.0));
}

fn spread(pixel: Pixel) -> vec4f {
    return read((min(floor(pixel.position.xy) / spacing(), points() - 1.0) + 0.5) / frame.size);
}
