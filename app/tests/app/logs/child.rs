use std::path::Path;
use std::process::{self, Command};
use std::{env, thread};

use tempfile::TempDir;

const FOLDER: &str = "PATCHLIGHT_TEST_CHILD";

pub struct Child {
    pub folder: TempDir,
    pub stderr: String,
}

/// Runs the calling test again in a process of its own, which does `work` in a fresh folder and ends.
///
/// `{folder}` in a variable's value stands for that folder.
pub fn in_child(variables: &[(&str, &str)], work: impl FnOnce(&Path)) -> Child {
    if let Some(folder) = env::var_os(FOLDER) {
        work(folder.as_ref());
        println!("{FOLDER} is done");
        process::exit(0);
    }
    let folder = TempDir::new().unwrap();
    let fill = |value: &str| value.replace("{folder}", folder.path().to_str().unwrap());
    let output = Command::new(env::current_exe().unwrap())
        .args([thread::current().name().unwrap(), "--exact", "--nocapture", "--include-ignored"])
        .env_remove("RUST_LOG")
        .env_remove("PATCHLIGHT_TRACY")
        .env(FOLDER, folder.path())
        .envs(variables.iter().map(|(name, value)| (name, fill(value))))
        .output()
        .unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success() && stdout.contains(FOLDER), "{stdout}\n{stderr}");
    Child { folder, stderr }
}
