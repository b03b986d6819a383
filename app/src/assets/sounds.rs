//! Loaders and placeholders for what is heard.

use super::{AssetFile, Load, Placeholder};
use crate::audio::{self, MidiFile, Patch, Sound};
use crate::{Error, Result};

/// A loader for a long sound, which is [decoded as it plays](Sound::stream).
pub fn streamed(file: &AssetFile) -> Result<Sound> {
    Sound::stream(file.files(), file.path()).map_err(keep_place)
}

/// A sound file, or a patch file if the name ends in `.toml`.
impl Load for Sound {
    const EXTENSIONS: &[&str] = &["wav", "aif", "aiff", "flac", "ogg", "mp3", "toml"];

    fn load(file: &AssetFile) -> Result<Self> {
        let (files, path) = (file.files(), file.path());
        let sound = if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            Patch::load(files, path).and_then(Self::from_patch)
        } else {
            Self::load(files, path)
        };
        let sound = sound.map_err(keep_place)?;
        sound.warnings().iter().for_each(|warning| crate::logs::warn!("{warning}"));
        Ok(sound)
    }
}

/// One sample of silence.
impl Placeholder for Sound {
    fn loading() -> Self {
        Self::from_samples(&[0.0], 1, 48_000).expect("one sample at a common rate is a sound")
    }
}

impl Load for MidiFile {
    const EXTENSIONS: &[&str] = &["mid", "midi"];

    fn load(file: &AssetFile) -> Result<Self> {
        Self::load(file.files(), file.path()).map_err(keep_place)
    }
}

fn keep_place(error: audio::Error) -> Error {
    match error {
        audio::Error::File(error) => error.into(),
        audio::Error::Graph(error) => error.into(),
        other => other.into(),
    }
}
