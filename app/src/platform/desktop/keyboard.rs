//! Keys, their layout and their text.

use std::time::Duration;

use sdl3::event::Event as SdlEvent;
use sdl3::keyboard::{Keycode, Scancode};
use sdl3_sys::events::SDL_EVENT_KEYMAP_CHANGED;
use sdl3_sys::keyboard::SDL_GetKeyFromScancode;
use sdl3_sys::keycode::{SDL_KMOD_MODE, SDL_KMOD_NONE, SDL_KMOD_NUM, SDL_Keymod};
use sdl3_sys::scancode::SDL_Scancode;

use crate::input::{Button, Event};

pub(super) fn translate(event: SdlEvent, time: Duration) -> Option<Event> {
    Some(match event {
        SdlEvent::KeyDown { scancode, keycode, repeat: false, .. } => {
            Event::down(time, key(scancode?, keycode)?)
        }
        SdlEvent::KeyDown { scancode, keycode, .. } => Event::repeat(time, key(scancode?, keycode)?),
        SdlEvent::KeyUp { scancode, keycode, .. } => Event::up(time, key(scancode?, keycode)?),
        SdlEvent::TextInput { text, .. } => Event::text(time, text.as_str()),
        SdlEvent::TextEditing { text, start, length, .. } => {
            // SDL counts characters, and gives -1 for what it does not know.
            let offset = |count: i32| {
                let character = usize::try_from(count).ok().and_then(|count| text.char_indices().nth(count));
                character.map_or(text.len(), |(offset, _)| offset)
            };
            let end = if start < 0 { -1 } else { start.saturating_add(length.max(0)) };
            Event::compose(time, text.as_str(), offset(start)..offset(end))
        }
        SdlEvent::Unknown { type_, .. } if type_ == SDL_EVENT_KEYMAP_CHANGED.0 => layout(time),
        _ => return None,
    })
}

/// What is printed on the keys. The video subsystem has to be running.
pub(super) fn layout(time: Duration) -> Event {
    let labelled = |usage: u16| Button::from_usb_hid(usage).zip(character(usage, SDL_KMOD_NONE));
    Event::layout(time, (0..=0xff).filter_map(labelled))
}

/// What a key types with these modifiers.
#[allow(unsafe_code, reason = "the crate's own wrapper knows only ASCII keys")]
fn character(usage: u16, modifiers: SDL_Keymod) -> Option<char> {
    // For a key event, SDL ignores the modifiers.
    let as_in_events = modifiers == SDL_KMOD_NONE;
    // SAFETY: it takes any number and only reads the keymap, and this is the thread that SDL changes that on.
    let keycode = unsafe { SDL_GetKeyFromScancode(SDL_Scancode(usage.into()), modifiers, as_in_events) };
    char::from_u32(keycode.0).filter(|label| !label.is_control() && !label.is_whitespace())
}

/// Whether any key that types has another character on AltGr.
fn has_alt_gr(character: impl Fn(u16, SDL_Keymod) -> Option<char>) -> bool {
    // With no other modifier, the keys of some layouts go by their Latin names. Num Lock changes none of these keys.
    let differs = |usage| {
        character(usage, SDL_KMOD_MODE).is_some_and(|own| Some(own) != character(usage, SDL_KMOD_NUM))
    };
    (Scancode::A as u16..=Scancode::Slash as u16).any(differs)
}

fn key(scancode: Scancode, keycode: Option<Keycode>) -> Option<Button> {
    // Windows has one code for both. It marks AltGr by a false Ctrl, which SDL drops, so only the layout can tell.
    if scancode == Scancode::RAlt
        && (keycode != Some(Keycode::RAlt) || cfg!(windows) && has_alt_gr(character))
    {
        return Some(Button::ALT_GR);
    }
    Button::from_usb_hid(u16::try_from(scancode as i32).ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_layout_has_alt_gr_if_that_changes_what_some_key_types() {
        // For a key with nothing on AltGr, SDL gives nothing or the plain character.
        for (on_alt_gr, expected) in [(Some('€'), true), (Some('e'), false), (None, false)] {
            let layout = |usage, modifiers| match (usage == Scancode::E as u16, modifiers == SDL_KMOD_MODE) {
                (true, true) => on_alt_gr,
                (true, false) => Some('e'),
                (false, _) => None,
            };
            assert_eq!(has_alt_gr(layout), expected);
        }
    }

    /// A test's display has no input method.
    #[test]
    fn a_compositions_selection_goes_from_characters_to_bytes() {
        for (start, length, bytes) in [(1, 1, 3..6), (3, 0, 9..9), (-1, -1, 9..9), (0, 99, 0..9)] {
            let editing =
                SdlEvent::TextEditing { timestamp: 0, window_id: 1, text: "にほん".into(), start, length };
            assert_eq!(
                translate(editing, Duration::ZERO),
                Some(Event::compose(Duration::ZERO, "にほん", bytes))
            );
        }
    }
}
