//! Axes, and sticks as buttons.

use std::f32::consts::FRAC_1_SQRT_2;

use patchlight_input::{Axis, Button, Event, Input, IntoAxis, PadAxis, PadId, Vec2};

use crate::script::{bound, edges, feed, ms};

fn value(axes: &[impl IntoAxis + Clone], events: &str) -> Vec2 {
    let mut input = Input::new();
    axes.iter().for_each(|axis| input.bind_axis("it", axis).expect("a valid axis"));
    feed(&mut input, events);
    input.vector("it")
}

#[track_caller]
fn assert_near(got: Vec2, x: f32, y: f32) {
    assert!(got.abs_diff_eq(Vec2::new(x, y), 1e-5), "{got}");
}

#[test]
fn opposite_keys_cancel_also_across_bindings() {
    assert_eq!(value(&["WASD"], "1 down A, 2 down D, 3 down W"), Vec2::NEG_Y);
    assert_eq!(value(&["WASD", "Arrows"], "1 down A, 2 down Right"), Vec2::ZERO);
    assert_eq!(value(&["Q E"], "1 down Q, 2 down E, 3 up E"), Vec2::NEG_X);
}

#[test]
fn neither_a_diagonal_nor_a_second_device_is_faster() {
    assert_near(value(&["I J K L"], "1 down K, 2 down J"), -FRAC_1_SQRT_2, FRAC_1_SQRT_2);
    assert_near(value(&["WASD", "Arrows"], "1 down D, 2 down Right, 3 down S"), FRAC_1_SQRT_2, FRAC_1_SQRT_2);
    assert_eq!(
        value(&[Axis::WASD.scale(5.0), Axis::LEFT_STICK.scale(5.0)], "1 down D, 2 axis LeftX 1"),
        Vec2::X * 5.0
    );
    assert_near(value(&["LeftStick"], "1 axis LeftX 1, 1 axis LeftY -1"), FRAC_1_SQRT_2, -FRAC_1_SQRT_2);
}

#[test]
fn a_dead_zone_is_round_and_the_rest_is_stretched() {
    let stick = [Axis::RIGHT_STICK.dead_zone(0.2)];
    assert_eq!(value(&stick, "1 axis RightX 0.14, 1 axis RightY 0.14"), Vec2::ZERO);
    // Each part is inside the zone, but the length is 0.25, which is a sixteenth of the way from 0.2 to 1.
    assert_near(value(&stick, "1 axis RightX 0.15, 1 axis RightY 0.2"), 0.6 / 16.0, 0.8 / 16.0);
    assert_near(value(&stick, "1 axis RightY -0.6"), 0.0, -0.5);
    assert_near(value(&["LeftStickY"], "1 axis LeftX 0.6, 1 axis LeftY 0.8"), 0.8, 0.0);
}

#[test]
fn triggers_give_how_far_they_are_pulled_or_else_their_click() {
    let pedals = [Axis::two(Button::PAD_LEFT_TRIGGER, Button::PAD_RIGHT_TRIGGER).dead_zone(0.0)];
    assert_near(value(&pedals, "1 axis RightTrigger 0.75, 2 axis LeftTrigger 0.25"), 0.5, 0.0);
    assert_eq!(value(&pedals, "1 down PadLeftTrigger"), Vec2::NEG_X);
}

#[test]
fn the_mouse_and_the_wheel_add_up_without_limit_until_cleared() {
    assert_eq!(
        value(&[Axis::MOUSE.scale(0.5).invert_y()], "1 motion 10 4, 2 motion 6 4"),
        Vec2::new(8.0, -4.0)
    );
    let mut input = Input::new();
    input.bind_axis("zoom", "Wheel").unwrap();
    feed(&mut input, "1 wheel 0 2, 2 wheel 7 0.5");
    assert_eq!((input.axis("zoom"), input.wheel()), (2.5, Vec2::new(7.0, 2.5)));
    input.clear_all();
    assert_eq!(input.axis("zoom"), 0.0);
}

#[test]
fn a_trembling_stick_or_trigger_presses_its_button_once() {
    for (button, axis, sign) in [("LeftStickUp", "LeftY", "-"), ("PadRightTrigger", "RightTrigger", "")] {
        let mut input = bound(&[("go", button)]);
        for (time, level) in [0.49, 0.5, 0.45, 0.55, 0.35, 0.34, 0.45].iter().enumerate() {
            feed(&mut input, &format!("{time} axis {axis} {sign}{level}"));
        }
        assert_eq!(edges(&input), "1 go pressed, 5 go released");
    }
}

#[test]
fn a_stick_that_flicks_across_releases_before_it_presses() {
    let mut input = bound(&[("left", "LeftStickLeft"), ("right", "LeftStickRight")]);
    feed(&mut input, "1 axis LeftX 1, 2 axis LeftX -1");
    assert_eq!(edges(&input), "1 right pressed, 2 right released, 2 left pressed");
}

#[test]
fn movement_needs_no_binding() {
    for events in [
        "1 down Left",
        "1 down A",
        "1 down PadLeft",
        "1 axis LeftX -1",
        "1 axis LeftX 0.3, 2 axis LeftX -1 7",
    ] {
        let mut input = Input::new();
        feed(&mut input, events);
        assert_eq!(input.movement(), Vec2::NEG_X, "{events}");
    }
}

#[test]
fn absurd_numbers_leave_every_value_finite() {
    let mut input = Input::new();
    for number in [f32::NAN, f32::INFINITY, f32::MIN, f32::MIN_POSITIVE, 0.0] {
        for axis in [Axis::LEFT_STICK, Axis::MOUSE, Axis::WHEEL] {
            input.bind_axis("it", axis.dead_zone(number).scale(number)).unwrap();
        }
        input.handle(&Event::pad_axis(ms(1), PadId(u32::MAX), PadAxis::LeftX, number));
        for make in [Event::motion, Event::wheel, Event::pointer] {
            input.handle(&make(ms(0), Vec2::splat(number)));
        }
        assert!(
            [input.vector("it"), input.movement(), input.pointer().unwrap()].iter().all(|v| v.is_finite())
        );
    }
}

#[test]
fn a_malformed_axis_says_how_to_fix_it() {
    let cases = [
        ("LeftStik", "did you mean `LeftStick`?"),
        ("A Spcae", "did you mean `Space`?"),
        ("A S D", "has 3 buttons"),
        ("", "has 0 buttons"),
        ("WheelUp WheelDown", "use `Wheel`"),
        ("DirLeft DirRight", "comes from an axis"),
    ];
    for (text, wanted) in cases {
        let message = text.into_axis().unwrap_err().to_string();
        assert!(message.contains(wanted), "{text}: {message}");
    }
}
