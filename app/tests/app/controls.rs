use patchlight::prelude::*;

use crate::diary::{Diary, app, trace};

/// Binds one chord, and notes each edge with the number of the tick or the frame that saw it.
struct Listener(&'static str);

impl Layer<Diary> for Listener {
    fn enter(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        Ok(cx.input.bind("it", self.0)?)
    }

    fn tick(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        cx.game.extend(cx.input.edges().map(|edge| format!("tick {}: {edge}", cx.time.ticks())));
        Ok(())
    }

    fn update(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        let frame = (cx.time.seconds() * 60.0).round();
        cx.game.extend(cx.input.edges().map(|edge| format!("frame {frame}: {edge}")));
        Ok(())
    }
}

fn heard(chord: &'static str, tick_rate: u32, events: &str, by: &str) -> Result<Diary> {
    let mut test = app().tick_rate(tick_rate).layer("listener", Listener(chord)).headless()?;
    test.replay(&trace(events)?);
    test.step(30)?;
    Ok(test.finish()?.into_iter().filter(|entry| entry.starts_with(by)).collect())
}

#[test]
fn each_edge_reaches_the_one_tick_and_the_one_frame_that_cover_its_time() -> Result<()> {
    for rate in [10, 60, 250] {
        let tap = |by| heard("Space", rate, "103 down Space, 109 up Space", by);
        let edge = |ms: u32, verb| format!("tick {}: {ms} it {verb}", ms * rate / 1000 + 1);
        assert_eq!(tap("tick")?, [edge(103, "pressed"), edge(109, "released")]);
        assert_eq!(tap("frame")?, ["frame 7: 103 it pressed", "frame 7: 109 it released"]);
    }
    Ok(())
}

#[test]
fn a_chord_needs_all_its_buttons_and_ends_with_the_focus() -> Result<()> {
    let events = "10 down Q, 20 up Q, 40 down RightCtrl, 60 down Q, 90 blur";
    assert_eq!(heard("Ctrl+Q", 60, events, "frame")?, ["frame 4: 60 it pressed", "frame 6: 90 it released"]);
    Ok(())
}

#[test]
fn a_sequence_fires_at_its_last_step_across_frames() -> Result<()> {
    let events = "10 down Up, 40 up Up, 110 down Up, 140 up Up, 210 down B, 240 up B, 310 down B";
    assert_eq!(
        heard("Up Up B", 60, events, "frame")?,
        ["frame 13: 210 it pressed", "frame 15: 240 it released"]
    );
    Ok(())
}

#[test]
fn the_press_that_opens_a_layer_does_not_reach_that_layer() -> Result<()> {
    let opener = |cx: &mut Context<Diary>| {
        if cx.input.is_down(Button::ESCAPE) && !cx.layers.contains("menu") {
            cx.layers.push("menu", Listener("Escape"));
        }
        Ok(())
    };
    // At this rate the first tick comes well after the menu has entered.
    let mut test = app().tick_rate(5).layer("opener", opener).headless()?;
    test.replay(&trace("5 down Escape, 50 up Escape, 210 down Escape")?);
    test.step(30)?;
    assert_eq!(test.game(), &["frame 13: 210 it pressed", "tick 2: 210 it pressed"]);
    Ok(())
}

#[test]
fn a_modifier_is_down_while_either_side_is() -> Result<()> {
    let watch = |cx: &mut Context<Diary>| {
        cx.game.push(cx.input.is_down(Button::SHIFT).to_string());
        Ok(())
    };
    let mut test = app().layer("watch", watch).headless()?;
    test.replay(&trace("20 down RightShift, 40 blur")?);
    test.step(3)?;
    assert_eq!(test.game(), &["false", "true", "false"]);
    Ok(())
}

#[test]
fn a_press_that_an_upper_layer_claims_reaches_no_tick_or_frame_below() -> Result<()> {
    let mut test = app().layer("low", Listener("Space")).layer("high", Listener("Space")).headless()?;
    test.replay(&trace("5 down Space")?);
    test.step(3)?;
    assert_eq!(test.game(), &["tick 1: 5 it pressed", "frame 1: 5 it pressed"]);
    Ok(())
}

#[test]
fn asking_about_an_action_that_was_never_bound_ends_the_frame_with_the_nearest() -> Result<()> {
    let slip = |cx: &mut Context<Diary>| {
        cx.input.bind("jump", "Space")?;
        cx.input.unbind("jump");
        assert!(!cx.input.held("jump") && !cx.input.pressed("jmup"));
        Ok(())
    };
    let error = app().layer("world", slip).headless()?.step(1).unwrap_err();
    assert_eq!(error.to_string(), "in the layer `world`: no action `jmup` is bound; did you mean `jump`?");
    Ok(())
}
