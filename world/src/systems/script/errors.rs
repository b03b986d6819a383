//! Errors on their way between Lua and the game, each with its file and line.

use mlua::{Lua, Value as LuaValue};
use patchlight_files::Location;

use super::limits::{Limit, steps};
use super::meter::Meter;
use super::module::Sources;
use crate::Error;

/// Lua's error for an allocation that has failed.
pub(super) const NO_MEMORY: &str = "not enough memory";

/// The file and line of the innermost call that is in a script.
pub(super) fn caller(lua: &Lua) -> Option<(String, usize)> {
    let frame = |level| {
        lua.inspect_stack(level, |frame| {
            Some((frame.source().source?.strip_prefix('@')?.to_owned(), frame.current_line()?))
        })
    };
    (0..).map_while(frame).flatten().next()
}

/// An error at that line.
pub(super) fn raise(lua: &Lua, message: impl std::fmt::Display) -> mlua::Error {
    let message = shortened(&message.to_string());
    mlua::Error::runtime(match caller(lua) {
        Some((file, line)) => format!("{file}:{line}: {message}"),
        None => message,
    })
}

/// A script can put any amount of text into an error, and errors are kept outside Lua's memory.
fn shortened(message: &str) -> String {
    const LONGEST: usize = 2000;
    match message.len() {
        ..=LONGEST => message.into(),
        _ => format!("{}...", &message[..message.floor_char_boundary(LONGEST)]),
    }
}

/// What an error says, without Lua's wrappings, and Lua's list of calls.
fn unwrap_error(error: &mlua::Error) -> (String, String) {
    match error {
        mlua::Error::CallbackError { cause, traceback } => (unwrap_error(cause).0, traceback.clone()),
        mlua::Error::RuntimeError(text) | mlua::Error::SyntaxError { message: text, .. } => {
            let (message, calls) = text.rsplit_once("\nstack traceback:").unwrap_or((text, ""));
            let message = shortened(message.split("\nstack traceback:").next().unwrap_or_default());
            (message.replace("C stack overflow", "code and calls nest 200 deep at most"), calls.into())
        }
        other => (shortened(&other.to_string()), String::new()),
    }
}

pub(super) fn is_lack_of_memory(error: &mlua::Error) -> bool {
    match error {
        mlua::Error::CallbackError { cause, .. } => is_lack_of_memory(cause),
        other => matches!(other, mlua::Error::MemoryError(_)),
    }
}

/// What `pcall` gives for an error. It fails in turn if the script has reached a limit, which must not be caught.
pub(super) fn caught(lua: &Lua, meter: &Meter, error: LuaValue) -> mlua::Result<LuaValue> {
    meter.charge(lua, 0, if error.is_error() { steps::ERROR } else { steps::HOST_CALL })?;
    match error {
        LuaValue::String(text) if text == NO_MEMORY => Err(meter.exceed(lua, Limit::Variables)),
        LuaValue::Error(error) if is_lack_of_memory(&error) => Err(meter.exceed(lua, Limit::Variables)),
        // As text, an error of the host's is in Lua's memory, and the script can read it.
        LuaValue::Error(error) => lua.create_string(unwrap_error(&error).0).map(LuaValue::String),
        other => Ok(other),
    }
}

/// The handler for `pcall`. An error from a wrapper of Lua's library gets the script's line in place of the wrapper's.
pub(super) fn placed(lua: &Lua, error: LuaValue) -> mlua::Result<LuaValue> {
    let text = error.as_string().filter(|text| text.as_bytes().starts_with(b"prelude:"));
    match text.map(|text| text.to_string_lossy()).zip(caller(lua)) {
        Some((text, (file, line))) => {
            lua.create_string(format!("{file}:{line}: {}", without_our_place(&text))).map(LuaValue::String)
        }
        None => Ok(error),
    }
}

fn without_our_place(message: &str) -> &str {
    message.strip_prefix("prelude:").and_then(|rest| rest.split_once(": ")).map_or(message, |rest| rest.1)
}

/// An error of Lua's at its file and line, or else at the other place.
pub(super) fn locate(sources: &Sources, error: &mlua::Error, otherwise: Option<(String, usize)>) -> Error {
    let (message, calls) = unwrap_error(error);
    let place = |file: &str, line| line_of(sources, file, line);
    let split = |text: &str| {
        text.match_indices(':').find_map(|(colon, _)| {
            let (line, rest) = text[colon + 1..].split_once(':')?;
            Some((place(text[..colon].trim(), line.parse().ok()?)?, rest.trim().to_owned()))
        })
    };
    if let Some((location, message)) = split(&message) {
        return location.error(message);
    }
    let message = without_our_place(&message);
    let start = otherwise.and_then(|(file, line)| place(&file, line));
    let location = calls.lines().find_map(split).map(|found| found.0).or(start);
    location.map_or_else(|| Error::new(message), |location| location.error(message))
}

/// Where a line's code begins.
pub(super) fn line_of(sources: &Sources, file: &str, line: usize) -> Option<Location> {
    // Lua cuts the start off a long name.
    let is_it = |path: &str| file.strip_prefix("...").map_or(path == file, |end| path.ends_with(end));
    let text = sources.iter().find(|(path, _)| is_it(path.as_str()))?.1;
    let start: usize = text.as_str().split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    let rest = &text.as_str()[start..];
    Some(text.locate(start + rest.len() - rest.trim_start_matches([' ', '\t']).len()))
}

pub(super) fn plain(error: mlua::Error) -> Error {
    match error {
        mlua::Error::RuntimeError(message) => Error::new(message),
        other => Error::new(other.to_string()),
    }
}
