use patchlight_files::Files;
use patchlight_render::*;

use crate::scene::*;

const DIM: &str = "kind = 'render'
output = 'dim'
inputs = { source = {}, gain = 0.5 }
params = { lift = [0, 0, 0] }
[nodes.dim]
type = 'shader'
path = 'dim.wgsl'
inputs = { source = 'source' }
params = { gain = 'gain', lift = 'lift' }";

fn load(text: &str) -> Result<Frame> {
    let dim = "return vec4f(textureLoad(source, vec2i(0), 0).rgb * params.gain + params.lift, 1.0);";
    let files = Files::embedded([
        ("frame.toml", format!("kind = 'render'\n{text}")),
        ("fill.wgsl", wgsl("return params.color;")),
        ("fx/dim.toml", DIM.into()),
        ("fx/dim_onto.toml", DIM.replace("source = {}", "onto = {}").replace("'source'", "'onto'")),
        ("fx/dim.wgsl", wgsl(dim)),
    ]);
    Frame::load(&files, "frame.toml")
}

fn fill(name: &str, color: &str, more: &str) -> String {
    format!("[nodes.{name}]\ntype = 'shader'\npath = 'fill.wgsl'\nparams = {{ color = {color} }}\n{more}\n")
}

#[test]
fn a_files_parameters_can_be_set_while_it_runs() {
    let nodes =
        fill("a", "'tint'", "size = [3, 2]") + &fill("b", "[0, 0, 0.5, 1]", "format = 'rgba8unormsrgb'");
    let out = "[nodes.out]\ntype = 'Composite'\nlayers = ['a', 'b']\nblends = ['normal', 'Add']";
    let mut frame =
        load(&format!("output = 'out'\nparams = {{ tint = [1, 0, 0, 1] }}\n{nodes}{out}")).unwrap();
    let mut renderer = renderer(4, 4);
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [1.0, 0.0, 0.5, 1.0]);

    frame.set("tint", Color::linear(0.0, 0.5, 0.0)).unwrap();
    let b = frame.find::<Shader>("b").unwrap();
    frame[b].set("color", Color::linear(0.25, 0.0, 0.0)).unwrap();
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [0.25, 0.5, 0.0, 1.0]);
    assert_eq!(renderer.stats().plans, 1);
}

#[test]
fn a_subgraph_takes_inputs_and_parameters_and_goes_onto_a_target() {
    let nodes = fill("red", "[1, 0, 0, 1]", "") + &fill("out", "[1, 1, 1, 1]", "scale = 0.5");
    let fx = "[nodes.fx]\ntype = 'subgraph'\npath = 'fx/dim.toml'\nonto = 'out'
        inputs = { source = 'red', gain = 0.25 }\nparams = { lift = [0, 0.5, 0] }";
    let mut frame = load(&format!("output = 'out'\n{nodes}{fx}")).unwrap();
    let mut renderer = renderer(4, 4);
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [0.25, 0.5, 0.0, 1.0]);
    assert!(renderer.plan().unwrap().roots().all(|root| root.output(0).is_in_place()));
    frame.set("fx/lift", [0.0, 0.0, 1.0]).unwrap();
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [0.25, 0.0, 1.0, 1.0]);
}

#[test]
fn code_reads_the_end_of_a_files_chain_and_cannot_cut_into_it() {
    let nodes =
        fill("base", "[1, 0, 0, 1]", "") + &fill("more", "[0, 1, 0, 1]", "onto = 'base'\nblend = 'add'");
    let mut frame = load(&format!("output = 'base'\n{nodes}")).unwrap();
    frame.add(shader("turn", "return textureLoad(base, vec2i(0), 0).brga;").reads("base"));
    frame.output("turn");
    assert_pixel(&shoot(&mut renderer(2, 2), &mut frame), 0, 0, [0.0, 1.0, 1.0, 1.0]);
    assert_says(frame.remove("more"), &["comes from a file"]);
    assert_says(frame.edit(|frame| Ok(frame.add(Canvas::new("hud").onto("base")))), &["comes from a file"]);
}

#[test]
fn a_file_with_required_inputs_can_be_checked_and_is_drawn_once_they_are_fed() {
    let text = format!(
        "output = 'out'\ninputs = {{ source = {{}}, tint = {{}} }}\n{}",
        fill("out", "'tint'", "onto = 'source'")
    );
    let (mut effect, mut renderer) = (load(&text).unwrap(), renderer(2, 2));
    assert!(effect.plan().is_ok());
    assert_says(renderer.draw(&mut effect, 0.0), &["frame.toml:3:", "nothing is connected"]);

    let mut frame = Frame::new();
    frame.add(Canvas::new("world").clear(Color::WHITE));
    frame.param("shade", Color::BLACK.opacity(0.75));
    frame.add(Subframe::new("fx", effect).input("source", "world").input("tint", "shade"));
    frame.output("fx");
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [0.25, 0.25, 0.25, 1.0]);
}

#[test]
fn a_file_can_be_a_layer_that_reads_below() {
    let fx = "[nodes.fx]\ntype = 'subgraph'\npath = 'fx/dim.toml'\ninputs = { source = 'below' }";
    let mut dim = load(&format!("output = 'fx'\ninputs = {{ below = {{}} }}\n{fx}")).unwrap();
    let mut game = load(&format!("output = 'a'\n{}", fill("a", "[1, 1, 0, 1]", ""))).unwrap();
    let mut renderer = renderer(2, 2);
    renderer.draw_layers([("game", &mut game), ("dim", &mut dim)], 0.0).unwrap();
    assert_pixel(&renderer.screenshot().unwrap(), 0, 0, [0.5, 0.5, 0.0, 1.0]);
}

#[test]
fn mistakes_in_a_file_are_at_their_line() {
    let with = |more: &str| load(&format!("output = 'a'\n{}", fill("a", "[1, 1, 1, 1]", more)));
    assert_says(with("inputs = { filter = 'a' }"), &["frame.toml:7:12", "`filter`", "reserved"]);
    assert_says(with("inputs = { self_ = 'a' }"), &["frame.toml:", "cycle", "previous"]);
    let named = "[nodes.b]\ntype = 'subgraph'\npath = 'fx/dim.toml'\nparams = { lift = 'a' }";
    assert_says(with(named), &["frame.toml:10:19", "`lift`", "`[inputs]`"]);
    assert_says(with("scale = -1"), &["frame.toml:7:9", "above 0"]);
    assert_says(with("size = [4]"), &["frame.toml:7:8", "[width, height]"]);
    assert_says(with("size = [4, 0]"), &["frame.toml:7:12"]);
    assert_says(with("size = [4, 4]\nscale = 2"), &["not both"]);
    assert_says(with("scael = 2"), &["frame.toml:7:1", "did you mean `scale`"]);
    assert_says(with("blend = 'add'"), &["frame.toml:7:9", "onto"]);
    assert_says(
        with("[nodes.b]\ntype = 'image'\npath = 'fill.wgsl'"),
        &["frame.toml:9:8", "a shader, where a picture is wanted"],
    );
    assert_says(with("[nodes.b]\ntype = 'shader'\npath = 'fil.wgsl'"), &["frame.toml:9:8", "`fill.wgsl`"]);
    assert_says(with("[nodes.b]\ntype = 'composite'\nlayers = [1]"), &["frame.toml:9:11", "found a number"]);
    assert_says(with(&fill("culled", "[1, 1, 1, 1, 1]", "")), &["frame.toml:10:20", "2 to 4"]);
    assert_says(with(&fill("culled", "1", "")), &["fill.wgsl:3:8"]);
}

#[test]
fn a_chain_runs_through_a_subgraphs_onto_input_in_a_file_and_in_code() {
    let base = fill("base", "[1, 1, 1, 1]", "");
    let fx = "[nodes.fx]\ntype = 'subgraph'\npath = 'fx/dim_onto.toml'\nonto = 'base'";
    let from_file = load(&format!("output = 'base'\n{base}{fx}")).unwrap();
    let mut from_code = Frame::new();
    from_code.add(solid("base", [1.0; 4]));
    from_code
        .add(Subframe::new("fx", Frame::load(from_file.files(), "fx/dim_onto.toml").unwrap()).onto("base"));
    for mut frame in [from_file, from_code] {
        frame.add(Composite::new("copy").layer("base"));
        frame.output("copy");
        assert_pixel(&shoot(&mut renderer(2, 2), &mut frame), 0, 0, [0.5, 0.5, 0.5, 1.0]);
    }
}

#[test]
fn code_fills_a_files_canvas_which_keeps_its_handle_and_camera_through_reloads() -> Result<()> {
    let text = |more: &str| {
        let red = fill("red", "[1, 0, 0, 1]", "size = [1, 1]");
        format!("output = 'world'\n{red}[nodes.world]\ntype = 'canvas'\nreads = ['red']\n{more}")
    };
    let (mut frame, mut renderer) = (load(&text("clear = '#0000ff'\nview = [2, 2]"))?, renderer(4, 4));
    let world = frame.find::<Canvas>("world")?;
    frame[world].rect([0.0, 0.0], [1.0, 1.0], Color::WHITE);
    frame[world].sprite_of("red", [1.5, 0.5], [1.0, 1.0]);
    let picture = shoot(&mut renderer, &mut frame);
    assert_pixel(&picture, 1, 1, [1.0; 4]);
    assert_pixel(&picture, 3, 1, [1.0, 0.0, 0.0, 1.0]);
    assert_pixel(&picture, 3, 3, [0.0, 0.0, 1.0, 1.0]);

    frame[world].set_camera(Camera2d::new([0.0, 0.0], [4.0, 4.0]));
    frame[world].rect([0.0, 0.0], [1.0, 1.0], Color::WHITE);
    frame.reload_as(&format!("kind = 'render'\n{}", text("clear = [0, 0.25, 0, 0.5]")))?;
    let picture = shoot(&mut renderer, &mut frame);
    assert_pixel(&picture, 2, 2, [1.0; 4]);
    assert_pixel(&picture, 3, 3, [0.0, 0.25, 0.0, 0.5]);

    assert_says(load(&text("clear = '#12345'")), &["frame.toml:11:9", "#rrggbb"]);
    assert_says(load(&text("view = [2, 0]")), &["frame.toml:11:12"]);
    Ok(())
}
