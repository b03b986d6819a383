//! Pads and players.

use patchlight_input::Notice::{
    PadConnected, PadDisconnected, PlayerJoined, PlayerLostPad, PlayerRegainedPad,
};
use patchlight_input::{Button, Devices, Input, PadId, Player, Rumble, Vec2};

use crate::script::{edges, feed, ms, play, route};

const ONE: Player = Player::ONE;
const TWO: Player = Player::TWO;

/// Players 1 and 2, each with one chord.
fn pair(first: &str, second: &str) -> Input {
    let mut input = Input::new();
    input.player_mut(ONE).bind("go", first).expect("a chord");
    input.player_mut(TWO).bind("go", second).expect("a chord");
    input
}

fn both(input: &Input) -> [String; 2] {
    [ONE, TWO].map(|player| edges(input.player(player)))
}

#[test]
fn pads_go_to_players_in_turn_and_each_has_only_their_own() {
    let mut input = pair("PadSouth+PadEast", "PadSouth");
    feed(&mut input, "0 plug 9, 0 plug 4, 0 plug 5, 1 down PadSouth 4, 2 down PadEast 9, 3 axis LeftY 1 5");
    assert_eq!(both(&input), ["", "1 go pressed"]);
    assert_eq!([TWO, Player::THREE].map(|player| input.player(player).movement()), [Vec2::ZERO, Vec2::Y]);
    assert_eq!(
        input.notices()[..4],
        [PadConnected(PadId(9)), PlayerJoined(ONE), PadConnected(PadId(4)), PlayerJoined(TWO)]
    );
}

#[test]
fn on_a_shared_keyboard_one_player_does_not_spoil_the_sequence_of_another() {
    let mut input = pair("A B", "K L");
    play(&mut input, "+A +K +X +B +L");
    assert_eq!(both(&input), ["40 go pressed", "50 go pressed"]);
}

#[test]
fn a_keyboard_can_belong_to_one_player_and_a_pad_can_change_hands() {
    let (mut devices, mut input) = (Devices::new(), pair("Space", "Space"));
    devices.assign_keyboard([TWO]);
    route(&mut devices, [&mut input], "1 down Space, 2 axis LeftX 1");
    assert_eq!(both(&input), ["", "1 go pressed"]);
    devices.assign_pad(PadId(0), TWO);
    devices.advance(ms(3), [&mut input]);
    assert_eq!([ONE, TWO].map(|player| input.player(player).movement().x), [0.0, 1.0]);
    devices.leave(TWO);
    devices.advance(ms(4), [&mut input]);
    assert!(input.player(TWO).released("go") && devices.players().next().is_none());
}

#[test]
fn unplugging_releases_what_the_pad_held_and_centres_its_sticks() {
    let mut input = pair("PadSouth", "PadSouth");
    feed(
        &mut input,
        "1 down PadSouth, 2 axis LeftX 1, 3 down PadSouth 1, 4 unplug 0, 5 up PadSouth, 5 axis LeftX 0",
    );
    assert_eq!(both(&input), ["1 go pressed, 4 go released", "3 go pressed"]);
    assert_eq!(input.movement(), Vec2::ZERO);
    assert!(input.notices().ends_with(&[PadDisconnected(PadId(0)), PlayerLostPad(ONE)]));
}

#[test]
fn a_pad_that_is_plugged_in_again_returns_to_its_player_under_a_new_id() {
    let (mut devices, mut input) = (Devices::new(), Input::new());
    route(
        &mut devices,
        [&mut input],
        r#"0 plug 1 "Red", 0 plug 2 "Blue", 1 unplug 1, 1 unplug 2, 2 plug 3 "Blue""#,
    );
    assert_eq!([ONE, TWO].map(|player| devices.pad_of(player)), [None, Some(PadId(3))]);
    assert_eq!((input.notices().last(), devices.pads()[0].name()), (Some(&PlayerRegainedPad(TWO)), "Blue"));
    assert_eq!(devices.players().collect::<Vec<_>>(), [ONE, TWO]);
}

#[test]
fn players_join_by_a_press_which_fires_nothing() {
    let (mut devices, mut input) = (Devices::new(), pair("PadSouth", "Enter"));
    input.bind("start", "PadSouth").unwrap();
    route(&mut devices, [&mut input], "0 plug 1, 0 plug 2, 0 plug 3, 0 axis LeftX 1 2");
    input.clear_all();
    devices.allow_join(Button::PAD_SOUTH, Player::first(2));
    devices.allow_join(Button::ENTER, Player::first(2));
    route(&mut devices, [&mut input], "1 down PadEast 1, 2 down PadSouth 2, 3 down Enter");
    assert_eq!(
        (input.notices(), devices.pad_of(ONE)),
        (&[PlayerJoined(ONE), PlayerJoined(TWO)][..], Some(PadId(2)))
    );
    assert_eq!((both(&input), &*edges(&input)), ([""; 2].map(String::from), ""));
    assert!(input.player(ONE).is_down(Button::DIR_RIGHT) && !input.player(ONE).went_down(Button::DIR_RIGHT));

    route(
        &mut devices,
        [&mut input],
        "4 down PadSouth 3, 5 up PadSouth 2, 6 down PadSouth 2, 7 up Enter, 8 down Enter",
    );
    assert_eq!(both(&input), ["6 go pressed", "8 go pressed"]);
    assert_eq!(devices.player_of(PadId(3)), None);
}

#[test]
fn a_key_joins_one_player_and_nobody_joins_once_it_is_stopped() {
    let (mut devices, mut input) = (Devices::new(), Input::new());
    devices.allow_join(Button::SPACE, Player::first(4));
    devices.allow_join(Button::PAD_START, Player::first(4));
    route(&mut devices, [&mut input], "1 down Space, 2 up Space, 3 down Space");
    devices.stop_joining();
    route(&mut devices, [&mut input], "4 down PadStart");
    assert_eq!(devices.players().collect::<Vec<_>>(), [ONE]);
}

#[test]
fn the_host_gets_the_latest_rumble_of_each_pad_that_is_there() {
    let mut devices = Devices::new();
    route(&mut devices, [], "0 plug 5, 0 plug 6, 0 plug 7");
    let strong = Rumble::new(7.0, f32::NAN, ms(50));
    devices.rumble_all(Rumble::STOP);
    devices.rumble(TWO, strong);
    devices.rumble(Player::FOUR, strong);
    devices.rumble_pad(PadId(99), strong);
    route(&mut devices, [], "1 unplug 7");
    assert_eq!(devices.take_rumbles().collect::<Vec<_>>(), [(PadId(5), Rumble::STOP), (PadId(6), strong)]);
    assert_eq!((devices.take_rumbles().count(), strong.low(), strong.high()), (0, 1.0, 0.0));
}

#[test]
fn a_flood_of_pads_and_fingers_is_bounded() {
    let (mut devices, mut input) = (Devices::new(), Input::new());
    for id in 0..200 {
        route(&mut devices, [&mut input], &format!("0 axis LeftX 1 {id}, 0 touch {id} start 0 0"));
    }
    assert_eq!((devices.pads().len(), devices.players().count(), input.touches().len()), (32, 16, 20));
}
