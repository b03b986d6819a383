//! Polling, and changing bindings while buttons are down.

use std::time::Duration;

use patchlight_input::{Button, EdgeKind, Event, Input};

use crate::script::play;

#[derive(Clone, Debug, PartialEq)]
enum Action {
    Jump,
    Fire,
}
use Action::{Fire, Jump};

#[test]
fn a_tap_inside_one_frame_is_not_lost() {
    let mut input = Input::new();
    input.bind(Jump, "Space").unwrap();
    play(&mut input, "Space");
    assert!(input.pressed(Jump) && input.released(Jump) && !input.held(Jump));
    let edges: Vec<_> =
        input.edges().map(|e| (e.time().as_millis(), e.action().unwrap(), e.kind())).collect();
    assert_eq!(edges, [(10, &Jump, EdgeKind::Pressed), (20, &Jump, EdgeKind::Released)]);
}

#[test]
fn clearing_edges_keeps_what_is_held() {
    let mut input = Input::new();
    input.bind(Jump, Button::SPACE).unwrap();
    play(&mut input, "Space +Space");
    input.clear_all();
    assert!(input.held(Jump) && !input.pressed(Jump) && !input.released(Jump));
    assert_eq!(input.edges().len(), 0);
    assert!(!input.held(Fire));
}

#[test]
fn unbinding_releases_the_action_once_and_leaves_the_others() {
    let mut input = Input::new();
    input.bind(Jump, "A").unwrap();
    input.bind(Jump, "B").unwrap();
    input.bind(Fire, "A B C").unwrap();
    play(&mut input, "+A +B");
    input.clear_all();
    input.unbind(Jump);
    assert!(!input.released(Jump) && !input.held(Jump));
    // The frame in which it was unbound has been read, and ends.
    input.clear_all();
    input.advance(std::time::Duration::ZERO);
    assert!(input.released(Jump) && !input.held(Jump));
    assert_eq!((input.edges().len(), input.chords(Jump).len(), input.chords(Fire).len()), (1, 0, 1));
    play(&mut input, "+C -A +A");
    assert!(input.held(Fire) && !input.pressed(Jump));
}

#[test]
fn binding_a_button_that_is_down_fires_nothing() {
    let mut input = Input::new();
    play(&mut input, "+A");
    input.bind(Jump, "A").unwrap();
    play(&mut input, "+A -A");
    assert_eq!(input.edges().len(), 0);
}

#[test]
fn time_never_runs_backwards() {
    let mut input = Input::new();
    input.bind(Fire, "A B").unwrap();
    input.handle(&Event::down(Duration::MAX, Button::A));
    input.handle(&Event::down(Duration::ZERO, Button::B));
    assert_eq!(input.edges().map(|edge| edge.time()).collect::<Vec<_>>(), [Duration::MAX]);
}

#[test]
fn a_raw_button_shows_with_no_binding() {
    let mut input = Input::new();
    play(&mut input, "X +RightShift");
    assert!(input.went_down(Button::X) && input.went_up(Button::labeled('x')) && !input.is_down(Button::X));
    input.clear_all();
    assert!(input.is_down(Button::SHIFT) && !input.went_down(Button::SHIFT));
}
