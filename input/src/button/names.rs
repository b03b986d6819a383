use super::Button;

/// Declares each button's constant and its row of `NAMES` at once, so that they cannot drift apart.
macro_rules! buttons {
    ($($constant:ident = $code:literal, $name:literal $($alias:literal)*;)*) => {
        impl Button {
            $(
                #[doc = concat!("The button named `", $name, "`.")]
                pub const $constant: Self = Self($code);
            )*
        }

        /// Every button with its name and its other spellings, sorted by button.
        pub(super) const NAMES: &[(Button, &str, &[&str])] = &[$((Button::$constant, $name, &[$($alias),*])),*];
    };
}

buttons! {
    // Keys are numbered by their usage id on the USB HID keyboard page.
    A = 0x04, "A";
    B = 0x05, "B";
    C = 0x06, "C";
    D = 0x07, "D";
    E = 0x08, "E";
    F = 0x09, "F";
    G = 0x0a, "G";
    H = 0x0b, "H";
    I = 0x0c, "I";
    J = 0x0d, "J";
    K = 0x0e, "K";
    L = 0x0f, "L";
    M = 0x10, "M";
    N = 0x11, "N";
    O = 0x12, "O";
    P = 0x13, "P";
    Q = 0x14, "Q";
    R = 0x15, "R";
    S = 0x16, "S";
    T = 0x17, "T";
    U = 0x18, "U";
    V = 0x19, "V";
    W = 0x1a, "W";
    X = 0x1b, "X";
    Y = 0x1c, "Y";
    Z = 0x1d, "Z";
    DIGIT_1 = 0x1e, "1" "Digit1";
    DIGIT_2 = 0x1f, "2" "Digit2";
    DIGIT_3 = 0x20, "3" "Digit3";
    DIGIT_4 = 0x21, "4" "Digit4";
    DIGIT_5 = 0x22, "5" "Digit5";
    DIGIT_6 = 0x23, "6" "Digit6";
    DIGIT_7 = 0x24, "7" "Digit7";
    DIGIT_8 = 0x25, "8" "Digit8";
    DIGIT_9 = 0x26, "9" "Digit9";
    DIGIT_0 = 0x27, "0" "Digit0";
    ENTER = 0x28, "Enter" "Return";
    ESCAPE = 0x29, "Escape" "Esc";
    BACKSPACE = 0x2a, "Backspace";
    TAB = 0x2b, "Tab";
    SPACE = 0x2c, "Space";
    MINUS = 0x2d, "Minus" "-";
    EQUALS = 0x2e, "Equals" "=";
    LEFT_BRACKET = 0x2f, "LeftBracket" "[";
    RIGHT_BRACKET = 0x30, "RightBracket" "]";
    BACKSLASH = 0x31, "Backslash" "\\";
    ISO_HASH = 0x32, "IsoHash";
    SEMICOLON = 0x33, "Semicolon" ";";
    APOSTROPHE = 0x34, "Apostrophe" "Quote" "'";
    GRAVE = 0x35, "Grave" "Backquote" "`";
    COMMA = 0x36, "Comma" ",";
    PERIOD = 0x37, "Period" ".";
    SLASH = 0x38, "Slash" "/";
    CAPS_LOCK = 0x39, "CapsLock";
    F1 = 0x3a, "F1";
    F2 = 0x3b, "F2";
    F3 = 0x3c, "F3";
    F4 = 0x3d, "F4";
    F5 = 0x3e, "F5";
    F6 = 0x3f, "F6";
    F7 = 0x40, "F7";
    F8 = 0x41, "F8";
    F9 = 0x42, "F9";
    F10 = 0x43, "F10";
    F11 = 0x44, "F11";
    F12 = 0x45, "F12";
    PRINT_SCREEN = 0x46, "PrintScreen";
    SCROLL_LOCK = 0x47, "ScrollLock";
    PAUSE = 0x48, "Pause";
    INSERT = 0x49, "Insert" "Ins";
    HOME = 0x4a, "Home";
    PAGE_UP = 0x4b, "PageUp" "PgUp";
    DELETE = 0x4c, "Delete" "Del";
    END = 0x4d, "End";
    PAGE_DOWN = 0x4e, "PageDown" "PgDn";
    RIGHT = 0x4f, "Right" "ArrowRight";
    LEFT = 0x50, "Left" "ArrowLeft";
    DOWN = 0x51, "Down" "ArrowDown";
    UP = 0x52, "Up" "ArrowUp";
    NUM_LOCK = 0x53, "NumLock";
    NUMPAD_DIVIDE = 0x54, "NumpadDivide";
    NUMPAD_MULTIPLY = 0x55, "NumpadMultiply";
    NUMPAD_MINUS = 0x56, "NumpadMinus";
    NUMPAD_PLUS = 0x57, "NumpadPlus";
    NUMPAD_ENTER = 0x58, "NumpadEnter";
    NUMPAD_1 = 0x59, "Numpad1";
    NUMPAD_2 = 0x5a, "Numpad2";
    NUMPAD_3 = 0x5b, "Numpad3";
    NUMPAD_4 = 0x5c, "Numpad4";
    NUMPAD_5 = 0x5d, "Numpad5";
    NUMPAD_6 = 0x5e, "Numpad6";
    NUMPAD_7 = 0x5f, "Numpad7";
    NUMPAD_8 = 0x60, "Numpad8";
    NUMPAD_9 = 0x61, "Numpad9";
    NUMPAD_0 = 0x62, "Numpad0";
    NUMPAD_PERIOD = 0x63, "NumpadPeriod";
    ISO_BACKSLASH = 0x64, "IsoBackslash";
    CONTEXT_MENU = 0x65, "ContextMenu";
    POWER = 0x66, "Power";
    NUMPAD_EQUALS = 0x67, "NumpadEquals";
    F13 = 0x68, "F13";
    F14 = 0x69, "F14";
    F15 = 0x6a, "F15";
    F16 = 0x6b, "F16";
    F17 = 0x6c, "F17";
    F18 = 0x6d, "F18";
    F19 = 0x6e, "F19";
    F20 = 0x6f, "F20";
    F21 = 0x70, "F21";
    F22 = 0x71, "F22";
    F23 = 0x72, "F23";
    F24 = 0x73, "F24";
    EXECUTE = 0x74, "Execute";
    HELP = 0x75, "Help";
    PROPS = 0x76, "Props";
    SELECT = 0x77, "Select";
    STOP = 0x78, "Stop";
    AGAIN = 0x79, "Again";
    UNDO = 0x7a, "Undo";
    CUT = 0x7b, "Cut";
    COPY = 0x7c, "Copy";
    PASTE = 0x7d, "Paste";
    FIND = 0x7e, "Find";
    MUTE = 0x7f, "Mute";
    VOLUME_UP = 0x80, "VolumeUp";
    VOLUME_DOWN = 0x81, "VolumeDown";
    NUMPAD_COMMA = 0x85, "NumpadComma";
    RO = 0x87, "Ro";
    KANA = 0x88, "Kana";
    YEN = 0x89, "Yen";
    CONVERT = 0x8a, "Convert";
    NON_CONVERT = 0x8b, "NonConvert";
    HANGUL = 0x90, "Hangul";
    HANJA = 0x91, "Hanja";
    KATAKANA = 0x92, "Katakana";
    HIRAGANA = 0x93, "Hiragana";
    ZENKAKU_HANKAKU = 0x94, "ZenkakuHankaku";
    LEFT_CTRL = 0xe0, "LeftCtrl" "LeftControl";
    LEFT_SHIFT = 0xe1, "LeftShift";
    LEFT_ALT = 0xe2, "LeftAlt";
    LEFT_SUPER = 0xe3, "LeftSuper";
    RIGHT_CTRL = 0xe4, "RightCtrl" "RightControl";
    RIGHT_SHIFT = 0xe5, "RightShift";
    RIGHT_ALT = 0xe6, "RightAlt";
    RIGHT_SUPER = 0xe7, "RightSuper";

    // Either side, in the order of the sided keys above.
    CTRL = 0x1_0000, "Ctrl" "Control";
    SHIFT = 0x1_0001, "Shift";
    ALT = 0x1_0002, "Alt" "Option";
    SUPER = 0x1_0003, "Super" "Cmd" "Command" "Win" "Meta";

    // The right Alt key, on layouts where it selects characters.
    ALT_GR = 0x1_0004, "AltGr";

    // The mouse.
    MOUSE_LEFT = 0x2_0000, "MouseLeft";
    MOUSE_MIDDLE = 0x2_0001, "MouseMiddle";
    MOUSE_RIGHT = 0x2_0002, "MouseRight";
    MOUSE_BACK = 0x2_0003, "MouseBack";
    MOUSE_FORWARD = 0x2_0004, "MouseForward";

    // The wheel: pressed and released once for each notch.
    WHEEL_UP = 0x2_1000, "WheelUp";
    WHEEL_DOWN = 0x2_1001, "WheelDown";
    WHEEL_LEFT = 0x2_1002, "WheelLeft";
    WHEEL_RIGHT = 0x2_1003, "WheelRight";

    // A gamepad, by position, since makers disagree about the letters.
    PAD_SOUTH = 0x3_0000, "PadSouth";
    PAD_EAST = 0x3_0001, "PadEast";
    PAD_WEST = 0x3_0002, "PadWest";
    PAD_NORTH = 0x3_0003, "PadNorth";
    PAD_BACK = 0x3_0004, "PadBack" "PadSelect";
    PAD_GUIDE = 0x3_0005, "PadGuide";
    PAD_START = 0x3_0006, "PadStart";
    PAD_LEFT_STICK = 0x3_0007, "PadLeftStick";
    PAD_RIGHT_STICK = 0x3_0008, "PadRightStick";
    PAD_LEFT_SHOULDER = 0x3_0009, "PadLeftShoulder";
    PAD_RIGHT_SHOULDER = 0x3_000a, "PadRightShoulder";
    PAD_UP = 0x3_000b, "PadUp";
    PAD_DOWN = 0x3_000c, "PadDown";
    PAD_LEFT = 0x3_000d, "PadLeft";
    PAD_RIGHT = 0x3_000e, "PadRight";
    PAD_LEFT_TRIGGER = 0x3_000f, "PadLeftTrigger";
    PAD_RIGHT_TRIGGER = 0x3_0010, "PadRightTrigger";
    PAD_MISC = 0x3_0011, "PadMisc";
    PAD_TOUCHPAD = 0x3_0012, "PadTouchpad";
    PAD_PADDLE_1 = 0x3_0013, "PadPaddle1";
    PAD_PADDLE_2 = 0x3_0014, "PadPaddle2";
    PAD_PADDLE_3 = 0x3_0015, "PadPaddle3";
    PAD_PADDLE_4 = 0x3_0016, "PadPaddle4";

    // A stick that leans one way. On a diagonal, two are down.
    LEFT_STICK_UP = 0x3_1000, "LeftStickUp";
    LEFT_STICK_DOWN = 0x3_1001, "LeftStickDown";
    LEFT_STICK_LEFT = 0x3_1002, "LeftStickLeft";
    LEFT_STICK_RIGHT = 0x3_1003, "LeftStickRight";
    RIGHT_STICK_UP = 0x3_1004, "RightStickUp";
    RIGHT_STICK_DOWN = 0x3_1005, "RightStickDown";
    RIGHT_STICK_LEFT = 0x3_1006, "RightStickLeft";
    RIGHT_STICK_RIGHT = 0x3_1007, "RightStickRight";

    // The eight directions of an axis, of which at most one is down.
    DIR_RIGHT = 0x4_0000, "DirRight";
    DIR_DOWN_RIGHT = 0x4_0001, "DirDownRight";
    DIR_DOWN = 0x4_0002, "DirDown";
    DIR_DOWN_LEFT = 0x4_0003, "DirDownLeft";
    DIR_LEFT = 0x4_0004, "DirLeft";
    DIR_UP_LEFT = 0x4_0005, "DirUpLeft";
    DIR_UP = 0x4_0006, "DirUp";
    DIR_UP_RIGHT = 0x4_0007, "DirUpRight";
}
