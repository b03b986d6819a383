//! `render`, `plan` and `play` with a frame that holds a patch.

use crate::folder::Folder;

const SHOW: &str = "@fragment fn main(pixel: Pixel) -> @location(0) vec4f { return vec4f(params.tint * params.value, 1.0); }";

/// A tone of 6 kHz that lasts from the first half second on for 1/64 of a second.
const SONG: &str = "kind = 'audio'
output = 'scaled'
params.height = 1
nodes.steps = { type = 'sequencer', steps = '. C4', beats = 1, length = 0.03125, loop = false }
nodes.osc = { type = 'sine', freq = 6000 }
nodes.blip = { type = 'gain', input = 'osc', gain = 'steps.gate' }
nodes.scaled = { type = 'gain', input = 'blip', gain = 'height' }";

const PIECE: &str = "kind = 'render'
output = 'shown'
params = { energy = 1, tint = [1, 1, 1] }
nodes.song = { type = 'patch', path = 'song.toml', params = { height = 'energy' } }
nodes.loud = { type = 'level', input = 'song' }
nodes.shown = { type = 'shader', path = 'show.wgsl', params = { value = 'loud', tint = 'tint' } }";

fn piece() -> Folder {
    Folder::with(&[("piece.toml", PIECE), ("song.toml", SONG), ("show.wgsl", SHOW)])
}

#[test]
fn numbered_frames_light_up_with_the_sound_at_any_rates() {
    for (flags, count, lit) in
        [("--frames 32", 32, 30), ("--seconds 0.6 --frame-rate 25 --rate 44100", 15, 12)]
    {
        let folder = piece();
        folder.run(&format!("render piece.toml -o new/f%03d.png --size 4x4 --set tint=1,0,0.25 {flags}"), 0);
        assert_eq!(std::fs::read_dir(folder.path("new")).unwrap().count(), count);
        for index in 0..count {
            let picture = image::open(folder.path(&format!("new/f{index:03}.png"))).unwrap().into_rgba8();
            assert_eq!(
                picture[(1, 1)].0,
                if index == lit { [255, 0, 137, 255] } else { [0, 0, 0, 255] },
                "{index}"
            );
        }
    }
}

#[test]
fn a_frame_s_sound_is_its_patch_s_with_the_parameters_that_are_set() {
    let folder = piece();
    folder.run("render song.toml -o alone.wav --set height=0.25", 0);
    folder.run("render piece.toml -o held.wav --set energy=0.25", 0);
    assert_eq!(folder.wav("held.wav"), folder.wav("alone.wav"));
    assert_eq!(folder.wav("held.wav").2.into_iter().fold(0.0, f32::max), 0.25);

    for (flags, status, words) in [
        ("--set enrgy=1", 1, "did you mean `energy`?"),
        ("--set tint=1", 1, "a `vec3f` cannot be made of 1 numbers"),
        ("--set song/height=1", 1, "follows a parameter of the frame"),
        ("--set song/hieght=1", 1, "did you mean `height`?"),
        ("--controller 74=song/height:0..1", 1, "choose from `energy`"),
        ("--set energy", 2, "such as cutoff=800"),
        ("--controller 74=song/nothing:0..1", 1, "no parameter named `song/nothing`"),
    ] {
        let errors = folder.run(&format!("render piece.toml -o no.wav {flags}"), status).errors;
        assert!(errors.contains(words) && !folder.path("no.wav").exists(), "{errors}");
    }
}

#[test]
fn the_plan_has_both_sides() {
    let plan: serde_json::Value =
        serde_json::from_str(&piece().run("plan piece.toml --format json", 0).out).unwrap();
    let place =
        |name: &str| plan["order"].as_array().unwrap().iter().position(|found| found == name).unwrap();
    assert!(["energy", "song/height", "song/scaled", "loud", "shown"].map(place).is_sorted());
}

#[test]
#[cfg(target_os = "linux")]
fn in_each_kind_of_video_the_sound_lies_on_its_sample_and_the_colour_in_its_frame() {
    let folder = piece();
    folder.run("render piece.toml -o sound.wav --frames 40", 0);
    let sound = folder.wav("sound.wav").2;
    for name in ["clip.mp4", "clip.webm", "clip.MKV"] {
        folder.run(&format!("render piece.toml -o {name} --size 33x17 --frames 40 --set tint=1,0.2,0.05"), 0);
        let decode = |options: &str| {
            let mut ffmpeg = std::process::Command::new("ffmpeg");
            ffmpeg.arg("-i").arg(folder.path(name)).args(options.split(' ')).output().unwrap().stdout
        };
        let dates = String::from_utf8(decode("-copyts -f framecrc -")).unwrap();
        for stream in ["0,", "1,"] {
            let first = dates.lines().find(|line| line.starts_with(stream)).unwrap();
            assert_eq!(first.split(',').nth(2).map(str::trim), Some("0"), "{name} starts with {first}");
        }
        let frames = decode("-f rawvideo -pix_fmt rgb24 -");
        assert_eq!(frames.len(), 40 * 34 * 18 * 3, "{name}");
        for (index, frame) in frames.chunks(34 * 18 * 3).enumerate() {
            let (found, expected) =
                (&frame[(34 * 4 + 4) * 3..][..3], if index == 30 { [255, 124, 63] } else { [0; 3] });
            assert!(
                found.iter().zip(expected).all(|(found, wanted)| found.abs_diff(wanted) <= 8),
                "{name}, {index}: {found:?}"
            );
        }
        let heard =
            Vec::from_iter(decode("-f f32le -").as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)));
        let likeness = |start: &usize| {
            sound[23_000..26_000].iter().zip(&heard[*start..]).map(|(a, b)| a * b).sum::<f32>()
        };
        assert_eq!(
            (21_000..25_000).max_by(|a, b| likeness(a).total_cmp(&likeness(b))),
            Some(23_000),
            "{name}"
        );
        assert!(name != "clip.MKV" || heard == sound);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_video_that_fails_says_why_and_leaves_the_old_one() {
    use std::os::unix::fs::PermissionsExt;
    let folder = piece();
    folder.write("clip.mp4", "the old one");
    let errors = || {
        let mut command = folder.command("render piece.toml -o clip.mp4 --size 640x360 --frames 3");
        let done = command.env("PATH", folder.path("")).output().unwrap();
        assert_eq!(
            (done.status.code(), std::fs::read(folder.path("clip.mp4")).unwrap()),
            (Some(1), b"the old one".into())
        );
        String::from_utf8_lossy(&done.stderr).into_owned()
    };
    assert!(errors().contains("needs the program `ffmpeg`"));
    folder.write("ffmpeg", "#!/bin/sh\necho Unknown encoder >&2; exit 1");
    std::fs::set_permissions(folder.path("ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
    assert!(errors().contains("Unknown encoder"));
    assert!(folder.run("render piece.toml -o none/clip.mp4", 1).errors.contains("its folder is missing"));
}

#[test]
fn a_frame_that_is_too_long_for_its_meters_is_refused() {
    let errors = piece().run("render piece.toml -o no.png --size 4x4 --frame-rate 1 --rate 192000", 2).errors;
    assert!(errors.contains("raise --frame-rate"), "{errors}");
}
