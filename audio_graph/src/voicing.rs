use std::fmt;

use crate::{Error, Result};

/// How an instrument shares its voices among notes. A plain number stands for `Voicing::Poly`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Voicing {
    /// Up to this many notes at once. One more takes the voice of the oldest released note, or else of the oldest
    /// held one, which fades out in 5 ms.
    Poly(usize),
    /// One note at a time, each with a fresh start. Letting go of a note returns to the one held before it.
    Mono,
    /// Like `Mono`, but a note that overlaps the one before only changes the pitch.
    Legato,
}

impl Voicing {
    /// The most voices that one instrument can have.
    pub const LIMIT: usize = 4096;

    pub(crate) fn voices(self) -> usize {
        if let Self::Poly(voices) = self { voices } else { 1 }
    }

    pub(crate) fn check(self) -> Result<Self> {
        match self.voices() {
            1..=Self::LIMIT => Ok(self),
            voices => {
                Err(Error::Invalid(format!("an instrument has 1 to {} voices, not {voices}", Self::LIMIT)))
            }
        }
    }

    pub(crate) fn code(self) -> u64 {
        match self {
            Self::Poly(voices) => voices as u64,
            Self::Mono => u64::MAX,
            Self::Legato => u64::MAX - 1,
        }
    }
}

impl From<usize> for Voicing {
    fn from(voices: usize) -> Self {
        Self::Poly(voices)
    }
}

impl fmt::Display for Voicing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Poly(voices) => write!(f, "x{voices}"),
            Self::Mono => f.write_str("mono"),
            Self::Legato => f.write_str("legato"),
        }
    }
}
