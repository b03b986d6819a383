//! One file, heard and seen.

use patchlight_audio::MidiRoutes;
use patchlight_graph::{Format, Step};
use patchlight_render::{Files, Frame};
use patchlight_show::*;

use crate::rig::*;

const SONG: &str = "kind = 'audio'
params.height = 1
outputs = { mix = 'scaled', slow = 'sweep' }
nodes.osc = { type = 'sine', freq = 600 }
nodes.scaled = { type = 'gain', input = 'osc', gain = 'height' }
nodes.sweep = { type = 'lfo' }";

const PIECE: &str = "kind = 'render'
output = 'shown'
params.energy = 0.5
nodes.song = { type = 'patch', path = 'song.toml', params = { height = 'energy' } }
nodes.loud = { type = 'level', input = 'song' }
nodes.shown = { type = 'shader', path = 'show.wgsl', params = { value = 'loud' } }";

fn load(piece: &str, song: &str) -> patchlight_render::Result<Frame> {
    let files = Files::embedded(
        [("piece.toml", piece), ("song.toml", song), ("show.wgsl", SHOW)]
            .map(|(name, text)| (name, text.to_owned())),
    );
    Frame::load_with(&files, "piece.toml", &node_types())
}

#[test]
fn a_reload_keeps_the_sound_running_and_gives_both_sides_the_file_s_parameter_again() {
    let mut rig = Rig::new(load(PIECE, SONG).unwrap());
    assert_near(&rig.readings(1), &[0.5]);
    rig.frame.set("energy", 1.0).unwrap();
    assert_near(&rig.readings(3)[2..], &[1.0]);
    rig.frame.reload().unwrap();
    assert_near(&rig.readings(3)[2..], &[0.5]);
    // A sine of 600 Hz moves by at most 0.079 a sample.
    assert!(rig.tape.array_windows().all(|[a, b]| (b - a).abs() < 0.08));

    rig.frame.reload_as(&PIECE.replace("'level', input = 'song'", "'control', input = 'song.slow'")).unwrap();
    assert_near(&rig.readings(2)[1..], &[(std::f32::consts::TAU * (9 * SPAN - 1) as f32 / 48_000.0).sin()]);
}

#[test]
fn the_plan_leads_from_the_frame_s_parameter_through_the_patch_to_the_shader() {
    let plan = plan(&mut load(PIECE, SONG).unwrap()).unwrap();
    let mut step = plan.steps().find(|step| step.node().name() == Some("shown"));
    let mut path = Vec::new();
    while let Some(current) = step {
        path.extend(current.node().name());
        step = current.reads().last().map(|read| read.value()).map(|value| -> Step<'_> { value.step() });
    }
    assert_eq!(path, ["shown", "loud", "song", "song/scaled", "song/height", "energy"]);
    assert!(plan.export(Format::Text).ends_with("culled: song/sweep\n"), "{}", plan.export(Format::Text));
}

#[test]
fn mistakes_are_at_their_place_in_either_file() {
    for (piece, song, expected) in [
        (PIECE.into(), SONG.replace("'sine'", "'sin'"), "song.toml:4:22: unknown node type `sin`"),
        (PIECE.replace("song.toml", "sung.toml"), SONG.into(), "piece.toml:4:39: "),
        (
            PIECE.replace("{ height", "{ heigth"),
            SONG.into(),
            "piece.toml:4:63: the patch has no parameter named `heigth`",
        ),
        (PIECE.replace("input = 'song'", "input = 'song.slwo'"), SONG.into(), "piece.toml:5:40: "),
        (PIECE.replace("input = 'song'", "input = 'energy'"), SONG.into(), "piece.toml:5:40: "),
        (PIECE.replace("input = 'song'", "input = 'song', scale = 2"), SONG.into(), "piece.toml:5:48: "),
        (
            PIECE.replace("'level'", "'bands', edges = [9, 8]"),
            SONG.into(),
            "piece.toml:5:7: `loud`: `edges` are",
        ),
        (
            PIECE.replace("= 0.5", "= [1, 1]"),
            SONG.into(),
            "piece.toml:4:7: `song`: its `params.height` follows `energy`",
        ),
    ] {
        let error = load(&piece, &song).and_then(|mut frame| patch_of(&mut frame)).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn a_recording_plays_on_through_a_reload() {
    let folder = tempfile::tempdir().unwrap();
    let ramp = Vec::from_iter((0..4 * SPAN).map(|at| at as f32 / 4096.0));
    patchlight_audio::save_wav(folder.path().join("ramp.wav"), &ramp, 1, RATE).unwrap();
    let song =
        "kind = 'audio'\noutput = 'a'\nparams.height = 1\nnodes.a = { type = 'sample', path = 'ramp.wav' }";
    for (name, text) in [("piece.toml", PIECE), ("song.toml", song), ("show.wgsl", SHOW)] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let mut rig =
        Rig::new(Frame::load_with(&Files::folder(folder.path()), "piece.toml", &node_types()).unwrap());
    rig.readings(1);
    rig.frame.reload().unwrap();
    rig.readings(3);
    assert_eq!(rig.tape, ramp);
}

#[test]
fn a_file_that_names_patches_without_end_is_refused() {
    let more: String =
        (0..300).map(|at| format!("\nnodes.p{at} = {{ type = 'patch', path = 'song.toml' }}")).collect();
    let error = load(&format!("{PIECE}{more}"), SONG).unwrap_err().to_string();
    assert!(error.starts_with("piece.toml:261:39: here the frame's patches grow past the limit"), "{error}");
}

#[test]
fn a_knob_on_the_sound_moves_the_picture_and_stays_through_a_reload_until_the_file_changes_it() {
    let piece = PIECE.replace("value = 'loud'", "value = 'energy'");
    let mut rig = Rig::new(load(&piece, SONG).unwrap());
    let peak =
        |rig: &Rig| rig.tape[rig.tape.len() - SPAN..].iter().fold(0.0, |peak, sample| sample.max(peak));
    let knob = MidiRoutes::new().controller(74, "energy", 0.0..=0.75);
    rig.soundtrack.audio().unwrap().routed(&knob).unwrap().midi(&[0xb0, 74, 127]).unwrap();
    assert_near(&[rig.readings(2)[1], rig.readings(1)[0], peak(&rig)], &[0.75; 3]);
    rig.frame.reload().unwrap();
    assert_near(&rig.readings(3), &[0.75; 3]);
    assert_near(&[peak(&rig)], &[0.75]);
    rig.frame.reload_as(&piece.replace("0.5", "0.25")).unwrap();
    assert_near(&rig.readings(3), &[0.25; 3]);
    assert_near(&[peak(&rig)], &[0.25]);
}

#[test]
fn a_voice_is_refused_as_a_patch() {
    let voice = "kind = 'audio'\noutput = 'key'\nparams.height = 1\nnodes.key.type = 'note'";
    let error = load(PIECE, voice).unwrap_err().to_string();
    assert!(error.starts_with("piece.toml:4:7: `song`: its patch is a voice"), "{error}");
}
