//! Asking cargo about a game, and having it built.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::arguments::Game;
use crate::failure::{Failure, Outcome, at};
use crate::notices::{self, text};

#[derive(Clone)]
pub(super) struct Package {
    pub root: PathBuf,
    pub workspace: PathBuf,
    pub target_folder: PathBuf,
    pub program: String,
    pub version: String,
    /// Those that players get: every default one but the inspector.
    features: String,
    /// What it calls the crate `patchlight`, if it depends on that itself.
    library: Option<String>,
}

pub(super) struct Built {
    pub executable: PathBuf,
    /// The licences of all that is in it.
    pub notices: String,
}

impl Package {
    pub fn find(game: &Game) -> Outcome<Self> {
        let start = game.project.as_deref().unwrap_or(Path::new("."));
        let start = dunce::canonicalize(start).map_err(at(start))?;
        let root = start.ancestors().find(|folder| folder.join("Cargo.toml").is_file());
        let root =
            root.ok_or_else(|| Failure::Input(format!("{} is in no Cargo package", start.display())))?;
        let own = messages(cargo(root, "metadata").args(["--format-version=1", "--no-deps"]))?
            .pop()
            .unwrap_or_default();
        let package = list(&own["packages"])
            .iter()
            .find(|it| Path::new(text(&it["manifest_path"])).parent() == Some(root));
        let package = package.ok_or_else(|| {
            Failure::Input(format!("{} is a workspace; name the game's folder", root.display()))
        })?;
        let features = list(&package["features"]["default"]).iter().map(text).filter(|&it| it != "inspector");
        let is_library = |it: &&Value| it["name"] == "patchlight" && it["kind"].is_null();
        let library = list(&package["dependencies"]).iter().find(is_library);
        Ok(Self {
            root: root.into(),
            workspace: text(&own["workspace_root"]).into(),
            target_folder: text(&own["target_directory"]).into(),
            program: program(package, game.bin.as_deref())?.into(),
            version: text(&package["version"]).into(),
            features: Vec::from_iter(features).join(","),
            library: library.map(|it| it["rename"].as_str().unwrap_or("patchlight").into()),
        })
    }

    #[cfg(test)]
    pub fn at(root: &Path, program: &str, version: &str) -> Self {
        let (workspace, target_folder, features) = (root.into(), root.join("target"), String::new());
        Self {
            root: root.into(),
            workspace,
            target_folder,
            program: program.into(),
            version: version.into(),
            features,
            library: None,
        }
    }

    /// The same package, built with these features of `patchlight` too.
    pub fn with_library_features(&self, features: &[&str]) -> Self {
        let more =
            self.library.iter().flat_map(|name| features.iter().map(move |it| format!(",{name}/{it}")));
        Self { features: self.features.clone() + &String::from_iter(more), ..self.clone() }
    }

    /// The names of the packages that the game needs on a target.
    pub fn needs(&self, target: &str) -> Outcome<BTreeSet<String>> {
        let tree = output(self.cargo("tree").args(["--edges=normal", "--prefix=none", "--target", target]))?;
        Ok(tree.lines().filter_map(|line| line.split(' ').next()).map(String::from).collect())
    }

    /// `adjust` adds a profile, and whatever else the target needs. With no target, it is for this machine.
    pub fn build(&self, target: Option<&str>, adjust: impl FnOnce(&mut Command)) -> Outcome<Built> {
        let mut build = self.cargo("rustc");
        build.args(["--message-format=json-render-diagnostics", "--bin", &self.program]);
        build.args(target.map(|target| format!("--target={target}")));
        adjust(&mut build);
        let built = messages(&mut build)?;
        let executable = built.iter().rev().find_map(|message| message["executable"].as_str());
        let executable = executable.ok_or_else(|| Failure::Input("cargo built no program".into()))?;
        if built.iter().any(|it| {
            it["target"]["name"] == "patchlight" && list(&it["features"]).contains(&"inspector".into())
        }) {
            eprintln!(
                "warning: players get the inspector, since another feature or a dependency turns it on"
            );
        }
        let platform = format!("--filter-platform={}", target.unwrap_or("host-tuple"));
        let all = messages(self.cargo("metadata").args(["--format-version=1", &platform]))?
            .pop()
            .unwrap_or_default();
        let used = list(&all["packages"])
            .iter()
            .filter(|it| built.iter().any(|message| message["package_id"] == it["id"]));
        Ok(Built { executable: executable.into(), notices: notices::gather(used) })
    }

    fn cargo(&self, task: &str) -> Command {
        let mut command = cargo(&self.root, task);
        command.args(["--no-default-features", "--features", &self.features]);
        command
    }
}

pub(super) fn cargo(folder: &Path, task: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.arg(task).current_dir(folder);
    command
}

/// Adds flags for every crate that is built for a target, to those that the user has set.
pub(super) fn add_rustflags(cargo: &mut Command, target: &str, flags: &[String]) {
    // Cargo ignores its config's flags while that variable is set.
    match env::var("RUSTFLAGS") {
        Ok(own) => {
            let all = Vec::from_iter(own.split_whitespace().chain(flags.iter().map(String::as_str)));
            cargo.env("CARGO_ENCODED_RUSTFLAGS", all.join("\x1f"))
        }
        Err(_) => cargo.arg(format!("--config=target.{target}.rustflags = {}", serde_json::json!(flags))),
    };
}

/// What a tool prints. Its progress and errors go to the user.
pub(super) fn output(command: &mut Command) -> Outcome<String> {
    let program = PathBuf::from(command.get_program());
    let done = command.stderr(Stdio::inherit()).output().map_err(at(&program))?;
    if !done.status.success() {
        let (tool, task) =
            (program.file_stem().unwrap_or_default(), command.get_args().next().unwrap_or_default());
        return Err(Failure::Input(format!("`{} {}` failed", tool.display(), task.display())));
    }
    Ok(String::from_utf8_lossy(&done.stdout).into())
}

fn messages(command: &mut Command) -> Outcome<Vec<Value>> {
    Ok(output(command)?.lines().filter_map(|line| line.parse().ok()).collect())
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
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
