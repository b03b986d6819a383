use std::fs::{self, File};
use std::path::Path;

/// Starts a log, and keeps the one before: after a crash, a player starts the game again before sending the log.
pub(super) fn create(path: &Path) -> Result<File, String> {
    if path.symlink_metadata().is_ok_and(|metadata| metadata.is_file()) {
        fs::rename(path, path.with_added_extension("old")).ok();
    }
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    folder
        .and_then(|()| File::create(path))
        .map_err(|error| format!("{}: cannot log to it: {error}", path.display()))
}
