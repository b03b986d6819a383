//! The config, always in a temporary folder.

#![cfg(test)]

mod game;
mod reading;
mod saving;

use std::fs;
use std::path::PathBuf;

use patchlight::Config;
use tempfile::TempDir;

struct Home(TempDir);

impl Home {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn with(content: impl AsRef<[u8]>) -> Self {
        let home = Self::new();
        fs::create_dir(home.path().parent().unwrap()).unwrap();
        fs::write(home.path(), content).unwrap();
        home
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("orbit/config.toml")
    }

    /// Over the defaults of a game that wants a window of 640 by 360.
    fn load(&self) -> Config {
        let mut defaults = Config::new();
        defaults.window.size = [640, 360];
        defaults.load(self.path())
    }

    fn text(&self) -> String {
        fs::read_to_string(self.path()).unwrap()
    }

    /// The problem, without the file's name.
    fn problem(&self, config: &Config) -> String {
        let problem = config.problem().expect("there is a problem").to_string();
        problem.strip_prefix(&format!("{}:", self.path().display())).expect("it names the file").into()
    }
}
