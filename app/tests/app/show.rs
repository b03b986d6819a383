//! A layer's frame plays its patches, and its shaders know the layer's sound, time and pointer.

use patchlight::prelude::*;
use patchlight::render::glam::{Vec4, vec4};
use patchlight::render::{Pixels, Readback};
use patchlight::show::{Level, PatchNode};
use patchlight::{Launch, LayerState};

use crate::diary::{Diary, app, on_enter, on_tick};

fn show(frame: &mut Frame, color: &str, follows: Option<&str>) {
    let wgsl = format!("@fragment fn main(pixel: Pixel) -> @location(0) vec4f {{ return {color}; }}");
    frame.add(
        follows
            .into_iter()
            .fold(Shader::from_source("shown", &wgsl), |shader, node| shader.param_from(node, node)),
    );
    frame.output("shown");
}

fn shown(test: &mut Headless<Diary>) -> Result<Vec4> {
    test.step(1)?;
    Ok(test.renderer().read_pixels("world/shown")?.values()[0])
}

/// Its frame plays these samples, and shows their level.
fn piece(samples: Vec<f32>) -> impl Layer<Diary> {
    on_enter(move |cx| {
        let song = Patch::new();
        song.output(song.sample(&Sound::from_samples(&samples, 1, 48_000)?));
        cx.frame.add(PatchNode::from_patch("song", song));
        cx.frame.add(Level::new("loud", "song"));
        show(cx.frame, "vec4f(vec3f(params.loud), 1.0)", Some("loud"));
        Ok(())
    })
}

fn clicks() -> Vec<f32> {
    Vec::from_iter((0..4000).map(|at| if [800, 3199].contains(&at) { 1.0 } else { 0.0 }))
}

#[test]
fn a_frame_s_patch_sounds_from_the_first_sample_and_each_sample_lights_its_own_frame() -> Result<()> {
    let mut test = app().layer("world", piece(clicks())).headless()?;
    let levels: Vec<f32> = (0..5).map(|_| Ok(shown(&mut test)?.x)).collect::<Result<_>>()?;
    assert_eq!(levels, [0.0, 1.0, 0.0, 1.0, 0.0]);
    assert_eq!(Vec::from_iter(test.sound().iter().step_by(2).copied()), clicks());
    Ok(())
}

#[test]
fn a_frame_s_patch_pauses_and_fades_with_its_layer() -> Result<()> {
    let set =
        |state| move |cx: &mut Context<Diary>| cx.layers.get_mut("world").map(|world| world.set_state(state));
    let leave = |cx: &mut Context<Diary>| {
        let next = Scene::new("next").layer("quiet", on_enter(|_| Ok(())));
        cx.scenes.replace(next).with(Transition::crossfade(1.0));
        Ok(())
    };
    let app =
        app().layer("world", piece(vec![1.0; 48_000])).layer("pause", on_tick(2, set(LayerState::Paused)));
    let mut test =
        app.layer("go", on_tick(4, set(LayerState::Active))).layer("leave", on_tick(7, leave)).headless()?;
    let mut level = |frames| test.step(frames).map(|()| test.sound()[test.sound().len() - 1]);
    assert_eq!([level(2)?, level(2)?, level(3)?], [1.0, 0.0, 1.0]);
    assert!((level(15)? - 0.75).abs() < 1e-3);
    Ok(())
}

#[test]
fn one_line_links_a_layer_s_own_sound_to_its_shader() -> Result<()> {
    let world = on_enter(|cx| {
        cx.frame.add(Level::new("loud", cx.audio.tap_mix()));
        show(cx.frame, "vec4f(params.loud)", Some("loud"));
        assert!(cx.frame_audio().unwrap_err().to_string().contains("holds no patch"));
        Ok(_ = cx.audio.play(&Sound::from_samples(&[0.5; 2000], 2, 48_000)?)?)
    });
    let mut test = app().layer("world", world).headless()?;
    assert_eq!([shown(&mut test)?.x, shown(&mut test)?.x, shown(&mut test)?.x], [0.5, 0.5, 0.0]);
    Ok(())
}

#[test]
fn shaders_have_the_pointer_and_the_layer_s_own_step_of_time() -> Result<()> {
    let world = on_enter(|cx| {
        cx.layers.this().set_time_scale(0.5)?;
        show(cx.frame, "vec4f(frame.pointer, frame.pressed, 60.0 * frame.delta)", None);
        Ok(())
    });
    let mut test = app().size(40, 20).layer("world", world).headless()?;
    assert!(shown(&mut test)?.abs_diff_eq(vec4(0.5, 0.5, 0.0, 0.5), 1e-3));
    test.point_at([10.0, 15.0]);
    test.press(Button::MOUSE_LEFT);
    assert!(shown(&mut test)?.abs_diff_eq(vec4(0.25, 0.75, 1.0, 0.5), 1e-3));
    Ok(())
}

#[test]
fn a_layer_gets_its_target_in_the_next_frame_or_the_reason_why_not() -> Result<()> {
    let mut pending: Vec<Readback<Pixels>> = Vec::new();
    let world = move |cx: &mut Context<Diary>| {
        if pending.is_empty() {
            show(cx.frame, "vec4f(7.0 + f32(frame.index))", None);
            pending = vec![cx.read_pixels("shown"), cx.read_pixels("shwon")];
        }
        for readback in &mut pending {
            let seen = readback.take().transpose().map(|pixels| pixels.map(|pixels| pixels.values()[0].x));
            cx.game.extend(seen.map(|seen| format!("{seen:?}")));
        }
        Ok(())
    };
    let mut test = app().layer("world", world).headless()?;
    test.step(1)?;
    assert!(test.game().is_empty());
    test.step(1)?;
    assert!(matches!(&test.game()[..], [good, bad] if good == "Ok(7.0)" && bad.contains("`world/shown`?")));
    Ok(())
}

#[test]
#[cfg(target_os = "linux")]
fn a_replay_becomes_a_video_with_every_frame_and_every_sample() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (trace, video) = (folder.path().join("trace"), folder.path().join("-a: b.mkv"));
    std::fs::write(&trace, "70 down Space\n")?;
    let mut launch = Launch::new();
    (launch.replay, launch.record_video) = (Some(trace), Some(video.clone()));
    let shrink = on_tick(2, |cx| cx.window.set_size(16, 32));
    app().size(32, 32).layer("world", piece(clicks())).layer("shrink", shrink).run_with(&launch)?;

    let decode = |options: &str| {
        let mut ffmpeg = std::process::Command::new("ffmpeg");
        ffmpeg.arg("-i").arg(&video).args(options.split(' ')).output().map(|done| done.stdout)
    };
    let sound = decode("-f f32le -af pan=mono|c0=c0 -")?;
    assert_eq!(Vec::from_iter(sound.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes))), clicks());
    let frames = decode("-f rawvideo -pix_fmt gray -")?;
    let lit = |at: usize| Vec::from_iter(frames.chunks(32 * 32).map(|frame| frame[at] > 200));
    assert_eq!(lit(16), [false, true, false, true, false]);
    assert_eq!(lit(2), [false, true, false, false, false], "a narrower window has bars beside it");
    Ok(())
}
