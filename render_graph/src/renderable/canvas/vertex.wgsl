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
const CANVAS_IN_LARGE_ATLAS = 65536u;
const CANVAS_DATA_NORMALS = 131072u;

struct CanvasView {
    // The columns of the matrix from the world to pixels, and of its inverse.
    axes: vec4f,
    inverse: vec4f,
    backdrop: vec4f,
    offset: vec2f,
    size: vec2f,
    density: f32,
    grid: f32,
    // Where these lists start in the table.
    slots: u32,
    trims: u32,
    clips: u32,
    values: u32,
    has_lookups: u32,
}

struct CanvasQuad {
    // The centre, then the size.
    @location(0) bounds: vec4f,
    @location(1) color: vec4f,
    @location(2) detail: vec2u,
    @location(3) rotation: f32,
    @location(4) flags: u32,
    // Its clip, counted from 1, and the first of its material's values.
    @location(5) lookup: vec2u,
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
    // The least and the greatest corner of what shows, in the world.
    @location(8) @interpolate(flat, either) clip: vec4f,
    // Where the values of its material start in the table.
    @location(9) @interpolate(flat, either) values: u32,
}

// The parallelogram that a quad covers.
struct CanvasCover {
    // In pixels: its centre, and its two sides.
    center: vec2f,
    sides: vec4f,
    // How much a fragment's `point` grows along those sides.
    span: vec4f,
}

@group(0) @binding(0) var<uniform> canvas_view: CanvasView;
@group(0) @binding(1) var canvas_table: texture_2d<u32>;

fn canvas_words(index: u32) -> vec4u {
    return textureLoad(canvas_table, vec2u(index & 1023u, index >> 10u), 0);
}

fn canvas_entry(index: u32) -> vec4f {
    return bitcast<vec4f>(canvas_words(index));
}

// Two numbers of 16 bits in each word.
fn canvas_halves(words: vec2u) -> vec4f {
    return vec4f((words.xxyy >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xffffu));
}

fn canvas_apply(columns: vec4f, vector: vec2f) -> vec2f {
    return vector.x * columns.xy + vector.y * columns.zw;
}

fn canvas_pixel(point: vec2f) -> vec2f {
    return canvas_apply(canvas_view.axes, point) + canvas_view.offset;
}

// Each of these fills in what its kind needs, and returns what it covers.

fn canvas_sprite(quad: CanvasQuad, axes: vec4f, out: ptr<function, CanvasFragment>) -> CanvasCover {
    let slot = canvas_view.slots + 4u * (quad.flags >> 11u);
    let picture = canvas_entry(slot);
    let normals = canvas_entry(slot + 1u);
    let pages = canvas_words(slot + 2u);
    let borders = canvas_entry(slot + 3u);
    let size = quad.bounds.zw;
    let is_sliced = any(borders > vec4f(0.0));
    var region = canvas_halves(quad.detail);
    var area = vec4f(0.0, 0.0, 1.0, 1.0);
    var reach = vec2f(1.0);
    let trim = canvas_view.trims + 3u * quad.detail.x;
    if (quad.flags & CANVAS_TRIMMED) != 0u {
        area = canvas_entry(trim + 1u);
        region = canvas_entry(trim + 2u);
        if any(canvas_entry(trim) > vec4f(0.0)) {
            // One more pixel on each side holds the smooth edge.
            reach += 2.0 / max(abs(size) * canvas_view.density, vec2f(1e-3));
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
        return CanvasCover();
    }
    let flips = (vec2u(quad.flags) & vec2u(CANVAS_FLIP_X, CANVAS_FLIP_Y)) != vec2u(0u);
    let ratio = normals.zw / picture.zw;
    let texels = select(extent * abs(area.zw) / abs(size), vec2f(1.0), is_sliced) / canvas_view.density;
    (*out).first = vec4f(picture.xy + corner, extent);
    (*out).second = vec4f(normals.xy + corner * ratio, extent * ratio);
    (*out).borders = borders;
    (*out).basis *= (sign(size) * select(vec2f(1.0), vec2f(-1.0), flips)).xxyy;
    (*out).size = vec3f(abs(size), max(log2(max(texels.x, texels.y)), 0.0));
    let flags = select(0u, CANVAS_SLICED, is_sliced) | (pages.z * CANVAS_IN_LARGE_ATLAS) | (pages.w * CANVAS_DATA_NORMALS);
    (*out).words = vec4u((*out).words.x | flags, pages.xy, trim);

    var center = canvas_pixel(quad.bounds.xy);
    if canvas_view.grid > 0.0 {
        (*out).words.x |= CANVAS_PIXELATED;
        // The bias keeps a sprite that is halfway from rounding both ways as the camera moves.
        let start = (center - canvas_apply(axes, 0.5 * size) - canvas_view.offset) / canvas_view.grid;
        let is_upright = abs(axes.x * axes.y) < 1e-4 * canvas_view.density * canvas_view.density;
        center += select(vec2f(0.0), floor(start + 0.501) - start, is_upright) * canvas_view.grid;
    }
    let span = vec4f(select(reach, -reach, flips), reach * abs(size) * canvas_view.density);
    return CanvasCover(center, axes * (reach * size).xxyy, span);
}

fn canvas_glyph(quad: CanvasQuad, out: ptr<function, CanvasFragment>) -> CanvasCover {
    let slot = canvas_view.slots + 4u * (quad.flags >> 11u);
    var cell = canvas_entry(slot);
    let placing = canvas_entry(slot + 1u);
    let page = canvas_entry(slot + 2u);
    var origin = canvas_pixel(quad.bounds.xy);
    if placing.w > 0.0 && (*out).basis.x > 0.0 && abs((*out).basis.y) < 1e-4 {
        // Upright, it lies texel on pixel, and the fraction of a pixel chooses among its cells.
        let steps = floor(origin.x * placing.w + 0.5);
        origin = vec2f(floor(steps / placing.w), floor(origin.y + 0.5));
        cell.x += (steps - origin.x * placing.w) * cell.z;
        (*out).words.x |= select(0u, CANVAS_PIXELATED, placing.z == 1.0);
    }
    (*out).first = cell;
    (*out).words = vec4u((*out).words.x | select(0u, CANVAS_MASK, page.y > 0.0), u32(page.x), 0u, 0u);
    let center = origin + canvas_apply((*out).basis, (placing.xy + 0.5 * cell.zw) * placing.z);
    return CanvasCover(center, (*out).basis * cell.zzww * placing.z, vec4f(1.0, 1.0, 0.0, 0.0));
}

fn canvas_shape(quad: CanvasQuad, axes: vec4f, out: ptr<function, CanvasFragment>) -> CanvasCover {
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
    let extent = quad.bounds.zw + 2.0 / density + 3.0 * blur;
    if (quad.flags & CANVAS_KIND) == CANVAS_POLYGON {
        (*out).words = vec4u((*out).words.x, points + 1u, u32(canvas_entry(points).x), 0u);
    }
    (*out).first = vec4f(0.5 * quad.bounds.zw, 0.5 * blur, bitcast<f32>(quad.detail.y)) * density;
    (*out).second = radii * density;
    let span = vec4f(extent / max(quad.bounds.zw, vec2f(1e-9)), extent * density);
    return CanvasCover(canvas_pixel(quad.bounds.xy), axes * extent.xxyy, span);
}

fn canvas_segment(quad: CanvasQuad, out: ptr<function, CanvasFragment>) -> CanvasCover {
    let start = canvas_pixel(canvas_entry(quad.detail.x + 1u).xy);
    let end = canvas_pixel(canvas_entry(quad.detail.x + 2u).xy);
    (*out).first = vec4f(start, end);
    (*out).second =
        vec4f(canvas_pixel(canvas_entry(quad.detail.x).xy), canvas_pixel(canvas_entry(quad.detail.x + 3u).xy));
    (*out).size.x = quad.bounds.z * canvas_view.density;
    let along = select(normalize(end - start), vec2f(1.0, 0.0), all(start == end));
    let across = along * ((*out).size.x + 2.0);
    return CanvasCover(0.5 * (start + end), vec4f(end - start + across, -across.y, across.x), vec4f(1.0, 1.0, 0.0, 0.0));
}

// The part of a cover that a clip may leave, as shares of its sides from its centre: the least, then the greatest.
// The fragment stage cuts exactly. This only spares it the pixels that lie far outside.
fn canvas_near_clip(cover: CanvasCover, clip: vec4f) -> vec4f {
    let whole = vec4f(-0.5, -0.5, 0.5, 0.5);
    let center = canvas_apply(canvas_view.inverse, cover.center - canvas_view.offset);
    let sides = vec4f(canvas_apply(canvas_view.inverse, cover.sides.xy), canvas_apply(canvas_view.inverse, cover.sides.zw));
    let area = sides.x * sides.w - sides.y * sides.z;
    if !(abs(area) > 1e-20 && abs(area) < 1e30) {
        return whole;
    }
    let half = 0.5 * (abs(sides.xy) + abs(sides.zw));
    let margin = 1.0 / canvas_view.density + 1e-6 * (abs(center) + half);
    let least = max(clip.xy - center, -half) - margin;
    let most = min(clip.zw - center, half) + margin;
    if any(least > most) {
        return vec4f(0.0);
    }
    let inverse = vec4f(sides.w, -sides.y, -sides.z, sides.x) / area;
    let middle = canvas_apply(inverse, 0.5 * (least + most));
    let reach = canvas_apply(abs(inverse), 0.5 * (most - least));
    return clamp(vec4f(middle - reach, middle + reach), whole.xyxy, whole.zwzw);
}

@vertex
fn canvas_vertex(@builtin(vertex_index) index: u32, quad: CanvasQuad) -> CanvasFragment {
    let turn = vec2f(cos(quad.rotation), sin(quad.rotation));
    let axes = vec4f(canvas_apply(canvas_view.axes, turn), canvas_apply(canvas_view.axes, vec2f(-turn.y, turn.x)));
    var out: CanvasFragment;
    out.color = quad.color;
    out.basis = vec4f(normalize(axes.xy), normalize(axes.zw));
    out.words.x = quad.flags & 2047u;
    var cover = CanvasCover(0.5 * canvas_view.size, vec4f(canvas_view.size.x, 0.0, 0.0, canvas_view.size.y), vec4f(0.0));
    switch quad.flags & CANVAS_KIND {
        case CANVAS_SPRITE: { cover = canvas_sprite(quad, axes, &out); }
        case CANVAS_GLYPH: { cover = canvas_glyph(quad, &out); }
        case CANVAS_BOX, CANVAS_POLYGON: { cover = canvas_shape(quad, axes, &out); }
        case CANVAS_SEGMENT: { cover = canvas_segment(quad, &out); }
        default: {
            out.color = canvas_view.backdrop;
            out.words.x |= CANVAS_SHEER;
        }
    }
    let lookup = quad.lookup * canvas_view.has_lookups;
    var part = vec4f(-0.5, -0.5, 0.5, 0.5);
    out.values = canvas_view.values + lookup.y;
    out.clip = vec4f(-3e38, -3e38, 3e38, 3e38);
    if lookup.x > 0u {
        out.clip = canvas_entry(canvas_view.clips + lookup.x - 1u);
        part = canvas_near_clip(cover, out.clip);
    }
    let corner = select(part.xy, part.zw, vec2((index & 1u) != 0u, index > 1u));
    out.point = vec4f(0.5, 0.5, 0.0, 0.0) + corner.xyxy * cover.span;
    let place = 2.0 * (cover.center + canvas_apply(cover.sides, corner)) / canvas_view.size - 1.0;
    out.position = vec4f(place.x, -place.y, 0.0, 1.0);
    return out;
}
