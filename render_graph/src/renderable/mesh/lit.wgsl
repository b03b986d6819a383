struct Light {
    // A position, or the way to the light if w is 0.
    place: vec4f,
    color: vec3f,
    // One over the square of its range.
    fade: f32,
}

struct View {
    to_clip: mat4x4f,
    to_shadow: mat4x4f,
    // A position, or the way to the camera if w is 0.
    eye: vec4f,
    sky: vec3f,
    light_count: u32,
    ground: vec3f,
    // The side of a shadow texel in the world, and on the map.
    shadow_texel: vec4f,
    lights: array<Light, LIGHTS>,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var shadow_map: texture_depth_2d;
@group(0) @binding(2) var shadow_sampler: sampler_comparison;

@group(1) @binding(2) var normal_map: texture_2d<f32>;
@group(1) @binding(3) var normal_sampler: sampler;
@group(1) @binding(4) var finish_map: texture_2d<f32>;
@group(1) @binding(5) var finish_sampler: sampler;
@group(1) @binding(6) var occlusion_map: texture_2d<f32>;
@group(1) @binding(7) var occlusion_sampler: sampler;
@group(1) @binding(8) var glow_map: texture_2d<f32>;
@group(1) @binding(9) var glow_sampler: sampler;

// Below this, a highlight is smaller than a pixel and flickers.
const SMOOTHEST = 0.05;
// Half floats end soon after.
const BRIGHTEST = 60000.0;
const HAND = select(1.0, -1.0, MIRRORED);

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uvs: vec4f,
    @location(4) color: vec4f,
    @location(5) @interpolate(flat, either) glow: vec4f,
    @location(6) @interpolate(flat, either) finish: vec4f,
}

// Unlike `normalize`, it leaves zero as it is.
fn unit(way: vec3f) -> vec3f {
    return way * inverseSqrt(max(dot(way, way), 1e-36));
}

@vertex
fn vertex(corner: Vertex, instance: Instance) -> Point {
    let world = world_position(corner, instance);
    let x = instance.x.xyz;
    let y = instance.y.xyz;
    let z = instance.z.xyz;
    // The cofactors keep a normal upright on a stretched surface.
    let normal = HAND * unit(corner.normal * mat3x3f(cross(y, z), cross(z, x), cross(x, y)));
    let tangent = vec4f(unit(corner.tangent.xyz * mat3x3f(x, y, z)), HAND * corner.tangent.w);
    let clip = view.to_clip * vec4f(world, 1.0);
    let color = corner.color * instance.color;
    return Point(clip, world, normal, tangent, tiled(corner, instance), color, instance.glow, instance.finish);
}

struct Surface {
    world: vec3f,
    normal: vec3f,
    to_eye: vec3f,
    facing: f32,
    diffuse: vec3f,
    // What it mirrors when seen straight on.
    specular: vec3f,
    roughness: f32,
}

// glTF's BRDF, times pi: GGX, height-correlated Smith, and Schlick's Fresnel term.
fn reflected(surface: Surface, light: Light) -> vec3f {
    let offset = light.place.xyz - surface.world * light.place.w;
    let distance2 = max(dot(offset, offset), 1e-4);
    let to_light = offset * inverseSqrt(distance2);
    let reach = distance2 * light.fade;
    let window = saturate(1.0 - reach * reach);
    let slant = saturate(dot(surface.normal, to_light));

    let halfway = unit(to_light + surface.to_eye);
    let aligned = saturate(dot(surface.normal, halfway));
    let alpha = surface.roughness * surface.roughness;
    let alpha2 = alpha * alpha;
    let spread = (1.0 - aligned * aligned) + aligned * aligned * alpha2;
    let masking = slant * sqrt(mix(alpha2, 1.0, surface.facing * surface.facing))
        + surface.facing * sqrt(mix(alpha2, 1.0, slant * slant));
    let highlight = 0.5 * alpha2 / (spread * spread * masking);
    let grazing = 1.0 - saturate(dot(surface.to_eye, halfway));
    let grazing5 = grazing * grazing * grazing * grazing * grazing;
    let fresnel = mix(surface.specular, vec3f(1.0), grazing5);
    let both = surface.diffuse * 0.96 * (1.0 - grazing5) + fresnel * highlight;
    return both * light.color * (slant * window * window / distance2);
}

// The sky and the ground, scattered and mirrored. The horizon blurs as the surface gets rougher.
fn ambient(surface: Surface) -> vec3f {
    let gloss = 1.0 - surface.roughness;
    let grazing2 = (1.0 - surface.facing) * (1.0 - surface.facing);
    let fresnel = mix(surface.specular, vec3f(1.0), gloss * gloss * grazing2 * grazing2);
    let height = mix(surface.normal.y, reflect(-surface.to_eye, surface.normal).y, gloss);
    let mirrored = mix(view.ground, view.sky, saturate(0.5 + 0.5 * height / surface.roughness));
    let scattered = mix(view.ground, view.sky, 0.5 + 0.5 * surface.normal.y);
    return surface.diffuse * (1.0 - fresnel) * scattered + fresnel * mirrored;
}

// The share of the first light that arrives, over three by three texels.
fn sunlight(world: vec3f, normal: vec3f) -> f32 {
    // Lifted just so far that no texel of the filter finds the surface itself in the way.
    let slant = dot(normal, view.lights[0].place.xyz);
    let lift = view.shadow_texel.x * (0.3 + 2.0 * sqrt(saturate(1.0 - slant * slant)));
    let place = (view.to_shadow * vec4f(world + lift * normal, 1.0)).xyz;
    let uv = vec2f(0.5, -0.5) * place.xy + 0.5;
    let depth = min(place.z, 1.0);
    let aside = 0.5 * view.shadow_texel.y;
    let sum = textureSampleCompareLevel(shadow_map, shadow_sampler, uv + vec2f(-aside, -aside), depth)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv + vec2f(aside, -aside), depth)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv + vec2f(-aside, aside), depth)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv + vec2f(aside, aside), depth);
    return select(0.25 * sum, 1.0, max(abs(place.x), abs(place.y)) > 1.0);
}

fn shade(point: Point, color: vec3f, side: f32) -> vec3f {
    let plain = unit(point.normal);
    var normal = plain;
    if has(NORMAL) {
        let tilt = 2.0 * textureSample(normal_map, normal_sampler, uv_of(NORMAL, point.uvs)).xyz - 1.0;
        let right = unit(point.tangent.xyz - plain * dot(plain, point.tangent.xyz));
        let up = cross(plain, right) * sign(point.tangent.w);
        normal = unit(point.finish.z * (tilt.x * right + tilt.y * up) + tilt.z * plain);
    }
    var finish = point.finish.xy;
    if has(FINISH) {
        finish *= textureSample(finish_map, finish_sampler, uv_of(FINISH, point.uvs)).bg;
    }
    var openness = 1.0;
    if has(OCCLUSION) {
        let texel = textureSample(occlusion_map, occlusion_sampler, uv_of(OCCLUSION, point.uvs));
        openness = mix(1.0, texel.r, point.finish.w);
    }
    var light = point.glow.rgb;
    if has(GLOW) {
        light *= textureSample(glow_map, glow_sampler, uv_of(GLOW, point.uvs)).rgb;
    }

    var surface: Surface;
    surface.world = point.world;
    surface.normal = side * normal;
    surface.to_eye = unit(view.eye.xyz - point.world * view.eye.w);
    surface.facing = clamp(abs(dot(surface.normal, surface.to_eye)), 1e-3, 1.0);
    surface.diffuse = color * (1.0 - finish.x);
    surface.specular = mix(vec3f(0.04), color, finish.x);
    surface.roughness = max(finish.y, SMOOTHEST);

    light += openness * ambient(surface);
    if SHADOWED {
        light += sunlight(point.world, side * plain) * reflected(surface, view.lights[0]);
    }
    for (var index = u32(SHADOWED); index < view.light_count; index++) {
        light += reflected(surface, view.lights[index]);
    }
    return light;
}

@fragment
fn fragment(point: Point, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    // At the edge of a multisampled triangle, the colour is taken from outside it and may overshoot.
    let base = base_color(max(point.color, vec4f(0.0)), point.uvs);
    var light = base.rgb;
    if !UNLIT {
        light = shade(point, base.rgb, select(1.0, -1.0, DOUBLE_SIDED && !is_front));
    }
    if MASKED && base.a < point.glow.a {
        discard;
    }
    return vec4f(clamp(light, vec3f(0.0), vec3f(BRIGHTEST)), 1.0) * select(1.0, min(base.a, 1.0), BLENDED);
}
