use std::path::PathBuf;

use super::Config;
use crate::files::{self, SaveSlots};
use crate::{Error, Result, platform};

impl Config {
    /// The folder with this game's name in the platform's place for settings. It is not made.
    ///
    /// That place is `$XDG_CONFIG_HOME` or `~/.config`, `%APPDATA%` on Windows, and `~/Library/Application Support`
    /// on macOS. A browser keeps it in the page's storage. A character that some system forbids in a name becomes `_`.
    pub fn folder_for(game: &str) -> Result<PathBuf> {
        folder(game, false)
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
    Ok(platform::home_of_games(is_for_data)?.join(name))
}
