use crate::{Button, Chord, Result};

/// A [`Chord`], the text of one, or a single [`Button`].
pub trait IntoChord {
    /// The chord, or what is wrong with its text.
    fn into_chord(self) -> Result<Chord>;
}

impl IntoChord for Chord {
    fn into_chord(self) -> Result<Chord> {
        Ok(self)
    }
}

impl IntoChord for Button {
    fn into_chord(self) -> Result<Chord> {
        Ok(self.into())
    }
}

impl IntoChord for &str {
    fn into_chord(self) -> Result<Chord> {
        self.parse()
    }
}

impl IntoChord for String {
    fn into_chord(self) -> Result<Chord> {
        self.parse()
    }
}

impl<T: IntoChord + Clone> IntoChord for &T {
    fn into_chord(self) -> Result<Chord> {
        self.clone().into_chord()
    }
}
