//! `pack`.

mod replacing;

use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use flate2::Compression;
use flate2::write::GzEncoder;
use patchlight_files::Files;
use serde_json::Value;

use crate::arguments::Pack;
use crate::failure::{Failure, Outcome, at};
use crate::notices::{self, text};

const NOTICES: &str = "LICENSES.txt";

pub fn pack(arguments: &Pack) -> Outcome<String> {
    let start = arguments.project.as_deref().unwrap_or(Path::new("."));
    let start = fs::canonicalize(start).map_err(at(start))?;
    let root = start.ancestors().find(|folder| folder.join("Cargo.toml").is_file());
    let root = root.ok_or_else(|| Failure::Input(format!("{} is in no Cargo package", start.display())))?;
    let own = cargo(root, &["metadata", "--format-version=1", "--no-deps"])?.pop().unwrap_or_default();
    let package =
        list(&own["packages"]).iter().find(|it| Path::new(text(&it["manifest_path"])).parent() == Some(root));
    let package = package.ok_or_else(|| {
        Failure::Input(format!("{} is a workspace; name the game's folder", root.display()))
    })?;
    let program = program(package, arguments.bin.as_deref())?;

    // Players get every default feature but the inspector.
    let features = Vec::from_iter(
        list(&package["features"]["default"]).iter().map(text).filter(|&it| it != "inspector"),
    )
    .join(",");
    let features = ["--no-default-features", "--features", &features];
    let build = ["build", "--release", "--message-format=json-render-diagnostics", "--bin", program];
    let built = cargo(root, &[&build[..], &features].concat())?;
    let executable = built.iter().rev().find_map(|message| message["executable"].as_str()).map(Path::new);
    let executable = executable.ok_or_else(|| Failure::Input("cargo built no program".into()))?;
    if built
        .iter()
        .any(|it| it["target"]["name"] == "patchlight" && list(&it["features"]).contains(&"inspector".into()))
    {
        eprintln!("warning: players get the inspector, since another feature or a dependency turns it on");
    }
    let all = cargo(
        root,
        &[&["metadata", "--format-version=1", "--filter-platform=host-tuple"][..], &features].concat(),
    )?
    .pop()
    .unwrap_or_default();
    let used = list(&all["packages"])
        .iter()
        .filter(|it| built.iter().any(|message| message["package_id"] == it["id"]));

    let name = format!("{program}-{}-{OS}-{ARCH}", text(&package["version"]));
    let output = arguments.output.clone().unwrap_or_else(|| root.join("dist"));
    let (folder, archive) = (output.join(&name), output.join(format!("{name}.tar.gz")));
    let assets = root.join("assets");
    let file_name = executable.file_name().unwrap_or_default();
    let existing = std::path::absolute(&output)?.ancestors().find_map(|above| fs::canonicalize(above).ok());
    if existing.zip(fs::canonicalize(&assets).ok()).is_some_and(|(output, assets)| output.starts_with(assets))
    {
        return Err(Failure::Usage("the output cannot be among the assets".into()));
    }
    // The new pack is complete before the old one is touched. The name is fixed, so that a killed pack's is found.
    let staging = format!(".{name}.packing");
    fs::remove_dir_all(output.join(&staging)).ok();
    fs::create_dir_all(&output).map_err(at(&output))?;
    let staging =
        tempfile::Builder::new().prefix(&staging).rand_bytes(0).tempdir_in(&output).map_err(at(&output))?;
    let new = staging.path().join(&name);
    fs::create_dir(&new)
        .and_then(|()| fs::write(new.join(NOTICES), notices::gather(used)))
        .map_err(at(&new))?;
    fs::copy(executable, new.join(file_name)).map_err(at(executable))?;
    if assets.is_dir() {
        copy(&Files::folder(&assets), Path::new(""), &new.join("assets"), &mut Vec::new())?;
    }
    replacing::replace(&folder, &new, &[file_name, NOTICES.as_ref()])?;
    patchlight_files::save(&archive, |file| compress(&folder, &name, file))?;
    Ok(format!("{}\n{}\n", folder.display(), archive.display()))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Gives the JSON that it prints. Its progress and errors go to the user.
fn cargo(folder: &Path, arguments: &[&str]) -> Outcome<Vec<Value>> {
    let program = PathBuf::from(env::var_os("CARGO").unwrap_or("cargo".into()));
    let done = Command::new(&program)
        .args(arguments)
        .current_dir(folder)
        .stderr(Stdio::inherit())
        .output()
        .map_err(at(&program))?;
    match done.status.success() {
        true => {
            Ok(String::from_utf8_lossy(&done.stdout).lines().filter_map(|line| line.parse().ok()).collect())
        }
        false => Err(Failure::Input(format!("`cargo {}` failed", arguments[0]))),
    }
}

fn program<'a>(package: &'a Value, wanted: Option<&'a str>) -> Outcome<&'a str> {
    let programs = list(&package["targets"]).iter().filter(|target| target["kind"][0] == "bin");
    let programs = Vec::from_iter(programs.map(|target| text(&target["name"])));
    match (wanted.or(package["default_run"].as_str()), programs.as_slice()) {
        (Some(name), _) | (None, &[name]) => Ok(name),
        (None, []) => Err(Failure::Input("the package has no program".into())),
        (None, _) => Err(Failure::Usage(format!("choose a program with --bin: {}", programs.join(", ")))),
    }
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

fn compress(folder: &Path, name: &str, file: impl io::Write) -> io::Result<()> {
    let mut archive = tar::Builder::new(GzEncoder::new(file, Compression::default()));
    archive.mode(tar::HeaderMode::Deterministic);
    archive.append_dir_all(name, folder)?;
    archive.into_inner()?.finish().map(drop)
}
