//! A layer's clock drives its ticks, its shaders and its sound.

use patchlight::prelude::*;

use crate::diary::{Diary, Witness, app, on_enter, on_tick, take, trace};

/// White on the left. On the right, the time in red, and in green a count of the frames that it has run in.
const WORLD: &str = "@fragment fn main(pixel: Pixel) -> @location(0) vec4f {
    let count = textureLoad(previous_world, vec2i(63, 0), 0).g + 1.0 / 64.0;
    return select(vec4f(frame.time, count, 0.0, 1.0), vec4f(1.0), pixel.uv.x < 0.5);
}";

/// It knows nothing of pausing.
struct World;

impl Layer<Diary> for World {
    fn enter(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        cx.frame.add(Shader::from_source("world", WORLD).reads_previous("world"));
        cx.frame.output("world");
        let ramp: Vec<f32> = (0..96_000).map(|frame| frame as f32 / 96_000.0).collect();
        cx.audio.play(&Sound::from_samples(&ramp, 1, 48_000)?)?;
        Ok(cx.input.bind("fire", "Space")?)
    }

    fn tick(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        cx.game.push(format!("tick {}", cx.time.ticks()));
        let _: () = cx.game.extend(cx.input.edges().map(|edge| format!("{edge}")));
        Ok(())
    }

    fn update(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        let _: () = cx.game.extend(cx.input.edges().map(|edge| format!("update {edge}")));
        Ok(())
    }
}

struct Pause;

impl Layer<Diary> for Pause {
    fn enter(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        cx.layers.this().set_pauses_below(true);
        cx.frame.add(Blur::new("backdrop").reads("below"));
        cx.frame.output("backdrop");
        Ok(cx.input.bind("resume", "Escape")?)
    }

    fn tick(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        if cx.input.pressed("resume") {
            cx.layers.remove_this();
        }
        Ok(())
    }
}

fn game() -> App<Diary> {
    app().size(64, 8).layer("world", World)
}

fn paused_at(tick: u64) -> App<Diary> {
    game().layer(
        "opener",
        on_tick(tick, |cx| {
            let _: () = cx.layers.push("pause", Pause);
            Ok(())
        }),
    )
}

fn shader_state(test: &Headless<Diary>) -> Result<[f32; 4]> {
    Ok(test.renderer().read_pixels("world/world")?.get(63, 0).expect("it is in the picture").into())
}

/// How many frames of the ramp have been played.
fn ramp_place(test: &Headless<Diary>) -> i32 {
    (test.sound()[test.sound().len() - 1] * 96_000.0).round() as i32
}

#[test]
fn a_pause_layer_blurs_and_holds_what_is_below_which_then_goes_on_as_if_nothing_had_happened() -> Result<()> {
    let (mut plain, mut test) = (game().headless()?, paused_at(10).headless()?);
    plain.step(30)?;
    test.step(11)?;
    let (held, picture) = (shader_state(&test)?, test.screenshot()?);
    let blue = |x| picture.pixel(x, 4).map_or(0, |pixel| pixel[2]);
    assert!(blue(0) == 255 && blue(30) < 250 && blue(34) > 20, "the edge is blurred");

    let heard = test.sound().len();
    test.step(18)?;
    assert_eq!((shader_state(&test)?, test.screenshot()?), (held, picture));
    assert!(test.sound()[heard..].iter().all(|&sample| sample == 0.0));

    test.tap(Button::ESCAPE);
    test.step(21)?;
    assert_eq!(test.game(), plain.game());
    assert_eq!(test.screenshot()?, plain.screenshot()?);
    // The sound ran on for the 5 ms of its fade.
    assert_eq!(ramp_place(&test), ramp_place(&plain) + 240);
    Ok(())
}

#[test]
fn what_was_held_at_a_pause_is_released_once_after_it_and_does_not_fire_again() -> Result<()> {
    let mut test = paused_at(2).headless()?;
    test.replay(&trace("1 down Space, 60 down Escape, 200 up Space")?);
    test.step(20)?;
    let edges: Vec<_> = test.game().iter().filter(|entry| entry.contains("fire")).collect();
    assert_eq!(
        edges,
        [
            "1 fire pressed",
            "update 1 fire pressed",
            "update 33.333333 fire released",
            "33.333333 fire released"
        ]
    );
    Ok(())
}

#[test]
fn a_time_scale_changes_the_pace_of_ticks_shaders_and_sound_in_its_layer_alone() -> Result<()> {
    for scale in [0.0, 0.25, 1.5] {
        let slow = on_enter(move |cx| cx.layers.get_mut("world")?.set_time_scale(scale));
        let mut test = game().layer("slow", slow).layer("hud", Witness("hud")).headless()?;
        test.step(60)?;
        let count = |start| test.game().iter().filter(|entry| entry.starts_with(start)).count() as f32;
        assert_eq!([count("tick"), count("hud tick"), shader_state(&test)?[0]], [60.0 * scale, 60.0, scale]);
        assert!(
            (ramp_place(&test) as f32 - 48_000.0 * scale).abs() < 3.0,
            "{} at {scale}",
            ramp_place(&test)
        );
    }
    let refusal =
        game().layer("fast", on_enter(|cx| cx.layers.this().set_time_scale(17.0))).headless().unwrap_err();
    assert_eq!(refusal.to_string(), "the time scale of `fast` is from 0 to 16, not 17");
    Ok(())
}

#[test]
fn a_layer_that_is_resumed_between_ticks_falls_back_into_step() -> Result<()> {
    let mut frames = 0;
    let director = move |cx: &mut Context<Diary>| {
        frames += 1;
        let _: () = cx.layers.get_mut("top")?.set_state(if (3..8).contains(&frames) {
            LayerState::Paused
        } else {
            LayerState::Active
        });
        Ok(())
    };
    let stamp = || {
        on_tick(.., |cx| {
            let _: () = cx.game.push(cx.time.real_elapsed().as_millis().to_string());
            Ok(())
        })
    };
    let mut test = app().tick_rate(10).layer("director", director).layer("top", stamp()).headless()?;
    test.step(24)?;
    assert_eq!(take(&mut test), "200, 300, 400");
    Ok(())
}

#[test]
fn a_paused_layer_is_only_drawn_and_a_hidden_one_not_even_that() -> Result<()> {
    let states = on_enter(|cx| {
        cx.layers.get_mut("paused")?.pause();
        let _: () = cx.layers.get_mut("hidden")?.hide();
        Ok(())
    });
    let white = on_enter(|cx| {
        let _: () = cx.canvas.set_clear(Color::WHITE);
        Ok(())
    });
    let app = app().layer("paused", Witness("paused")).layer("hidden", white).layer("states", states);
    let mut test = app
        .layer(
            "waker",
            on_tick(3, |cx| {
                let _: () = cx.layers.get_mut("hidden")?.resume();
                Ok(())
            }),
        )
        .headless()?;
    test.step(2)?;
    assert_eq!(take(&mut test), "paused enter, paused draw, paused draw");
    assert_eq!(test.screenshot()?.pixel(0, 0), Some([0, 0, 0, 255]));
    test.step(1)?;
    assert_eq!(test.screenshot()?.pixel(0, 0), Some([255; 4]));
    Ok(())
}
