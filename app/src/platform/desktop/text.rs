//! Text that SDL passes on from other programs and from devices. Any of it may be malformed, and the sdl3 crate
//! panics on what is not UTF-8, so these calls go round the crate.
#![allow(unsafe_code, reason = "the safe wrappers panic")]

use std::ffi::{CStr, CString, c_char};
use std::time::Duration;

use sdl3::EventPump;
use sdl3::clipboard::ClipboardUtil;
use sdl3::event::Event;
use sdl3::joystick::JoystickId;
use sdl3_sys::events::{SDL_EVENT_TEXT_EDITING, SDL_EVENT_TEXT_INPUT, SDL_Event, SDL_WaitEventTimeout};
use sdl3_sys::{clipboard, gamepad, stdinc};

/// # Safety
///
/// `text` is null, or points to a string that ends with a zero byte.
unsafe fn read(text: *const c_char) -> String {
    if text.is_null() {
        return String::new();
    }
    // SAFETY: the caller has promised that.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}

/// The argument shows that the video subsystem runs, and that this is its thread.
pub(super) fn of_clipboard(_: &ClipboardUtil) -> String {
    // SAFETY: SDL gives a string that is the caller's to free, and it is copied before that.
    unsafe {
        let raw = clipboard::SDL_GetClipboardText();
        let text = read(raw);
        stdinc::SDL_free(raw.cast());
        text
    }
}

pub(super) fn name_of_pad(pad: JoystickId) -> String {
    // SAFETY: it takes any number, and gives null or a string that lasts until the next events are fetched.
    unsafe { read(gamepad::SDL_GetGamepadNameForID(pad.into())) }
}

/// The next event, with any typed text in it made valid. The pump shows that this is the thread for events.
pub(super) fn wait_for_event(_: &mut EventPump, timeout: Duration) -> Option<Event> {
    let mut raw = SDL_Event::default();
    // SAFETY: it writes an event into `raw`. Every kind of event starts with its type, which says which field of the
    // union is in use. Those with text hold a string that lasts until the next events are fetched.
    unsafe {
        if !SDL_WaitEventTimeout(&raw mut raw, timeout.as_millis().try_into().unwrap_or(i32::MAX)) {
            return None;
        }
        let text = match raw.r#type {
            kind if kind == SDL_EVENT_TEXT_INPUT.0 => &mut raw.text.text,
            kind if kind == SDL_EVENT_TEXT_EDITING.0 => &mut raw.edit.text,
            _ => return Some(Event::from_ll(raw)),
        };
        // It outlives the conversion, which copies it.
        let valid = CString::new(read(*text)).unwrap_or_default();
        *text = valid.as_ptr();
        Some(Event::from_ll(raw))
    }
}
