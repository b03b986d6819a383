mod millis;
mod read;
mod redactor;
mod replay;
mod words;
mod write;

use std::fmt;
use std::io::Write;
use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

pub(crate) use millis::Millis;
use patchlight_files::{Files, Text, save};
pub use redactor::Redactor;
use words::Words;

use crate::{Error, Event, Result};

/// A recording: events in time order. As text it has one a line, such as `MS down BUTTON`, and it reads back exactly.
///
/// ```
/// # use patchlight_files::Files;
/// # use patchlight_input::{Bindings, Trace};
/// let files = Files::embedded([
///     ("keys.toml", "kind = 'input'\nactions.jump = ['Space']"),
///     ("run.txt", "10 down Space  # a comment\n25 blur"),
/// ]);
/// let bindings = Bindings::load(&files, "keys.toml")?;
/// let lines: Vec<_> = Trace::load(&files, "run.txt")?.replay(&bindings).collect();
/// assert_eq!(lines, ["10 jump pressed", "25 jump released"]);
/// # Ok::<(), patchlight_input::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    events: Vec<Event>,
}

impl Trace {
    /// A trace with no events.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads a trace file. An error names its line and column.
    pub fn load(files: &Files, path: impl AsRef<Path>) -> Result<Self> {
        Self::parse(&files.read_text(path)?)
    }

    /// Reads a trace from text.
    pub fn parse(text: &Text) -> Result<Self> {
        let mut trace = Self::new();
        let mut start = 0;
        for line in text.as_str().split('\n') {
            let mut words = Words::new(line);
            if !words.is_empty() {
                let event = words.event(trace.end());
                trace.events.push(event.map_err(|error| error.or_at(&text.locate(start + words.offset())))?);
            }
            start += line.len() + 1;
        }
        Ok(trace)
    }

    /// Adds an event. One that is dated before the last is moved up to it, as it would be when routed.
    pub fn push(&mut self, event: Event) {
        let time = event.time().max(self.end());
        self.events.push(event.at(time));
    }

    /// The events, oldest first.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Writes it to a file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        save(path, |file| write!(file, "{self}"))
    }

    fn end(&self) -> Duration {
        self.events.last().map_or(Duration::ZERO, Event::time)
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.events.iter().try_for_each(|event| writeln!(f, "{event}"))
    }
}

impl FromIterator<Event> for Trace {
    fn from_iter<I: IntoIterator<Item = Event>>(events: I) -> Self {
        let mut trace = Self::new();
        events.into_iter().for_each(|event| trace.push(event));
        trace
    }
}

/// Reads one line of a trace.
impl FromStr for Event {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self> {
        Words::new(line).event(Duration::ZERO)
    }
}
