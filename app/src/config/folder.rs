use std::path::PathBuf;

use etcetera::BaseStrategy;
use etcetera::base_strategy::choose_native_strategy;

use super::Config;
use crate::{Error, Result};

impl Config {
    /// The folder with this game's name in the platform's place for settings. It is not made.
    ///
    /// That place is `$XDG_CONFIG_HOME` or `~/.config`, `%APPDATA%` on Windows, and `~/Library/Application Support`
    /// on macOS. A character that some system forbids in a name becomes `_`.
    pub fn folder_for(game: &str) -> Result<PathBuf> {
        let name = game.replace(|c: char| c.is_control() || r#"<>:"/\|?*"#.contains(c), "_");
        let name = name.trim_matches(['.', ' ']);
        if name.is_empty() {
            return Err(Error::Invalid(format!(
                "`{game}` cannot name a config folder; give the game a name"
            )));
        }
        let places = choose_native_strategy()
            .map_err(|error| Error::Invalid(format!("there is no folder for the config: {error}")))?;
        // On macOS, `Preferences` is for the system's own property lists.
        Ok(if cfg!(target_os = "macos") { places.data_dir() } else { places.config_dir() }.join(name))
    }
}
