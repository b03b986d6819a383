const TAU = 6.2831853;
const LONGEST_LIFE = 5.0;

var<private> seed: u32;

fn random() -> f32 {
    seed = seed * 747796405u + 2891336453u;
    let mixed = ((seed >> ((seed >> 28u) + 4u)) ^ seed) * 277803737u;
    return f32(((mixed >> 22u) ^ mixed) >> 8u) / 16777216.0;
}

fn heading(angle: f32) -> vec2f {
    return vec2f(cos(angle), sin(angle));
}

fn star(index: u32, time: f32) -> vec2f {
    return heading(0.75 * time + TAU * f32(index % STARS) / f32(STARS)) * vec2f(1.05, 0.5);
}

// Waves that each blow along their own crests. Such a wind has no sinks, so sparks fold into sheets and never clump.
fn wind(at: vec2f, time: f32) -> vec2f {
    var sum = vec2f(0.0);
    for (var wave = 0.0; wave < 7.0; wave += 1.0) {
        let way = heading(2.4 * wave + 0.5);
        let crests = 2.2 * pow(1.35, wave);
        sum += vec2f(-way.y, way.x) * cos(crests * dot(way, at) + (0.3 + 0.1 * wave) * time + 5.0 * wave) / crests;
    }
    return 0.42 * sum;
}

fn born(index: u32, time: f32) -> Spark {
    let way = heading(TAU * random()) * sqrt(random());
    // Most keep together as a ribbon, and a few fly wide.
    let burst = 0.1 + 1.2 * pow(random(), 14.0);
    return Spark(star(index, time) + 0.012 * way, burst * way, 0.0, LONGEST_LIFE * mix(0.3, 1.0, random()));
}

fn moved(old: Spark, time: f32, step: f32) -> Spark {
    let velocity = mix(old.velocity, wind(old.at, time), 1.0 - exp(-2.5 * step));
    return Spark(old.at + velocity * step, velocity, old.age + step, old.lifetime);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&output) {
        return;
    }
    seed = id.x * 9781u + frame.index * 2654435761u;
    var spark = previous_sparks[id.x];
    if spark.lifetime == 0.0 {
        // The show starts in full swing: each spark lives through the part of its life that came before.
        let age = LONGEST_LIFE * random();
        spark = born(id.x, params.clock - age);
        for (var done = 0.0; done < 64.0; done += 1.0) {
            spark = moved(spark, params.clock - age + done * age / 64.0, age / 64.0);
        }
        spark.lifetime = max(spark.lifetime, age + 0.7 * random());
    } else if spark.age >= spark.lifetime {
        // At any moment of this frame, or the ribbon would be a row of beads.
        let early = params.step * random();
        spark = moved(born(id.x, params.clock - early), params.clock, early);
    } else {
        spark = moved(spark, params.clock, params.step);
    }
    output[id.x] = spark;
}
