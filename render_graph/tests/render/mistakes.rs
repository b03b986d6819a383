use patchlight_render::*;

use crate::scene::*;

fn check(renderable: impl Renderable) -> Result<()> {
    let mut frame = Frame::new();
    frame.add(Canvas::new("world"));
    frame.add(Canvas::new("hud").onto("world"));
    frame.param("level", 0.5);
    frame.add(renderable);
    frame.check()
}

#[test]
fn wgsl_mistakes_are_at_the_users_own_line() {
    assert_says(
        check(shader("s", "let a = 1.0;\n  return wrold;").reads("world")),
        &["<s>:4:10", "mean `world`"],
    );
    assert_says(
        check(shader("s", "return vec4f(params.fde);").param("fade", 1.0)),
        &["<s>:3:21", "mean `fade`"],
    );
    assert_says(check(shader("s", "var a = 1u;\nreturn vec4f(1.0) * a;")), &["<s>:4:"]);
    assert_says(check(shader("s", "if true {\nreturn vec4f(1.0);")), &["<s>:5:"]);
    assert_says(check(shader("s", "/* return vec4f(1.0);")), &["<s>:"]);
    assert_says(check(Shader::from_source("s", "")), &["<s>:1:1", "@fragment fn main"]);
    assert_says(
        check(Shader::from_source("s", "\n@fragment fn main() {}")),
        &["<s>:2:11", "-> @location(0) vec4f"],
    );
    let own = format!("\n@group(1) @binding(0) var extra: sampler;\n{}", wgsl("return vec4f(1.0);"));
    assert_says(check(Shader::from_source("s", &own)), &["<s>:2:", "declared for you"]);
    let twin = format!("\nstruct Pixel {{ a: f32 }}\n{}", wgsl("return vec4f(1.0);"));
    assert_says(check(Shader::from_source("s", &twin)), &["<s>:2:8", "Pixel"]);
}

#[test]
fn a_chain_that_would_overflow_the_compilers_stack_is_refused() {
    let sum = |terms| shader("s", &format!("let a = pixel.uv.x;\nreturn vec4f(a{});", " + a".repeat(terms)));
    let branches = |count| format!("if false {{}}{}\nreturn vec4f();", " else if false {}".repeat(count));
    assert_says(check(sum(50_000)), &["<s>:4:", "split it"]);
    assert_says(check(shader("s", &branches(50_000))), &["<s>:3:", "split it"]);
    let nested = format!("return vec4f({}1{});", "(".repeat(50_000), ")".repeat(50_000));
    assert_says(check(shader("s", &nested)), &["<s>:3:", "nest 127 deep"]);
    assert_eq!(check(sum(1000)), Ok(()));
    assert_eq!(check(shader("s", &branches(250))), Ok(()));
    let wide = format!("// {}\nlet a = array({});", "-".repeat(2000), "-1.0, ".repeat(2000));
    assert_eq!(check(shader("s", &format!("{wide}\nreturn vec4f(a[0]);"))), Ok(()));
}

#[test]
fn a_shader_may_start_with_a_directive() {
    let text = format!("diagnostic(off, derivative_uniformity);\n{}", wgsl("return vec4f(1.0);"));
    assert_eq!(check(Shader::from_source("s", &text)), Ok(()));
}

#[test]
fn mistakes_in_a_declaration_name_the_renderable() {
    let plain = || shader("s", "return vec4f(1.0);");
    assert_says(check(plain().input("target", "world")), &["`s`", "`target`", "reserved"]);
    assert_says(check(plain().input("frame", "world")), &["`frame`", "already has a meaning"]);
    assert_says(check(plain().input("my-world", "world")), &["`my-world`", "not a name"]);
    assert_says(check(plain().reads("world").reads("world")), &["two inputs"]);
    assert_says(check(plain().reads("level")), &["`level`", "numbers", "a picture"]);
    assert_says(check(plain().param_from("a", "world")), &["`s`", "a picture", "numbers"]);
    assert_says(check(plain().scale(0.0)), &["`s`", "scale"]);
    assert_says(check(plain().size(0, 4)), &["`s`", "0x4"]);
    assert_says(check(plain().onto("world").scale(0.5)), &["`s`", "onto `world`"]);
    assert_says(check(plain().onto("hud")), &["`hud`", "order"]);
    assert_says(check(plain().onto("world").reads("world")), &["cycle"]);
    assert_says(check(Canvas::new("world")), &["already", "`world`"]);
    assert_says(check(Canvas::new("a.b")), &["`a.b`"]);
    assert_says(check(Image::new("i", "absent.png")), &["absent.png", "no such file"]);
    assert_eq!(check(plain().input("onto", "world")), Ok(()));

    let mut inner = Frame::new();
    inner.input("source");
    assert_says(check(Subframe::new("fx", inner.clone())), &["`fx`", "source"]);
    assert_says(check(Subframe::new("fx", inner).input("sorce", "world")), &["mean `source`"]);
}

#[test]
fn a_parameter_keeps_its_name_and_type() {
    let mut frame = Frame::new();
    frame.param("level", 0.5);
    let fill = frame.add(solid("fill", [1.0; 4]));
    assert_says(frame[fill].set("colour", 1.0), &["did you mean `color`"]);
    assert_says(frame[fill].set("color", 1.0), &["`vec4f`", "`f32`"]);
    assert_says(frame.set("levle", 1.0), &["did you mean `level`"]);
    assert_says(frame.find::<Canvas>("fill"), &["`fill`", "`Canvas`"]);
    frame.output("level");
    assert_says(frame.check(), &["`level`", "must be a picture"]);
}

#[test]
fn sizes_beyond_the_gpu_are_refused_before_anything_is_allocated() {
    assert_says(Renderer::headless(100_000, 100_000), &["100000x100000"]);
    assert_says(Renderer::headless(0, 9), &["0x9"]);

    let (mut frame, mut renderer) = (Frame::new(), renderer(8, 8));
    assert_says(renderer.screenshot(), &["no frame"]);
    let textures = renderer.stats().textures;
    let world = frame.add(Canvas::new("world").scale(1e30));
    frame.output("world");
    assert_eq!(renderer.draw(&mut frame, 0.0).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(renderer.stats().textures, textures);

    frame.replace(Canvas::new("world")).unwrap();
    frame[world].sprite(&Texture::from_pixels(100_000, 1, &[0; 400_000]).unwrap(), [0.0, 0.0]);
    assert_says(renderer.draw(&mut frame, 0.0), &["100000x1"]);
    assert_eq!(renderer.draw(&mut frame, 0.0), Ok(DrawStatus::Drawn));
}

#[test]
fn what_the_gpu_refuses_comes_back_as_an_error_that_names_the_pass() {
    let (mut frame, mut renderer) = (Frame::new(), renderer(2, 2));
    frame.add(Shader::from_source("odd", &format!("override unset: f32;\n{}", wgsl("return vec4f(unset);"))));
    frame.output("odd");
    let error = renderer.draw(&mut frame, 0.0).unwrap_err();
    assert!(error.kind() == ErrorKind::Device && error.message().contains("`odd`"), "{error}");
    frame.replace(solid("odd", [1.0; 4])).unwrap();
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [1.0; 4]);
}

#[test]
fn an_unknown_name_or_field_in_wgsl_suggests_one_that_the_shader_has() {
    let giving =
        |value: &str| check(shader("s", &format!("return vec4f({value});")).param("kk", 1.0).reads("world"));
    assert_says(giving("params.k"), &["did you mean `kk`"]);
    assert_says(giving("params.strength"), &["choose from `kk`"]);
    assert_says(giving("kk"), &["did you mean `params.kk`"]);
    assert_says(giving("frame.tmie"), &["did you mean `time`"]);
    assert_says(giving("pixel.pos"), &["did you mean `position`"]);
    assert_says(giving("textureLoad(scene, vec2i(0), 0)"), &["inputs are `world`"]);
    assert_says(giving("textureSample(world, linear_smapler, pixel.uv)"), &["mean `linear_sampler`"]);
}

#[test]
fn a_type_error_spells_types_as_wgsl_does() {
    for operator in ["*", "+"] {
        let outcome = check(shader("s", &format!("return pixel.position {operator} pixel.uv;")));
        let message = outcome.clone().unwrap_err().to_string();
        assert_says(outcome, &["<s>:3:", "vec4<f32>", "vec2<f32>"]);
        assert!(!message.contains(['{', '[']), "{message}");
    }
}

#[test]
fn a_cycle_in_code_advises_code() {
    let error = check(shader("s", "return vec4f(1.0);").reads("s")).unwrap_err();
    assert!(error.message().contains("`reads_previous`") && !error.message().contains("file"), "{error}");
}

#[test]
fn a_format_that_a_reader_cannot_take_is_refused_with_no_gpu() {
    let mut frame = Frame::new();
    frame.add(Scene3d::new("scene"));
    frame.add(solid("data", [0.0; 4]).format(TargetFormat::Rgba32Float));
    frame.add(ShadowMap::new("shadow", "scene"));
    frame.add(Blur::new("soft").reads("shadow"));
    frame.add(SceneView::new("view", "scene").shadow("data"));
    frame.output("soft");
    assert_says(frame.check(), &["soft", "`shadow`", "Depth32Float"]);
    frame.output("view");
    assert_says(frame.check(), &["`view`", "`data`", "ShadowMap"]);
}

#[test]
fn a_read_too_many_or_too_few_is_named() {
    assert_says(check(Blur::new("b").reads("world").reads("hud")), &["`world` and `hud`", "`Composite`"]);
    assert_says(check(Fxaa::new("f").reads("world").reads("hud")), &["`f`", "`world` and `hud`"]);
    assert_says(check(shader("s", "return textureLoad(world, vec2i(0), 0);")), &["`world`", "reads none"]);
}
