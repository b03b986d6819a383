//! Inputs that lie one over another.

use patchlight_input::{Button, Devices, Input};

use crate::script::{bound, route};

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
