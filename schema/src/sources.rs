//! The files that a schema is made of.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use patchlight_files::{Files, Text, resolve};

use crate::Error;

const SIZE_LIMIT: u64 = 1 << 20;

/// The parser recurses into brackets and along includes.
const DEPTH_LIMIT: usize = 32;
const FILE_LIMIT: usize = 256;

/// The schema, and then all that it includes.
pub(crate) fn read(schema: &Path) -> Result<Vec<Text>, Error> {
    let (files, mut found, mut waiting) = (Files::new(), Vec::new(), vec![schema.to_owned()]);
    while let Some(path) = waiting.pop() {
        let fail = |problem: String| Error(format!("{}: {problem}", path.display()));
        if found.iter().any(|text: &Text| text.path() == path) {
            continue;
        }
        if fs::metadata(&path).is_ok_and(|file| file.len() > SIZE_LIMIT) {
            return Err(fail("a schema has 1 MiB at most".into()));
        }
        let text = files.read_text(&path).map_err(|error| Error(error.to_string()))?;
        if found.len() == FILE_LIMIT || depth(text.as_str()) > DEPTH_LIMIT {
            return Err(fail(format!(
                "a schema has {FILE_LIMIT} files and nests {DEPTH_LIMIT} deep at most"
            )));
        }
        let included = text
            .as_str()
            .lines()
            .filter_map(|line| line.trim_start().strip_prefix("include")?.trim_start().strip_prefix('"'));
        waiting
            .extend(included.filter_map(|rest| rest.split_once('"')).map(|(name, _)| resolve(&path, name)));
        found.push(text);
    }
    Ok(found)
}

/// The path to give to the parser, which opens the files by itself and takes only plain UTF-8.
///
/// It is that of the schema, so that errors name the user's files, unless one of them is saved in another way. Then
/// it is that of a plain copy in `scratch`.
pub(crate) fn for_parser(texts: &[Text], scratch: &Path) -> io::Result<PathBuf> {
    let is_plain = |text: &Text| {
        fs::read_to_string(text.path()).is_ok_and(|raw| raw.replace("\r\n", "\n") == text.as_str())
    };
    if texts.iter().all(is_plain) {
        return Ok(texts[0].path().into());
    }
    let copy_of = |text: &Text| -> io::Result<PathBuf> {
        let whole = resolve("", std::path::absolute(text.path())?);
        Ok(scratch
            .join(PathBuf::from_iter(whole.components().filter(|it| matches!(it, Component::Normal(_))))))
    };
    for text in texts {
        let copy = copy_of(text)?;
        copy.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(copy, text.as_str())?;
    }
    copy_of(&texts[0])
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
