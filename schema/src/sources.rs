//! The files that a schema is made of.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Error;

/// The schema and all that it includes. The parser takes only plain UTF-8, so any other form is named here.
pub(crate) fn list(schema: &Path) -> Result<Vec<PathBuf>, Error> {
    let (mut found, mut waiting) = (Vec::new(), vec![schema.to_owned()]);
    while let Some(path) = waiting.pop() {
        let fail = |problem: String| Error(format!("{}: {problem}", path.display()));
        let bytes = fs::read(&path).map_err(|error| fail(error.to_string()))?;
        let whole = path.canonicalize().map_err(|error| fail(error.to_string()))?;
        if found.contains(&whole) {
            continue;
        }
        let text = String::from_utf8(bytes)
            .ok()
            .filter(|text| !text.starts_with('\u{feff}') && !text.contains('\0'));
        let text = text.ok_or_else(|| fail("save it as UTF-8, with no byte order mark".into()))?;
        let included = text
            .lines()
            .filter_map(|line| line.trim_start().strip_prefix("include")?.trim_start().strip_prefix('"'));
        waiting.extend(
            included.filter_map(|rest| rest.split_once('"')).map(|(name, _)| path.with_file_name(name)),
        );
        found.push(whole);
    }
    Ok(found)
}
