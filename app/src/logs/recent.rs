//! The last lines of the log, for the inspector.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

const LINES_KEPT: usize = 200;

static LINES: Mutex<VecDeque<(u64, String)>> = Mutex::new(VecDeque::new());

/// Takes one whole entry in each write, as the formatter gives them.
pub(super) struct Keeper;

impl Write for Keeper {
    fn write(&mut self, entry: &[u8]) -> io::Result<usize> {
        let mut lines = LINES.lock().unwrap_or_else(PoisonError::into_inner);
        let number = lines.back().map_or(0, |last| last.0 + 1);
        lines.push_back((number, String::from_utf8_lossy(entry).trim().into()));
        if lines.len() > LINES_KEPT {
            lines.pop_front();
        }
        Ok(entry.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Each with its number, from the oldest.
pub(crate) fn recent() -> VecDeque<(u64, String)> {
    LINES.lock().unwrap_or_else(PoisonError::into_inner).clone()
}
