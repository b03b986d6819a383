//! The inspector, worked with the mouse and the keys.

use std::fs;

use patchlight::prelude::*;
use tempfile::TempDir;

const FRAME: &str = r#"# Two colours.
kind = "render"
output = "shown"

[nodes]
red = { type = "shader", path = "fill.wgsl", params = { color = [1, 0, 0, 1] } }
green = { type = "shader", path = "fill.wgsl", params = { color = [0, 1, 0, 1] } }
shown = { type = "shader", path = "copy.wgsl", inputs = { source = "red" } } # the last pass
"#;

const PATCH: &str = r#"kind = "audio"
output = "level"

[nodes.low]
type = "sine"
freq = 200

[nodes.high]
type = "sine"
freq = 800

# Not too loud.
[nodes.level]
type = "gain"
input = "low"   # the tone
gain = 0.5
"#;

/// Its state counts the presses of `W` and the frames in which its panel showed.
struct Show;

impl Layer<[u32; 2]> for Show {
    fn enter(&mut self, cx: &mut Context<[u32; 2]>) -> Result<()> {
        *cx.frame = Frame::load(&cx.assets.files(), "frame.toml")?;
        Ok(cx.audio.replace(Patch::load(&cx.assets.files(), "patch.toml")?)?)
    }

    fn update(&mut self, cx: &mut Context<[u32; 2]>) -> Result<()> {
        cx.game[0] += u32::from(cx.input.went_down(Button::W));
        cx.inspector.panel("Mine", |_| cx.game[1] += 1);
        Ok(())
    }
}

type Test = Headless<[u32; 2]>;

fn open(patch: Patch) -> Result<(TempDir, Test)> {
    let folder = tempfile::tempdir()?;
    let shader =
        |color| format!("@fragment fn main(pixel: Pixel) -> @location(0) vec4f {{ return {color}; }}");
    let (fill, copy) = (shader("params.color"), shader("textureSample(source, linear_sampler, pixel.uv)"));
    for (name, text) in
        [("frame.toml", FRAME), ("patch.toml", PATCH), ("fill.wgsl", &fill), ("copy.wgsl", &copy)]
    {
        fs::write(folder.path().join(name), text)?;
    }
    let app = App::new("Test", [0; 2]).assets(Files::folder(folder.path())).patch(patch).layer("show", Show);
    show(app).map(|test| (folder, test))
}

fn show(app: App<[u32; 2]>) -> Result<Test> {
    let mut test = app.size(1280, 900).headless()?;
    test.set_frame_rate(20)?;
    test.set_scale_factor(0.5)?;
    test.step(1)?;
    test.tap(Button::F12);
    test.step(2).map(|()| test)
}

fn drag(test: &mut Test, output: &str, input: &str) -> Result<()> {
    let ui = test.ui("inspector")?;
    let (from, to) = (ui.locate(Role::Custom("output"), output)?, ui.locate(Role::Custom("input"), input)?);
    test.point_at(from);
    test.press(Button::MOUSE_LEFT);
    test.step(1)?;
    test.point_at(to);
    test.step(1)?;
    test.release(Button::MOUSE_LEFT);
    test.step(2)
}

fn click(test: &mut Test, role: Role, label: &str) -> Result<()> {
    test.click(role, label).and_then(|()| test.step(2))
}

fn enter(test: &mut Test, field: &str, text: &str) -> Result<()> {
    test.focus(Role::TextField, field)?;
    test.step(1)?;
    test.press(Button::LEFT_CTRL);
    test.tap(Button::A);
    test.release(Button::LEFT_CTRL);
    test.type_text(text);
    test.tap(Button::ENTER);
    test.step(2)
}

fn color(test: &mut Test) -> Result<Option<[u8; 4]>> {
    Ok(test.screenshot()?.pixel(5, 5))
}

/// To the nearest 50 Hz, over the next tenth of a second.
fn pitch(test: &mut Test) -> Result<usize> {
    test.step(2)?;
    let left = Vec::from_iter(test.sound().iter().rev().step_by(2).take(4800));
    Ok((left.windows(2).filter(|pair| *pair[0] <= 0.0 && *pair[1] > 0.0).count() + 2) / 5 * 50)
}

#[test]
fn a_rewired_pass_shows_in_the_picture_and_in_the_saved_file() -> Result<()> {
    let (folder, mut test) = open(Patch::new())?;
    assert_eq!(color(&mut test)?, Some([255, 0, 0, 255]));
    assert_eq!(test.widget(Role::Custom("node"), "green")?.value(), "culled: not shown");
    drag(&mut test, "green.out", "shown.source")?;
    assert_eq!(color(&mut test)?, Some([0, 255, 0, 255]));
    let small = test.renderer().thumbnails(&["show/red", "show/green"], [4, 4])?;
    assert_eq!(
        Vec::from_iter(small.iter().map(|it| it.as_ref()?.pixel(1, 1))),
        [None, Some([0, 255, 0, 255])]
    );
    click(&mut test, Role::Button, "Save")?;
    let saved = FRAME.replace(r#"source = "red""#, r#"source = "green""#);
    assert_eq!(fs::read_to_string(folder.path().join("frame.toml"))?, saved);

    drag(&mut test, "shown.out", "shown.source")?;
    assert!(test.ui("inspector")?.widgets().any(|widget| widget.label().contains("cycle")));
    click(&mut test, Role::Button, "Undo")?;
    assert_eq!(color(&mut test)?, Some([255, 0, 0, 255]));

    fs::write(folder.path().join("frame.toml"), "# another editor's work")?;
    click(&mut test, Role::Button, "Save")?;
    assert_eq!(fs::read_to_string(folder.path().join("frame.toml"))?, "# another editor's work");
    Ok(())
}

#[test]
fn reverting_gives_up_an_edit_for_what_the_file_holds_now() -> Result<()> {
    let (folder, mut test) = open(Patch::new())?;
    drag(&mut test, "green.out", "shown.source")?;
    fs::write(folder.path().join("frame.toml"), FRAME.replace("[1, 0, 0, 1]", "[0, 0, 1, 1]"))?;
    click(&mut test, Role::Button, "Revert")?;
    assert_eq!(color(&mut test)?, Some([0, 0, 255, 255]));
    Ok(())
}

#[test]
fn cables_numbers_and_nodes_show_in_the_sound_and_in_the_saved_file() -> Result<()> {
    let (folder, mut test) = open(Patch::new())?;
    click(&mut test, Role::Tab, "Audio")?;
    assert_eq!(pitch(&mut test)?, 200);
    assert_eq!(test.widget(Role::Custom("node"), "level")?.value(), "peak 0.500");
    drag(&mut test, "high.out", "level.input")?;
    assert_eq!(pitch(&mut test)?, 800);
    click(&mut test, Role::Custom("node"), "high")?;
    enter(&mut test, "freq", "600")?;
    assert_eq!(pitch(&mut test)?, 600);
    click(&mut test, Role::Button, "Save")?;
    let saved = PATCH.replace(r#""low" "#, r#""high" "#).replace("800", "600");
    assert_eq!(fs::read_to_string(folder.path().join("patch.toml"))?, saved);

    for (field, text) in [("New node", "third"), ("Of type", "sine"), ("With keys", "freq = 350")] {
        enter(&mut test, field, text)?;
    }
    click(&mut test, Role::Button, "Add")?;
    drag(&mut test, "third.out", "level.input")?;
    assert_eq!(pitch(&mut test)?, 350);
    click(&mut test, Role::Custom("node"), "level")?;
    click(&mut test, Role::Button, "Remove")?;
    assert_eq!(pitch(&mut test)?, 350);
    assert!(test.sound().iter().rev().take(4800).any(|&sample| sample > 0.99));
    for _ in 0..3 {
        click(&mut test, Role::Button, "Undo")?;
    }
    assert_eq!(pitch(&mut test)?, 600);
    assert!(!test.widget(Role::Button, "Save")?.is_enabled());
    Ok(())
}

#[test]
fn one_log_undoes_and_redoes_the_edits_of_both_graphs_from_either_tab() -> Result<()> {
    let (_folder, mut test) = open(Patch::new())?;
    drag(&mut test, "green.out", "shown.source")?;
    click(&mut test, Role::Tab, "Audio")?;
    drag(&mut test, "high.out", "level.input")?;
    let (red, green) = (Some([255, 0, 0, 255]), Some([0, 255, 0, 255]));
    for (button, expected) in
        [("Undo", (green, 200)), ("Undo", (red, 200)), ("Redo", (green, 200)), ("Redo", (green, 800))]
    {
        click(&mut test, Role::Button, button)?;
        assert_eq!((color(&mut test)?, pitch(&mut test)?), expected);
    }
    Ok(())
}

#[test]
fn the_form_offers_the_keys_that_a_type_declares_though_the_file_lacks_them() -> Result<()> {
    let (folder, mut test) = open(Patch::new())?;
    click(&mut test, Role::Tab, "Audio")?;
    for (field, text) in [("New node", "slow"), ("Of type", "lfo")] {
        enter(&mut test, field, text)?;
    }
    click(&mut test, Role::Button, "Add")?;
    click(&mut test, Role::Dropdown, "shape")?;
    click(&mut test, Role::Option, "square")?;
    enter(&mut test, "phase", "low")?;
    click(&mut test, Role::Button, "Save")?;
    let added = "\n[nodes.slow]\ntype = \"lfo\"\nshape = \"square\"\nphase = \"low\"\n";
    assert_eq!(fs::read_to_string(folder.path().join("patch.toml"))?, format!("{PATCH}{added}"));
    Ok(())
}

#[test]
fn a_patch_from_code_is_edited_and_put_back() -> Result<()> {
    let patch = Patch::new();
    let freq = patch.param("freq", 1000.0);
    patch.output(patch.sine(freq).named("tone").lowpass(9000.0, 0.7).highpass(20.0, 0.7) * 8.0);
    let (_folder, mut test) = open(patch)?;
    click(&mut test, Role::Tab, "Audio")?;
    test.step(4)?;
    click(&mut test, Role::Custom("node"), "freq")?;
    assert!(test.ui("inspector")?.warnings().is_empty());
    enter(&mut test, "value", "1500")?;
    assert_eq!(pitch(&mut test)?, 1500);
    click(&mut test, Role::Button, "Undo")?;
    assert_eq!(pitch(&mut test)?, 1000);
    Ok(())
}

#[test]
fn the_game_keeps_its_keys_and_a_panel_runs_only_while_it_is_looked_at() -> Result<()> {
    let (_folder, mut test) = open(Patch::new())?;
    test.tap(Button::W);
    for tab in ["Game", "Log"] {
        click(&mut test, Role::Tab, tab)?;
    }
    assert_eq!(*test.game(), [1, 0]);
    click(&mut test, Role::Tab, "Mine")?;
    test.tap(Button::F12);
    test.step(3)?;
    assert_eq!(*test.game(), [1, 3]);
    assert_eq!(test.screenshot()?.pixel(300, 440), Some([255, 0, 0, 255]));
    Ok(())
}

#[test]
fn any_edge_of_a_patch_from_code_has_a_scope_and_any_node_can_be_changed_or_added() -> Result<()> {
    let patch = Patch::new();
    patch.output(patch.sine(600.0).also("freq", patch.param("more", 400.0)) * 8.0);
    let (_folder, mut test) = open(patch)?;
    click(&mut test, Role::Tab, "Audio")?;
    click(&mut test, Role::Dropdown, "Graph")?;
    click(&mut test, Role::Option, "mixer")?;
    let ui = test.ui("inspector")?;
    let ends =
        [ui.locate(Role::Custom("output"), "sine.1.out")?, ui.locate(Role::Custom("input"), "gain.2.input")?];
    test.point_at(ends[0].midpoint(ends[1]));
    test.tap(Button::MOUSE_LEFT);
    test.step(8)?;
    assert_eq!(test.widget(Role::Custom("edge"), "sine.1")?.value(), "peak 1.000");

    click(&mut test, Role::Custom("node"), "sine.1")?;
    enter(&mut test, "freq", "1100")?;
    assert_eq!(pitch(&mut test)?, 1500);
    for (field, text) in [("New node", "other"), ("Of type", "sine"), ("With keys", "freq = 2500")] {
        enter(&mut test, field, text)?;
    }
    click(&mut test, Role::Button, "Add")?;
    drag(&mut test, "other/sine.out", "gain.2.input")?;
    assert_eq!(pitch(&mut test)?, 2500);
    for _ in 0..3 {
        click(&mut test, Role::Button, "Undo")?;
    }
    assert_eq!(pitch(&mut test)?, 1000);
    Ok(())
}

#[test]
fn a_frame_from_code_is_edited_and_put_back() -> Result<()> {
    const FILL: &str = "@fragment fn main(pixel: Pixel) -> @location(0) vec4f { return params.color; }";
    let build = |cx: &mut Context<[u32; 2]>| {
        if !cx.frame.contains("red") {
            cx.frame.add(Shader::from_source("red", FILL).param("color", [1.0, 0.0, 0.0, 1.0]));
            cx.frame.add(Shader::from_source("blue", FILL).param("color", [0.0, 0.0, 1.0, 1.0]));
            cx.frame.add(Blur::new("soft").reads("red").radius(1.0));
            cx.frame.output("soft");
        }
        Ok(())
    };
    let mut test = show(App::new("Test", [0; 2]).layer("show", build))?;
    drag(&mut test, "blue.out", "soft/across.input")?;
    assert_eq!(color(&mut test)?, Some([0, 0, 255, 255]));
    click(&mut test, Role::Custom("node"), "blue")?;
    enter(&mut test, "color", "[0, 1, 0, 1]")?;
    assert_eq!(color(&mut test)?, Some([0, 255, 0, 255]));
    for (field, text) in
        [("New node", "dim"), ("Of type", "vignette"), ("With keys", "input = 'red', strength = 1")]
    {
        enter(&mut test, field, text)?;
    }
    click(&mut test, Role::Button, "Add")?;
    click(&mut test, Role::Custom("node"), "dim/vignette")?;
    click(&mut test, Role::Button, "Make output")?;
    assert!(matches!(color(&mut test)?, Some([..200, 0, 0, 255])), "{:?}", color(&mut test)?);
    click(&mut test, Role::Button, "Remove")?;
    assert_eq!(color(&mut test)?, Some([255, 0, 0, 255]));

    for (undos, expected) in [(3, [0, 255, 0, 255]), (1, [0, 0, 255, 255]), (1, [255, 0, 0, 255])] {
        (0..undos).try_for_each(|_| click(&mut test, Role::Button, "Undo"))?;
        assert_eq!(color(&mut test)?, Some(expected));
    }
    assert!(test.widget(Role::Custom("node"), "dim/vignette").is_err());
    (0..4).try_for_each(|_| click(&mut test, Role::Button, "Redo"))?;
    assert!(matches!(color(&mut test)?, Some([..200, 0, 0, 255])), "{:?}", color(&mut test)?);
    Ok(())
}

#[test]
fn an_edit_that_makes_the_game_fail_is_undone_but_its_own_failure_ends_it() -> Result<()> {
    let patch = Patch::new();
    patch.output(patch.sine(1000.0).lowpass(9000.0, 0.7).named("filter"));
    let watch = |cx: &mut Context<[u32; 2]>| match cx.game[0] {
        0 => Ok(cx.mixer.tap("filter").map(drop)?),
        _ => Err(Error::game("its own")),
    };
    let mut test = show(App::new("Test", [0; 2]).patch(patch).layer("watch", watch))?;
    click(&mut test, Role::Tab, "Audio")?;
    click(&mut test, Role::Custom("node"), "filter")?;
    click(&mut test, Role::Button, "Remove")?;
    test.step(3)?;
    assert!(
        test.ui("inspector")?.widgets().any(|widget| widget.label().starts_with("The last edit was undone"))
    );
    test.widget(Role::Custom("node"), "filter")?;
    test.game_mut()[0] = 1;
    assert!(test.step(1).is_err());
    Ok(())
}

#[test]
fn undoing_a_cable_leaves_the_other_input_that_reads_the_same_source() -> Result<()> {
    const FILL: &str = "@fragment fn main(pixel: Pixel) -> @location(0) vec4f { return params.color; }";
    const SUM: &str = "@fragment fn main(pixel: Pixel) -> @location(0) vec4f {
        return textureLoad(red, vec2(0), 0) + textureLoad(blue, vec2(0), 0);
    }";
    let build = |cx: &mut Context<[u32; 2]>| {
        if !cx.frame.contains("sum") {
            cx.frame.add(Shader::from_source("red", FILL).param("color", [1.0, 0.0, 0.0, 0.5]));
            cx.frame.add(Shader::from_source("blue", FILL).param("color", [0.0, 0.0, 1.0, 0.5]));
            cx.frame.add(Shader::from_source("sum", SUM).reads("red").reads("blue"));
            cx.frame.output("sum");
        }
        Ok(())
    };
    let mut test = show(App::new("Test", [0; 2]).layer("show", build))?;
    drag(&mut test, "red.out", "sum.blue")?;
    assert_eq!(color(&mut test)?, Some([255, 0, 0, 255]));
    click(&mut test, Role::Button, "Undo")?;
    assert_eq!(color(&mut test)?, Some([255, 0, 255, 255]));
    Ok(())
}

#[test]
fn the_game_tab_lists_axes_beside_buttons_and_the_game_goes_on() -> Result<()> {
    let walker = |cx: &mut Context<[u32; 2]>| {
        cx.input.bind("jump", "Space")?;
        Ok(cx.input.bind_axis("walk", "WASD")?)
    };
    let mut test = show(App::new("Test", [0; 2]).layer("walker", walker))?;
    test.click(Role::Tab, "Game")?;
    test.press(Button::SPACE);
    test.press(Button::D);
    test.step(3)?;
    test.widget(Role::Label, "jump, walk").map(drop)
}

#[test]
fn a_panel_that_panics_or_is_declared_wrongly_closes_the_inspector_and_not_the_game() -> Result<()> {
    fn nest(ui: &mut Ui, depth: usize) {
        ui.column().show(|ui| (0..depth).take(1).for_each(|_| nest(ui, depth - 1)));
    }
    let panels: [fn(&mut Ui); 3] =
        [|_| panic!("a bug"), |ui| nest(ui, 100), |ui| _ = ui.target("nowhere", 8.0, 8.0)];
    for panel in panels {
        let game = move |cx: &mut Context<[u32; 2]>| {
            cx.inspector.panel("Mine", panel);
            Ok(())
        };
        let mut test = show(App::new("Test", [0; 2]).layer("game", game))?;
        let log = crate::logs::capture(|| {
            test.click(Role::Tab, "Mine").and_then(|()| test.step(3)).expect("it runs")
        });
        assert!(log.contains("the inspector has closed, since its tab `Mine` failed"), "{log}");
        test.tap(Button::F12);
        test.step(3)?;
        test.widget(Role::Tab, "Mine")?;
    }
    Ok(())
}

#[test]
fn a_frame_and_its_patch_are_one_graph_whose_cables_can_be_moved() -> Result<()> {
    const SONG: &str = "kind = 'audio'\noutputs = { mix = 'half', other = 'whole' }\n\
        nodes.whole = { type = 'mix', input = 1 }\nnodes.half = { type = 'mix', input = 0.5 }";
    const PIECE: &str = "kind = 'render'\noutput = 'shown'\nnodes.song = { type = 'patch', path = 'song.toml' }\n\
        nodes.loud = { type = 'level', input = 'song' }\n\
        nodes.shown = { type = 'shader', path = 'grey.wgsl', params = { light = 'loud' } }";
    const GREY: &str =
        "@fragment fn main() -> @location(0) vec4f { return vec4f(vec3f(params.light / 2.0), 1.0); }";
    let files = Files::embedded([("piece.toml", PIECE), ("song.toml", SONG), ("grey.wgsl", GREY)]);
    let piece = move |cx: &mut Context<[u32; 2]>| {
        if cx.frame.file().is_none() {
            *cx.frame = Frame::load_with(&files, "piece.toml", &patchlight::show::node_types())?;
        }
        Ok(())
    };
    let mut test = show(App::new("Test", [0; 2]).layer("show", piece))?;
    test.step(6)?;
    assert_eq!(test.widget(Role::Custom("node"), "song/half")?.value(), "peak 0.500");
    assert_eq!(color(&mut test)?, Some([137, 137, 137, 255]));

    drag(&mut test, "song.other", "loud.input")?;
    test.step(8)?;
    assert_eq!(test.widget(Role::Custom("node"), "song/whole")?.value(), "peak 1.000");
    assert!(color(&mut test)?.is_some_and(|[red, ..]| red.abs_diff(188) <= 1));
    Ok(())
}
