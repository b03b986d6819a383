//! The seventeen keys: their buttons, notes, places and colours.

use patchlight::prelude::*;

use crate::show::VIEW;

/// From middle C up, by semitones. Each is the name of a button.
const BUTTONS: [&str; 17] =
    ["A", "W", "S", "E", "D", "F", "T", "G", "Y", "H", "U", "J", "K", "O", "L", "P", ";"];

/// Where the middle of each key of an octave is, in widths of a white key.
const PLACES: [f32; 12] = [0.5, 0.95, 1.5, 2.05, 2.5, 3.5, 3.92, 4.5, 5.0, 5.5, 6.08, 6.5];

/// From the lowest key to the highest.
const PALETTE: [u32; 6] = [0xff9a2e, 0xff5a4f, 0xff3fa4, 0x9a5cff, 0x3d9bff, 0x2ff0d0];

pub const WHITE_WIDTH: f32 = 92.0;
pub const WIDTH: f32 = 10.0 * WHITE_WIDTH;
pub const LEFT: f32 = (VIEW.x - WIDTH) / 2.0;
pub const TOP: f32 = 566.0;

/// A key, by its semitones above middle C. It is also the action that plays it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(usize);

impl Key {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..BUTTONS.len()).map(Self)
    }

    pub fn button(self) -> &'static str {
        BUTTONS[self.0]
    }

    pub fn note(self) -> Note {
        Note::C4.transposed(self.0 as i32)
    }

    pub fn is_black(self) -> bool {
        matches!(self.0 % 12, 1 | 3 | 6 | 8 | 10)
    }

    /// The middle of its top edge, where its light comes out.
    pub fn mouth(self) -> Vec2 {
        vec2(LEFT + WHITE_WIDTH * (7.0 * (self.0 / 12) as f32 + PLACES[self.0 % 12]), TOP)
    }

    pub fn color(self) -> Color {
        color_at(self.mouth().x)
    }
}

/// The palette, spread over the keyboard.
pub fn color_at(x: f32) -> Color {
    let share = ((x - LEFT - WHITE_WIDTH / 2.0) / (WIDTH - WHITE_WIDTH)).clamp(0.0, 0.999);
    let place = share * (PALETTE.len() - 1) as f32;
    Color::hex(PALETTE[place as usize]).mix(Color::hex(PALETTE[place as usize + 1]), place.fract())
}
