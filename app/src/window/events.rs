//! From SDL's events to those of `input`.

use std::time::Duration;

use sdl3::event::{Event as SdlEvent, WindowEvent};
use sdl3::keyboard::Scancode;
use sdl3::mouse::MouseButton;

use crate::input::{Button, Event};

pub(super) fn translate(event: &SdlEvent, time: Duration) -> Option<Event> {
    Some(match *event {
        SdlEvent::KeyDown { scancode, repeat: false, .. } => Event::down(time, key(scancode?)?),
        SdlEvent::KeyUp { scancode, .. } => Event::up(time, key(scancode?)?),
        SdlEvent::MouseButtonDown { mouse_btn, .. } => Event::down(time, mouse(mouse_btn)?),
        SdlEvent::MouseButtonUp { mouse_btn, .. } => Event::up(time, mouse(mouse_btn)?),
        SdlEvent::Window { win_event: WindowEvent::FocusLost, .. } => Event::blur(time),
        _ => return None,
    })
}

fn key(scancode: Scancode) -> Option<Button> {
    Button::from_usb_hid(u16::try_from(scancode as i32).ok()?)
}

fn mouse(button: MouseButton) -> Option<Button> {
    match button {
        MouseButton::Left => Some(Button::MOUSE_LEFT),
        MouseButton::Middle => Some(Button::MOUSE_MIDDLE),
        MouseButton::Right => Some(Button::MOUSE_RIGHT),
        MouseButton::X1 => Some(Button::MOUSE_BACK),
        MouseButton::X2 => Some(Button::MOUSE_FORWARD),
        MouseButton::Unknown => None,
    }
}
