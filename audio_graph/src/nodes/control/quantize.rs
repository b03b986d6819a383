use std::borrow::Cow;

use patchlight_files::Value;

use crate::dsp::precompiled;
use crate::replica::portable;
use crate::{
    Error, Inlet, Key, KeyKind, LaneContext, LaneMath, LaneNode, Lanes, Listing, Mask, NodeKeys, NodeTypes,
    Note, Result, Signal, Spec,
};

const DEGREE_LIMIT: usize = 64;

/// The notes of a scale, which are the same in every octave.
#[derive(Clone, Debug, PartialEq)]
pub struct Scale(
    /// Semitones above the root: at least one, rising, and within an octave.
    Cow<'static, [f32]>,
);

macro_rules! scales {
    ($($constant:ident $name:literal: $($semitones:literal)*;)*) => {
        impl Scale {
            $(
                #[doc = concat!("`", $name, "`: the semitones", $(" ", $semitones,)* ".")]
                pub const $constant: Self = Self(Cow::Borrowed(&[$($semitones as f32),*]));
            )*
        }

        const NAMED: &[(&str, &[f32])] = &[$(($name, &[$($semitones as f32),*])),*];
    };
}

scales! {
    MAJOR "major": 0 2 4 5 7 9 11;
    MINOR "minor": 0 2 3 5 7 8 10;
    HARMONIC_MINOR "harmonic_minor": 0 2 3 5 7 8 11;
    DORIAN "dorian": 0 2 3 5 7 9 10;
    PHRYGIAN "phrygian": 0 1 3 5 7 8 10;
    LYDIAN "lydian": 0 2 4 6 7 9 11;
    MIXOLYDIAN "mixolydian": 0 2 4 5 7 9 10;
    PENTATONIC "pentatonic": 0 2 4 7 9;
    MINOR_PENTATONIC "minor_pentatonic": 0 3 5 7 10;
    BLUES "blues": 0 3 5 6 7 10;
    WHOLE_TONE "whole_tone": 0 2 4 6 8 10;
    CHROMATIC "chromatic": 0 1 2 3 4 5 6 7 8 9 10 11;
}

impl Scale {
    /// A scale of 1 to 64 notes, in semitones above the root. They may be fractions, and in any order or octave.
    pub fn new(semitones: &[f32]) -> Result<Self> {
        if !(1..=DEGREE_LIMIT).contains(&semitones.len()) {
            return Err(Error::Invalid(format!(
                "a scale has 1 to {DEGREE_LIMIT} notes, not {}",
                semitones.len()
            )));
        }
        if let Some(wrong) = semitones.iter().find(|semitones| !semitones.is_finite()) {
            return Err(Error::Invalid(format!("{wrong} cannot be a note of a scale")));
        }
        let mut degrees: Vec<f32> = semitones.iter().map(|semitones| semitones.rem_euclid(12.0)).collect();
        degrees.sort_by(f32::total_cmp);
        Ok(Self(degrees.into()))
    }

    fn read(value: &Value) -> patchlight_files::Result<Self> {
        if value.is_text() {
            return Ok(Self(value.choice(NAMED)?.into()));
        }
        let numbers = value.items().iter().map(|item| Ok(item.number()? as f32));
        Self::new(&numbers.collect::<patchlight_files::Result<Vec<_>>>()?)
            .map_err(|error| value.error(error.to_string()))
    }
}

/// `quantize`: the note of a scale that is nearest in pitch to its input. Both are in Hz.
#[derive(Clone, Debug)]
pub struct Quantize {
    /// The frequency of the scale's first note, in some octave.
    first: f32,
    /// In octaves above that, for each later note up to the octave: where it becomes the nearest, and where it is.
    degrees: Vec<(f32, f32)>,
}

impl Quantize {
    /// The root's octave makes no difference.
    pub fn new(scale: &Scale, root: Note) -> Self {
        let octaves: Vec<f32> =
            scale.0.iter().map(|degree| (degree - scale.0[0]) / 12.0).chain([1.0]).collect();
        let degrees = octaves.windows(2).map(|pair| (pair[0].midpoint(pair[1]), pair[1])).collect();
        Self { first: Note::new(60 + root.number() % 12).hz() * (scale.0[0] / 12.0).exp2(), degrees }
    }

    fn read(settings: &mut NodeKeys<'_>) -> patchlight_files::Result<Self> {
        let scale = Scale::read(settings.value("scale")?)?;
        let value = settings.value("root")?;
        let name = value.text()?;
        let root = name.parse().or_else(|error: Error| format!("{name}4").parse().map_err(|_| error));
        Ok(Self::new(&scale, root.map_err(|error| value.error(error.to_string()))?))
    }
}

portable!(Quantize { first, degrees });

impl LaneNode<1> for Quantize {
    precompiled!();

    const INLETS: [Inlet; 1] = [Inlet::sound("input").in_units("Hz")];
    type Coefficients<L: Lanes> = ();
    type State<L: Lanes> = ();

    fn spec(&self, _rate: f32) -> Spec {
        let degrees: Vec<u32> = self.degrees.iter().map(|degree| degree.1.to_bits()).collect();
        Spec::new("quantize").settings((self.first.to_bits(), degrees))
    }

    #[inline(always)]
    fn prepare<L: Lanes>(&self, _: [L; 1], _: &LaneContext<L>) {}

    #[inline(always)]
    fn tick<L: Lanes>(&self, [input]: [L; 1], _: &(), _: &mut ()) -> L {
        let octaves = (input.clamp(1e-3, 1e9) / self.first).log2();
        let (whole, mut nearest) = (octaves.floor(), L::from(0.0));
        for &(from, degree) in &self.degrees {
            nearest = (octaves - whole).lt(from).select(nearest, degree);
        }
        (whole + nearest).exp2() * self.first
    }
}

pub(super) fn register(types: &mut NodeTypes) {
    let scale = KeyKind::choice(NAMED).or(KeyKind::list(KeyKind::NUMBER, 1..=DEGREE_LIMIT));
    let description =
        Listing::of(Quantize::new(&Scale::MAJOR, Note::C4), "the nearest note of a scale, in Hz")
            .key(Key::new("scale", scale, "by name, or as semitones above the root").default("major"))
            .key(Key::new("root", KeyKind::Text, "the scale's root, such as \"F#\"").default("C"));
    types.add(description, Quantize::read);
}

impl Signal<'_> {
    /// Moves this frequency to the nearest note of a scale.
    #[must_use]
    pub fn quantize(self, scale: &Scale, root: Note) -> Self {
        self.through(Quantize::new(scale, root))
    }
}
