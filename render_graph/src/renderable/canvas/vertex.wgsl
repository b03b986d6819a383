// Places one quad for each instance. quad.rs, trim.rs and table.rs give the meaning of the numbers.
// Every name starts with `canvas`, since a material's own text shares this module.

const CANVAS_BACKDROP = 0u;
const CANVAS_SPRITE = 1u;
const CANVAS_GLYPH = 2u;
const CANVAS_BOX = 3u;
const CANVAS_POLYGON = 4u;
const CANVAS_SEGMENT = 5u;
const CANVAS_KIND = 7u;

const CANVAS_ADDS = 8u;
const CANVAS_SHEER = 16u;
const CANVAS_OUTLINED = 32u;
const CANVAS_PIXELATED = 64u;
const CANVAS_UNPACKED = 128u;
const CANVAS_FLIP_X = 256u;
const CANVAS_FLIP_Y = 512u;
const CANVAS_TRIMMED = 1024u;
// Where a quad has its slot, a fragment has these.
const CANVAS_MASK = 2048u;
const CANVAS_SLICED = 4096u;
const CANVAS_LINEAR = 8192u;
const CANVAS_RADIAL = 16384u;
const CANVAS_ROUNDED = 32768u;

struct CanvasView {
    // The columns of the matrix from the world to pixels, and of its inverse.
    axes: vec4f,
    inverse: vec4f,
    clip: vec4f,
    backdrop: vec4f,
    offset: vec2f,
    size: vec2f,
    density: f32,
    grid: f32,
    slots: u32,
    is_clipped: u32,
    trims: u32,
}

struct CanvasQuad {
    // The centre, then the size.
    @location(0) bounds: vec4f,
    @location(1) color: vec4f,
    @location(2) detail: vec2u,
    @location(3) rotation: f32,
    @location(4) flags: u32,
}

struct CanvasFragment {
    @builtin(position) position: vec4f,
    // From 0 to 1 over the mark, and then in pixels from the centre of a shape.
    @location(0) point: vec4f,
    @location(1) @interpolate(flat, either) color: vec4f,
    // A picture's corner and size in texels. A shape's half size, its blur's deviation and its outline. A segment's ends.
    @location(2) @interpolate(flat, either) first: vec4f,
    // A normal map's corner and size. A box's radii. The far ends of a segment's neighbours.
    @location(3) @interpolate(flat, either) second: vec4f,
    // A nine-slice's. The colour that a gradient ends in.
    @location(4) @interpolate(flat, either) borders: vec4f,
    // Where the picture's x and y point in the target.
    @location(5) @interpolate(flat, either) basis: vec4f,
    // A sprite's size, and its mipmap level. A segment's width. A gradient's direction.
    @location(6) @interpolate(flat, either) size: vec3f,
    // The flags, and the pages of the picture and the normal map. For a polygon, its first point and their count.
    // Last, where a sprite's trim is in the table.
    @location(7) @interpolate(flat, either) words: vec4u,
}

@group(0) @binding(0) var<uniform> canvas_view: CanvasView;
@group(0) @binding(2) var canvas_table: texture_2d<f32>;

fn canvas_entry(index: u32) -> vec4f {
    return textureLoad(canvas_table, vec2u(index & 255u, index >> 8u), 0);
}

fn canvas_apply(columns: vec4f, vector: vec2f) -> vec2f {
    return vector.x * columns.xy + vector.y * columns.zw;
}

fn canvas_pixel(point: vec2f) -> vec2f {
    return canvas_apply(canvas_view.axes, point) + canvas_view.offset;
}

// Each of these fills in what its kind needs, and returns the corner's place in pixels.

fn canvas_sprite(quad: CanvasQuad, axes: vec4f, out: ptr<function, CanvasFragment>) -> vec2f {
    let slot = canvas_view.slots + 4u * (quad.flags >> 11u);
    let picture = canvas_entry(slot);
    let normals = canvas_entry(slot + 1u);
    let pages = canvas_entry(slot + 2u);
    let borders = canvas_entry(slot + 3u);
    let size = quad.bounds.zw;
    let is_sliced = any(borders > vec4f(0.0));
    var region = vec4f((quad.detail.xxyy >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xffffu));
    var area = vec4f(0.0, 0.0, 1.0, 1.0);
    var unit = (*out).point.xy;
    let trim = canvas_view.trims + 3u * quad.detail.x;
    if (quad.flags & CANVAS_TRIMMED) != 0u {
        area = canvas_entry(trim + 1u);
        region = canvas_entry(trim + 2u);
        if any(canvas_entry(trim) > vec4f(0.0)) {
            // One more pixel on each side holds the smooth edge.
            unit += (2.0 * unit - 1.0) / max(abs(size) * canvas_view.density, vec2f(1e-3));
            (*out).words.x |= CANVAS_ROUNDED;
        }
    }
    var corner = min(region.xy, picture.zw);
    var extent = min(region.zw, picture.zw - corner);
    if is_sliced {
        // Borders are whole texels, so here the area is too.
        let ends = round(saturate(vec4f(area.xy, area.xy + area.zw)) * extent.xyxy);
        corner += ends.xy;
        extent = ends.zw - ends.xy;
    }
    if any(extent <= vec2f(0.0)) || any(area.zw == vec2f(0.0)) {
        return vec2f(0.0);
    }
    let flips = (vec2u(quad.flags) & vec2u(CANVAS_FLIP_X, CANVAS_FLIP_Y)) != vec2u(0u);
    let ratio = normals.zw / picture.zw;
    let texels = select(extent * abs(area.zw) / abs(size), vec2f(1.0), is_sliced) / canvas_view.density;
    (*out).point = vec4f(select(unit, 1.0 - unit, flips), (unit - 0.5) * abs(size) * canvas_view.density);
    (*out).first = vec4f(picture.xy + corner, extent);
    (*out).second = vec4f(normals.xy + corner * ratio, extent * ratio);
    (*out).borders = borders;
    (*out).basis *= (sign(size) * select(vec2f(1.0), vec2f(-1.0), flips)).xxyy;
    (*out).size = vec3f(abs(size), max(log2(max(texels.x, texels.y)), 0.0));
    (*out).words = vec4u((*out).words.x | select(0u, CANVAS_SLICED, is_sliced), vec2u(pages.xy), trim);

    var center = canvas_pixel(quad.bounds.xy);
    if canvas_view.grid > 0.0 {
        (*out).words.x |= CANVAS_PIXELATED;
        // The bias keeps a sprite that is halfway from rounding both ways as the camera moves.
        let start = (center - canvas_apply(axes, 0.5 * size) - canvas_view.offset) / canvas_view.grid;
        let is_upright = abs(axes.x * axes.y) < 1e-4 * canvas_view.density * canvas_view.density;
        center += select(vec2f(0.0), floor(start + 0.501) - start, is_upright) * canvas_view.grid;
    }
    return center + canvas_apply(axes, (unit - 0.5) * size);
}

fn canvas_glyph(quad: CanvasQuad, out: ptr<function, CanvasFragment>) -> vec2f {
    let slot = canvas_view.slots + 4u * (quad.flags >> 11u);
    var cell = canvas_entry(slot);
    let placing = canvas_entry(slot + 1u);
    let page = canvas_entry(slot + 2u);
    var origin = canvas_pixel(quad.bounds.xy);
    if (*out).basis.x > 0.0 && abs((*out).basis.y) < 1e-4 {
        // Upright, it lies texel on pixel, and the fraction of a pixel chooses among its cells.
        let steps = floor(origin.x * placing.w + 0.5);
        origin = vec2f(floor(steps / placing.w), floor(origin.y + 0.5));
        cell.x += (steps - origin.x * placing.w) * cell.z;
        (*out).words.x |= select(0u, CANVAS_PIXELATED, placing.z == 1.0);
    }
    (*out).first = cell;
    (*out).words = vec4u((*out).words.x | select(0u, CANVAS_MASK, page.y > 0.0), u32(page.x), 0u, 0u);
    return origin + canvas_apply((*out).basis, (placing.xy + (*out).point.xy * cell.zw) * placing.z);
}

fn canvas_shape(quad: CanvasQuad, axes: vec4f, out: ptr<function, CanvasFragment>) -> vec2f {
    let density = canvas_view.density;
    var points = quad.detail.x;
    var radii = vec4f(bitcast<f32>(quad.detail.x));
    var blur = 0.0;
    if (quad.flags & CANVAS_TRIMMED) != 0u {
        let trim = canvas_view.trims + 3u * quad.detail.x;
        let rest = canvas_entry(trim + 2u);
        radii = canvas_entry(trim);
        points = u32(radii.x);
        blur = rest.w;
        if rest.z > 0.0 {
            (*out).words.x |= select(CANVAS_LINEAR, CANVAS_RADIAL, rest.z == 2.0);
            (*out).color = canvas_to_cones(quad.color);
            (*out).borders = canvas_to_cones(canvas_entry(trim + 1u));
            (*out).size = rest.xyz;
        }
    }
    // One more pixel on each side holds the smooth edge, and three deviations a blurred one.
    let corner = ((*out).point.xy - 0.5) * (quad.bounds.zw + 2.0 / density + 3.0 * blur);
    (*out).point = vec4f(0.5 + corner / max(quad.bounds.zw, vec2f(1e-9)), corner * density);
    if (quad.flags & CANVAS_KIND) == CANVAS_POLYGON {
        (*out).words = vec4u((*out).words.x, points + 1u, u32(canvas_entry(points).x), 0u);
    }
    (*out).first = vec4f(0.5 * quad.bounds.zw, 0.5 * blur, bitcast<f32>(quad.detail.y)) * density;
    (*out).second = radii * density;
    return canvas_pixel(quad.bounds.xy) + canvas_apply(axes, corner);
}

fn canvas_segment(quad: CanvasQuad, out: ptr<function, CanvasFragment>) -> vec2f {
    let start = canvas_pixel(canvas_entry(quad.detail.x + 1u).xy);
    let end = canvas_pixel(canvas_entry(quad.detail.x + 2u).xy);
    (*out).first = vec4f(start, end);
    (*out).second =
        vec4f(canvas_pixel(canvas_entry(quad.detail.x).xy), canvas_pixel(canvas_entry(quad.detail.x + 3u).xy));
    (*out).size.x = quad.bounds.z * canvas_view.density;
    let along = select(normalize(end - start), vec2f(1.0, 0.0), all(start == end));
    let unit = (*out).point.xy;
    let reach = (2.0 * unit - 1.0) * (0.5 * (*out).size.x + 1.0);
    return mix(start, end, unit.x) + canvas_apply(vec4f(along, -along.y, along.x), reach);
}

@vertex
fn canvas_vertex(@builtin(vertex_index) index: u32, quad: CanvasQuad) -> CanvasFragment {
    let unit = vec2f(f32(index & 1u), f32(index >> 1u));
    let turn = vec2f(cos(quad.rotation), sin(quad.rotation));
    let axes = vec4f(canvas_apply(canvas_view.axes, turn), canvas_apply(canvas_view.axes, vec2f(-turn.y, turn.x)));
    var out: CanvasFragment;
    out.point = vec4f(unit, 0.0, 0.0);
    out.color = quad.color;
    out.basis = vec4f(normalize(axes.xy), normalize(axes.zw));
    out.words.x = quad.flags & 2047u;
    var pixel = unit * canvas_view.size;
    switch quad.flags & CANVAS_KIND {
        case CANVAS_SPRITE: { pixel = canvas_sprite(quad, axes, &out); }
        case CANVAS_GLYPH: { pixel = canvas_glyph(quad, &out); }
        case CANVAS_BOX, CANVAS_POLYGON: { pixel = canvas_shape(quad, axes, &out); }
        case CANVAS_SEGMENT: { pixel = canvas_segment(quad, &out); }
        default: {
            out.color = canvas_view.backdrop;
            out.words.x |= CANVAS_SHEER;
        }
    }
    let place = 2.0 * pixel / canvas_view.size - 1.0;
    out.position = vec4f(place.x, -place.y, 0.0, 1.0);
    return out;
}
