//! "Press a key", and conflicts.

use patchlight_input::{Axis, Button, Capture, CaptureSettings, DeviceKind, Devices, Input, Player};

use crate::script::{bound, chord, edges, feed, ms, play, route};

#[test]
fn the_captured_press_fires_nothing_here_or_below_and_the_next_one_does() {
    let (mut devices, mut menu, mut game) =
        (Devices::new(), bound(&[("jump", "Space")]), bound(&[("x", "X")]));
    menu.rebind("jump", 0);
    route(&mut devices, [&mut menu, &mut game], "1 down X, 2 down X");
    assert_eq!((menu.captured(), menu.is_capturing()), (Some(&Capture::Chord(chord("X"))), false));
    assert!(!menu.is_down(Button::X) && !game.is_down(Button::X));
    route(&mut devices, [&mut menu, &mut game], "3 up X, 4 down Space, 5 down X");
    assert_eq!([edges(&menu), edges(&game)], ["5 jump pressed", ""]);
}

#[test]
fn any_kind_of_button_can_be_captured() {
    let cases = [
        ("1 down RightShift, 2 down LeftCtrl, 3 down S", "Ctrl+Shift+S"),
        ("1 down LeftShift, 2 up LeftShift", "LeftShift"),
        ("1 down Ctrl, 2 blur, 3 down MouseRight", "MouseRight"),
        ("1 down LeftCtrl, 1 down RightAlt, 2 down Q", "AltGr+Q"),
        ("1 axis RightX 0.2, 2 axis RightY -0.9", "RightStickUp"),
        ("1 axis LeftTrigger 1", "PadLeftTrigger"),
        ("1 down Ctrl, 2 wheel 0 -1", "Ctrl+WheelUp"),
    ];
    for (events, wanted) in cases {
        let mut input = Input::new();
        feed(&mut input, "0 down Enter");
        input.capture();
        feed(&mut input, &format!("0 down Enter, 0 up Enter, {events}"));
        let Some(Capture::Chord(got)) = input.captured() else { panic!("{events}") };
        assert_eq!(got.to_string(), wanted);
    }
}

#[test]
fn escape_or_the_game_cancels_and_nothing_changes() {
    let mut input = bound(&[("jump", "Space"), ("back", "Escape")]);
    input.rebind("jump", 0);
    feed(&mut input, "1 down Escape, 2 leave");
    assert_eq!((input.captured(), input.is_down(Button::ESCAPE)), (Some(&Capture::Cancelled), false));
    input.rebind("jump", 0);
    input.cancel_capture();
    feed(&mut input, "3 down X, 4 down Space");
    assert_eq!(edges(&input), "4 jump pressed");
}

#[test]
fn a_rebound_chord_keeps_its_times_and_a_reset_brings_the_default_back() {
    let mut input = Input::new();
    input.bind("use", chord("E").hold(ms(300))).unwrap();
    for (slot, script) in [(0, "F"), (5, "G")] {
        input.rebind("use", slot);
        play(&mut input, script);
    }
    assert_eq!(input.chords("use"), [chord("F").hold(ms(300)), chord("G")]);
    input.reset("use");
    assert_eq!(input.chords("use"), [chord("E").hold(ms(300))]);
}

#[test]
fn one_key_of_an_axis_can_be_rebound() {
    let mut input = Input::new();
    input.bind_axis("walk", Axis::WASD.scale(2.0)).unwrap();
    input.rebind_axis("walk", 0, 3);
    feed(&mut input, "1 wheel 0 1, 2 down LeftShift, 3 up LeftShift, 4 down LeftShift");
    assert_eq!((&*input.axes("walk")[0].to_string(), input.axis("walk")), ("W A S LeftShift", 2.0));
    input.rebind_axis("walk", 0, 4);
    assert_eq!(input.captured(), Some(&Capture::Cancelled));
}

#[test]
fn a_player_captures_only_from_their_own_pad() {
    let mut input = Input::new();
    feed(&mut input, "0 plug 1, 0 plug 2");
    input.player_mut(Player::TWO).rebind("jump", 0);
    feed(&mut input, "1 down PadWest 1, 2 down PadEast 2");
    assert_eq!(input.player(Player::TWO).chords("jump"), [chord("PadEast")]);
}

#[test]
fn rebinding_releases_only_what_the_old_chord_held() {
    let mut input = bound(&[("a", "A"), ("a", "X"), ("b", "B")]);
    play(&mut input, "+A +B +C");
    input.set_chords("a", ["A"]).unwrap();
    input.set_chord("b", 0, "C").unwrap();
    play(&mut input, "-C");
    assert_eq!(edges(&input), "10 a pressed, 20 b pressed, 30 b released");
}

#[test]
fn conflicts_are_the_same_buttons_for_two_actions() {
    let conflicts = |input: &Input| input.conflicts().iter().map(|c| c.to_string()).collect::<Vec<_>>();
    let mut input = bound(&[
        ("a", "Ctrl+S"),
        ("b", "S"),
        ("c", "S S"),
        ("d", "LeftAlt"),
        ("e", "RightAlt"),
        ("f", "Key:z"),
    ]);
    input.bind("tap", chord("E").tap(ms(9))).unwrap();
    input.bind("hold", chord("E").hold(ms(9))).unwrap();
    for player in Player::first(2) {
        input.player_mut(player).bind("jump", "PadSouth").unwrap();
    }
    input.bind_axis("walk", "Q W").unwrap();
    assert_eq!(conflicts(&input), [""; 0]);

    input.bind("g", "S+RightCtrl").unwrap();
    for player in Player::first(2) {
        input.player_mut(player).bind("jump", "Space").unwrap();
    }
    feed(&mut input, r#"0 layout W "z" Z "w""#);
    assert_eq!(
        conflicts(&input),
        [
            "`f` and `walk` are both on `Key:z`",
            "`a` and `g` are both on `Ctrl+S`",
            "`jump` of player 1 and `jump` of player 2 are both on `Space`"
        ]
    );
}

#[test]
fn a_rebind_takes_the_kind_of_device_that_it_replaces_and_a_pad_can_cancel() {
    let cases = [
        (0, "1 down PadWest, 2 axis LeftX 1, 3 down MouseRight", Some("MouseRight")),
        (0, "1 down PadEast", None),
        (1, "1 down Ctrl, 2 down J, 3 wheel 0 1, 4 down PadEast", Some("PadEast")),
        (1, "1 down PadStart", None),
        (1, "1 down Escape", None),
        (2, "1 down PadWest", Some("PadWest")),
        (2, "1 down J", Some("J")),
    ];
    for (slot, events, wanted) in cases {
        let mut input = bound(&[("jump", "Space"), ("jump", "PadSouth")]);
        input.rebind("jump", slot);
        feed(&mut input, events);
        let wanted = wanted.map_or(Capture::Cancelled, |text| Capture::Chord(chord(text)));
        assert_eq!(input.captured(), Some(&wanted), "{events}");
    }
    let mut input = Input::new();
    input.bind_axis("walk", "A D").unwrap();
    input.rebind_axis("walk", 0, 0);
    feed(&mut input, "1 down PadWest, 2 down Q");
    assert_eq!(input.axes("walk"), [Axis::two(Button::Q, Button::D)]);
}

#[test]
fn options_choose_what_cancels_and_escape_can_be_captured() {
    let keys = CaptureSettings::new().accept([DeviceKind::Keyboard]).cancel_on([Button::DELETE]);
    let cases = [
        (false, "1 down MouseLeft, 2 down PadStart, 3 down Escape", Capture::Chord(chord("Escape"))),
        (false, "1 down Delete", Capture::Cancelled),
        (true, "1 down MouseLeft", Capture::Cancelled),
        (true, "1 wheel 0 1", Capture::Cancelled),
    ];
    for (others_cancel, events, wanted) in cases {
        let mut input = bound(&[("fire", "MouseLeft")]);
        input.capture_with(keys.clone().cancel_on_others(others_cancel));
        feed(&mut input, &format!("{events}, 9 leave"));
        assert_eq!((input.captured(), input.held("fire")), (Some(&wanted), false), "{events}");
    }
}
