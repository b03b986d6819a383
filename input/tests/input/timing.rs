//! Hold, tap, repeat and the input buffer.

use std::time::Duration;

use patchlight_input::Input;

use crate::script::{bound, chord, edges, feed, ms};

fn tap_or_hold() -> Input {
    let mut input = Input::new();
    input.bind("tap", chord("E").tap(ms(200))).expect("a chord");
    input.bind("hold", chord("E").hold(ms(200))).expect("a chord");
    input
}

#[test]
fn of_a_tap_and_a_hold_with_one_time_exactly_one_fires() {
    for (end, wanted) in
        [(209, "209 tap pressed, 209 tap released"), (210, "210 hold pressed, 210 hold released")]
    {
        let mut input = tap_or_hold();
        feed(&mut input, &format!("10 down E, {end} up E"));
        assert_eq!(edges(&input), wanted);
    }
}

#[test]
fn a_hold_fires_with_no_event_and_carries_its_exact_time() {
    let mut input = tap_or_hold();
    feed(&mut input, "10.5 down E");
    input.advance(ms(210));
    assert!(!input.held("hold"));
    input.advance(ms(250));
    assert_eq!(edges(&input), "210.5 hold pressed");
    assert_eq!(input.held_for("hold"), Some(Duration::from_micros(39_500)));
}

#[test]
fn losing_focus_is_no_tap_and_ends_a_wait() {
    let mut input = tap_or_hold();
    feed(&mut input, "10 down E, 20 blur, 900 up E");
    assert_eq!(edges(&input), "");
}

#[test]
fn repeats_fall_between_events_in_time_order_and_count_as_presses() {
    let mut input = bound(&[("other", "X")]);
    input.bind("next", chord("Down").repeat(ms(300), ms(50))).unwrap();
    feed(&mut input, "0 down Down, 100 repeat Down, 320 down X");
    assert_eq!(edges(&input), "0 next pressed, 300 next repeated, 320 other pressed");
    input.clear_all();
    feed(&mut input, "420 up Down, 900 leave");
    assert_eq!(edges(&input), "350 next repeated, 400 next repeated, 420 next released");
    assert!(input.pressed("next"));
}

#[test]
fn a_leap_of_the_clock_makes_up_a_bounded_number_of_repeats() {
    let mut input = Input::new();
    input.bind("next", chord("A").repeat(Duration::ZERO, Duration::ZERO)).unwrap();
    input.bind("never", chord("A").hold(Duration::MAX)).unwrap();
    feed(&mut input, "1 down A");
    input.advance(Duration::MAX);
    assert!((10_000..10_010).contains(&input.edges().len()) && !input.held("never"));
}

#[test]
fn a_buffered_press_can_be_taken_once_within_its_window() {
    for (now, wanted) in [(110, true), (111, false)] {
        let mut input = bound(&[("jump", "Space")]);
        feed(&mut input, "10 down Space, 20 up Space");
        input.clear_all();
        input.advance(ms(now));
        assert_eq!([(); 2].map(|()| input.take_press("jump", ms(100))), [wanted, false]);
    }
}

#[test]
fn a_press_of_this_frame_is_buffered_however_long_the_frame() {
    let mut input = bound(&[("jump", "Space")]);
    feed(&mut input, "10 down Space");
    input.advance(ms(500));
    assert!(input.take_press("jump", ms(100)));
}

#[test]
fn a_press_from_before_a_pause_is_not_buffered_after_it() {
    let mut input = bound(&[("jump", "Space")]);
    feed(&mut input, "10 down Space");
    for enabled in [false, true] {
        input.set_enabled(enabled);
        input.advance(ms(20));
    }
    assert!(!input.take_press("jump", ms(100)));
}

#[test]
fn what_is_due_at_the_end_of_a_tick_belongs_to_the_next_as_an_event_would() {
    let mut input = tap_or_hold();
    feed(&mut input, "0 down E");
    input.advance(ms(200));
    assert_eq!(edges(&input), "");
    input.advance(ms(200) + Duration::from_nanos(1));
    assert_eq!(edges(&input), "200 hold pressed");
}
