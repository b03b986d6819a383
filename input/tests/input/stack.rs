//! Inputs that lie one over another.

use patchlight_files::Text;
use patchlight_input::{Button, Input, Result, Trace};

/// The lower of two inputs, each with one chord, after events that commas part.
fn lower(above: &str, below: &str, events: &str) -> Result<Input> {
    let (mut upper, mut lower): (Input, Input) = Default::default();
    upper.bind("it", above)?;
    lower.bind("it", below)?;
    for event in Trace::parse(&Text::new("trace", &events.replace(',', "\n")))?.events() {
        lower.handle_in_stack(event, upper.handle_in_stack(event, false));
    }
    Ok(lower)
}

#[test]
fn a_claimed_button_is_not_down_below_even_if_it_repeats() -> Result<()> {
    let input = lower("A", "A", "1 down A, 2 down A")?;
    assert!(!input.pressed("it") && !input.is_down(Button::A));
    assert!(!lower("A", "Ctrl+A", "1 down A, 2 down Ctrl")?.pressed("it"));
    assert!(!lower("Ctrl", "Ctrl", "1 down LeftCtrl, 2 down RightCtrl")?.pressed("it"));
    Ok(())
}

#[test]
fn only_the_press_that_completes_a_chord_is_claimed() -> Result<()> {
    assert!(lower("Ctrl+Q", "Q", "1 down Q")?.pressed("it"));
    assert!(lower("Ctrl+Q", "Ctrl+S", "1 down Ctrl, 2 down S")?.pressed("it"));
    assert!(!lower("Ctrl+Q", "Q", "1 down Ctrl, 2 down Q")?.pressed("it"));
    Ok(())
}

#[test]
fn sequences_claim_nothing_and_hear_everything() -> Result<()> {
    assert!(lower("B A", "A", "1 down B, 2 down A")?.pressed("it"));
    assert!(lower("A", "B A", "1 down B, 2 down A")?.pressed("it"));
    Ok(())
}

#[test]
fn releases_and_blurs_always_get_through() -> Result<()> {
    for end in ["up Q", "blur"] {
        let input = lower("Ctrl+Q", "Q", &format!("1 down Q, 2 down Ctrl, 3 {end}"))?;
        assert!(input.released("it") && !input.held("it"));
    }
    Ok(())
}
