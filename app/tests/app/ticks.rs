use patchlight::prelude::*;

use crate::diary::{Witness, app, on_tick};

#[test]
fn ticks_and_updates_go_down_the_stack_and_draws_go_up() -> Result<()> {
    let mut test = app().layer("low", Witness("low")).layer("top", Witness("top")).headless()?;
    test.step(1)?;
    assert_eq!(
        test.finish()?.join(", "),
        "low enter, top enter, top tick, low tick, top update, low update, low draw, top draw, top exit, low exit"
    );
    Ok(())
}

#[test]
fn two_seconds_hold_twice_the_tick_rate_whatever_it_is() -> Result<()> {
    for rate in [1, 25, 60, 144, 1000] {
        let mut test = app().tick_rate(rate).layer("only", Witness("only")).headless()?;
        test.step(120)?;
        let count = |call| test.game().iter().filter(|entry| *entry == call).count();
        assert_eq!((count("only tick"), count("only update")), (2 * rate as usize, 120));
    }
    Ok(())
}

#[test]
fn a_frame_knows_how_far_it_is_between_two_ticks() -> Result<()> {
    let watch = |cx: &mut Context<Vec<String>>| {
        cx.game.push(format!("{} {:.2} {:.4}", cx.time.ticks(), cx.time.fraction(), cx.time.delta()));
        Ok(())
    };
    let mut test = app().tick_rate(15).layer("watch", watch).headless()?;
    test.step(5)?;
    assert_eq!(
        test.game(),
        &["0 0.25 0.0167", "0 0.50 0.0167", "0 0.75 0.0167", "1 0.00 0.0167", "1 0.25 0.0167"]
    );
    Ok(())
}

#[test]
fn settings_that_cannot_work_are_refused_by_name() {
    let refusal = |app: App<_>| format!("{:?}", app.headless().unwrap_err());
    let whole = || app().layer("only", Witness("only"));
    assert_eq!(refusal(whole().tick_rate(0)), "a tick rate is from 1 to 10000 a second, not 0");
    assert_eq!(refusal(whole().size(0, 5)), "a window's sides are from 1 to 16384 pixels, not 0x5");
    assert_eq!(refusal(app()), "the app has no layer; add one with `App::layer`");
}

#[test]
fn what_the_last_tick_drew_shows_in_every_frame_at_any_rate() -> Result<()> {
    for frame_rate in [15, 60, 144] {
        let painter = on_tick(1..=8, |cx| {
            cx.canvas.rect([cx.time.ticks() as f32, 0.0], [1.0, 16.0], Color::WHITE);
            Ok(())
        });
        let counter = on_tick(.., |cx| {
            cx.game.push(String::new());
            Ok(())
        });
        let mut test = app().layer("painter", painter).layer("counter", counter).headless()?;
        test.set_frame_rate(frame_rate)?;
        while test.game().len() < 12 {
            test.step(1)?;
            let (picture, ticks) = (test.screenshot()?, test.game().len() as u32);
            let lit =
                Vec::from_iter((0..16).filter(|&x| picture.pixel(x, 8).is_some_and(|pixel| pixel[0] > 128)));
            assert_eq!(
                lit,
                Vec::from_iter((1..=8).contains(&ticks).then_some(ticks)),
                "at {frame_rate} a second"
            );
        }
    }
    Ok(())
}
