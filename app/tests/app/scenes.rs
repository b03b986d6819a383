use std::sync::mpsc;

use patchlight::prelude::*;

use crate::diary::{Diary, Witness, app, on_tick, take};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn painted(name: &'static str, color: u32) -> Scene<Diary> {
    let paint = move |cx: &mut Context<Diary>| {
        cx.canvas.set_clear(Color::hex(color));
        Ok(())
    };
    Scene::new(name).layer("paint", paint).layer("witness", Witness(name))
}

/// A red scene, and an overlay that asks for a change in the first tick.
fn changing(mut change: impl FnMut(&mut Context<Diary>) + 'static) -> App<Diary> {
    app().scene(painted("red", 0xff0000)).overlay(
        "director",
        on_tick(1, move |cx| {
            change(cx);
            Ok(())
        }),
    )
}

fn pixel(test: &Headless<Diary>, x: u32) -> [u8; 4] {
    test.screenshot().ok().and_then(|picture| picture.pixel(x, 8)).expect("a frame was drawn")
}

#[test]
fn a_pushed_scene_pauses_and_hides_the_one_under_it_until_it_is_popped() -> Result<()> {
    let push = changing(|cx| _ = cx.scenes.push(Scene::new("top").layer("witness", Witness("top"))));
    let mut test = push.overlay("popper", on_tick(3, |cx| Ok(_ = cx.scenes.pop()))).headless()?;
    test.step(1)?;
    assert_eq!(take(&mut test), "red enter, red tick, top enter, top update, top draw");
    assert_eq!((test.scenes(), pixel(&test, 0)), (vec!["red", "top"], [0, 0, 0, 255]));
    test.step(3)?;
    assert_eq!(
        take(&mut test),
        "top tick, top update, top draw, top tick, top exit, red update, red draw, red tick, red update, red draw"
    );
    assert_eq!(pixel(&test, 0), RED);
    Ok(())
}

#[test]
fn a_see_through_scene_leaves_the_one_under_it_drawn() -> Result<()> {
    let mut test =
        changing(|cx| _ = cx.scenes.push(Scene::new("top").see_through().layer("witness", Witness("top"))))
            .headless()?;
    test.step(1)?;
    take(&mut test);
    test.step(1)?;
    assert_eq!((take(&mut test), pixel(&test, 0)), ("top tick, top update, red draw, top draw".into(), RED));
    Ok(())
}

#[test]
fn replacing_all_exits_from_the_top_down_and_the_last_pop_ends_the_game() -> Result<()> {
    let replace =
        changing(|cx| _ = cx.scenes.replace_all(painted("blue", 0xff))).scene(painted("green", 0xff00));
    let mut test = replace.overlay("popper", on_tick(2, |cx| Ok(_ = cx.scenes.pop()))).headless()?;
    test.step(5)?;
    assert!(!test.is_running());
    assert_eq!(
        take(&mut test),
        "red enter, green enter, green tick, green exit, red exit, blue enter, blue update, blue draw, blue tick, blue exit"
    );
    Ok(())
}

/// The pixel at `x` after each quarter of a transition of one second.
fn quarters(transition: Transition, x: u32) -> Result<(Vec<[u8; 4]>, Diary)> {
    let change = move |cx: &mut Context<Diary>| {
        cx.scenes.replace(painted("blue", 0xff)).with(transition.clone());
        Ok(())
    };
    let app = app().tick_rate(4).scene(painted("red", 0xff0000)).overlay("director", on_tick(1, change));
    let files = Files::embedded([(
        "wipe.wgsl",
        "@fragment fn main(pixel: Pixel) -> @location(0) vec4f {
            let old = textureSample(before, nearest_sampler, pixel.uv);
            return select(old, textureSample(after, nearest_sampler, pixel.uv), pixel.uv.x < params.progress);
        }",
    )]);
    let mut test = app.assets(files).headless()?;
    let pixels = (0..5).map(|_| test.step(15).map(|()| pixel(&test, x))).collect::<Result<_>>()?;
    Ok((pixels, test.finish()?))
}

#[test]
fn a_crossfade_mixes_the_light_of_the_last_picture_and_the_new_scene() -> Result<()> {
    let (pixels, _) = quarters(Transition::crossfade(1.0), 0)?;
    // sRGB for 0.75, 0.5 and 0.25.
    let expected = [RED, [225, 0, 137, 255], [188, 0, 188, 255], [137, 0, 225, 255], BLUE];
    let is_near = |(seen, expected): (&u8, &u8)| seen.abs_diff(*expected) <= 1;
    assert!(pixels.as_flattened().iter().zip(expected.as_flattened()).all(is_near), "{pixels:?}");
    Ok(())
}

#[test]
fn a_fade_is_black_halfway_and_the_new_scene_waits_until_then() -> Result<()> {
    let (pixels, diary) = quarters(Transition::fade(1.0), 0)?;
    assert_eq!(pixels, [RED, [137, 0, 0, 255], [0, 0, 0, 255], [0, 0, 137, 255], BLUE]);
    assert_eq!(diary.iter().filter(|entry| *entry == "blue tick").count(), 2);
    Ok(())
}

#[test]
fn a_slide_and_a_shader_of_ones_own_bring_the_new_scene_in_from_a_side() -> Result<()> {
    assert_eq!(quarters(Transition::slide(1.0, [-1.0, 0.0]), 10)?.0, [RED, RED, BLUE, BLUE, BLUE]);
    assert_eq!(quarters(Transition::shader(1.0, "wipe.wgsl"), 10)?.0, [RED, RED, RED, BLUE, BLUE]);
    let refusal = quarters(Transition::fade(f32::NAN), 0).unwrap_err().to_string();
    assert_eq!(refusal, "a transition takes from 0 s to an hour, not NaN s");
    Ok(())
}

#[test]
fn the_old_scene_runs_on_and_sees_the_progress_while_the_next_loads() -> Result<()> {
    let ((go_on, gate), (report, reported)) = (mpsc::channel::<()>(), mpsc::channel());
    let mut level = Some(Scene::new("level").load_layer("world", move |job| {
        job.report(0.25);
        report.send(()).map_err(Error::game)?;
        gate.recv().map_err(Error::game)?;
        Ok(Witness("level"))
    }));
    let bar = |cx: &mut Context<Diary>| {
        let _: () = cx.game.extend(cx.scenes.progress().map(|share| share.to_string()));
        Ok(())
    };
    let app = changing(move |cx| _ = level.take().map(|level| cx.scenes.replace(level)));
    let mut test = app.overlay("bar", bar).tasks(Tasks::with_threads(1)).headless()?;
    test.step(1)?;
    reported.recv().map_err(Error::game)?;
    take(&mut test);
    test.step(1)?;
    assert_eq!(take(&mut test), "red tick, red update, red draw, 0.25");

    go_on.send(()).map_err(Error::game)?;
    while test.scenes() != ["level"] {
        test.step(1)?;
    }
    assert!(take(&mut test).ends_with("red tick, red exit, level enter, level update, level draw"));
    Ok(())
}

struct Forgiving;

impl Layer<Diary> for Forgiving {
    fn load_failed(&mut self, error: Error, cx: &mut Context<Diary>) -> Result<()> {
        cx.game.push(error.to_string());
        Ok(())
    }
}

#[test]
fn a_failed_load_ends_the_game_unless_a_layer_deals_with_it() -> Result<()> {
    let broken = || Scene::new("level").load_layer("world", |_| Err::<Witness, _>(Error::game("no map")));
    let app = || changing(move |cx| _ = cx.scenes.replace(broken()));
    assert_eq!(app().headless()?.step(2).unwrap_err().to_string(), "no map");

    let mut test = app().layer("forgiving", Forgiving).headless()?;
    test.step(2)?;
    assert!(test.game().contains(&"no map".into()) && test.scenes() == ["red"]);
    Ok(())
}

#[test]
fn a_restarted_scene_does_not_get_the_old_ones_previous_frames() -> Result<()> {
    fn level() -> Scene<Diary> {
        const COUNT: &str = "@fragment fn main(pixel: Pixel) -> @location(0) vec4f {
            return textureLoad(previous_count, vec2i(0), 0) + 1.0;
        }";
        let count = |cx: &mut Context<Diary>| {
            if !cx.frame.contains("count") {
                cx.frame.add(Shader::from_source("count", COUNT).reads_previous("count"));
                cx.frame.output("count");
            }
            Ok(())
        };
        Scene::new("level").layer("world", count)
    }
    let mut test = app()
        .scene(level())
        .overlay("director", on_tick(5, |cx| Ok(_ = cx.scenes.replace(level()))))
        .headless()?;
    test.step(4)?;
    assert_eq!(test.renderer().read_pixels("world/count")?.get(0, 0).map(|pixel| pixel.x), Some(4.0));
    test.step(2)?;
    assert_eq!(test.renderer().read_pixels("world#3/count")?.get(0, 0).map(|pixel| pixel.x), Some(2.0));
    Ok(())
}

struct Restless;

impl Layer<Diary> for Restless {
    fn enter(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        Ok(_ = cx.scenes.replace(Scene::new("again").layer("restless", Restless)))
    }
}

#[test]
fn an_empty_scene_and_one_that_opens_itself_for_ever_are_errors() -> Result<()> {
    let empty = changing(|cx| _ = cx.scenes.push(Scene::new("void"))).headless()?.step(1);
    assert_eq!(empty.unwrap_err().to_string(), "the scene `void` has no layer");
    let endless = app().layer("restless", Restless).headless().unwrap_err();
    assert!(endless.to_string().ends_with("times in a row; does one open itself?"), "{endless}");
    Ok(())
}

#[test]
fn what_an_impatient_player_asks_of_the_old_scene_during_a_load_is_dropped() -> Result<()> {
    let (go_on, gate) = mpsc::channel::<()>();
    let mut gate = Some(gate);
    let menu = on_tick(.., move |cx| {
        let gate = gate.take();
        let load =
            move |_: &Job| Ok(gate.map(|gate| gate.recv()).map_or(Witness("again"), |_| Witness("level")));
        cx.scenes.replace(Scene::new("level").load_layer("world", load));
        if cx.time.ticks() > 1 {
            cx.scenes.pop();
        }
        Ok(())
    });
    let mut test = app().layer("menu", menu).tasks(Tasks::with_threads(1)).headless()?;
    test.step(3)?;
    go_on.send(()).map_err(Error::game)?;
    while test.scenes() == ["main"] {
        test.step(1)?;
    }
    test.step(1)?;
    assert_eq!(
        take(&mut test),
        "level enter, level update, level draw, level tick, level update, level draw"
    );
    Ok(())
}

#[test]
fn a_transition_whose_shader_is_missing_is_a_cut() -> Result<()> {
    assert_eq!(quarters(Transition::shader(1.0, "wip.wgsl"), 10)?.0, [BLUE; 5]);
    Ok(())
}
