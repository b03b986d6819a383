//! Buttons that stay down while a context goes and comes.

use patchlight_input::{Consume, Devices, Input};

use crate::script::{bound, chord, edges, feed, ms, route};

fn switch_off_and_on(input: &mut Input) {
    for enabled in [false, true] {
        input.clear_all();
        input.set_enabled(enabled);
        input.advance(ms(5));
    }
}

#[test]
fn a_button_held_through_a_pause_holds_its_action_with_no_edge_repeat_or_buffered_press() {
    let mut input = Input::new();
    input.bind("gas", chord("W").repeat(ms(10), ms(10))).unwrap();
    feed(&mut input, "1 down W");
    switch_off_and_on(&mut input);
    input.advance(ms(105));
    assert_eq!(input.held_for("gas"), Some(ms(100)));
    assert!(!input.pressed("gas") && !input.take_press("gas", ms(999)));
    feed(&mut input, "110 up W");
    assert!(!input.held("gas") && !input.released("gas"));
    feed(&mut input, "120 down W");
    assert_eq!(edges(&input), "120 gas pressed");
}

#[test]
fn only_plain_chords_that_the_presses_would_have_fired_come_back() {
    let mut input = bound(&[
        ("save", "Ctrl+S"),
        ("back", "S"),
        ("combo", "Ctrl S"),
        ("block", "DirLeft"),
        ("aim", "PadWest"),
    ]);
    input.bind("charge", chord("X").hold(ms(1))).unwrap();
    input.bind("poke", chord("X").tap(ms(99))).unwrap();
    feed(&mut input, "0 down X, 1 down Ctrl, 2 down S, 3 axis LeftX -1, 4 down PadWest, 4 down Up");
    switch_off_and_on(&mut input);
    assert_eq!(Vec::from_iter(input.actions().filter(|name| input.held(name))), ["save", "block", "aim"]);
    feed(&mut input, "9 up X");
    assert_eq!(edges(&input), "");
}

#[test]
fn a_real_press_during_a_resumed_hold_is_pressed_and_released() {
    let mut input = bound(&[("gas", "W"), ("gas", "Up")]);
    feed(&mut input, "1 down W");
    switch_off_and_on(&mut input);
    feed(&mut input, "6 down Up, 7 up Up, 8 up W");
    assert_eq!(edges(&input), "6 gas pressed, 8 gas released");
}

#[test]
fn a_new_context_holds_what_the_old_one_did_and_keeps_it_from_below() {
    let (mut devices, mut old) = (Devices::new(), bound(&[("gas", "W"), ("start", "Enter")]));
    route(&mut devices, [&mut old], "1 down W, 2 down Enter, 3 down Shift");
    let [mut new, mut below] = [(); 2].map(|()| bound(&[("gas", "W"), ("fire", "Enter"), ("run", "Shift")]));
    route(&mut devices, [&mut new, &mut below], "4 leave");
    assert_eq!(["gas", "fire", "run"].map(|action| new.held(action)), [true, false, true]);
    assert!(!below.held("gas") && !below.held("run"));
}

#[test]
fn an_uncovered_context_holds_what_it_held_but_not_the_press_that_closed_the_menu() {
    let mut modal = Input::new();
    modal.set_consume(Consume::All);
    let mut chat = bound(&[("send", "Enter")]);
    chat.listen(None);
    for mut menu in [modal, chat, bound(&[("use", "Enter"), ("up", "W")])] {
        let (mut devices, mut game) = (Devices::new(), bound(&[("gas", "W"), ("use", "Enter")]));
        route(&mut devices, [&mut game], "1 down W");
        route(&mut devices, [&mut menu, &mut game], "2 down Enter");
        route(&mut devices, [&mut game], "3 leave");
        assert_eq!((game.held("gas"), game.held("use")), (true, false));
    }
}

#[test]
fn a_click_on_a_widget_or_a_key_that_a_modal_menu_took_holds_nothing_in_the_next_scene() {
    let (mut widget, mut modal) = (Input::new(), Input::new());
    widget.set_pointer_claimed(true);
    modal.set_consume(Consume::All);
    for mut title in [widget, modal] {
        let (mut devices, mut level) = (Devices::new(), bound(&[("fire", "MouseLeft")]));
        route(&mut devices, [&mut title], "1 down MouseLeft");
        route(&mut devices, [&mut level], "2 leave");
        assert!(!level.held("fire"));
    }
}
