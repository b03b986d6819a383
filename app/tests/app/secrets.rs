//! A password never reaches a recording.

use patchlight::input::Event;
use patchlight::prelude::*;

use crate::replay::launch;

/// A name, a password and a note.
type Form = [String; 3];

struct Login;

impl Layer<Form> for Login {
    fn update(&mut self, cx: &mut Context<Form>) -> Result<()> {
        cx.ui.text_field("Name", &mut cx.game[0]).autofocus();
        cx.ui.password("Password", &mut cx.game[1]);
        cx.ui.text_field("Note", &mut cx.game[2]);
        Ok(())
    }
}

/// Gives the form as it was filled in, the recording without its times, and the form that the replay fills in.
fn record(play: impl FnOnce(&mut Headless<Form>) -> Result<()>) -> Result<(Form, String, Form)> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("run.txt");
    let app = || App::new("Login", Form::default()).size(640, 480).layer("login", Login);
    let mut test = app().headless_with(&launch(60, None, Some(&path)))?;
    test.step(2)?;
    play(&mut test)?;
    test.step(2)?;
    let (end, typed) = (test.now(), test.finish()?);
    let mut replay = app().headless_with(&launch(60, Some(&path), None))?;
    replay.run_until(end)?;
    let text = std::fs::read_to_string(&path)?;
    let lines = text.lines().filter_map(|line| Some(line.split_once(' ')?.1));
    Ok((typed, Vec::from_iter(lines.filter(|line| !line.starts_with("mark"))).join(", "), replay.finish()?))
}

fn type_key(test: &mut Headless<Form>, key: Button, text: &str) {
    test.press(key);
    test.type_text(text);
    test.release(key);
}

#[test]
fn neither_the_text_the_keys_nor_a_paste_is_recorded_and_the_other_fields_replay() -> Result<()> {
    let (typed, recording, replayed) = record(|test| {
        test.window().set_clipboard("pasted")?;
        type_key(test, Button::A, "a");
        // All in one frame, and with the last key still down as the focus moves on.
        test.tap(Button::TAB);
        test.press(Button::LEFT_SHIFT);
        type_key(test, Button::X, "X");
        test.release(Button::LEFT_SHIFT);
        test.send(Event::compose(test.now(), "ひ", 0..0));
        test.type_text("秘");
        test.press(Button::LEFT_CTRL);
        test.tap(Button::V);
        test.release(Button::LEFT_CTRL);
        test.press(Button::Z);
        test.type_text("z");
        test.tap(Button::TAB);
        test.send(Event::repeat(test.now(), Button::Z));
        test.release(Button::Z);
        type_key(test, Button::B, "b");
        Ok(())
    })?;
    assert_eq!(typed, ["a", "X秘pastedz", "b"]);
    let wanted = r#"down A, text "a", up A, down Tab, up Tab, down Tab, up Tab, down B, text "b", up B"#;
    assert_eq!(recording, wanted);
    assert_eq!(replayed, ["a", "", "b"]);
    Ok(())
}

#[test]
fn going_back_from_a_password_with_shift_and_tab_replays() -> Result<()> {
    let (typed, _, replayed) = record(|test| {
        test.tap(Button::TAB);
        test.press(Button::LEFT_SHIFT);
        test.tap(Button::TAB);
        test.release(Button::LEFT_SHIFT);
        type_key(test, Button::A, "a");
        Ok(())
    })?;
    assert_eq!([typed, replayed], [["a", "", ""]; 2]);
    Ok(())
}

#[test]
fn what_is_picked_on_the_keyboard_for_a_pad_is_not_recorded() -> Result<()> {
    let (typed, recording, replayed) = record(|test| {
        let steps = [Button::PAD_DOWN, Button::PAD_SOUTH, Button::PAD_RIGHT, Button::PAD_SOUTH];
        for button in steps {
            test.tap(button);
            test.step(2)?;
        }
        test.click(Role::Button, "k")?;
        test.click(Role::Button, "Done")?;
        test.step(2)?;
        test.tap(Button::PAD_DOWN);
        test.step(2)?;
        type_key(test, Button::B, "b");
        Ok(())
    })?;
    assert_eq!(typed, ["", "wk", "b"]);
    assert!(!recording.contains("PadRight") && !recording.contains("pointer"), "{recording}");
    assert_eq!(recording.matches("down PadSouth").count(), 1, "{recording}");
    assert_eq!(replayed, ["", "", "b"]);
    Ok(())
}
