use std::path::{Component, Path, PathBuf};

/// Resolves a path that was written inside the file `holder`, with either kind of slash.
pub(crate) fn relative_to(holder: &Path, written: &str) -> PathBuf {
    holder.parent().unwrap_or(Path::new("")).join(written.replace('\\', "/"))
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
