//! Text that SDL passes on from other programs and from devices. Any of it may be malformed, and the sdl3 crate
//! panics on what is not UTF-8, so these calls go round the crate.
#![allow(unsafe_code, reason = "the safe wrappers panic")]

use std::ffi::{CStr, CString, c_char};
use std::time::Duration;

use sdl3::EventPump;
use sdl3::clipboard::ClipboardUtil;
use sdl3::event::Event;
use sdl3::joystick::JoystickId;
use sdl3_sys::events::{
    SDL_EVENT_FIRST, SDL_EVENT_LAST, SDL_EVENT_TEXT_EDITING, SDL_EVENT_TEXT_INPUT, SDL_Event, SDL_GETEVENT,
    SDL_PeepEvents, SDL_WaitEventTimeout,
};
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

/// The next event. The pump shows that this is the thread for events.
pub(super) fn wait_for_event(_: &mut EventPump, timeout: Duration) -> Option<Event> {
    let (mut raw, millis) = (SDL_Event::default(), timeout.as_millis().try_into().unwrap_or(i32::MAX));
    // SAFETY: it writes an event into `raw`, which is converted at once.
    unsafe { SDL_WaitEventTimeout(&raw mut raw, millis).then(|| convert(raw)) }
}

/// The next event of those that SDL has already, without asking the system for more.
pub(super) fn queued_event() -> Option<Event> {
    let mut raw = SDL_Event::default();
    // SAFETY: it may be called on any thread, and writes at most one event into `raw`, which is converted at once.
    unsafe {
        (SDL_PeepEvents(&raw mut raw, 1, SDL_GETEVENT, SDL_EVENT_FIRST.0, SDL_EVENT_LAST.0) == 1)
            .then(|| convert(raw))
    }
}

/// Makes any typed text in an event valid.
///
/// # Safety
///
/// `raw` is from SDL, and no events have been fetched since.
unsafe fn convert(mut raw: SDL_Event) -> Event {
    // SAFETY: every kind of event starts with its type, which says which field of the union is in use. Those with text hold a
    // string that lasts until the next events are fetched.
    unsafe {
        let text = match raw.r#type {
            kind if kind == SDL_EVENT_TEXT_INPUT.0 => &mut raw.text.text,
            kind if kind == SDL_EVENT_TEXT_EDITING.0 => &mut raw.edit.text,
            _ => return Event::from_ll(raw),
        };
        // It outlives the conversion, which copies it.
        let valid = CString::new(read(*text)).unwrap_or_default();
        *text = valid.as_ptr();
        Event::from_ll(raw)
    }
}
