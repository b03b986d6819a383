//! Gamepads, which SDL reports only while they are open.

use std::collections::BTreeMap;
use std::time::Duration;

use sdl3::event::Event as SdlEvent;
use sdl3::gamepad::{Axis, Button as PadButton, Gamepad};
use sdl3::joystick::JoystickId;
use sdl3::{GamepadSubsystem, Sdl};

use super::text;
use crate::input::{Button, Event, PadAxis, PadId, Rumble};

pub(super) struct Pads {
    open: BTreeMap<u32, Gamepad>,
    system: Option<GamepadSubsystem>,
}

impl Pads {
    /// Those that are plugged in already come as events too.
    pub fn new(sdl: &Sdl) -> Self {
        let system =
            sdl.gamepad().inspect_err(|why| crate::logs::warn!("gamepads will not work: {why}")).ok();
        Self { open: BTreeMap::new(), system }
    }

    pub fn translate(&mut self, event: &SdlEvent, time: Duration) -> Option<Event> {
        let id = |which: JoystickId| PadId(which.into());
        Some(match *event {
            SdlEvent::GamepadAdded { which, .. } => {
                let opened = self.system.as_ref()?.open(which);
                let pad =
                    opened.inspect_err(|why| crate::logs::warn!("cannot open a gamepad: {why}")).ok()?;
                let name = Some(text::name_of_pad(which)).filter(|name| !name.is_empty());
                self.open.insert(which.into(), pad);
                Event::pad_connected(time, id(which), name.as_deref().unwrap_or("Gamepad"))
            }
            SdlEvent::GamepadRemoved { which, .. } => {
                self.open.remove(&which.into())?;
                Event::pad_disconnected(time, id(which))
            }
            SdlEvent::GamepadButtonDown { which, button, .. } => {
                Event::pad_down(time, id(which), named(button)?)
            }
            SdlEvent::GamepadButtonUp { which, button, .. } => Event::pad_up(time, id(which), named(button)?),
            SdlEvent::GamepadAxisMotion { which, axis, value, .. } => Event::pad_axis(
                time,
                id(which),
                named_axis(axis),
                (f32::from(value) / f32::from(i16::MAX)).max(-1.0),
            ),
            _ => return None,
        })
    }

    pub fn rumble(&mut self, pad: PadId, rumble: Rumble) {
        let strength = |share: f32| (share * f32::from(u16::MAX)).round() as u16;
        let millis = rumble.duration().as_millis().min(u16::MAX.into()) as u32;
        // To SDL, no time means for ever.
        let [low, high] =
            [rumble.low(), rumble.high()].map(|share| if millis == 0 { 0 } else { strength(share) });
        // Many pads have no motors, which is nothing to report.
        self.open.get_mut(&pad.0).map(|pad| pad.set_rumble(low, high, millis));
    }
}

fn named(button: PadButton) -> Option<Button> {
    Some(match button {
        PadButton::South => Button::PAD_SOUTH,
        PadButton::East => Button::PAD_EAST,
        PadButton::West => Button::PAD_WEST,
        PadButton::North => Button::PAD_NORTH,
        PadButton::Back => Button::PAD_BACK,
        PadButton::Guide => Button::PAD_GUIDE,
        PadButton::Start => Button::PAD_START,
        PadButton::LeftStick => Button::PAD_LEFT_STICK,
        PadButton::RightStick => Button::PAD_RIGHT_STICK,
        PadButton::LeftShoulder => Button::PAD_LEFT_SHOULDER,
        PadButton::RightShoulder => Button::PAD_RIGHT_SHOULDER,
        PadButton::DPadUp => Button::PAD_UP,
        PadButton::DPadDown => Button::PAD_DOWN,
        PadButton::DPadLeft => Button::PAD_LEFT,
        PadButton::DPadRight => Button::PAD_RIGHT,
        PadButton::Misc1 => Button::PAD_MISC,
        PadButton::Touchpad => Button::PAD_TOUCHPAD,
        PadButton::RightPaddle1 => Button::PAD_PADDLE_1,
        PadButton::LeftPaddle1 => Button::PAD_PADDLE_2,
        PadButton::RightPaddle2 => Button::PAD_PADDLE_3,
        PadButton::LeftPaddle2 => Button::PAD_PADDLE_4,
        _ => return None,
    })
}

fn named_axis(axis: Axis) -> PadAxis {
    match axis {
        Axis::LeftX => PadAxis::LeftX,
        Axis::LeftY => PadAxis::LeftY,
        Axis::RightX => PadAxis::RightX,
        Axis::RightY => PadAxis::RightY,
        Axis::TriggerLeft => PadAxis::LeftTrigger,
        Axis::TriggerRight => PadAxis::RightTrigger,
    }
}
