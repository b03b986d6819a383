//! Random frames, edits and resizes, drawn with every optimisation and with none.

use fastrand::Rng;
use patchlight_render::raw::Custom;
use patchlight_render::*;

use crate::custom::Triangle;
use crate::scene::*;

const NODES: usize = 9;
const MIX: &str = "return fract(0.7 * textureSample(a, linear_sampler, pixel.uv) + 0.6 * textureSample(b, nearest_sampler, pixel.uv.yx) + params.by);";
const SLOPE: &str = "return vec4f(pixel.uv, 0.5, 1.0) * params.by;";
const BLINK: &str = "return vec4f(fract(frame.time), pixel.uv.x, 0.0, 0.5);";
const PEEK: &str = "return vec4f(textureSample(a, nearest_sampler, pixel.uv).r, 0.0, 0.0, 0.5);";
const TURN: &str = "return fract(0.8 * textureSample(a, linear_sampler, pixel.uv.yx) + 0.3 * f32(frame.turn + frame.level) + params.by);";
const LEVELS: &str = "return textureSampleLevel(a, linear_sampler, pixel.uv, 4.0 * pixel.uv.x);";

const QUAD: &str = "
    @vertex fn vertex(quad: Quad) -> Pixel { return Pixel(vec4f(0.7 * corner(quad), 0.28, 1.0), corner(quad)); }
    @fragment fn fragment(pixel: Pixel) -> @location(0) vec4f { return vec4f(0.0, 0.5, 0.0, 0.5); }";
const COPY: &str = "
    @compute @workgroup_size(4, 4) fn main(@builtin(global_invocation_id) id: vec3u) {
        if id.x % 2u == 0u && all(id.xy < vec2u(frame.size)) { textureStore(output, id.xy, textureLoad(a, vec2(0), 0)); }
    }";

fn name(index: usize) -> String {
    format!("n{index}")
}

/// Puts a random renderable in the place of a node. The edit is refused if that closes a cycle, or the like.
fn replace(frame: &mut Frame, index: usize, random: &mut Rng) -> Result<()> {
    let (own, earlier) = (&name(index), |random: &mut Rng| name(random.usize(..index.max(1))));
    let source = |random: &mut Rng| match random.u8(..6) {
        0 => Source::previous(&name(random.usize(..NODES))),
        _ => earlier(random).into(),
    };
    macro_rules! place {
        ($renderable:expr) => {
            place!($renderable, |own| own.mips())
        };
        ($renderable:expr, |$own:ident| $with_levels:expr) => {{
            let renderable = $renderable;
            let renderable = match random.u8(..10) {
                0..3 => renderable.onto(&earlier(random)).order(index as f64),
                3 => renderable.scale(0.5),
                4 => renderable.format(TargetFormat::Rgba8Unorm),
                5 | 6 => {
                    let $own = renderable;
                    $with_levels
                }
                _ => renderable,
            };
            frame.edit(|frame| frame.replace(renderable).map(drop))
        }};
    }
    let blend = [Blend::Normal, Blend::Add][random.usize(..2)];
    let wall = Triangle::wall(0.25 * f32::from(random.u8(..3)), 0.3, [0.25, 0.0, 0.5, 0.5]);
    let turn = |name: &str| shader(name, TURN).param("by", 0.0);
    match random.u8(..24) {
        0 => place!(shader(own, SLOPE).param("by", 0.5).blend(blend)),
        1 => place!(shader(own, BLINK)),
        2 => place!(Canvas::new(own).clear(Color::hex(0x204060).opacity(0.5))),
        3 | 4 => place!(Custom::new(own, wall).depth()),
        5 => place!(Custom::new(own, wall).depth().multisampled()),
        6 => place!(shader(own, PEEK).input("a", earlier(random) + ".depth")),
        7 => place!(
            Composite::new(own).layer(source(random)).layer(CompositeLayer::new(source(random)).blend(blend))
        ),
        8 => place!(Blur::new(own).reads(source(random)).radius(1.5), |blur| blur),
        9 => place!(SceneView::new(own, "scene").shadow("shadow")),
        10 => place!(Quads::from_source(own, QUAD).count(1).depth()),
        11 => place!(Compute::from_source(own, COPY).input("a", source(random))),
        12 | 13 => place!(turn(own).input("a", source(random)).blend(blend).repeat(random.u32(1..5))),
        14 => place!(turn(own).input("a", source(random)).size_of("a").repeat(2)),
        15 => place!(turn(own).input("a", source(random)).reduce("a")),
        16..19 => place!(shader(own, LEVELS).input("a", source(random))),
        19 => {
            let mut inner = Frame::new();
            inner.input("a");
            inner.add(turn("first").input("a", "a").mips());
            inner.add(
                shader("second", LEVELS)
                    .input("a", if random.bool() { "first".into() } else { Source::previous("first") }),
            );
            inner.output("second");
            let part = Subframe::new(own, inner).input("a", source(random)).repeat(random.u32(2..4));
            frame.edit(|frame| frame.replace(part).map(drop))
        }
        _ => place!(
            shader(own, MIX)
                .input("a", source(random))
                .input("b", name(index.saturating_sub(1)))
                .param("by", 0.0)
        ),
    }
}

/// `PATCHLIGHT_SEEDS=500` tries more cases.
#[test]
fn optimising_changes_no_pixel() -> Result<()> {
    let seeds = std::env::var("PATCHLIGHT_SEEDS").map_or(12, |seeds| seeds.parse().expect("it is a number"));
    let (mut fast, mut plain) = (renderer(1, 1), renderer(1, 1));
    plain.set_optimized(false);
    let (cube, mut skipped, mut kept) = (Mesh::cube(2.0), 0, 0);
    let (mut turns, mut levelled) = (0, 0);
    for seed in 0..seeds {
        let (mut random, mut frame) = (Rng::with_seed(seed), Frame::new());
        let scene = frame.add(Scene3d::new("scene"));
        frame.add(ShadowMap::new("shadow", "scene").resolution(16));
        frame[scene].add_light(Light::directional([-1.0, -2.0, -1.5], Color::WHITE));
        (0..NODES).for_each(|index| _ = frame.add(Canvas::new(&name(index))));
        frame.add(Composite::new("all").layer(name(NODES - 2)).layer(name(NODES - 1)));
        frame.output("all");
        (0..3 * NODES).for_each(|index| _ = replace(&mut frame, index % NODES, &mut random));
        let (mut restless, mut time, mut ticks, mut spot) = (0, 0.0, false, 0.0);
        for step in 0..80 {
            let node = random.usize(..NODES);
            match if step == 0 { 0 } else { random.u8(..90) } {
                0 => {
                    let (width, height) = (random.u32(4..12), random.u32(4..12));
                    fast.resize(width, height).and(plain.resize(width, height))?;
                }
                1 => _ = replace(&mut frame, node, &mut random),
                2 => _ = frame.edit(|frame| frame.set_enabled(&name(node), !frame.is_enabled(&name(node)))),
                3 => {
                    _ = frame.edit(|frame| {
                        frame.export(&name(node));
                        Ok(())
                    });
                }
                4 => [&mut fast, &mut plain].into_iter().for_each(Renderer::reset),
                5..8 => ticks ^= true,
                8..12 => restless = node,
                12..14 => spot += 1.0,
                14..18 => {
                    _ = frame
                        .find::<Shader>(&name(node))
                        .and_then(|shader| frame[shader].set("by", random.f32()))
                }
                _ => {}
            }
            time += if ticks { 0.1 } else { 0.0 };
            _ = frame
                .find::<Shader>(&name(restless))
                .and_then(|shader| frame[shader].set("by", random.f32()));
            for renderer in [&mut fast, &mut plain] {
                for canvas in
                    (0..NODES).filter_map(|index| frame.find::<Canvas>(&name(index)).ok()).collect::<Vec<_>>()
                {
                    frame[canvas].circle([spot, 3.0], 2.5, Color::hex(0xff8800).opacity(0.8));
                }
                frame[scene].draw(Object::new(&cube, &Material::default()).at([0.2 * spot, 0.0, 0.0]));
                renderer.draw(&mut frame, time)?;
            }
            let report = fast.report()?;
            assert!(
                fast.screenshot()?.rgba() == plain.screenshot()?.rgba(),
                "seed {seed}, frame {step}:\n{report}"
            );
            if step % 16 == 15 {
                assert!(
                    fast.read_pixels(&name(node)).ok() == plain.read_pixels(&name(node)).ok(),
                    "seed {seed}, frame {step}"
                );
            }
            skipped += report.passes.iter().filter(|pass| pass.outcome == Outcome::Skipped).count();
            turns += report
                .passes
                .iter()
                .filter(|pass| pass.name.contains('#') && pass.outcome != Outcome::Culled)
                .count();
            // No other target has bytes that are no multiple of its pixels.
            levelled += report
                .targets
                .iter()
                .filter(|target| target.bytes % u64::from(target.size.element_product().max(1)) != 0)
                .count();
            kept += report.targets.iter().filter(|target| target.kept && target.slot.is_some()).count();
        }
    }
    assert!(skipped > 100 && kept > 100, "only {skipped} passes were skipped, and {kept} targets kept");
    assert!(turns > 100 && levelled > 100, "only {turns} turns, and {levelled} targets with mip levels");
    Ok(())
}
