//! An application bundle, which the Finder shows as one file.

use std::env::consts::OS;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::cargo::output;
use super::{Archive, Built, Contents, NOTICES, Package, copy_assets};
use crate::failure::{Outcome, at};

/// Where a bundle has its program.
pub(super) const PROGRAMS: &str = "Contents/MacOS";

pub(super) fn fill(folder: &Path, package: &Package, built: &Built) -> Outcome<Contents> {
    let name = PathBuf::from(format!("{}.app", package.program));
    let (bundle, program) = (folder.join(&name), name.join(PROGRAMS).join(&package.program));
    let resources = bundle.join("Contents/Resources");
    fs::create_dir_all(bundle.join(PROGRAMS))
        .and_then(|()| fs::create_dir(&resources))
        .and_then(|()| fs::write(bundle.join("Contents/Info.plist"), property_list(package)))
        // Players move the bundle alone.
        .and_then(|()| fs::write(resources.join(NOTICES), &built.notices))
        .map_err(at(&bundle))?;
    fs::copy(&built.executable, folder.join(&program)).map_err(at(&built.executable))?;
    copy_assets(package, &resources.join("assets"))?;
    // The linker's signature covers the program alone, and macOS calls a bundle with only that damaged.
    if OS == "macos"
        && output(Command::new("codesign").args(["--force", "--sign", "-"]).arg(&bundle)).is_err()
    {
        eprintln!("warning: the bundle could not be signed, so other Macs may refuse it");
    }
    Ok(Contents { archive: Archive::Zip, built: vec![program] })
}

/// Cargo allows nothing in a name or a version that XML would need escaped.
fn property_list(package: &Package) -> String {
    // An identifier has only letters, digits, hyphens and dots, and a version only numbers and dots.
    let identifier = package.program.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
    let version = package.version.split(['-', '+']).next().unwrap_or_default();
    include_str!("macos/Info.plist")
        .replace("%name%", &package.program)
        .replace("%identifier%", &identifier)
        .replace("%version%", version)
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn the_zip_holds_a_bundle_with_a_program_that_may_run_and_its_assets_among_the_resources() {
        let root = tempfile::tempdir().unwrap();
        let (path, folder) = (|name| root.path().join(name), root.path().join("pack"));
        fs::create_dir(path("assets")).and_then(|()| fs::write(path("assets/map.txt"), "map")).unwrap();
        fs::write(path("built"), "program").unwrap();
        let package = Package::at(root.path(), "my_game", "1.2.3-beta");
        let built = Built { executable: path("built"), notices: "Be kind.".into() };
        let archive = fill(&folder, &package, &built).and_then(|contents| contents.archive.write(&folder));

        let mut zip = zip::ZipArchive::new(fs::File::open(archive.ok().unwrap()).unwrap()).unwrap();
        let mut read = |name| {
            let (mut file, mut text) =
                (zip.by_name(&format!("pack/my_game.app/Contents/{name}")).unwrap(), String::new());
            file.read_to_string(&mut text).unwrap();
            (text, file.unix_mode().unwrap() & 0o777)
        };
        assert_eq!(read("MacOS/my_game"), ("program".into(), 0o755));
        assert_eq!(read("Resources/assets/map.txt"), ("map".into(), 0o644));
        assert_eq!(read("Resources/LICENSES.txt").0, "Be kind.");

        let list = String::from_iter(read("Info.plist").0.split_whitespace());
        let entries = [
            ("Executable", "my_game"),
            ("Identifier", "local.my-game"),
            ("PackageType", "APPL"),
            ("Version", "1.2.3"),
        ];
        for (key, value) in entries {
            assert!(list.contains(&format!("<key>CFBundle{key}</key><string>{value}</string>")), "{list}");
        }
        assert!(list.contains("<key>NSHighResolutionCapable</key><true/>") && !list.contains('%'), "{list}");
    }
}
