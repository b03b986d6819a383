//! The six rules, by example.

use crate::script::{bound, edges, play};

const KONAMI: &str = "Up Up Down Down Left Right Left Right B A";
const SAVE: &[(&str, &str)] = &[("save", "Ctrl+S"), ("back", "S")];

fn fired(bindings: &[(&'static str, &str)], script: &str) -> String {
    let mut input = bound(bindings);
    play(&mut input, script);
    edges(&input)
}

#[test]
fn a_chord_is_pressed_in_any_order_and_released_by_any_button() {
    for script in ["+K +J -K -J", "+J +K -K -J"] {
        assert_eq!(fired(&[("grab", "J+K")], script), "20 grab pressed, 30 grab released");
    }
}

#[test]
fn only_the_longer_of_two_nested_chords_fires() {
    assert_eq!(fired(SAVE, "+LeftCtrl S -LeftCtrl"), "20 save pressed, 30 save released");
    let sided = [("short", "LeftCtrl+S"), ("long", "Ctrl+Shift+S")];
    assert_eq!(fired(&sided, "+LeftCtrl +RightShift +S"), "30 long pressed");
}

#[test]
fn chords_that_only_share_a_button_both_fire() {
    assert_eq!(fired(&[("a", "A+S"), ("b", "B+C+S")], "+A +B +C +S"), "40 a pressed, 40 b pressed");
}

#[test]
fn other_buttons_block_nothing_and_a_release_presses_nothing() {
    assert_eq!(fired(SAVE, "+LeftShift S"), "20 back pressed, 30 back released");
    assert_eq!(fired(SAVE, "+LeftCtrl +S -LeftCtrl -S"), "20 save pressed, 30 save released");
}

#[test]
fn a_modifier_is_down_while_either_side_is() {
    let script = "+RightCtrl +S +LeftCtrl -RightCtrl -LeftCtrl";
    assert_eq!(fired(SAVE, script), "20 save pressed, 50 save released");
    assert_eq!(fired(&[("left", "LeftCtrl")], "RightCtrl +Ctrl"), "30 left pressed");
}

#[test]
fn an_action_is_held_while_any_binding_is() {
    assert_eq!(fired(&[("go", "W"), ("go", "Up")], "+W +Up -W -Up"), "10 go pressed, 40 go released");
}

#[test]
fn the_time_limit_of_a_step_is_inclusive() {
    assert_eq!(fired(&[("go", "A B")], "A 980 +B"), "1010 go pressed");
    assert_eq!(fired(&[("go", "A B")], "A 981 +B"), "");
}

#[test]
fn a_finished_sequence_starts_from_nothing() {
    assert_eq!(fired(&[("dash", "D D")], "D D D +D"), "30 dash pressed, 40 dash released, 70 dash pressed");
    assert_eq!(fired(&[("go", "A B")], "A +B A -B B"), "30 go pressed, 60 go released");
}

#[test]
fn a_wrong_press_falls_back_to_the_longest_start() {
    let cheat = [("cheat", KONAMI)];
    assert_eq!(fired(&cheat, KONAMI), "190 cheat pressed, 200 cheat released");
    assert_eq!(fired(&cheat, &format!("Up {KONAMI}")), "210 cheat pressed, 220 cheat released");
    assert_eq!(fired(&cheat, &format!("Up Up Down {KONAMI}")), "250 cheat pressed, 260 cheat released");
    assert_eq!(fired(&[("go", "A B C")], "A B X C"), "");
    assert_eq!(fired(&[("go", "A B C")], "A B B C"), "");
}

#[test]
fn a_late_press_can_start_the_sequence_again() {
    assert_eq!(fired(&[("dash", "D D")], "D 2000 D +D"), "2050 dash pressed");
}

#[test]
fn a_button_of_the_awaited_step_is_not_wrong() {
    let note = [("note", "Ctrl+K Ctrl+C")];
    assert_eq!(fired(&note, "+LeftCtrl K C"), "40 note pressed, 50 note released");
    assert_eq!(fired(&note, "+LeftCtrl K -LeftCtrl +RightCtrl +C"), "60 note pressed");
}

#[test]
fn sequences_suppress_nothing_and_are_not_suppressed() {
    let bindings = [("long", "A Ctrl+B"), ("b", "B")];
    assert_eq!(fired(&bindings, "A +Ctrl +B"), "40 long pressed, 40 b pressed");
    let bindings = [("short", "A B"), ("chord", "Ctrl+B")];
    assert_eq!(fired(&bindings, "+Ctrl A +B"), "40 short pressed, 40 chord pressed");
}

#[test]
fn key_repeat_is_ignored() {
    assert_eq!(fired(&[("go", "w"), ("dash", "W W")], "+W +W +W -W"), "10 go pressed, 40 go released");
}

#[test]
fn losing_focus_releases_all_and_resets_sequences() {
    assert_eq!(fired(&[("go", "W")], "+W blur -W"), "10 go pressed, 20 go released");
    assert_eq!(fired(&[("go", "A B")], "A blur B"), "");
}
