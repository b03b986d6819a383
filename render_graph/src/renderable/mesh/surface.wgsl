// What the lit pass and the shadow map share. The constants of the style come before this.

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uvs: vec4f,
    @location(3) tangent: vec4f,
    @location(4) color: vec4f,
}

struct Instance {
    // The rows of its transform.
    @location(5) x: vec4f,
    @location(6) y: vec4f,
    @location(7) z: vec4f,
    @location(8) color: vec4f,
    // Emitted light, and the alpha cutoff.
    @location(9) glow: vec4f,
    // Metallic, roughness, and the strengths of the normal and occlusion maps.
    @location(10) finish: vec4f,
    // The scale and the shift of the maps.
    @location(11) tiling: vec4f,
}

const COLOR = 1u;
const NORMAL = 2u;
const FINISH = 4u;
const OCCLUSION = 8u;
const GLOW = 16u;

@group(1) @binding(0) var color_map: texture_2d<f32>;
@group(1) @binding(1) var color_sampler: sampler;

fn has(map: u32) -> bool {
    return (MAPS & map) != 0u;
}

fn uv_of(map: u32, uvs: vec4f) -> vec2f {
    return select(uvs.xy, uvs.zw, (SECOND_UVS & map) != 0u);
}

fn world_position(corner: Vertex, instance: Instance) -> vec3f {
    return vec4f(corner.position, 1.0) * mat3x4f(instance.x, instance.y, instance.z);
}

fn tiled(corner: Vertex, instance: Instance) -> vec4f {
    return corner.uvs * instance.tiling.xyxy + instance.tiling.zwzw;
}

// With straight alpha.
fn base_color(factor: vec4f, uvs: vec4f) -> vec4f {
    if !has(COLOR) {
        return factor;
    }
    let texel = textureSample(color_map, color_sampler, uv_of(COLOR, uvs));
    if MASKED || BLENDED {
        return factor * vec4f(texel.rgb / max(texel.a, 1e-4), texel.a);
    }
    return factor * texel;
}

