use std::path::Path;

use patchlight_files::{Error, Files, Result};
use patchlight_render::{Frame, NodeTypes};

/// What a Patchlight file says that it is.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Audio,
    Render,
    Input,
    /// A file of the game kit, with what to call it.
    World(&'static str),
}

impl Kind {
    pub fn of(path: &Path) -> Result<Self> {
        let kinds = [
            ("audio", Self::Audio),
            ("render", Self::Render),
            ("input", Self::Input),
            ("prefab", Self::World("a prefab")),
            ("scene", Self::World("a scene")),
            ("table", Self::World("a table")),
            ("save", Self::World("a save")),
        ];
        match path.extension().map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
            Some("tmx") => Ok(Self::World("a map")),
            Some("lua") => Ok(Self::World("a script")),
            Some("tmj" | "tsx" | "tsj" | "tx") => {
                Err(Error::in_file(path, "of Tiled's files, give a map that is saved as .tmx"))
            }
            _ => Files::new().read_toml(path).map_err(with_advice)?.require("kind")?.choice(&kinds),
        }
    }
}

/// An error about a whole file that is there is most likely about its format.
fn with_advice(error: Error) -> Error {
    match error.path().filter(|path| error.location().is_none() && path.is_file()) {
        Some(path) => {
            let advice =
                "this command takes Patchlight's own TOML files, which name the others, and .tmx and .lua";
            Error::in_file(path, format!("{}\n  {advice}", error.message()))
        }
        None => error,
    }
}

/// A frame file, which may use the node types of every crate.
pub fn load_frame(files: &Files, path: &Path) -> patchlight_render::Result<Frame> {
    Frame::load_with(files, path, &frame_types())
}

pub fn frame_types() -> NodeTypes {
    patchlight_world::node_types().and(patchlight::show::node_types())
}
