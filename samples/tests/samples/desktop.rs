//! The display of `scripts/with-devices`, and a hand on its keyboard.

use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::process::{Process, eventually};
use crate::screenshot::Screenshot;

/// Gives one test at a time the screen, the keyboard and the sound card.
pub fn claim_devices() -> MutexGuard<'static, ()> {
    static DEVICES: Mutex<()> = Mutex::new(());
    assert!(
        std::env::var("PATCHLIGHT_TEST_DEVICES").is_ok_and(|value| value == "1"),
        "this test needs a display and a sound card of its own: run `scripts/with-devices cargo test`"
    );
    DEVICES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A program, and its window, which has the focus.
pub struct Window {
    pub process: Process,
    id: String,
}

impl Window {
    pub fn open(command: &mut Command, title: &str) -> Self {
        let process = Process::start(command);
        let found = eventually("the window opens", || {
            run("xdotool", &format!("search --onlyvisible --name ^{}$", title.replace(' ', ".")))
        });
        let window = Self { process, id: String::from_utf8_lossy(&found).trim().into() };
        // There is no window manager to give it the focus.
        eventually("the window takes the focus", || {
            run("xdotool", &format!("windowfocus --sync {}", window.id))
        });
        window
    }

    /// Sends key events through the X server, as a keyboard would: `keydown a keyup a`.
    pub fn keys(&self, script: &str) {
        run("xdotool", script).expect("xdotool presses keys");
    }

    pub fn resize(&self, width: usize, height: usize) {
        run("xdotool", &format!("windowsize {} {width} {height}", self.id)).expect("xdotool resizes");
    }

    pub fn screenshot(&self) -> Result<Screenshot, String> {
        screenshot_of(&format!("-id {}", self.id))
    }
}

/// `window` is `-id ID` or `-name TITLE`.
pub fn screenshot_of(window: &str) -> Result<Screenshot, String> {
    run("xwd", &format!("-silent -nobdrs {window}")).map(|bytes| Screenshot::from_xwd(&bytes))
}

impl Drop for Window {
    /// A key that a failed test left down would reach the next test.
    fn drop(&mut self) {
        let _ = run("xdotool", "keyup s keyup Right keyup ctrl keyup q");
    }
}

pub fn run(program: &str, arguments: &str) -> Result<Vec<u8>, String> {
    let output = Command::new(program).args(arguments.split(' ')).output();
    let output = output.unwrap_or_else(|error| panic!("cannot start {program}: {error}"));
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(format!("`{program} {arguments}` failed: {}", String::from_utf8_lossy(&output.stderr)))
    }
}
