//! Notes, intervals, decibels and beats.

use std::fmt;
use std::str::FromStr;

use crate::Error;

/// A key of the equal-tempered scale, by its MIDI number. As an input it is its frequency.
///
/// ```
/// # use patchlight_audio::Note;
/// assert_eq!("Bb3".parse::<Note>()?, Note::A4.transposed(-11));
/// assert_eq!(Note::A4.transposed(12).hz(), 880.0);
/// # Ok::<(), patchlight_audio::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Note(u8);

macro_rules! octave {
    ($c:literal: $($name:ident)*) => { octave!(@ $c, $($name)*; 0 2 4 5 7 9 11); };
    (@ $c:literal, $($name:ident)*; $($step:literal)*) => {$(
        #[doc = concat!("The note ", stringify!($name), ".")]
        pub const $name: Self = Self($c + $step);
    )*};
}

impl Note {
    octave!(24: C1 D1 E1 F1 G1 A1 B1);
    octave!(36: C2 D2 E2 F2 G2 A2 B2);
    octave!(48: C3 D3 E3 F3 G3 A3 B3);
    octave!(60: C4 D4 E4 F4 G4 A4 B4);
    octave!(72: C5 D5 E5 F5 G5 A5 B5);
    octave!(84: C6 D6 E6 F6 G6 A6 B6);
    octave!(96: C7 D7 E7 F7 G7 A7 B7);

    const NAMES: [&str; 12] = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];

    /// The note with this MIDI number, where 69 is 440 Hz. Numbers above 127 are held there.
    pub const fn new(number: u8) -> Self {
        Self(if number > 127 { 127 } else { number })
    }

    /// The MIDI number.
    pub const fn number(self) -> u8 {
        self.0
    }

    /// The frequency.
    pub fn hz(self) -> f32 {
        (440.0 * ((f64::from(self.0) - 69.0) / 12.0).exp2()) as f32
    }

    /// The note this many semitones higher, held within the MIDI range.
    #[must_use]
    pub fn transposed(self, semitones: i32) -> Self {
        Self(semitones.saturating_add(self.0.into()).clamp(0, 127) as u8)
    }
}

/// Reads names such as `A4`, `c#3` and `Bb-1`.
impl FromStr for Note {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let number = || {
            let (letter, rest) = name.split_at_checked(1)?;
            let step = Self::NAMES.iter().position(|known| known.eq_ignore_ascii_case(letter))? as i32;
            let (accidental, octave) = match rest.split_at_checked(1)? {
                ("#", octave) => (1, octave),
                ("b" | "B", octave) => (-1, octave),
                _ => (0, rest),
            };
            u8::try_from(12 * (i32::from(octave.parse::<i8>().ok()?) + 1) + step + accidental).ok()
        };
        let error =
            || Error::Invalid(format!("`{name}` is not a note from C-1 to G9, such as `A4`, `C#3` or `Bb2`"));
        number().filter(|&number| number <= 127).map(Self).ok_or_else(error)
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", Self::NAMES[usize::from(self.0 % 12)], i32::from(self.0 / 12) - 1)
    }
}

/// A level in decibels. As an input it is the linear gain: `signal * Db(-6.0)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Db(pub f32);

impl Db {
    /// The level of a linear gain.
    pub fn from_gain(gain: f32) -> Self {
        Self(20.0 * gain.abs().log10())
    }

    /// The linear gain.
    pub fn gain(self) -> f32 {
        10.0_f32.powf(self.0 / 20.0)
    }
}

/// An interval. As an input it is the ratio of two frequencies: `voice.pitch() * Semitones(7.0)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Semitones(pub f32);

impl Semitones {
    /// What it multiplies a frequency or a speed by.
    pub fn ratio(self) -> f32 {
        (self.0 / 12.0).exp2()
    }
}

/// A plain number, or the one that a [`Db`], [`Semitones`] or [`Note`] stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Amount(pub(crate) f32);

impl Amount {
    /// The number.
    pub fn get(self) -> f32 {
        self.0
    }
}

macro_rules! amounts {
    ($($from:ty: $number:expr;)*) => {$(
        impl From<$from> for Amount {
            fn from(value: $from) -> Self {
                Self($number(value))
            }
        }
    )*};
}

amounts! {
    f32: |number| number;
    f64: |number| number as f32;
    i32: |number| number as f32;
    Db: Db::gain;
    Semitones: Semitones::ratio;
    Note: Note::hz;
}

/// A length in beats. As an input it is in seconds, and follows the tempo.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Beats(pub f32);
