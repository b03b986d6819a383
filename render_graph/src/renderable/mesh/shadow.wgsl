@group(0) @binding(0) var<uniform> to_clip: mat4x4f;

struct Caster {
    @builtin(position) clip: vec4f,
    @location(0) uvs: vec4f,
    @location(1) alpha: f32,
    @location(2) cutoff: f32,
}

@vertex
fn vertex(corner: Vertex, instance: Instance) -> Caster {
    let clip = to_clip * vec4f(world_position(corner, instance), 1.0);
    return Caster(clip, tiled(corner, instance), corner.color.a * instance.color.a, instance.glow.a);
}

// Only a masked material has this stage.
@fragment
fn fragment(caster: Caster) {
    if base_color(vec4f(caster.alpha), caster.uvs).a < caster.cutoff {
        discard;
    }
}
