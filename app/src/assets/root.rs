use std::env;
use std::path::{Path, PathBuf};

use super::Assets;
use crate::files::Files;

impl Assets {
    /// Finds a game's folder, such as `assets`, wherever the game was started from.
    ///
    /// It looks beside the executable, in the `Resources` of a macOS bundle, in the package's folder under `cargo run`
    /// and `cargo test`, and in the working directory. If none has it, it is expected in the package, or else the first.
    pub fn find_folder(name: impl AsRef<Path>) -> Files {
        let package = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
        let beside = env::current_exe().ok().and_then(|program| Some(program.parent()?.to_owned()));
        let bundle = beside.as_ref().filter(|folder| folder.ends_with("Contents/MacOS"));
        let bundle = bundle.map(|folder| folder.with_file_name("Resources"));
        let expected = package.as_ref().map(|package| package.join(&name));
        let places = [beside, bundle, package, env::current_dir().ok()];
        let folders: Vec<_> = places.into_iter().flatten().map(|place| place.join(&name)).collect();
        let found = folders.iter().find(|folder| folder.is_dir()).or(expected.as_ref()).or(folders.first());
        Files::folder(found.map_or(name.as_ref(), PathBuf::as_path))
    }
}
