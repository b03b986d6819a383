//! The eight directions.

use patchlight_input::{Axis, Button, Input};

use crate::script::{bound, edges, feed, play};

const FIREBALL: &[(&str, &str)] = &[("fire", "DirDown DirDownRight DirRight J")];
const CLOCKWISE: [&str; 8] = ["Right", "DownRight", "Down", "DownLeft", "Left", "UpLeft", "Up", "UpRight"];

fn lean(input: &mut Input, time: u32, degrees: f32) {
    let (y, x) = degrees.to_radians().sin_cos();
    feed(input, &format!("{time} axis LeftX {x}, {time} axis LeftY {y}"));
}

fn down(input: &Input) -> Vec<&'static str> {
    let is_down = |name: &&str| input.is_down(format!("Dir{name}").parse().expect("a direction"));
    CLOCKWISE.into_iter().filter(is_down).collect()
}

#[test]
fn a_quarter_circle_and_a_punch_work_on_keys_and_on_the_dpad() {
    for (down, right) in [("Down", "Right"), ("S", "D"), ("PadDown", "PadRight")] {
        let mut input = bound(FIREBALL);
        play(&mut input, &format!("+{down} +{right} -{down} +J"));
        assert_eq!(edges(&input), "40 fire pressed");
    }
}

#[test]
fn a_quarter_circle_and_a_punch_work_on_a_stick() {
    let mut input = bound(FIREBALL);
    (0..=30).for_each(|step| lean(&mut input, step, 90.0 - 3.0 * step as f32));
    feed(&mut input, "40 down J");
    assert_eq!(edges(&input), "40 fire pressed");
}

#[test]
fn a_missing_diagonal_a_stray_direction_or_a_stray_button_spoils_it() {
    for script in ["Down +Right J", "+Down +Right -Down +Up J", "+Down +Right K -Down J"] {
        let mut input = bound(FIREBALL);
        play(&mut input, script);
        assert_eq!(edges(&input), "", "{script}");
    }
}

#[test]
fn exactly_one_direction_is_down_and_it_lasts_five_degrees_past_its_edge() {
    let mut input = Input::new();
    for degrees in 0..360 {
        lean(&mut input, degrees, degrees as f32);
        assert_eq!(
            down(&input),
            [CLOCKWISE[((degrees as f32 + 22.5 - 5.0) / 45.0) as usize % 8]],
            "{degrees}"
        );
    }
}

#[test]
fn directions_can_follow_any_axis_at_any_scale() {
    let mut input = bound(&[("dash", "DirUp DirUp")]);
    input.bind_axis("walk", Axis::four(Button::I, Button::J, Button::K, Button::L).scale(0.1)).unwrap();
    input.directions_from("walk");
    play(&mut input, "Up Up I +I");
    assert_eq!(edges(&input), "70 dash pressed");
}

#[test]
fn a_fighter_who_turns_round_has_left_and_right_swapped_and_presses_nothing() {
    let mut input = bound(&[("forward", "DirRight")]);
    feed(&mut input, "1 down Left");
    input.set_directions_mirrored(true);
    feed(&mut input, "2 down J");
    assert_eq!((down(&input), &*edges(&input)), (vec!["Right"], ""));
    feed(&mut input, "3 up Left, 4 down Left");
    assert_eq!(edges(&input), "4 forward pressed");
}

#[test]
fn a_stick_or_a_wheel_does_not_spoil_a_sequence_of_buttons() {
    let mut input = bound(&[("combo", "PadWest PadNorth")]);
    feed(&mut input, "1 down PadWest, 2 axis LeftX 1, 3 wheel 0 1, 4 down PadNorth");
    assert_eq!(edges(&input), "4 combo pressed");
}
