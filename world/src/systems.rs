//! All that is built on the core: 2D places and looks, physics, maps, animation, behaviours and scripts.

pub(crate) mod actions;
pub(crate) mod animation;
pub(crate) mod behaviour;
pub(crate) mod camera;
pub(crate) mod cue;
#[cfg(feature = "draw")]
pub(crate) mod draw;
pub(crate) mod look;
pub(crate) mod machine;
#[cfg(feature = "maps")]
pub(crate) mod map;
#[cfg(feature = "physics")]
pub(crate) mod physics;
pub(crate) mod scope;
#[cfg(feature = "lua")]
pub(crate) mod script;
pub(crate) mod transform;

use std::path::Path;

use patchlight_files::Files;

use crate::check::Unregistered;
use crate::{Error, FilePath, Result, World};

/// What each cargo feature brings: components, and files by their extensions.
const FEATURES: [(&str, bool, &[&str]); 3] = [
    ("physics", cfg!(feature = "physics"), &["body", "character", "physics"]),
    ("maps", cfg!(feature = "maps"), &["map", "object", ".tmx"]),
    ("lua", cfg!(feature = "lua"), &["script", ".lua"]),
];

impl World {
    /// An empty world with the built-in systems, that reads its prefabs, maps, scripts and pictures from `files`.
    pub fn new(files: &Files) -> Self {
        let mut world = Self::bare(files);
        install(&mut world).expect("the built-in systems and components have good names");
        world
    }
}

/// Their order is that of their hooks.
fn install(world: &mut World) -> Result<()> {
    for (feature, _, names) in FEATURES.iter().filter(|(_, is_on, _)| !is_on) {
        world.registry.left_out.extend(names.iter().map(|name| (*name, *feature)));
    }
    world.add_system::<transform::Transforms>()?;
    world.add_system::<actions::Actions>()?;
    world.add_system::<cue::Cues>()?;
    look::register(world)?;
    #[cfg(feature = "draw")]
    world.add_system::<draw::Art>()?;
    #[cfg(feature = "physics")]
    world.add_system::<physics::Simulation>()?;
    #[cfg(feature = "maps")]
    world.add_system::<map::Maps>()?;
    world.add_system::<machine::Machines>()?;
    world.add_system::<animation::Tracking>()?;
    world.add_system::<animation::Clips>()?;
    world.add_system::<behaviour::Behaviours>()?;
    #[cfg(feature = "lua")]
    world.add_system::<script::Scripts>()?;
    world.add_system::<camera::Cameras>()
}

/// As [`World::check`], for a tool that does not know the game. A component that is not built in passes for one of the
/// game's, and gets a warning only if its name is nearly that of a built-in one.
pub fn check(files: &Files, path: impl AsRef<Path>) -> Result<Vec<Error>> {
    World::new(files).check_with(&FilePath::of(path), Unregistered::Any)
}

/// The same for a tool that knows which names the game may have registered. Any other gets a warning.
pub fn check_with(
    files: &Files,
    path: impl AsRef<Path>,
    components: impl IntoIterator<Item: AsRef<str>>,
) -> Result<Vec<Error>> {
    let names = components.into_iter().map(|name| name.as_ref().to_ascii_lowercase());
    World::new(files).check_with(&FilePath::of(path), Unregistered::Only(names.collect()))
}
