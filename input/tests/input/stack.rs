//! Inputs that lie one over another.

use patchlight_input::{Button, Consume, Devices, Input, Vec2};

use crate::script::{bound, edges, route};

/// The lower of two inputs, each with one chord, after some events.
fn lower(above: &str, below: &str, events: &str) -> Input {
    let (mut upper, mut lower) = (bound(&[("it", above)]), bound(&[("it", below)]));
    route(&mut Devices::new(), [&mut upper, &mut lower], events);
    lower
}

#[test]
fn a_claimed_button_is_not_down_below_even_if_it_repeats() {
    let input = lower("A", "A", "1 down A, 2 down A");
    assert!(!input.pressed("it") && !input.is_down(Button::A));
    assert!(!lower("A", "Ctrl+A", "1 down A, 2 down Ctrl").pressed("it"));
    assert!(!lower("Ctrl", "Ctrl", "1 down LeftCtrl, 2 down RightCtrl").pressed("it"));
}

#[test]
fn only_the_press_that_completes_a_chord_is_claimed() {
    assert!(lower("Ctrl+Q", "Q", "1 down Q").pressed("it"));
    assert!(lower("Ctrl+Q", "Ctrl+S", "1 down Ctrl, 2 down S").pressed("it"));
    assert!(!lower("Ctrl+Q", "Q", "1 down Ctrl, 2 down Q").pressed("it"));
}

#[test]
fn sequences_claim_nothing_and_hear_everything() {
    assert!(lower("B A", "A", "1 down B, 2 down A").pressed("it"));
    assert!(lower("A", "B A", "1 down B, 2 down A").pressed("it"));
}

#[test]
fn releases_and_blurs_always_get_through() {
    for end in ["up Q", "blur"] {
        let input = lower("Ctrl+Q", "Q", &format!("1 down Q, 2 down Ctrl, 3 {end}"));
        assert!(input.released("it") && !input.held("it"));
    }
}

#[test]
fn an_axis_keeps_its_keys_stick_motion_and_wheel_from_below_unless_told_not_to() {
    for (consume, share) in [(Consume::Bound, 0.0), (Consume::Nothing, 1.0)] {
        let (mut upper, mut lower) = (Input::new(), bound(&[("lean", "LeftStickDown")]));
        for axis in ["A D", "LeftStick", "Mouse", "Wheel"] {
            upper.bind_axis("it", axis).unwrap();
        }
        upper.set_consume(consume);
        let events = "1 down A, 2 axis LeftY 1, 3 motion 1 0, 4 wheel 0 1, 5 pointer 1 1, 6 down X";
        route(&mut Devices::new(), [&mut upper, &mut lower], events);
        let seen =
            [-lower.movement().x.round(), lower.movement().y.round(), lower.motion().x, lower.wheel().y];
        assert_eq!((seen, lower.held("lean")), ([share; 4], share > 0.0));
        assert!(lower.is_down(Button::X) && lower.pointer().is_some());
    }
}

#[test]
fn a_chord_on_the_wheel_keeps_it_from_below_only_while_its_other_buttons_are_down() {
    let input = lower("Ctrl+WheelUp", "X", "1 wheel 0 -1, 2 down Ctrl, 3 wheel 0 -0.5, 4 wheel 0 4");
    assert_eq!(input.wheel().y, 3.0);
}

#[test]
fn a_modal_context_releases_all_below_and_on_return_axes_are_right_and_nothing_fires() {
    let (mut devices, mut menu) = (Devices::new(), bound(&[("ok", "Space")]));
    let mut game = bound(&[("jump", "Space"), ("dash", "X Y"), ("right", "DirRight"), ("save", "Ctrl+P")]);
    route(&mut devices, [&mut game], "1 down Space, 2 down X, 2 pointer 1 1");
    menu.set_consume(Consume::All);
    route(&mut devices, [&mut menu, &mut game], "3 axis LeftX 1, 4 down Ctrl, 5 plug 1");
    assert_eq!((game.movement(), game.pointer(), menu.movement()), (Vec2::ZERO, None, Vec2::X));
    assert_eq!((game.notices(), &*edges(&menu)), (menu.notices(), ""));
    route(&mut devices, [&mut game], "6 down Y, 7 down P");
    assert_eq!(edges(&game), "1 jump pressed, 2 jump released, 7 save pressed");
    assert_eq!(game.movement(), Vec2::X);
}

#[test]
fn the_click_that_closes_a_menu_does_not_come_up_in_the_game() {
    let (mut devices, mut menu, mut game) = (Devices::new(), bound(&[("close", "MouseLeft")]), Input::new());
    route(&mut devices, [&mut menu, &mut game], "1 down MouseLeft");
    route(&mut devices, [&mut game], "2 up MouseLeft");
    assert!(!game.went_down(Button::MOUSE_LEFT) && !game.went_up(Button::MOUSE_LEFT));
}

#[test]
fn a_context_that_was_left_out_for_a_while_is_not_stuck() {
    let (mut devices, mut input) = (Devices::new(), bound(&[("fire", "X"), ("combo", "X Y")]));
    route(&mut devices, [&mut input], "1 down X");
    route(&mut devices, [], "2 up X, 3 down X");
    route(&mut devices, [&mut input], "4 down Y");
    assert_eq!(edges(&input), "1 fire pressed, 3 fire released");
}
