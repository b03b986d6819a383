use std::path::PathBuf;

use etcetera::BaseStrategy;
use etcetera::base_strategy::choose_native_strategy;

use super::Config;
use crate::files::{self, SaveSlots};
use crate::{Error, Result};

impl Config {
    /// The folder with this game's name in the platform's place for settings. It is not made.
    ///
    /// That place is `$XDG_CONFIG_HOME` or `~/.config`, `%APPDATA%` on Windows, and `~/Library/Application Support`
    /// on macOS. A character that some system forbids in a name becomes `_`.
    pub fn folder_for(game: &str) -> Result<PathBuf> {
        // On macOS, `Preferences` is for the system's own property lists.
        folder(game, cfg!(target_os = "macos"))
    }

    /// The slots in the folder `saves`, under this game's name in the platform's place for data.
    ///
    /// That place is `$XDG_DATA_HOME` or `~/.local/share`, and on Windows and macOS the same as [for settings](Self::folder_for).
    pub fn saves_for(game: &str) -> SaveSlots {
        match folder(game, true) {
            Ok(folder) => SaveSlots::in_folder(folder.join("saves")),
            Err(error) => SaveSlots::unavailable(files::Error::new(error.to_string())),
        }
    }
}

fn folder(game: &str, is_for_data: bool) -> Result<PathBuf> {
    let name = game.replace(|c: char| c.is_control() || r#"<>:"/\|?*"#.contains(c), "_");
    let name = name.trim_matches(['.', ' ']);
    if name.is_empty() {
        return Err(Error::Invalid(format!(
            "`{game}` cannot name a folder for its config and saves; give the game a name"
        )));
    }
    let places = choose_native_strategy()
        .map_err(|error| Error::Invalid(format!("there is no folder for the config and saves: {error}")))?;
    Ok(if is_for_data { places.data_dir() } else { places.config_dir() }.join(name))
}
