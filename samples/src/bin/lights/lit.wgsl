// Adds up the lamps that reach each pixel.

// How high a lamp floats, as a share of its radius.
const HEIGHT = 0.2;
const NIGHT = vec3f(0.012, 0.016, 0.03);

// The share of five neighbouring rays that get this far. They spread, and so the shadow's edge softens.
fn sight(lamp: u32, way: vec2f, far: f32) -> f32 {
    let rays = vec2i(textureDimensions(reach));
    let place = atan2(way.y, way.x) / TURN * f32(rays.x) - 0.5;
    var seen = 0.0;
    for (var step = -2; step <= 3; step++) {
        let ray = i32(floor(place)) + step;
        let weight = saturate(3.0 - abs(f32(ray) - place));
        seen += weight * saturate((textureLoad(reach, vec2i((ray + rays.x) % rays.x, i32(lamp)), 0).r - far) / 4.0 + 1.0);
    }
    return seen / 5.0;
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let point = pixel.uv * frame.logical_size;
    let normal = normalize(2.0 * textureLoad(world_normal, vec2i(pixel.position.xy), 0).xyz - 1.0);
    // A pillar does not lie in its own shadow.
    let own = 2.0 * params.pillar * pillar_at(point);
    var light = NIGHT;
    for (var index = 0u; index < params.lamps_count; index++) {
        let lamp = lamps[index];
        let way = point - lamp.at;
        let far = length(way);
        if far < lamp.radius {
            let fade = 1.0 - far / lamp.radius;
            let facing = max(dot(normal, normalize(vec3f(-way, HEIGHT * lamp.radius))), 0.0);
            light += 3.0 * lamp.color.rgb * fade * fade * facing * sight(index, way, far - own);
        }
    }
    return vec4f(light * textureLoad(world, vec2i(pixel.position.xy), 0).rgb, 1.0);
}
