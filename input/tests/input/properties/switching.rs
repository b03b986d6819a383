use std::collections::HashSet;

use fastrand::Rng;
use patchlight_input::{Axis, Button, Consume, Controls, Devices, EdgeKind, EventKind, Input, Player, Span};

use super::world::{ACTIONS, World, random_event};
use crate::script::ms;

fn is_reached(stack: &[Input], place: usize) -> bool {
    let modal = |above: &Input| above.is_enabled() && above.consume() == Consume::All;
    stack[place].is_enabled() && !stack[..place].iter().any(modal)
}

/// Whether D should count at `place`: nothing above has it in an axis, and nothing here or above is typed into.
fn sees_letters(stack: &[Input], place: usize) -> bool {
    let keys = Axis::two(Button::A, Button::D);
    let takes = |i: &Input| i.is_enabled() && i.consume() == Consume::Bound && i.axes("walk").contains(&keys);
    let types = |input: &Input| input.is_enabled() && input.is_listening();
    is_reached(stack, place) && !stack[..place].iter().any(takes) && !stack[..=place].iter().any(types)
}

fn could_be_held(controls: &Controls, action: &str, devices: &Devices) -> bool {
    controls.chords(action).iter().any(|chord| chord.buttons().all(|button| devices.is_down(button)))
}

#[test]
fn switching_rebinding_and_unplugging_leave_nothing_stuck_and_fire_nothing_again() {
    let (mut presses, mut forced_releases, mut returns, mut resumptions) = (0, 0, 0, 0);
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let mut world = World::new(&mut rng, false);
        let (mut held, mut resumed) = (HashSet::new(), HashSet::new());
        for turn in 1..300 {
            let (mut was_a_press, by_game) = (false, rng.u8(..5) == 0);
            let saw_d: Vec<bool> = world.stack.iter().map(|input| input.is_down(Button::D)).collect();
            let is_composing = |world: &World| world.stack.iter().any(|input| input.composition().is_some());
            let was_composing = is_composing(&world);
            if by_game {
                let replaced = world.meddle(&mut rng);
                held.retain(|&(place, _, _)| Some(place) != replaced);
            } else {
                let event = random_event(&mut rng, ms(turn));
                was_a_press = match *event.kind() {
                    EventKind::Down { button, pad, .. } => pad.is_some() || !world.devices.is_down(button),
                    EventKind::Touch { .. } => !world.devices.is_down(Button::MOUSE_LEFT),
                    _ => false,
                };
                world.route(&event);
            }
            world.advance(ms(turn), Span::Frame);
            let ends_composing = was_composing && !is_composing(&world);

            for (place, input) in world.stack.iter().enumerate() {
                let at = format!("seed {seed}, turn {turn}, context {place}");
                for (seat, controls) in [input, input.player(Player::TWO)].into_iter().enumerate() {
                    for edge in controls.edges() {
                        let key = (place, seat, edge.name().to_owned());
                        if edge.kind() == EdgeKind::Pressed {
                            assert!(was_a_press && held.insert(key), "{at}: {edge} fired again");
                            presses += 1;
                        } else {
                            assert!(held.remove(&key), "{at}: {edge} was not held");
                            forced_releases += usize::from(by_game);
                        }
                    }
                    for action in ACTIONS {
                        let key = (place, seat, action.to_owned());
                        let (was_pressed, is_held) = (held.contains(&key), controls.held(action));
                        assert!(is_held || !was_pressed, "{at}: {action} was not released");
                        // Only a change to the stack, or the end of a composition, can resume a hold.
                        if was_pressed || !is_held {
                            resumed.remove(&key);
                        } else if resumed.insert(key) {
                            assert!(by_game || ends_composing, "{at}: {action} is held for no reason");
                            resumptions += 1;
                        }
                        let may = is_reached(&world.stack, place)
                            && could_be_held(controls, action, &world.devices);
                        assert!(may || !controls.held(action), "{at}: {action} is stuck");
                    }
                }
                let sees_d = world.devices.is_down(Button::D) && sees_letters(&world.stack, place);
                assert_eq!(input.is_down(Button::D), sees_d, "{at}");
                returns += usize::from(by_game && sees_d && !saw_d[place]);
            }
            world.stack.iter_mut().for_each(Input::clear_all);
        }
    }
    let counts = [presses, forced_releases, returns, resumptions];
    assert!(counts.iter().all(|&count| count > 500), "too easy: {counts:?}");
}
