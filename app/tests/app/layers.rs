use patchlight::prelude::*;

use crate::diary::{Diary, Witness, app, on_tick, take};

const INVERT: &str = "
    @fragment
    fn main(pixel: Pixel) -> @location(0) vec4f {
        return vec4f(1.0 - textureSample(below, linear_sampler, pixel.uv).rgb, 1.0);
    }";

struct Negative;

impl Layer<Diary> for Negative {
    fn enter(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        cx.frame.add(Shader::from_source("negative", INVERT).reads("below"));
        cx.frame.output("negative");
        Ok(cx.input.bind("close", "Escape")?)
    }

    fn update(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        if cx.input.pressed("close") {
            cx.layers.pop();
        }
        Ok(())
    }
}

#[test]
fn a_layer_reads_what_is_below_from_the_frame_after_its_push_until_its_pop() -> Result<()> {
    let world = |cx: &mut Context<Diary>| {
        cx.canvas.set_clear(Color::hex(0xff0000));
        if cx.time.ticks() == 1 {
            cx.layers.push("negative", Negative);
        }
        Ok(())
    };
    let mut test = app().layer("world", world).headless()?;
    let (red, cyan) = ([255, 0, 0, 255], [0, 255, 255, 255]);
    for (frame, expected) in [red, cyan, red].into_iter().enumerate() {
        if frame == 2 {
            test.press(Button::ESCAPE);
        }
        test.step(1)?;
        assert_eq!(test.screenshot()?.pixel(8, 8), Some(expected), "in frame {frame}");
    }
    Ok(())
}

#[test]
fn quitting_finishes_the_frame_and_exits_every_layer() -> Result<()> {
    let quitter = |cx: &mut Context<Diary>| {
        cx.scenes.quit();
        Ok(())
    };
    let mut test = app().layer("quitter", quitter).layer("top", Witness("top")).headless()?;
    test.step(10)?;
    assert!(!test.is_running());
    assert_eq!(test.finish()?, ["top enter", "top tick", "top update", "top draw", "top exit"]);
    Ok(())
}

#[test]
fn popping_the_last_layer_ends_the_game() -> Result<()> {
    let leaver = |cx: &mut Context<Diary>| {
        cx.layers.pop();
        cx.layers.pop();
        Ok(())
    };
    let mut test = app().layer("leaver", leaver).headless()?;
    test.step(1)?;
    assert!(!test.is_running());
    Ok(())
}

#[test]
fn an_error_ends_the_game_and_the_layers_still_exit() -> Result<()> {
    let broken = |cx: &mut Context<Diary>| Ok(cx.input.bind("jump", "Spacee")?);
    let mut test = app().layer("low", Witness("low")).layer("broken", broken).headless()?;
    let error = test.step(5).unwrap_err();
    assert!(format!("{error:?}").ends_with("did you mean `Space`?"), "{error}");
    assert_eq!(test.game(), &["low enter", "low tick", "low update", "low draw", "low exit"]);
    Ok(())
}

#[test]
fn two_layers_cannot_share_a_name() {
    let error = app().layer("twin", Witness("a")).layer("twin", Witness("b")).headless().unwrap_err();
    assert_eq!(error.to_string(), "there is a layer named `twin` already; pick another name");
}

#[test]
fn the_canvas_draws_over_the_layers_own_output() -> Result<()> {
    let menu = |cx: &mut Context<Diary>| {
        if !cx.frame.contains("negative") {
            cx.frame.add(Shader::from_source("negative", INVERT).reads("below").scale(0.25));
            cx.frame.output("negative");
        }
        cx.canvas.rect([0.0, 0.0], [3.0, 3.0], Color::hex(0xff0000));
        Ok(())
    };
    let mut test = app().layer("menu", menu).headless()?;
    test.step(2)?;
    let picture = test.screenshot()?;
    assert_eq!((picture.pixel(1, 1), picture.pixel(4, 4)), (Some([255, 0, 0, 255]), Some([255; 4])));
    Ok(())
}

#[test]
fn one_key_opens_a_layer_and_closes_it() -> Result<()> {
    let world = |cx: &mut Context<Diary>| {
        if !cx.input.knows("pause") {
            cx.input.bind("pause", "Escape")?;
        }
        if cx.input.pressed("pause") {
            cx.layers.push("pause", Negative);
        }
        *cx.game = vec![format!("{:?}", cx.layers)];
        Ok(())
    };
    let mut test = app().layer("world", world).headless()?;
    test.step(1)?;
    for paused in [true, false, true, false] {
        test.press(Button::ESCAPE);
        test.step(2)?;
        test.release(Button::ESCAPE);
        test.step(2)?;
        assert_eq!(test.game()[0].contains("pause"), paused);
    }
    Ok(())
}

#[test]
fn changes_made_in_a_tick_take_effect_at_its_end_in_the_place_that_they_name() -> Result<()> {
    let builder = on_tick(1, |cx| {
        cx.layers.insert_below("old", "floor", Witness("floor"));
        cx.layers.insert_above("old", "roof", Witness("roof"));
        cx.layers.remove("old")?;
        cx.layers.remove("old")?;
        cx.layers.push("roof", Witness("twin"));
        assert!(cx.layers.contains("old") && cx.layers.contains("roof") && cx.layers.get("roof").is_err());
        let refusal = cx.layers.remove("olde").unwrap_err().to_string();
        assert_eq!(refusal, "this scene has no layer named `olde`; did you mean `old`?");
        Ok(())
    });
    let mut test = app().tick_rate(120).layer("old", Witness("old")).layer("builder", builder).headless()?;
    test.step(1)?;
    assert_eq!(
        take(&mut test),
        "old enter, old tick, floor enter, roof enter, old exit, roof tick, floor tick, \
         roof update, floor update, floor draw, roof draw"
    );
    Ok(())
}

#[test]
fn a_pass_that_takes_the_canvas_and_is_no_output_is_warned_of() {
    let log = crate::logs::capture(|| {
        let forgetful = on_tick(1, |cx| {
            cx.canvas.set_clear(Color::WHITE);
            Ok(_ = cx.frame.add(Blur::new("soft").reads("canvas")))
        });
        app().layer("world", forgetful).headless().unwrap().step(3).map(drop).unwrap();
    });
    assert_eq!(log.matches("a pass reads `canvas`, but the frame has no output").count(), 1, "{log}");
}

#[test]
fn a_tap_of_the_wheel_turns_it() -> Result<()> {
    let reader = on_tick(1, |cx| {
        cx.game.push(cx.input.wheel().to_string());
        Ok(())
    });
    let mut test = app().layer("world", reader).headless()?;
    [Button::WHEEL_DOWN, Button::WHEEL_DOWN, Button::WHEEL_LEFT]
        .into_iter()
        .for_each(|button| test.tap(button));
    test.step(3)?;
    assert_eq!(take(&mut test), "[-1, 2]");
    Ok(())
}

struct Counter(u32);

impl Layer<Diary> for Counter {
    fn update(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        cx.game.push(format!("{} sees {:?}", self.0, cx.scenes.layer::<Self>().ok().map(|other| other.0)));
        Ok(())
    }
}

#[test]
fn a_layer_reaches_the_newest_other_layer_of_a_type_for_as_long_as_that_is_open() -> Result<()> {
    let menu = |cx: &mut Context<Diary>| {
        cx.scenes.layer_mut::<Counter>()?.0 += 10;
        cx.layers.remove(if cx.scenes.layer::<Counter>()?.0 == 12 { "two" } else { "one" })
    };
    let mut test = app().layer("one", Counter(1)).layer("two", Counter(2)).layer("menu", menu).headless()?;
    test.step(2)?;
    assert_eq!(take(&mut test), "2 sees Some(1), 1 sees Some(2), 1 sees None");
    let error = test.step(1).unwrap_err().to_string();
    assert!(error.contains("no other layer that is open is a `app::layers::Counter`"), "{error}");
    Ok(())
}
