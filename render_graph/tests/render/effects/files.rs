use patchlight_files::Files;

use super::*;

const SOURCE: &str = "let at = floor(pixel.position.xy);\nreturn vec4f(at / 4.0, f32(at.x == 7.0), 1.0);";
const FILL: &str = "@compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) {
    output[id.x] = previous[id.x] + f32(i32(id.x) * params.step);
}";
const BARS: &str = "@vertex fn vertex(quad: Quad) -> Pixel {
    return Pixel(to_clip(vec2f(f32(quad.index) + 0.5, 0.5) + 0.5 * corner(quad)), vec2f(levels[quad.index]));
}
@fragment fn fragment(pixel: Pixel) -> @location(0) vec4f { return vec4f(pixel.uv, 0.0, 1.0); }";

fn load(nodes: &str) -> Result<Frame> {
    let head = "kind = 'render'\noutput = 'out'\nparams = { amount = 0.5, pair = [1, 2] }\n[nodes]";
    let files = Files::embedded([
        ("frame.toml", format!("{head}\nsource = {{ type = 'shader', path = 'source.wgsl' }}\n{nodes}")),
        ("source.wgsl", wgsl(SOURCE)),
        ("fill.wgsl", FILL.into()),
        ("bars.wgsl", BARS.into()),
        ("invert.cube", "LUT_1D_SIZE 2\n1 1 1\n0 0 0".into()),
    ]);
    Frame::load(&files, "frame.toml")
}

#[test]
fn a_file_draws_the_effects_that_code_does() {
    let mut from_file = load(
        "soft = { type = 'blur', input = 'source', radius = 'amount', scale = 0.5 }
        glow = { type = 'bloom', input = 'soft', levels = 3, strength = 2, threshold = 'amount' }
        tone = { type = 'ToneMap', input = 'glow', curve = 'hable', exposure = -1 }
        look = { type = 'grade', input = 'tone', path = 'invert.cube', strength = 0.25 }
        fine = { type = 'fxaa', input = 'look', softness = 1 }
        edge = { type = 'vignette', input = 'fine', color = [0.5, 0, 0, 1], strength = 'amount' }
        out = { type = 'composite', layers = [
            'edge',
            { input = 'source', blend = 'screen', opacity = 'amount', rect = [2, 2, 8, 4], filter = 'nearest' },
            { input = 'soft', opacity = 0.25, area = [0.5, 0.5, 0.5, 0.5] },
        ] }",
    )
    .unwrap();
    assert_eq!(from_file.files().list().len(), 3);

    let mut frame = Frame::with_files(from_file.files());
    frame.param("amount", 0.5);
    frame.add(Shader::new("source", "source.wgsl"));
    frame.add(Blur::new("soft").reads("source").radius_from("amount").scale(0.5));
    frame.add(Bloom::new("glow").reads("soft").strength(2.0).threshold_from("amount").levels(3));
    frame.add(ToneMap::new("tone").reads("glow").curve(ToneCurve::Hable).exposure(-1.0));
    frame.add(Grade::new("look", "invert.cube").reads("tone").strength(0.25));
    frame.add(Fxaa::new("fine").reads("look").softness(1.0));
    frame
        .add(Vignette::new("edge").reads("fine").color(Color::linear(0.5, 0.0, 0.0)).strength_from("amount"));
    let inset =
        CompositeLayer::new("source").blend(Blend::Screen).opacity_from("amount").filter(Filter::Nearest);
    let corner = CompositeLayer::new("soft").opacity(0.25).area([0.5, 0.5], [0.5, 0.5]);
    frame.add(Composite::new("out").layer("edge").layer(inset.rect([2.0, 2.0], [8.0, 4.0])).layer(corner));

    let (mut renderers, mut seen) = ([renderer(16, 12), renderer(16, 12)], Vec::new());
    for (name, value) in [("amount", 0.5), ("amount", 0.9), ("glow/strength", 0.1)] {
        let [first, second] = &mut renderers;
        [&mut from_file, &mut frame].into_iter().for_each(|frame| frame.set(name, value).unwrap());
        let picture = pixels(first, &mut from_file, "out");
        assert!(picture == pixels(second, &mut frame, "out") && !seen.contains(&picture), "{name}");
        seen.push(picture);
    }
    [&mut from_file, &mut frame].into_iter().for_each(|frame| frame.set_enabled("glow", false).unwrap());
    let picture = pixels(&mut renderers[0], &mut from_file, "out");
    assert!(picture == pixels(&mut renderers[1], &mut frame, "out") && !seen.contains(&picture));
}

#[test]
fn a_file_computes_a_buffer_and_draws_it() {
    let mut frame = load(
        "out = { type = 'quads', path = 'bars.wgsl', buffers = { levels = { input = 'fill', element = 'f32' } } }
        [nodes.fill]
        type = 'compute'
        path = 'fill.wgsl'
        buffer = { element = 'f32', count = 4 }
        buffers = { previous = { input = { previous = 'fill' }, element = 'f32' } }
        params = { step = { i32 = -2 } }",
    )
    .unwrap();
    let mut renderer = renderer(4, 1);
    for step in [-2.0, -4.0] {
        assert_model(&pixels(&mut renderer, &mut frame, "out"), 0.0, |at| {
            Vec4::new(step * at.x, step * at.x, 0.0, 1.0)
        });
    }
}

#[test]
fn mistakes_in_an_effects_keys_are_at_their_line() {
    let with = |keys: &str| load(&format!("[nodes.out]\n{keys}"));
    assert_says(with("type = 'blur'"), &["frame.toml:6:", "`input`"]);
    assert_says(with("type = 'blur'\ninput = 'source'\nraduis = 2"), &["frame.toml:9:1", "mean `radius`"]);
    assert_says(
        with("type = 'blur'\ninput = 'source'\nradius = [1, 2]"),
        &["frame.toml:9:10", "expected a number"],
    );
    assert_says(with("type = 'blur'\ninput = 'source'\nradius = 'pair'"), &["frame.toml:", "`vec2f`"]);
    assert_says(with("type = 'blur'\ninput = 'amount'"), &["frame.toml:", "a picture"]);
    assert_says(with("type = 'bloom'\ninput = 'source'\nlevels = 40"), &["frame.toml:9:10", "12"]);
    assert_says(with("type = 'tonemap'\ninput = 'source'\ncurve = 'acse'"), &["frame.toml:9:9", "`aces`"]);
    assert_says(with("type = 'grade'\ninput = 'source'\npath = 'fill.wgsl'"), &["fill.wgsl:1:1"]);
    assert_says(
        with("type = 'composite'\nlayers = [{ input = 'source', rect = [1] }]"),
        &["frame.toml:8:38"],
    );
    assert_says(
        with("type = 'composite'\nlayers = [{ input = 'source', opacity = 'pair' }]"),
        &["frame.toml:", "one number"],
    );
    assert_says(
        with("type = 'compute'\npath = 'fill.wgsl'\nbuffer = { element = 'f32' }"),
        &["frame.toml:9:", "`count`"],
    );
}

#[test]
fn a_setting_may_be_a_list_of_one_number() {
    let text = "kind = 'render'\noutput = 'a'\ninputs.b = {}\nnodes.a = { type = 'blur', input = 'b', radius = [3] }";
    let mut frame = Frame::load(&Files::embedded([("a.toml", text)]), "a.toml").unwrap();
    assert_eq!(frame.value("a/radius"), Some(3.0.into()));
}
