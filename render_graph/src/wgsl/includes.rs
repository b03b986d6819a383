//! `#include "path"`, which brings the declarations of another file into a shader.
//!
//! WGSL takes declarations in any order, so the files are only put one after another, each once. That makes a cycle
//! harmless. A heading before each, like C's `#line`, leads from an error in the whole back to its file.
//!
//! The `wesl` crate would do more, but it is a second parser in every download, it would run before the limits that
//! protect the first, and it prints the shader anew, so that naga's errors would lose their lines.

use std::collections::{HashSet, VecDeque};
use std::path::PathBuf;

use patchlight_files::{Error, Files, Location, Result, Text, resolve};

use super::tokens::{next_token, offset};

/// Followed by the path of an included file, and on the next line by its text.
const HEADING: &str = "\n// patchlight file: ";

/// The most files in one shader.
const FILE_LIMIT: usize = 1024;

/// Whether the text may include others.
pub(crate) fn has_includes(text: &Text) -> bool {
    let mut rest = text.as_str();
    rest.contains('#') && std::iter::from_fn(|| next_token(&mut rest)).any(|token| token == "#")
}

/// The text, and after it all that it includes. Errors in that have to pass through [`in_own_file`].
pub(crate) fn with_includes(files: &Files, text: Text) -> Result<Text> {
    if !has_includes(&text) {
        return Ok(text);
    }
    let (mut whole, mut wanted) = (String::new(), VecDeque::new());
    append(&text, &mut whole, &mut wanted)?;
    let mut seen = HashSet::from([files.identify(text.path())]);
    while let Some((path, location)) = wanted.pop_front() {
        if !seen.insert(files.identify(&path)) {
            continue;
        }
        if seen.len() > FILE_LIMIT {
            return Err(location.error(format!("a shader can be made of {FILE_LIMIT} files at most")));
        }
        let included = files.read_text(&path).map_err(|error| error.or_at(&location))?;
        if (whole.len() + included.as_str().len()) as u64 > Files::TEXT_SIZE_LIMIT {
            let limit = Files::TEXT_SIZE_LIMIT >> 20;
            return Err(location.error(format!("here the shader's files grow past the limit of {limit} MiB")));
        }
        whole += &format!("{HEADING}{}\n", path.display());
        append(&included, &mut whole, &mut wanted)?;
    }
    Ok(text.rewritten(&whole))
}

/// Moves an error in a text [with includes](with_includes) to the file that its line came from.
pub(crate) fn in_own_file(whole: &Text, error: Error) -> Error {
    let moved = |at: &Location| {
        let text = whole.as_str();
        let line: usize = text.split_inclusive('\n').take(at.line() - 1).map(str::len).sum();
        let column: usize = text[line..].chars().take(at.column() - 1).map(char::len_utf8).sum();
        let heading = text[..line].rfind(HEADING)? + HEADING.len();
        let (path, rest) = text[heading..].split_once('\n')?;
        let start = text.len() - rest.len();
        let own = Text::new(path, rest.split(HEADING).next()?);
        Some(own.locate((line + column).checked_sub(start)?).error(error.message()))
    };
    error.location().filter(|at| at.path() == whole.path()).and_then(moved).unwrap_or(error)
}

/// Adds a file to `whole`, with spaces in place of its directives so that columns stay, and lists what those name.
///
/// What a file leaves open would run on into the next, and be blamed on that. So it is refused here.
fn append(file: &Text, whole: &mut String, wanted: &mut VecDeque<(PathBuf, Location)>) -> Result<()> {
    let text = file.as_str();
    let (mut rest, mut copied, mut open, mut last) = (text, 0, Vec::new(), ";");
    let mut tail = rest;
    while let Some(token) = next_token(&mut rest) {
        let start = offset(text, token);
        match token {
            "#" if !open.is_empty() || ![";", "}"].contains(&last) => {
                return Err(file.locate(start).error("`#include` has to stand between declarations"));
            }
            "#" => {
                let expected = || file.locate(start).error("expected `#include \"path\"`");
                let path = take_path(&mut rest).ok_or_else(expected)?;
                wanted.push_back((resolve(file.path(), path), file.locate(offset(text, path))));
                *whole += &text[copied..start];
                copied = text.len() - rest.len();
                whole.extend(text[start..copied].chars().map(|_| ' '));
            }
            "{" => open.push(start),
            "}" => _ = open.pop(),
            _ => {}
        }
        last = if token == "#" { last } else { token };
        tail = rest;
    }
    *whole += &text[copied..];

    let end = text.len() - tail.len();
    // A token after the file's end is swallowed only by a block comment.
    if next_token(&mut &*format!("{tail}\n;")).is_none() {
        let comment = end + tail.find("/*").unwrap_or(0);
        return Err(file.locate(comment).error("this comment is never closed"));
    }
    match open.first() {
        Some(&brace) => Err(file.locate(brace).error("this `{` is never closed")),
        None if [";", "}"].contains(&last) => Ok(()),
        None => Err(file.locate(end).error("the file ends in the middle of a declaration")),
    }
}

/// Takes what follows the `#` of a directive.
fn take_path<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let quoted = rest.strip_prefix("include")?.trim_start_matches([' ', '\t']).strip_prefix('"')?;
    let (path, after) = quoted.split_once('"')?;
    *rest = after;
    Some(path).filter(|path| !path.is_empty() && !path.contains(char::is_control))
}
