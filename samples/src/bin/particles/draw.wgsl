const YOUNG = array(vec3f(1.0, 0.42, 0.08), vec3f(0.1, 0.8, 0.9), vec3f(1.0, 0.2, 0.55));
const OLD = array(vec3f(0.8, 0.06, 0.04), vec3f(0.04, 0.16, 1.0), vec3f(0.3, 0.06, 1.0));

struct Streak {
    @builtin(position) position: vec4f,
    @location(0) offset: vec2f,
    @location(1) light: vec3f,
}

@vertex
fn vertex(quad: Quad) -> Streak {
    let spark = sparks[quad.index];
    let spent = saturate(spark.age / spark.lifetime);
    let is_ember = quad.index % 97u == 0u;

    let width = select(0.0045, 0.007, is_ember);
    let along = normalize(spark.velocity + 1e-6);
    let reach = width + 0.035 * length(spark.velocity);
    let at = spark.at + corner(quad).x * reach * along + corner(quad).y * width * vec2f(-along.y, along.x);

    let color = mix(YOUNG[quad.index % STARS], OLD[quad.index % STARS], smoothstep(0.0, 0.7, spent));
    let level = select(0.22, 2.5, is_ember) * (1.0 - spent * spent) * (1.0 + 8.0 * exp(-14.0 * spark.age));
    return Streak(to_clip(0.5 * (frame.logical_size + at * frame.logical_size.y)), corner(quad), level * color);
}

@fragment
fn fragment(streak: Streak) -> @location(0) vec4f {
    let inside = saturate(1.0 - dot(streak.offset, streak.offset));
    return vec4f(streak.light * inside * inside, 0.0);
}
