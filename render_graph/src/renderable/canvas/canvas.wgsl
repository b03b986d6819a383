// Sprites and shapes, one instance each. `Quad` in marks.rs gives the meaning of the attributes.

const SPRITE = 1u;
const ADDS = 2u;
const BACKDROP = 4u;
const OUTLINED = 8u;

// A logical point is at `point * scale + offset` in the target's pixels.
struct View {
    scale: vec2f,
    offset: vec2f,
    size: vec2f,
    padding: vec2f,
}

struct Quad {
    // The centre, then the size.
    @location(0) bounds: vec4f,
    @location(1) color: vec4f,
    @location(2) detail: vec4f,
    @location(3) rotation: f32,
    @location(4) flags: u32,
}

struct Fragment {
    @builtin(position) position: vec4f,
    // In a sprite, the place in the texture. In a shape, the distance from the centre. Both are in pixels.
    @location(0) point: vec2f,
    @location(1) @interpolate(flat, either) color: vec4f,
    // For a sprite, the least and greatest point to sample. For a shape, its half size, radius and outline.
    @location(2) @interpolate(flat, either) detail: vec4f,
    @location(3) @interpolate(flat, either) flags: u32,
}

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var picture_sampler: sampler;
@group(1) @binding(0) var<uniform> view: View;

@vertex
fn vertex(@builtin(vertex_index) index: u32, quad: Quad) -> Fragment {
    let unit = vec2f(f32(index & 1u), f32(index >> 1u));
    var out = Fragment(vec4f(2.0 * unit - 1.0, 0.0, 1.0), vec2f(0.0), quad.color, vec4f(1.0), quad.flags);
    if (quad.flags & BACKDROP) != 0u {
        return out;
    }
    var corner = (unit - 0.5) * quad.bounds.zw;
    if (quad.flags & SPRITE) != 0u {
        let middle = quad.detail.xy + 0.5 * quad.detail.zw;
        // Half a texel inside the region, the filter reaches no neighbour.
        let reach = max(0.5 * abs(quad.detail.zw) - 0.5, vec2f(0.0));
        out.point = quad.detail.xy + unit * quad.detail.zw;
        out.detail = vec4f(middle - reach, middle + reach);
    } else {
        // One more pixel on each side holds the smooth edge.
        let density = min(view.scale.x, view.scale.y);
        corner += (2.0 * unit - 1.0) / density;
        out.point = corner * density;
        out.detail = vec4f(0.5 * quad.bounds.zw, quad.detail.xy) * density;
    }
    let turn = vec2f(cos(quad.rotation), sin(quad.rotation));
    let point = quad.bounds.xy + corner.x * turn + corner.y * vec2f(-turn.y, turn.x);
    let clip = 2.0 * (point * view.scale + view.offset) / view.size - 1.0;
    out.position = vec4f(clip.x, -clip.y, 0.0, 1.0);
    return out;
}

// How much of the pixel at `point` a rounded box covers.
fn coverage(point: vec2f, half: vec2f, wanted_radius: f32) -> f32 {
    // Exact for an upright box, however thin, so that hairlines fade and do not flicker.
    let overlap = saturate(min(point + 0.5, half) - max(point - 0.5, -half));
    let radius = min(wanted_radius, min(half.x, half.y));
    let beyond = abs(point) - half + radius;
    let corner = saturate(0.5 + radius - length(beyond));
    return min(overlap.x * overlap.y, select(1.0, corner, radius > 0.0 && all(beyond > vec2f(0.0))));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    var color = in.color;
    if (in.flags & SPRITE) != 0u {
        let uv = clamp(in.point, in.detail.xy, in.detail.zw) / vec2f(textureDimensions(picture));
        color *= textureSampleLevel(picture, picture_sampler, uv, 0.0);
    } else if (in.flags & BACKDROP) == 0u {
        var covered = coverage(in.point, in.detail.xy, in.detail.z);
        if (in.flags & OUTLINED) != 0u {
            let radius = min(in.detail.z, min(in.detail.x, in.detail.y));
            covered -= coverage(in.point, in.detail.xy - in.detail.w, radius - in.detail.w);
        }
        color *= max(covered, 0.0);
    }
    // Premultiplied light with no opacity is added, so both blends fit in one batch.
    return vec4f(color.rgb, select(color.a, 0.0, (in.flags & ADDS) != 0u));
}
