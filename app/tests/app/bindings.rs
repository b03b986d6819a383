//! The player's bindings, and a layer's input across a pause.

use patchlight::prelude::*;

use crate::diary::{Diary, app, on_enter, on_tick, take};
use crate::logs::capture;
use crate::replay::launch;

/// Rebinds `jump` to the next key, and keeps that.
fn settings() -> impl Layer<Diary> {
    on_tick(.., |cx| {
        if cx.time.ticks() == 1 {
            cx.input.bind("jump", "Space")?;
            cx.input.rebind("jump", 0);
        } else if !cx.input.is_capturing() {
            cx.bindings.keep(cx.input)?;
            cx.layers.remove_this();
        }
        Ok(())
    })
}

fn jumper() -> impl Layer<Diary> {
    on_tick(.., |cx| {
        if cx.time.ticks() == 1 {
            cx.input.bind("jump", "Space")?;
        }
        let _: () = cx.game.extend(cx.input.pressed("jump").then(|| cx.input.label("jump")));
        Ok(())
    })
}

fn try_both_keys(test: &mut Headless<Diary>) -> Result<String> {
    for key in [Button::SPACE, Button::J] {
        test.step(2)?;
        test.tap(key);
    }
    test.step(2).map(|()| take(test))
}

#[test]
fn a_kept_binding_holds_for_other_layers_later_runs_and_their_recordings() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (config, recording) = (folder.path().join("config.toml"), folder.path().join("run.txt"));
    let game = || app().layer("jumper", jumper());
    let mut first = game().layer("settings", settings()).config_file(&config).headless()?;
    first.step(1)?;
    first.tap(Button::J);
    assert_eq!(try_both_keys(&mut first)?, "J");

    let mut second = game().config_file(&config).headless_with(&launch(60, None, Some(&recording)))?;
    assert_eq!(try_both_keys(&mut second)?, "J");
    let mut elsewhere = game().headless_with(&launch(60, Some(&recording), None))?;
    elsewhere.step(6)?;
    assert_eq!(take(&mut elsewhere), "J");

    let bindings = folder.path().join("bindings.toml");
    std::fs::write(&bindings, "broken")?;
    assert_eq!(try_both_keys(&mut game().config_file(&config).headless()?)?, "Space");
    let mut third = game().layer("settings", settings()).config_file(&config).headless()?;
    third.step(1)?;
    third.tap(Button::J);
    assert!(third.step(2).unwrap_err().to_string().contains("bindings.toml:1"));
    assert_eq!(std::fs::read_to_string(&bindings)?, "broken");
    Ok(())
}

#[test]
fn keeping_a_binding_leaves_the_other_choices_of_other_layers_alone() -> Result<()> {
    let world = on_tick(.., |cx| {
        if cx.time.ticks() == 1 {
            cx.input.bind("jump", "Space")?;
            cx.input.bind("fire", "X")?;
            cx.input.set_chord("fire", 0, "F")?;
        }
        *cx.game = vec![cx.input.label("jump"), cx.input.label("fire")];
        Ok(())
    });
    let mut test = app().layer("world", world).layer("settings", settings()).headless()?;
    test.step(1)?;
    test.tap(Button::J);
    test.step(3)?;
    assert_eq!(take(&mut test), "J, F");
    Ok(())
}

#[test]
fn a_misspelt_name_in_the_file_is_warned_of_once_and_spoils_no_other_entry() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let text = "kind = 'input'\n[actions]\nfire = 'F'\nJump = 'K'\n";
    std::fs::write(folder.path().join("bindings.toml"), text)?;
    let world = on_enter(|cx| {
        cx.input.bind("jump", "Space")?;
        cx.input.bind("fire", "X")?;
        cx.game.extend([cx.input.label("jump"), cx.input.label("fire")]);
        Ok(())
    });
    let game = app().layer("world", world).layer("jumper", jumper()).layer("settings", settings());
    let mut started = None;
    let log = capture(|| started = Some(game.config_file(folder.path().join("config.toml")).headless()));
    assert_eq!(
        log.matches("bindings.toml:4:1: unknown action `Jump`; did you mean `jump`?").count(),
        1,
        "{log}"
    );

    let mut test = started.expect("the closure ran")?;
    let log = capture(|| {
        test.step(1).expect("a frame");
        test.tap(Button::J);
        assert_eq!(try_both_keys(&mut test).expect("frames"), "Space, F, J");
    });
    assert!(!log.contains("Jump"), "{log}");
    Ok(())
}

#[derive(Clone, Copy, Debug)]
enum Menu {
    Up,
}

#[derive(Clone, Copy, Debug)]
enum Play {
    Up,
}

/// Binds its action in its first tick, and notes its label in its fourth.
fn user_of(action: impl patchlight::input::Action + Copy, key: &'static str) -> impl Layer<Diary> {
    on_tick(.., move |cx| {
        match cx.time.ticks() {
            1 => cx.input.bind(action, key)?,
            4 => cx.game.push(cx.input.label(action)),
            _ => {}
        }
        Ok(())
    })
}

#[test]
fn two_types_with_one_name_are_rebound_apart_also_in_later_runs() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let game = || {
        let layers = app().layer("world", user_of(Play::Up, "W")).layer("menu", user_of(Menu::Up, "U"));
        layers.config_file(folder.path().join("config.toml"))
    };
    let labels = |app: App<Diary>| app.headless().and_then(|mut test| test.step(8).map(|()| take(&mut test)));
    let settings = on_tick(2, |cx| {
        cx.input.bind(Play::Up, "W")?;
        cx.input.set_chord(Play::Up, 0, "I")?;
        cx.layers.push("late menu", user_of(Menu::Up, "K"));
        cx.bindings.keep(cx.input)
    });
    assert_eq!(labels(game().layer("settings", settings))?, "U, I, K");
    assert_eq!(labels(game())?, "U, I");

    let settings = on_enter(|cx| {
        cx.input.bind(Menu::Up, "U")?;
        cx.input.set_chord(Menu::Up, 0, "O")?;
        cx.bindings.keep(cx.input)
    });
    labels(app().layer("settings", settings).config_file(folder.path().join("config.toml")))?;
    assert_eq!(labels(game())?, "O, I");
    Ok(())
}

/// Pauses itself in the tick that sees `pause`, and notes what its other calls see.
struct Driver;

impl Layer<Diary> for Driver {
    fn enter(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        cx.input.bind("gas", "W")?;
        Ok(cx.input.bind("pause", "P")?)
    }

    fn tick(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        if cx.input.pressed("pause") {
            cx.layers.this().pause();
        }
        Ok(())
    }

    fn update(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        cx.game.extend(cx.input.edges().map(|edge| format!("update {} {}", edge.name(), edge.kind())));
        cx.game.extend(cx.input.held("gas").then(|| "gas".into()));
        Ok(())
    }

    fn draw(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        let _: () = cx.game.extend(cx.input.pressed("pause").then(|| "draw pause pressed".into()));
        Ok(())
    }
}

#[test]
fn a_paused_layer_forgets_the_presses_of_its_last_frame_and_holds_what_is_still_down_after() -> Result<()> {
    let waker = on_tick(9, |cx| cx.layers.get_mut("driver").map(|driver| driver.resume()));
    let mut test = app().layer("driver", Driver).layer("waker", waker).headless()?;
    test.press(Button::W);
    test.step(1)?;
    assert_eq!(take(&mut test), "update gas pressed, gas");
    test.tap(Button::P);
    test.step(1)?;
    take(&mut test);
    test.step(6)?;
    assert_eq!(take(&mut test), "");
    test.step(1)?;
    assert_eq!(take(&mut test), "update gas released, gas");
    Ok(())
}

/// Knows only the keys, as a menu for the keyboard would.
fn keyboard_menu() -> impl Layer<Diary> {
    on_enter(|cx| {
        cx.input.bind("attack", "Space")?;
        cx.input.bind_axis("walk", "WASD")?;
        cx.input.set_chord("attack", 0, "J")?;
        cx.input.set_axes("walk", ["Arrows"])?;
        cx.layers.remove_this();
        cx.bindings.keep(cx.input)
    })
}

fn fighter() -> impl Layer<Diary> {
    on_tick(.., |cx| {
        if cx.time.ticks() == 1 {
            for chord in ["Space", "Z", "PadWest"] {
                cx.input.bind("attack", chord)?;
            }
            cx.input.bind_axis("walk", "WASD")?;
            cx.input.bind_axis("walk", "LeftStick")?;
        }
        cx.game.extend(cx.input.pressed("attack").then(|| "attack".into()));
        cx.game.extend((cx.input.axis("walk") != 0.0).then(|| "walk".into()));
        Ok(())
    })
}

#[test]
fn rebinding_a_key_in_a_menu_leaves_the_bindings_that_the_menu_does_not_know_now_and_in_later_runs()
-> Result<()> {
    use patchlight::input::{Event, PadAxis, PadId};
    let folder = tempfile::tempdir()?;
    let game = || app().layer("fighter", fighter()).config_file(folder.path().join("config.toml"));
    let opener = on_tick(2, |cx| {
        cx.layers.push("menu", keyboard_menu());
        Ok(())
    });
    for mut test in [game().layer("opener", opener), game()].into_iter().map(App::headless) {
        let test = test.as_mut().expect("the game starts");
        test.step(4)?;
        let [attack, walk, nothing] = ["attack", "walk", ""];
        let keys =
            [(Button::J, attack), (Button::Z, attack), (Button::SPACE, nothing), (Button::RIGHT, walk)];
        for (button, wanted) in keys.into_iter().chain([(Button::D, nothing), (Button::PAD_WEST, attack)]) {
            test.press(button);
            test.step(1)?;
            test.release(button);
            test.step(1)?;
            assert_eq!(take(test), wanted, "{button}");
        }
        test.send(Event::pad_axis(test.now(), PadId(0), PadAxis::LeftX, 1.0));
        test.step(1)?;
        assert_eq!(take(test), walk);
    }
    Ok(())
}

/// Takes the key from `jump` at a press of `U`, in its ticks or else in its updates. It notes what that call sees.
struct Unbinder {
    in_tick: bool,
}

impl Unbinder {
    fn step(&self, cx: &mut Context<Diary>, is_tick: bool) -> Result<()> {
        let call = if is_tick { "tick" } else { "update" };
        cx.game.extend(cx.input.released("jump").then(|| format!("{call} released")));
        if is_tick == self.in_tick && cx.input.went_down(Button::U) {
            cx.input.unbind("jump");
        }
        Ok(())
    }
}

impl Layer<Diary> for Unbinder {
    fn enter(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        Ok(cx.input.bind("jump", "Space")?)
    }

    fn tick(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        self.step(cx, true)
    }

    fn update(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        self.step(cx, false)
    }
}

#[test]
fn a_held_action_that_is_unbound_is_released_in_one_tick_and_one_update() -> Result<()> {
    for in_tick in [false, true] {
        let mut test = app().layer("keys", Unbinder { in_tick }).headless()?;
        for button in [Button::SPACE, Button::U] {
            test.press(button);
            test.step(3)?;
        }
        test.release(Button::SPACE);
        test.step(3)?;
        test.game_mut().sort();
        assert_eq!(take(&mut test), "tick released, update released", "{in_tick}");
    }
    Ok(())
}
