// The colour and the coverage of one pixel of a quad. pipeline.rs adds the entry point.

// What a material is given.
struct Mark {
    color: vec4f,
    tint: vec4f,
    uv: vec2f,
    world: vec2f,
    pixel: vec2f,
    normal: vec3f,
}

@group(0) @binding(2) var canvas_atlas: texture_2d_array<f32>;
@group(0) @binding(3) var canvas_large_atlas: texture_2d_array<f32>;
@group(0) @binding(4) var canvas_data_atlas: texture_2d_array<f32>;
@group(0) @binding(5) var canvas_atlas_sampler: sampler;
@group(1) @binding(0) var canvas_picture: texture_2d<f32>;
@group(1) @binding(1) var canvas_picture_sampler: sampler;
@group(2) @binding(0) var canvas_normals: texture_2d<f32>;
@group(2) @binding(1) var canvas_normals_sampler: sampler;

var<private> canvas_in: CanvasFragment;

fn canvas_has(flag: u32) -> bool {
    return (canvas_in.words.x & flag) != 0u;
}

fn canvas_kind() -> u32 {
    return canvas_in.words.x & CANVAS_KIND;
}

// The point to sample for `uv`, in texels from the corner of the region.
fn canvas_texel(uv: vec2f) -> vec2f {
    let extent = canvas_in.first.zw;
    var least = vec2f(0.0);
    var most = extent;
    var share = uv;
    if canvas_has(CANVAS_SLICED) {
        let near = min(canvas_in.borders.xy, extent);
        let far = min(canvas_in.borders.zw, extent - near);
        let size = canvas_in.size.xy;
        // In a sprite that is too small for them, the borders shrink.
        let shrink = min(size / max(near + far, vec2f(1e-6)), vec2f(1.0));
        let point = uv * size;
        let is_near = point < near * shrink;
        let is_far = point > size - far * shrink;
        let start = select(select(near * shrink, size - far * shrink, is_far), vec2f(0.0), is_near);
        let end = select(select(size - far * shrink, size, is_far), near * shrink, is_near);
        least = select(select(near, extent - far, is_far), vec2f(0.0), is_near);
        most = select(select(extent - far, extent, is_far), near, is_near);
        share = (point - start) / max(end - start, vec2f(1e-6));
    } else if canvas_has(CANVAS_TRIMMED) {
        let area = canvas_entry(canvas_in.words.w + 1u);
        share = area.xy + uv * area.zw;
    }
    // Half a texel inside, the filter reaches no neighbour.
    return min(max(mix(least, most, share), least + 0.5), max(most - 0.5, vec2f(0.5)));
}

fn canvas_sample_page(atlas: texture_2d_array<f32>, texel: vec2f, page: u32) -> vec4f {
    return textureSampleLevel(atlas, canvas_atlas_sampler, texel / vec2f(textureDimensions(atlas)), page, 0.0);
}

// Does what a sampler does with a texture of its own: it stops at the edges, and mixes two mip levels.
// From `levels` on, the table has each level's corner and size, its page, and the number of the last level.
fn canvas_sample_large(texel: vec2f, levels: u32, is_data: bool) -> vec4f {
    let first = canvas_words(levels);
    let wanted = min(canvas_in.size.z, f32(first.w));
    var sum = vec4f(0.0);
    for (var level = u32(wanted); f32(level) < wanted + 1.0; level++) {
        let entry = canvas_words(levels + level);
        let place = canvas_halves(entry.xy);
        let within = clamp(texel * (place.zw / canvas_halves(first.xy).zw), vec2f(0.5), place.zw - 0.5);
        let weight = 1.0 - abs(wanted - f32(level));
        if is_data {
            sum += weight * canvas_sample_page(canvas_data_atlas, place.xy + within, entry.z);
        } else {
            sum += weight * canvas_sample_page(canvas_large_atlas, place.xy + within, entry.z);
        }
    }
    return sum;
}

fn canvas_sample(own: texture_2d<f32>, own_sampler: sampler, wanted: vec2f, page: u32, is_data: bool) -> vec4f {
    let texel = select(wanted, floor(wanted) + 0.5, canvas_has(CANVAS_PIXELATED));
    if canvas_has(CANVAS_IN_LARGE_ATLAS) {
        return canvas_sample_large(texel, page, is_data);
    }
    if canvas_has(CANVAS_UNPACKED) {
        return textureSampleLevel(own, own_sampler, texel / vec2f(textureDimensions(own)), canvas_in.size.z);
    }
    return canvas_sample_page(canvas_atlas, texel, page);
}

// The mark's own picture, untinted. That of a shape is white.
fn picture_at(uv: vec2f) -> vec4f {
    if canvas_kind() != CANVAS_SPRITE && canvas_kind() != CANVAS_GLYPH {
        return vec4f(1.0);
    }
    let texel = canvas_in.first.xy + canvas_texel(uv);
    let color = canvas_sample(canvas_picture, canvas_picture_sampler, texel, canvas_in.words.y, false);
    return select(color, color.aaaa, canvas_has(CANVAS_MASK));
}

// With x to the right, y down and z towards the viewer.
fn canvas_normal() -> vec3f {
    let region = canvas_in.second;
    if canvas_kind() != CANVAS_SPRITE || region.z == 0.0 {
        return vec3f(0.0, 0.0, 1.0);
    }
    let within = canvas_texel(canvas_in.point.xy) * region.zw / canvas_in.first.zw;
    let texel = region.xy + max(min(within, region.zw - 0.5), vec2f(0.5));
    let is_data = canvas_has(CANVAS_DATA_NORMALS);
    let stored = canvas_sample(canvas_normals, canvas_normals_sampler, texel, canvas_in.words.z, is_data);
    if stored.a == 0.0 && !is_data {
        return vec3f(0.0, 0.0, 1.0);
    }
    // This undoes the premultiplying and the decoding of sRGB for a map that was loaded as a colour.
    let light = stored.rgb / select(stored.a, 1.0, is_data);
    let encoded = select(1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055, 12.92 * light, light <= vec3f(0.0031308));
    let normal = 2.0 * select(encoded, light, is_data) - 1.0;
    return normalize(vec3f(canvas_apply(canvas_in.basis, vec2f(normal.x, -normal.y)), normal.z));
}

fn canvas_mark() -> Mark {
    let pixel = canvas_in.position.xy;
    let world = canvas_apply(canvas_view.inverse, pixel - canvas_view.offset);
    let uv = canvas_in.point.xy;
    var color = canvas_in.color;
    if canvas_has(CANVAS_LINEAR | CANVAS_RADIAL) {
        color = canvas_gradient();
    }
    // An emoji keeps its own colours.
    let tint = select(color, color.aaaa, canvas_kind() == CANVAS_GLYPH && !canvas_has(CANVAS_MASK));
    return Mark(tint * picture_at(uv), color, uv, world, pixel, canvas_normal());
}

// How much of the pixel at `point` a rounded box covers.
fn canvas_box(point: vec2f, half: vec2f, radii: vec4f) -> f32 {
    let pair = select(radii.wz, radii.xy, point.y < 0.0);
    // Exact for an upright box, however thin, so that hairlines fade and do not flicker.
    let overlap = saturate(min(point + 0.5, half) - max(point - 0.5, -half));
    let radius = min(select(pair.y, pair.x, point.x < 0.0), min(half.x, half.y));
    let beyond = abs(point) - half + radius;
    let corner = saturate(0.5 + radius - length(beyond));
    return min(overlap.x * overlap.y, select(1.0, corner, radius > 0.0 && all(beyond > vec2f(0.0))));
}

// A box that may be blurred, with its edge moved inwards.
fn canvas_inset_box(inset: f32) -> f32 {
    let shape = canvas_in.first;
    let radii = min(canvas_in.second, vec4f(min(shape.x, shape.y))) - inset;
    if shape.z > 0.0 {
        // A pixel's own width blurs a little too.
        let scale = inverseSqrt(shape.z * shape.z + 1.0 / 12.0);
        return canvas_blurred_box(canvas_in.point.zw * scale, (shape.xy - inset) * scale, radii * scale);
    }
    return canvas_box(canvas_in.point.zw, shape.xy - inset, radii);
}

fn canvas_distance(point: vec2f, start: vec2f, end: vec2f) -> f32 {
    let along = end - start;
    return distance(point, start + along * saturate(dot(point - start, along) / max(dot(along, along), 1e-12)));
}

fn canvas_polygon() -> f32 {
    let point = canvas_in.point.zw;
    let count = canvas_in.words.z;
    if count < 3u {
        return 0.0;
    }
    var nearest = 1e30;
    var side = -1.0;
    var start = canvas_entry(canvas_in.words.y + count - 1u).xy * canvas_view.density;
    for (var index = 0u; index < count; index++) {
        let end = canvas_entry(canvas_in.words.y + index).xy * canvas_view.density;
        nearest = min(nearest, canvas_distance(point, start, end));
        // Inside, a ray to the right crosses an odd number of edges.
        if (start.y > point.y) != (end.y > point.y) {
            side *= select(1.0, -1.0, point.x < mix(start.x, end.x, (point.y - start.y) / (end.y - start.y)));
        }
        start = end;
    }
    let inset = 0.5 + side * nearest;
    return saturate(inset) - select(0.0, saturate(inset - canvas_in.first.w), canvas_has(CANVAS_OUTLINED));
}

// Where segments overlap, only the nearest draws the pixel. A tie goes to the earlier.
fn canvas_stroke() -> f32 {
    let point = canvas_in.position.xy;
    let ends = canvas_in.first;
    let own = canvas_distance(point, ends.xy, ends.zw);
    let is_first = all(canvas_in.second.xy == ends.xy);
    let before = canvas_distance(point, canvas_in.second.xy, ends.xy);
    let after = canvas_distance(point, ends.zw, canvas_in.second.zw);
    let half = 0.5 * canvas_in.size.x;
    let covered = saturate(min(own + 0.5, half) - max(own - 0.5, -half));
    return select(0.0, covered, (is_first || before > own + 0.003) && own <= after + 0.003);
}

fn canvas_coverage(world: vec2f) -> f32 {
    if any(world < canvas_in.clip.xy) || any(world >= canvas_in.clip.zw) {
        return 0.0;
    }
    var covered = 1.0;
    if canvas_kind() == CANVAS_BOX {
        covered = canvas_inset_box(0.0);
        if canvas_has(CANVAS_OUTLINED) {
            covered -= canvas_inset_box(canvas_in.first.w);
        }
    } else if canvas_has(CANVAS_ROUNDED) {
        let density = canvas_view.density;
        covered = canvas_box(canvas_in.point.zw, 0.5 * canvas_in.size.xy * density, canvas_entry(canvas_in.words.w) * density);
    } else if canvas_kind() == CANVAS_POLYGON {
        covered = canvas_polygon();
    } else if canvas_kind() == CANVAS_SEGMENT {
        covered = canvas_stroke();
    }
    return max(covered, 0.0);
}

// Premultiplied light with no opacity is added, so both blends fit in one batch.
fn canvas_finish(color: vec4f) -> vec4f {
    return vec4f(color.rgb, select(color.a, 0.0, canvas_has(CANVAS_ADDS)));
}
