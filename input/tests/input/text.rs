//! Text listeners.

use patchlight_input::{Button, Caret, Consume, Devices, Input, TextEvent, Vec2};

use crate::script::{bound, edges, feed, ms, play, route};

fn heard(input: &Input) -> Vec<String> {
    let describe = |event: &TextEvent| match event {
        TextEvent::Insert(text) => format!("'{text}'"),
        TextEvent::Compose(text) => format!("[{}|{}]", text.text(), &text.text()[text.selection()]),
        TextEvent::Key(key) => {
            let modifiers = [(key.ctrl(), "^"), (key.shift(), "$"), (key.alt(), "@"), (key.command(), "%")];
            let modifiers: String = modifiers.iter().filter(|row| row.0).map(|row| row.1).collect();
            modifiers + &key.label().map_or(key.button().to_string(), String::from)
        }
        other => format!("{other:?}"),
    };
    input.text().iter().map(describe).collect()
}

fn listener(bindings: &[(&'static str, &str)]) -> Input {
    let mut input = bound(bindings);
    input.listen(None);
    input
}

#[test]
fn text_and_editing_keys_come_in_order_with_their_repeats() {
    let mut input = listener(&[]);
    feed(&mut input, r#"1 down E, 1 text "é👍🏽", 2 down Backspace, 3 repeat Backspace, 4 up Backspace"#);
    feed(&mut input, r#"5 down Shift, 6 down Left, 7 up Shift, 8 down Ctrl, 9 down W "z", 10 repeat E"#);
    assert_eq!(heard(&input), ["'é👍🏽'", "Backspace", "Backspace", "$Left", "^z"]);
}

#[test]
fn typing_fires_nothing_and_moves_nothing_here_or_below() {
    let bindings =
        [("a", "W"), ("b", "Space"), ("c", "Shift"), ("d", "Shift+W"), ("e", "W Space"), ("f", "Left")];
    let (mut chat, mut game) = (listener(&bindings), bound(&bindings));
    chat.set_consume(Consume::Nothing);
    let typing = "1 down Shift, 2 down W, 3 down Space, 4 down Left";
    route(&mut Devices::new(), [&mut chat, &mut game], typing);
    for input in [chat, game] {
        assert_eq!((&*edges(&input), input.movement(), input.went_down(Button::W)), ("", Vec2::ZERO, false));
    }
}

#[test]
fn escape_enter_tab_function_keys_shortcuts_mouse_and_pads_still_fire() {
    for chord in
        ["Escape", "Shift+Enter", "Tab", "Alt+F4", "Ctrl+Shift+Z", "Super+C", "MouseLeft", "PadSouth"]
    {
        let mut input = listener(&[("it", chord)]);
        play(&mut input, &format!("+{}", chord.replace('+', " +")));
        assert!(input.held("it"), "{chord}");
    }
}

#[test]
fn a_shortcut_fires_no_bare_key_and_alt_gr_types() {
    let mut input = listener(&[("walk", "W"), ("quit", "Ctrl+Q")]);
    feed(&mut input, "1 down Ctrl, 2 down W, 3 blur");
    feed(
        &mut input,
        r#"4 down LeftCtrl, 4 down RightAlt, 5 down Q, 5 text "@", 6 up LeftCtrl, 7 down RightCtrl"#,
    );
    assert_eq!((&*edges(&input), heard(&input)), ("", vec!["^w".into(), "'@'".to_owned()]));
}

#[test]
fn an_input_method_has_every_key_until_it_is_done() {
    let mut input = listener(&[("send", "Enter")]);
    feed(&mut input, r#"1 compose "にほ", 2 down Backspace, 3 compose "日本" 3 6"#);
    assert_eq!(input.composition().map(|text| text.text()), Some("日本"));
    feed(&mut input, r#"4 down Enter, 4 text "日本", 4 compose "", 5 repeat Enter"#);
    assert_eq!(heard(&input), ["[にほ|]", "[日本|本]", "'日本'"]);
    assert!(input.composition().is_none() && !input.pressed("send"));
}

#[test]
fn losing_focus_or_ceasing_to_listen_ends_a_composition() {
    let mut input = listener(&[("back", "Escape")]);
    feed(&mut input, r#"1 compose "a", 2 blur, 3 compose "b""#);
    input.stop_listening();
    feed(&mut input, r#"4 text "c", 5 down Escape"#);
    assert_eq!(heard(&input), ["[a|]", "[|]", "[b|]", "[|]"]);
    assert!(input.pressed("back"));
}

#[test]
fn keys_that_are_down_when_listening_begins_are_released_and_do_not_repeat() {
    let mut input = bound(&[("walk", "W"), ("chat", "Enter")]);
    feed(&mut input, "1 down W, 2 down Enter");
    input.listen(None);
    feed(&mut input, "3 repeat Enter");
    assert!(input.released("walk") && heard(&input).is_empty());
    input.stop_listening();
    input.advance(ms(4));
    assert_eq!((input.held("walk"), input.movement()), (true, Vec2::NEG_Y));
    assert_eq!(input.edges().len(), 3, "two presses and a release, and nothing since");
}

#[test]
fn the_topmost_listener_that_can_be_reached_has_the_text_and_the_caret() {
    let (mut devices, mut top, mut bottom) = (Devices::new(), listener(&[]), Input::new());
    let caret = Caret::new(Vec2::new(8.0, 9.0), Vec2::ONE);
    bottom.listen(Some(caret));
    route(&mut devices, [&mut top, &mut bottom], r#"1 text "a", 2 down Delete"#);
    assert_eq!((devices.is_typing(), devices.caret()), (true, None));
    top.stop_listening();
    route(&mut devices, [&mut top, &mut bottom], r#"3 text "b""#);
    assert_eq!(devices.caret(), Some(caret));
    top.set_consume(Consume::All);
    route(&mut devices, [&mut top, &mut bottom], r#"4 text "c""#);
    assert!(!devices.is_typing());
    assert_eq!([heard(&top).join(" "), heard(&bottom).join(" ")], ["'a' Delete", "'b'"]);
}
