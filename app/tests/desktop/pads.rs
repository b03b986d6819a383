//! SDL's virtual joystick. The wrapper crate's own has no motors.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::sync::atomic::{AtomicU32, Ordering};

use patchlight::prelude::*;
use sdl3_sys::joystick::*;

use crate::samples::process::{eventually, require};
use crate::watched::{Diary, Hand, play};

/// The low motor's strength and the high one's, as last set.
static MOTORS: AtomicU32 = AtomicU32::new(0);

extern "C" fn rumble(_: *mut c_void, low: u16, high: u16) -> bool {
    MOTORS.store(u32::from(low) << 16 | u32::from(high), Ordering::Relaxed);
    true
}

fn plug_in(_: &mut Context<Diary>) -> SDL_JoystickID {
    let description = SDL_VirtualJoystickDesc {
        r#type: SDL_JOYSTICK_TYPE_GAMEPAD.0 as u16,
        naxes: 6,
        nbuttons: 15,
        name: c"Test pad".as_ptr(),
        Rumble: Some(rumble),
        ..SDL_VirtualJoystickDesc::new()
    };
    // SAFETY: SDL copies the description, and its name and callback are static.
    unsafe { SDL_AttachVirtualJoystick(&description) }
}

fn press_button(hand: &Hand, id: SDL_JoystickID, button: i32) {
    // SAFETY: this runs on the game's thread, which holds the joystick open. SDL refuses a null one.
    let press = move || unsafe { SDL_SetJoystickVirtualButton(SDL_GetJoystickFromID(id), button, true) };
    assert!(hand.ask(move |_| press()));
}

fn set_axis(hand: &Hand, id: SDL_JoystickID, axis: i32, value: i16) {
    // SAFETY: as for a button.
    assert!(hand.ask(move |_| unsafe { SDL_SetJoystickVirtualAxis(SDL_GetJoystickFromID(id), axis, value) }));
}

pub fn a_pad_joins_steers_rumbles_and_leaves_nothing_held() -> Result<()> {
    let (south, start, left_y, right_trigger) = (0, 6, 1, 5);
    play(|hand| {
        hand.ask(|cx| {
            cx.devices.allow_join(Button::PAD_START, [Player::TWO]);
            cx.input
                .bind("jump", "PadSouth")
                .and(cx.input.bind("fire", "PadRightTrigger"))
                .expect("these are buttons");
        });
        let id = hand.ask(plug_in);
        hand.read_up_to(&format!("PadConnected(PadId({}))", id.0));
        assert_eq!(hand.ask(|cx| cx.devices.pads()[0].name().to_owned()), "Test pad");
        press_button(&hand, id, start);
        hand.await_state(|cx| cx.devices.pad_of(Player::TWO).is_some(), true);

        set_axis(&hand, id, left_y, i16::MIN);
        hand.await_state(
            |cx| [Player::ONE, Player::TWO].map(|player| cx.input.player(player).movement().y),
            [0.0, -1.0],
        );
        press_button(&hand, id, south);
        hand.read_up_to("jump Pressed");
        set_axis(&hand, id, right_trigger, i16::MAX);
        hand.read_up_to("fire Pressed");

        hand.ask(|cx| cx.devices.rumble(Player::TWO, Rumble::new(1.0, 0.25, Duration::from_secs(60))));
        eventually("the motors turn", || require(MOTORS.load(Ordering::Relaxed) == 0xffff_4000, &MOTORS));

        // SAFETY: it takes any number.
        assert!(hand.ask(move |_| unsafe { SDL_DetachVirtualJoystick(id) }));
        let seen = hand.read_up_to(&format!("PadDisconnected(PadId({}))", id.0));
        assert!(seen.contains("jump Released") && seen.contains("fire Released"), "{seen}");
        hand.await_state(|cx| cx.input.movement(), Vec2::ZERO);

        hand.ask(plug_in);
        hand.await_state(|cx| cx.devices.pad_of(Player::TWO).is_some(), true);
    })
}
