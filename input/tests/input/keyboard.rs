//! Layouts, AltGr, and names to show.

use patchlight_input::{Axis, Button, Input};

use crate::script::{bound, chord, edges, feed, ms};

const AZERTY: &str = r#"0 layout Q "a" W "z" A "q" Z "w" Semicolon "m" M "," 1 "&" Apostrophe "ù""#;

#[test]
fn physical_keys_stay_in_place_and_layout_keys_follow_their_labels() {
    let mut input = bound(&[("forward", "W"), ("undo", "Ctrl+Key:z")]);
    feed(&mut input, AZERTY);
    feed(&mut input, "1 down W, 2 up W, 3 down Ctrl, 4 down Z, 5 down W");
    assert_eq!(edges(&input), "1 forward pressed, 2 forward released, 5 undo pressed");
}

#[test]
fn a_key_can_bring_its_label_and_is_released_even_if_the_layout_changes() {
    let mut input = bound(&[("it", "Key:é")]);
    feed(&mut input, r#"1 down 2 "É", 2 layout, 3 up 2, 4 down 2"#);
    assert_eq!(edges(&input), "1 it pressed, 3 it released");
}

#[test]
fn latin_shortcuts_work_on_a_layout_with_no_latin_letters() {
    let mut input = bound(&[("undo", "Ctrl+Key:z"), ("ya", "Ctrl+Key:я")]);
    feed(&mut input, r#"0 layout Z "я", 1 down Ctrl, 2 down Z"#);
    assert_eq!(edges(&input), "2 undo pressed, 2 ya pressed");
}

#[test]
fn alt_gr_fires_no_ctrl_alt_chord_as_windows_or_x11_sends_it() {
    let windows = "1 down LeftCtrl, 1 down RightAlt, 2 down LeftCtrl, 2 down RightAlt";
    for alt_gr in [windows, "1 down AltGr", "0 down RightCtrl, 1 down AltGr"] {
        let mut input =
            bound(&[("both", "Ctrl+Alt+Q"), ("alt", "Alt+Q"), ("mods", "Ctrl+Alt"), ("at", "AltGr+Q")]);
        feed(&mut input, &format!("{alt_gr}, 3 down Q, 4 up RightAlt"));
        assert_eq!(edges(&input), "3 at pressed, 4 at released", "{alt_gr}");
    }
    let mut input = bound(&[("quit", "Ctrl+Q")]);
    feed(&mut input, &format!("{windows}, 3 down Q"));
    assert!(!input.pressed("quit") && input.is_down(Button::RIGHT_ALT));
}

#[test]
fn a_real_ctrl_and_a_real_right_alt_do() {
    let mut input = bound(&[("both", "Ctrl+Alt+Q")]);
    feed(&mut input, "1 down LeftCtrl, 2 down RightAlt, 3 down Q");
    assert!(input.pressed("both"));
}

#[test]
fn labels_follow_the_layout_also_for_keys_never_pressed() {
    let mut input = Input::new();
    input.bind_axis("walk", "WASD").unwrap();
    assert_eq!(input.label("walk"), "W A S D");
    feed(&mut input, AZERTY);
    assert_eq!(input.label("walk"), "Z Q S D");
    let chords = [
        (chord("Ctrl+Key:z Semicolon"), "Ctrl+Z, M"),
        (chord("1+Apostrophe+Key:ß"), "1+Ù+ß"),
        (chord("LeftShift+Numpad1+F12").hold(ms(1)), "Hold Left Shift+Numpad 1+F12"),
        (chord("DirDownRight PadSouth"), "Down Right, Pad South"),
    ];
    for (chord, wanted) in chords {
        assert_eq!(input.chord_label(&chord), wanted);
    }
    let axes = [Axis::LEFT_STICK, Axis::DPAD, Axis::two(Button::PAGE_UP, Button::Q)];
    assert_eq!(axes.map(|axis| input.axis_label(&axis)), ["Left Stick", "D-pad", "Page Up / A"]);
}

#[test]
fn a_prompt_names_the_kind_of_device_that_was_used_last() {
    let mut input = bound(&[("jump", "PadSouth"), ("jump", "Space"), ("map", "M")]);
    assert_eq!(input.label("jump"), "Space");
    feed(&mut input, "1 down PadStart");
    assert_eq!([input.label("jump"), input.label("map")], ["Pad South", "M"]);
}
