use std::fmt;

/// A result whose error is about sound.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a patch, a command or a device was refused. The sound that was playing goes on as it was.
#[derive(Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The nodes do not fit together.
    #[error(transparent)]
    Graph(#[from] patchlight_graph::Error),
    /// A file cannot be read or written, or says something wrong.
    #[error(transparent)]
    File(#[from] patchlight_files::Error),
    /// A name is unknown, a number is out of range, or a node is used where it cannot be.
    #[error("{0}")]
    Invalid(String),
    /// No sound device could be opened.
    #[error("cannot open a sound device: {0}")]
    Device(String),
    /// MIDI ports could not be listed, or one could not be opened.
    #[error("cannot open a MIDI port: {0}")]
    MidiPort(String),
    /// The audio thread has too many commands or edits waiting. Try again when it has caught up.
    #[error("the audio engine has too many commands or edits waiting")]
    Full,
}

/// The same as `Display`, because this is what `?` in `main` shows.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
