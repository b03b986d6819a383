//! The text of buttons and chords.

use patchlight_input::{Button, Chord};

#[test]
fn every_button_reads_back_from_its_name_in_any_case() {
    for button in Button::all() {
        let name = button.to_string();
        for spelling in [name.to_lowercase(), name.to_uppercase(), name] {
            assert_eq!(spelling.parse::<Chord>(), Ok(button.into()));
        }
    }
}

#[test]
fn usage_ids_are_those_of_the_usb_hid_tables() {
    let known = [
        (4, "A"),
        (29, "Z"),
        (39, "0"),
        (44, "Space"),
        (57, "CapsLock"),
        (69, "F12"),
        (82, "Up"),
        (98, "Numpad0"),
        (103, "NumpadEquals"),
        (115, "F24"),
        (129, "VolumeDown"),
        (137, "Yen"),
        (224, "LeftCtrl"),
        (231, "RightSuper"),
    ];
    for (usage, name) in known {
        assert_eq!(Button::from_usb_hid(usage).unwrap().to_string(), name);
    }
    assert!((4..=129).all(|usage| Button::from_usb_hid(usage).is_some()));
    assert!((0..4).chain(232..=u16::MAX).all(|usage| Button::from_usb_hid(usage).is_none()));
}

#[test]
fn a_chord_prints_in_one_spelling() {
    let chord: Chord = " control + k\tCTRL+/  esc ".parse().unwrap();
    assert_eq!(chord.to_string(), "Ctrl+K Ctrl+Slash Escape");
}

#[test]
fn the_order_of_steps_matters_and_the_order_inside_one_does_not() {
    assert_eq!("J+K".parse::<Chord>(), "K+J".parse());
    assert_ne!("J K".parse::<Chord>(), "K J".parse());
}

#[test]
fn a_malformed_chord_says_how_to_fix_it() {
    let cases = [
        ("Crtl+S", "unknown button `Crtl`; did you mean `Ctrl`?"),
        ("Up, Up", "did you mean `Up`?"),
        (" ", "empty"),
        ("Ctrl++", "`NumpadPlus`"),
        ("+A", "each side"),
        ("Key:ab", "needs one character"),
        ("Key:e\u{301}", "accent as a character apart"),
        ("A+a", "twice"),
        ("Ctrl+LeftCtrl", "twice"),
    ];
    for (text, wanted) in cases {
        let message = text.parse::<Chord>().unwrap_err().to_string();
        assert!(message.contains(wanted), "{text}: {message}");
    }
}

#[test]
fn a_sequence_has_a_thousand_steps_at_most() {
    assert!("A B+C ".repeat(500).parse::<Chord>().is_ok());
    assert_eq!(
        "A ".repeat(1001).parse::<Chord>().unwrap_err().message(),
        "a sequence has 1000 steps at most"
    );
}

#[test]
fn an_axis_in_the_place_of_a_chord_is_pointed_to_its_own_method() {
    let error = patchlight_input::Input::new().bind("walk", "wasd").unwrap_err().to_string();
    assert!(error.contains("`wasd` is an axis") && error.contains("`bind_axis`"), "{error}");
}
