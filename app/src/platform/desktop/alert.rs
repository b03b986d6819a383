//! Telling a player who has no console why the game has ended.

use sdl3::messagebox::{MessageBoxFlag, show_simple_message_box};

pub(super) fn show_if_unseen(title: &str, message: &str) {
    if lacks_console() {
        let [title, message] = [title, message].map(|text| text.replace('\0', ""));
        // If this fails too, there is no other way left.
        show_simple_message_box(MessageBoxFlag::ERROR, &title, &message, None).ok();
    }
}

/// A packed game has no standard error, unless whoever started it has redirected that.
#[cfg(windows)]
fn lacks_console() -> bool {
    std::os::windows::io::AsRawHandle::as_raw_handle(&std::io::stderr()).is_null()
}

/// What the Finder starts is a child of the first process.
#[cfg(unix)]
fn lacks_console() -> bool {
    let is_bundled =
        |program: std::path::PathBuf| program.parent().is_some_and(|it| it.ends_with("Contents/MacOS"));
    std::os::unix::process::parent_id() == 1 && std::env::current_exe().is_ok_and(is_bundled)
}
