//! The pointer, the wheel and fingers.

use patchlight_input::{Button, Devices, Input, Vec2};

use crate::script::{bound, chord, edges, feed, ms, route};

#[test]
fn the_pointer_is_nowhere_outside_the_window() {
    let mut input = Input::new();
    assert_eq!(input.pointer(), None);
    feed(&mut input, "1 pointer 3 4.5");
    assert_eq!((input.pointer(), input.motion()), (Some(Vec2::new(3.0, 4.5)), Vec2::ZERO));
    feed(&mut input, "2 leave");
    assert_eq!(input.pointer(), None);
}

#[test]
fn the_wheel_presses_once_for_each_whole_notch() {
    let mut input = bound(&[("next", "WheelDown"), ("last", "WheelUp")]);
    feed(&mut input, "1 wheel 0 0.75, 2 wheel 0 1.75, 3 wheel 0 -1");
    let presses: Vec<&str> = input.presses().collect();
    assert_eq!((presses, input.held("last")), (vec!["next", "next", "last"], false));
}

#[test]
fn the_first_finger_is_the_pointer_and_its_left_button() {
    let mut input = bound(&[("click", "MouseLeft")]);
    feed(
        &mut input,
        "1 touch 7 start 10 10, 2 touch 8 start 50 50, 3 touch 7 move 11 12, 4 touch 8 move 60 60",
    );
    let fingers: Vec<_> = input.touches().iter().map(|touch| (touch.id(), touch.position().x)).collect();
    assert_eq!((input.pointer(), fingers), (Some(Vec2::new(11.0, 12.0)), vec![(7, 11.0), (8, 60.0)]));
    feed(&mut input, "5 touch 7 end 13 13, 6 touch 8 move 1 1, 7 touch 9 start 2 2");
    assert_eq!(
        (input.pointer(), &*edges(&input)),
        (Some(Vec2::splat(13.0)), "1 click pressed, 5 click released")
    );
}

#[test]
fn a_cancelled_touch_is_no_tap() {
    let mut input = Input::new();
    input.bind("tap", chord("MouseLeft").tap(ms(100))).unwrap();
    feed(&mut input, "1 touch 1 start 0 0, 2 touch 1 cancel 0 0, 3 touch 1 start 0 0, 4 touch 1 end 0 0");
    assert_eq!(edges(&input), "4 tap pressed, 4 tap released");
}

#[test]
fn a_widget_keeps_the_pointer_and_a_click_stays_its_own_to_the_end() {
    let (mut devices, mut ui, mut game) = (Devices::new(), Input::new(), bound(&[("fire", "MouseLeft")]));
    ui.set_pointer_claimed(true);
    route(&mut devices, [&mut ui, &mut game], "1 pointer 5 5, 2 down MouseLeft, 3 wheel 0 1, 4 down W");
    assert!(ui.went_down(Button::MOUSE_LEFT) && ui.pointer().is_some() && game.is_down(Button::W));
    assert_eq!((game.pointer(), game.wheel(), game.pressed("fire")), (None, Vec2::ZERO, false));
    ui.set_pointer_claimed(false);
    route(&mut devices, [&mut ui, &mut game], "5 pointer 9 9");
    assert!(game.pointer().is_some() && !game.is_down(Button::MOUSE_LEFT));
}

#[test]
fn a_drag_goes_on_under_a_widget() {
    let (mut devices, mut ui, mut game) = (Devices::new(), Input::new(), bound(&[("drag", "MouseLeft")]));
    route(&mut devices, [&mut ui, &mut game], "1 down MouseLeft");
    ui.set_pointer_claimed(true);
    route(&mut devices, [&mut ui, &mut game], "2 pointer 5 5");
    assert!(game.held("drag") && game.pointer().is_some());
}

#[test]
fn a_click_keeps_its_place_when_the_pointer_moves_on() {
    let mut input = bound(&[("click", "MouseLeft")]);
    feed(
        &mut input,
        "1 pointer 3 4, 2 down MouseLeft, 3 pointer 5 6, 4 up MouseLeft, 5 leave, 6 down MouseLeft",
    );
    let places = Vec::from_iter(input.edges().map(|edge| edge.pointer()));
    assert_eq!(places, [Some(Vec2::new(3.0, 4.0)), Some(Vec2::new(5.0, 6.0)), None]);
}
