//! Child processes that end with the test, and patience.

use std::fs::{self, File};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

/// Long enough for a software GPU on a loaded machine. A test that passes never waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// Repeats `attempt` until it succeeds. When patience runs out, it fails with what the last attempt said.
#[track_caller]
pub fn eventually<T>(what: &str, attempt: impl FnMut() -> Result<T, String>) -> T {
    match within(PATIENCE, attempt) {
        Ok(found) => found,
        Err(why) => panic!("waited in vain until {what}: {why}"),
    }
}

pub fn within<T>(patience: Duration, mut attempt: impl FnMut() -> Result<T, String>) -> Result<T, String> {
    let deadline = Instant::now() + patience;
    loop {
        match attempt() {
            Err(_) if Instant::now() < deadline => std::thread::sleep(Duration::from_millis(100)),
            outcome => return outcome,
        }
    }
}

pub fn require(holds: bool, seen: impl std::fmt::Debug) -> Result<(), String> {
    if holds { Ok(()) } else { Err(format!("saw {seen:?}")) }
}

/// A running program whose output goes to a file, so that it never waits for a reader.
pub struct Process {
    child: Child,
    output: NamedTempFile,
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        Self::start_reading(command, Stdio::null())
    }

    pub fn start_reading(command: &mut Command, input: impl Into<Stdio>) -> Self {
        let output = NamedTempFile::new().expect("a temporary file");
        let file = File::create(output.path()).expect("a temporary file");
        let child = command.stdin(input).stdout(file).spawn();
        Self { child: child.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}")), output }
    }

    /// All that it has written so far.
    pub fn output(&self) -> Vec<u8> {
        fs::read(self.output.path()).expect("the output file")
    }

    pub fn said(&self, words: &str) -> Result<(), String> {
        let text = String::from_utf8_lossy(&self.output()).into_owned();
        require(text.contains(words), text)
    }

    pub fn await_exit(&mut self) -> ExitStatus {
        eventually("it exits", || self.child.try_wait().ok().flatten().ok_or("it still runs".into()))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Both fail only if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
