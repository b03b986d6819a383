use std::path::{Component, Path, PathBuf};

/// Resolves a path that was written inside the file `holder`, with either kind of slash.
pub(crate) fn relative_to(holder: &Path, written: &str) -> PathBuf {
    holder.parent().unwrap_or(Path::new("")).join(written.replace('\\', "/"))
}

/// The path that `written` means inside the file `holder`, with either kind of slash, and without `.` and `..`.
///
/// ```
/// # use {patchlight_files::resolve, std::path::Path};
/// assert_eq!(resolve("levels/cave.toml", r"..\art\bat.png"), Path::new("art/bat.png"));
/// ```
pub fn resolve(holder: impl AsRef<Path>, written: impl AsRef<Path>) -> PathBuf {
    let (holder, written) = (holder.as_ref(), written.as_ref());
    tidy(&written.to_str().map_or_else(|| holder.with_file_name(written), |text| relative_to(holder, text)))
}

/// Folds `.` and `..` away without asking the file system.
pub(crate) fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => drop(tidy.pop()),
            _ => tidy.push(part),
        }
    }
    tidy
}
