//! The keys of a browser's `KeyboardEvent.code`.

use crate::input::Button;

/// Runs of codes, each with the USB usage id of its first.
const CODES: [(u16, &str); 5] = [
    (
        0x04,
        "KeyA KeyB KeyC KeyD KeyE KeyF KeyG KeyH KeyI KeyJ KeyK KeyL KeyM KeyN KeyO KeyP KeyQ KeyR KeyS KeyT KeyU KeyV \
        KeyW KeyX KeyY KeyZ Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9 Digit0 Enter Escape Backspace \
        Tab Space Minus Equal BracketLeft BracketRight Backslash IntlHash Semicolon Quote Backquote Comma Period Slash \
        CapsLock F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 PrintScreen ScrollLock Pause Insert Home PageUp Delete End \
        PageDown ArrowRight ArrowLeft ArrowDown ArrowUp NumLock NumpadDivide NumpadMultiply NumpadSubtract NumpadAdd \
        NumpadEnter Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9 Numpad0 NumpadDecimal \
        IntlBackslash ContextMenu Power NumpadEqual F13 F14 F15 F16 F17 F18 F19 F20 F21 F22 F23 F24",
    ),
    (0x7f, "AudioVolumeMute AudioVolumeUp AudioVolumeDown"),
    (0x87, "IntlRo KanaMode IntlYen Convert NonConvert"),
    (0x90, "Lang1 Lang2"),
    (0xe0, "ControlLeft ShiftLeft AltLeft MetaLeft ControlRight ShiftRight AltRight MetaRight"),
];

pub(super) fn key(code: &str) -> Option<Button> {
    if code == "AltGraph" {
        return Some(Button::ALT_GR);
    }
    let mut usages = CODES.iter().flat_map(|&(first, codes)| (first..).zip(codes.split(' ')));
    Button::from_usb_hid(usages.find(|known| known.1 == code)?.0)
}
