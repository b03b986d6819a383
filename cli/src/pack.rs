//! `pack`.

mod archive;
mod cargo;
mod desktop;
mod macos;
mod replacing;
mod web;
mod windows;

use std::env::consts::{ARCH, OS};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use patchlight_files::Files;

use self::archive::Archive;
use self::cargo::{Built, Package};
use crate::arguments::{Game, Pack, Target};
use crate::failure::{Failure, Outcome, at};

const NOTICES: &str = "LICENSES.txt";

/// What a platform has put into a pack's folder.
struct Contents {
    archive: Archive,
    /// The files at the top that were built, and are no loss when the next pack replaces them.
    built: Vec<PathBuf>,
}

#[derive(Clone, Copy)]
enum Platform {
    Web,
    Windows,
    MacOs,
    /// Linux and its like.
    Unix,
}

impl Platform {
    fn of(target: Option<Target>) -> Self {
        match (target, OS) {
            (Some(Target::Web), _) => Self::Web,
            (Some(Target::Windows), _) | (None, "windows") => Self::Windows,
            (None, "macos") => Self::MacOs,
            (None, _) => Self::Unix,
        }
    }

    /// As the end of a pack's name.
    fn name(self) -> String {
        match self {
            Self::Web => "web".into(),
            Self::Windows if OS != "windows" => "windows-x86_64".into(),
            _ => format!("{OS}-{ARCH}"),
        }
    }
}

pub fn pack(arguments: &Pack) -> Outcome<String> {
    let package = Package::find(&arguments.game)?;
    let platform = Platform::of(arguments.target);
    let name = format!("{}-{}-{}", package.program, package.version, platform.name());
    let output = arguments.output.clone().unwrap_or_else(|| package.root.join("dist"));
    let existing = std::path::absolute(&output)?.ancestors().find_map(|above| fs::canonicalize(above).ok());
    let assets = fs::canonicalize(package.root.join("assets")).ok();
    if existing.zip(assets).is_some_and(|(output, assets)| output.starts_with(assets)) {
        return Err(Failure::Usage("the output cannot be among the assets".into()));
    }
    if arguments.target != Some(Target::Web) && !arguments.game.arguments.is_empty() {
        return Err(Failure::Usage("only a pack for the web has arguments built in".into()));
    }
    let built = match platform {
        Platform::Web => web::build(&package)?,
        Platform::Windows => windows::build(&package, arguments.console)?,
        Platform::MacOs | Platform::Unix => desktop::build(&package)?,
    };

    // The new pack is complete before the old one is touched. The name is fixed, so that a killed pack's is found.
    let staging = format!(".{name}.packing");
    fs::remove_dir_all(output.join(&staging)).ok();
    fs::create_dir_all(&output).map_err(at(&output))?;
    let staging =
        tempfile::Builder::new().prefix(&staging).rand_bytes(0).tempdir_in(&output).map_err(at(&output))?;
    let (new, folder) = (staging.path().join(&name), output.join(&name));
    fs::create_dir(&new).and_then(|()| fs::write(new.join(NOTICES), &built.notices)).map_err(at(&new))?;
    let contents = match platform {
        Platform::Unix => desktop::fill(&new, &package, &built, Archive::Tar)?,
        Platform::Windows => desktop::fill(&new, &package, &built, Archive::Zip)?,
        Platform::MacOs => macos::fill(&new, &package, &built)?,
        Platform::Web => web::fill(&new, &package, &built, &arguments.game.arguments)?,
    };
    let built = Vec::from_iter(contents.built.iter().map(|it| it.as_os_str()).chain([OsStr::new(NOTICES)]));
    replacing::replace(&folder, &new, &built)?;
    let archive = contents.archive.write(&folder)?;
    Ok(format!("{}\n{}\n", folder.display(), archive.display()))
}

/// Builds a game for the web, and gives the folder that has its page, among cargo's own output.
pub fn page(game: &Game) -> Outcome<PathBuf> {
    let package = Package::find(game)?;
    let built = web::build(&package)?;
    let folder = package.target_folder.join("patchlight/served").join(&package.program);
    fs::remove_dir_all(&folder).ok();
    fs::create_dir_all(&folder).map_err(at(&folder))?;
    web::fill(&folder, &package, &built, &game.arguments)?;
    Ok(folder)
}

/// Makes the folder `to` a copy of the package's assets, if it has any.
fn copy_assets(package: &Package, to: &Path) -> Outcome {
    let assets = package.root.join("assets");
    if assets.is_dir() { copy(&Files::folder(&assets), Path::new(""), to, &mut Vec::new()) } else { Ok(()) }
}

/// Leaves out hidden files. A link is followed as the game would follow it: only if it stays among the assets.
///
/// `above` holds the folders that are being copied, which a link may lead back to.
fn copy(assets: &Files, path: &Path, to: &Path, above: &mut Vec<PathBuf>) -> Outcome {
    let from = assets.on_disk(path)?;
    if !from.is_dir() {
        // This refuses a pipe, which copying would wait on.
        assets.open(path)?;
        return fs::copy(&from, to).map(drop).map_err(at(&from));
    }
    if above.contains(&assets.identify(path)) {
        return Err(Failure::Input(format!("{} is a link to a folder that it is in", from.display())));
    }
    above.push(assets.identify(path));
    fs::create_dir(to).map_err(at(to))?;
    for entry in fs::read_dir(&from).map_err(at(&from))? {
        let name = entry.map_err(at(&from))?.file_name();
        if !name.as_encoded_bytes().starts_with(b".") {
            copy(assets, &path.join(&name), &to.join(&name), above)?;
        }
    }
    above.pop();
    Ok(())
}
