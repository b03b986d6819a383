use std::f32::consts::TAU;

use crate::folder::Folder;

const TONE: &str =
    "kind = 'audio'\noutput = 'osc'\n[nodes.osc]\ntype = 'sine'\nfreq = 1000\n[nodes.spare]\ntype = 'saw'\n";
const ORGAN: &str =
    "kind = 'audio'\noutput = 'organ'\nnodes.organ = { type = 'poly', voice = 'voice.toml', voices = 4 }";
const VOICE: &str = "kind = 'audio'\noutput = 'out'\nnodes.key.type = 'note'\nnodes.out = { type = 'pan', input = 'key.gate', pan = -1 }";
const RAMP: &str = "kind = 'render'\noutput = 'ramp'\n\
    nodes.ramp = { type = 'shader', path = 'ramp.wgsl', inputs = { last = { previous = 'ramp' } } }";
const RAMP_SHADER: &str = "@fragment fn main(pixel: Pixel) -> @location(0) vec4f {\n\
    return vec4f(textureLoad(last, vec2i(0), 0).r + 0.125, frame.time * 20.0, 0.0, 1.0);\n}";

#[test]
fn an_audio_graph_renders_to_a_float_wav() {
    let folder = Folder::with(&[("tone.toml", TONE)]);
    folder.run("render tone.toml -o out.wav --seconds 0.01 --rate 32000 --block 7", 0);
    let (rate, channels, samples) = folder.wav("out.wav");
    assert_eq!((rate, channels, samples.len()), (32_000, 1, 320));
    for (index, sample) in samples.iter().enumerate() {
        assert!((sample - (TAU * index as f32 / 32.0).sin()).abs() < 1e-4);
    }
}

#[test]
fn without_a_length_a_midi_file_renders_until_it_ends() {
    let folder = Folder::with(&[("organ.toml", ORGAN), ("voice.toml", VOICE)]);
    // At 96 ticks a beat, one note from beat 1 to beat 2.
    folder.write(
        "song.mid",
        b"MThd\0\0\0\x06\0\0\0\x01\0\x60MTrk\0\0\0\x0b\x60\x90\x45\x7f\x60\x45\0\0\xff\x2f\0",
    );
    folder.run("render organ.toml -o out.wav --midi song.mid", 0);
    let (_, channels, samples) = folder.wav("out.wav");
    assert_eq!((channels, samples.len()), (2, 2 * 48_000));
    assert_eq!(samples.iter().position(|&sample| sample > 0.5), Some(2 * 24_000));
}

#[test]
fn a_sound_that_never_ends_asks_for_a_length() {
    let ran = Folder::with(&[("tone.toml", TONE)]).run("render tone.toml -o out.wav", 2);
    assert!(ran.errors.contains("--seconds"), "{}", ran.errors);
}

#[test]
fn a_render_graph_gives_its_last_frame_as_srgb() {
    let folder = Folder::with(&[("ramp.toml", RAMP), ("ramp.wgsl", RAMP_SHADER)]);
    folder.run("render ramp.toml -o out.png --size 5x3 --frames 4", 0);
    let picture = image::open(folder.path("out.png")).unwrap().into_rgba8();
    assert_eq!(picture.dimensions(), (5, 3));
    // Linear 0.5 is 188 in sRGB, and the fourth frame is at 1/20 s.
    let [red, green, blue, alpha] = picture.get_pixel(4, 2).0;
    assert!(red.abs_diff(188) <= 1 && (green, blue, alpha) == (255, 0, 255), "{:?}", picture.get_pixel(4, 2));
}

#[test]
fn a_plan_comes_in_four_forms() {
    let folder = Folder::with(&[("tone.toml", TONE)]);
    let json: serde_json::Value =
        serde_json::from_str(&folder.run("plan tone.toml --format json", 0).out).unwrap();
    assert_eq!((&json["order"], &json["culled"]), (&["osc"].into(), &["spare"].into()));
    assert!(folder.run("plan tone.toml", 0).out.contains("freq = 1000"));
    assert!(folder.run("plan tone.toml --format dot", 0).out.starts_with("digraph"));
    assert!(folder.run("plan tone.toml --format SVG", 0).out.starts_with("<svg"));
}

#[test]
fn check_takes_every_kind_of_file_and_needs_no_gpu() {
    let keys = "kind = 'input'\nactions.save = ['Ctrl+S']";
    let folder = Folder::with(&[
        ("voice.toml", VOICE),
        ("ramp.toml", RAMP),
        ("ramp.wgsl", RAMP_SHADER),
        ("keys.toml", keys),
    ]);
    for file in ["voice.toml", "ramp.toml", "keys.toml"] {
        assert!(
            folder.command(&format!("check {file}")).env("WGPU_BACKEND", "none").status().unwrap().success()
        );
    }
    folder.write("ramp.wgsl", RAMP_SHADER.replace("frame.time", "clock"));
    assert!(folder.run("check ramp.toml", 1).errors.contains("ramp.wgsl:2:"));
}

#[test]
fn a_failed_run_leaves_the_output_as_it_was() {
    let folder = Folder::with(&[("tone.toml", &TONE.replace("freq", "frek")), ("out.wav", "kept")]);
    let ran = folder.run("render tone.toml -o out.wav --seconds 1", 1);
    assert!(ran.errors.contains("tone.toml:5:1") && ran.errors.contains("`freq`"), "{}", ran.errors);
    assert_eq!(std::fs::read(folder.path("out.wav")).unwrap(), b"kept");
}

#[test]
fn bad_usage_has_its_own_status() {
    let folder = Folder::with(&[("tone.toml", TONE)]);
    for flags in [
        "-o a.png",
        "-o a.wav --seconds 1 --size 4x4",
        "-o a.wav --seconds nan",
        "-o a.wav --rate 0",
        "-o a.wav --block 0",
    ] {
        folder.run(&format!("render tone.toml {flags}"), 2);
    }
}

#[test]
fn nodes_lists_every_type_and_suggests_the_nearest() {
    let folder = Folder::with(&[]);
    let (all, library) = (folder.run("nodes", 0).out, patchlight_audio::NodeTypes::new().catalog());
    let audio = library.types.iter().map(|description| description.name.as_str());
    for name in audio.chain(["image", "shader", "composite", "subgraph"]) {
        assert!(all.contains(&format!("\n{name}: ")), "{name}");
    }
    let one = folder.run("nodes lowpass", 0).out;
    assert!(one.contains("cutoff       Hz, default") && !one.contains("shader"), "{one}");
    assert!(folder.run("nodes lowpas", 1).errors.contains("did you mean `lowpass`"));
}

#[test]
fn a_trace_replays_through_bindings_and_a_check_warns_of_conflicts() {
    let keys = "kind = 'input'\n[actions]\nsave = 'Ctrl+S'\nback = 'S'\nduck = 'S'";
    let folder = Folder::with(&[("keys.toml", keys), ("run.txt", "10 down Ctrl\n20 down S\n30 blur")]);
    assert_eq!(folder.run("input keys.toml --replay run.txt", 0).out, "20 save pressed\n30 save released\n");
    assert!(folder.run("input keys.toml --replay keys.toml", 1).errors.contains("keys.toml:1:1"));
    assert!(folder.run("check keys.toml", 0).errors.contains("`back` and `duck` are both on `S`"));
}

#[test]
fn the_game_kits_files_are_checked_with_what_they_name_and_a_map_renders() {
    let map = r#"<map version="1.8" orientation="orthogonal" width="2" height="1" tilewidth="1" tileheight="1">
        <tileset firstgid="1" name="t" tilewidth="1" tileheight="1" tilecount="1" columns="1">
        <image source="red.png" width="1" height="1"/></tileset>
        <layer width="2" height="1"><data encoding="csv">0,1</data></layer></map>"#;
    let scene = "kind = 'scene'\nmana = 3\nentities.map.prefab = 'map.TMX'\nscript.path = 'a.lua'";
    let frame = "kind = 'render'\noutput = 'm'\nnodes.m = { type = 'tilemap', path = 'map.TMX', scale = 2 }";
    let folder = Folder::with(&[
        ("map.TMX", map),
        ("scene.toml", scene),
        ("frame.toml", frame),
        ("a.lua", "\nif then"),
    ]);
    assert!(folder.run("check map.TMX", 1).errors.contains("map.TMX:1:1: red.png: no such file"));
    image::RgbImage::from_pixel(1, 1, [255, 0, 0].into()).save(folder.path("red.png")).unwrap();
    assert!(folder.run("check scene.toml", 1).errors.contains("a.lua:2:1: unexpected symbol"));
    folder.write("a.lua", "function tick() end");
    folder.run("check a.lua", 0);
    assert!(folder.run("check scene.toml", 0).errors.starts_with("warning: scene.toml:2:8: unless the game"));
    assert!(folder.run("plan scene.toml", 1).errors.contains("this is a scene"));

    folder.run("render frame.toml -o out.png --size 4x2", 0);
    let picture = image::open(folder.path("out.png")).unwrap().into_rgba8();
    assert_eq!([picture[(1, 1)].0, picture[(2, 1)].0], [[0; 4], [255, 0, 0, 255]]);
}

#[test]
fn check_is_quiet_about_a_games_own_components_and_warns_of_a_misspelt_one() {
    let folder =
        Folder::with(&[("bat.toml", "kind = 'prefab'\nhealth.now = 3\nhelth.most = 3\nsprit = true")]);
    let warned = || {
        let errors = folder.run("check bat.toml", 0).errors;
        ["`health`", "`helth`", "`sprit`"].map(|name| errors.contains(&format!("registered as {name}")))
    };
    assert_eq!(warned(), [false, false, true], "with no source, only a built-in name can be missed");
    folder.write("Cargo.toml", "");
    std::fs::create_dir(folder.path("src")).unwrap();
    folder.write("src/main.rs", r#"fn main() { world.register::<Health>("health"); }"#);
    assert_eq!(warned(), [false, true, true]);

    let level = concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/assets/platformer/level.toml");
    // On Windows this gives it a drive.
    let level = std::path::absolute(level).unwrap();
    let checked = folder.command("check").arg(&level).output().unwrap();
    assert!(checked.stderr == format!("{}: ok\n", level.display()).as_bytes(), "{checked:?}");
}
