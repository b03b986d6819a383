//! The files that a schema is made of.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Error;

const SIZE_LIMIT: u64 = 1 << 20;

/// The parser recurses into brackets and along includes.
const DEPTH_LIMIT: usize = 32;
const FILE_LIMIT: usize = 256;

/// The schema and all that it includes. The parser takes only plain UTF-8, so any other form is named here.
pub(crate) fn list(schema: &Path) -> Result<Vec<PathBuf>, Error> {
    let (mut found, mut waiting) = (Vec::new(), vec![schema.to_owned()]);
    while let Some(path) = waiting.pop() {
        let fail = |problem: String| Error(format!("{}: {problem}", path.display()));
        if fs::metadata(&path).is_ok_and(|file| file.len() > SIZE_LIMIT) {
            return Err(fail("a schema has 1 MiB at most".into()));
        }
        let bytes = fs::read(&path).map_err(|error| fail(error.to_string()))?;
        let whole = path.canonicalize().map_err(|error| fail(error.to_string()))?;
        if found.contains(&whole) {
            continue;
        }
        let text = String::from_utf8(bytes)
            .ok()
            .filter(|text| !text.starts_with('\u{feff}') && !text.contains('\0'));
        let text = text.ok_or_else(|| fail("save it as UTF-8, with no byte order mark".into()))?;
        if found.len() == FILE_LIMIT || depth(&text) > DEPTH_LIMIT {
            return Err(fail(format!(
                "a schema has {FILE_LIMIT} files and nests {DEPTH_LIMIT} deep at most"
            )));
        }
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

/// The most brackets that are open at once, outside line comments.
fn depth(text: &str) -> usize {
    let code = text.lines().flat_map(|line| line.split("//").next().unwrap_or_default().bytes());
    let depths = code.scan(0_usize, |open, byte| {
        *open =
            (*open + usize::from(b"[{(".contains(&byte))).saturating_sub(usize::from(b"]})".contains(&byte)));
        Some(*open)
    });
    depths.max().unwrap_or(0)
}
