mod millis;

use std::path::Path;
use std::time::Duration;

pub(crate) use millis::Millis;
use patchlight_files::{Files, Text, suggestion};

use crate::{Bindings, Button, Error, Event, Input, Result};

/// Events in time order, from a text file with one a line: `MS down BUTTON`, `MS up BUTTON` or `MS blur`.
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
#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    events: Vec<Event>,
}

impl Trace {
    /// Reads a trace file. An error names its line and column.
    pub fn load(files: &Files, path: impl AsRef<Path>) -> Result<Self> {
        Self::parse(&files.read_text(path)?)
    }

    /// Reads a trace from text.
    pub fn parse(text: &Text) -> Result<Self> {
        let mut events: Vec<Event> = Vec::new();
        let mut start = 0;
        for line in text.as_str().split('\n') {
            let content = line.split_once('#').map_or(line, |(content, _comment)| content);
            if !content.trim().is_empty() {
                let earliest = events.last().map_or(Duration::ZERO, Event::time);
                events.push(Line { text, rest: content, offset: start, word_offset: start }.event(earliest)?);
            }
            start += line.len() + 1;
        }
        Ok(Self { events })
    }

    /// The events, oldest first.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Plays the trace through `bindings`, and yields `MS ACTION pressed` or `MS ACTION released` for each edge.
    pub fn replay<'a>(&'a self, bindings: &'a Bindings) -> impl Iterator<Item = String> + 'a {
        let mut input = Input::new();
        for (action, chord) in bindings.iter() {
            input.add(action, chord.clone());
        }
        self.events.iter().flat_map(move |event| {
            input.clear_edges();
            input.handle(event);
            input.edges().map(|edge| edge.to_string()).collect::<Vec<_>>()
        })
    }
}

/// One line without its comment, read word by word. Offsets are bytes into `text`.
struct Line<'a> {
    text: &'a Text,
    rest: &'a str,
    /// Where `rest` starts.
    offset: usize,
    /// Where the word that was read last starts. Errors point there.
    word_offset: usize,
}

impl<'a> Line<'a> {
    fn event(mut self, earliest: Duration) -> Result<Event> {
        let time = self.time(earliest)?;
        let event = match self.word() {
            verb if verb.eq_ignore_ascii_case("down") => Event::down(time, self.button()?),
            verb if verb.eq_ignore_ascii_case("up") => Event::up(time, self.button()?),
            verb if verb.eq_ignore_ascii_case("blur") => Event::blur(time),
            "" => return Err(self.error("expected `down BUTTON`, `up BUTTON` or `blur` after the time")),
            verb => {
                let hint = suggestion(verb, ["down", "up", "blur"]);
                return Err(self.error(format!("unknown event `{verb}`{hint}")));
            }
        };
        match self.word() {
            "" => Ok(event),
            extra => Err(self.error(format!("unexpected `{extra}`; write one event a line"))),
        }
    }

    fn time(&mut self, earliest: Duration) -> Result<Duration> {
        let word = self.word();
        match Millis::parse(word) {
            Some(Millis(time)) if time >= earliest => Ok(time),
            Some(_) => Err(self.error(format!(
                "time {word} comes after time {}; list the events in the order that they happen",
                Millis(earliest)
            ))),
            None => {
                Err(self
                    .error(format!("expected a time in milliseconds, such as 120 or 16.5, found `{word}`")))
            }
        }
    }

    fn button(&mut self) -> Result<Button> {
        match self.word() {
            "" => Err(self.error("expected the name of a button")),
            name if name.contains('+') => {
                Err(self.error(format!("`{name}` is not one button; give each button a line of its own")))
            }
            name => name.parse().map_err(|error: Error| self.error(error.message())),
        }
    }

    /// The next word, which is empty at the end of the line.
    fn word(&mut self) -> &'a str {
        let trimmed = self.rest.trim_start();
        let (word, rest) = trimmed.split_at(trimmed.find(char::is_whitespace).unwrap_or(trimmed.len()));
        self.word_offset = self.offset + self.rest.len() - trimmed.len();
        self.offset = self.word_offset + word.len();
        self.rest = rest;
        word
    }

    fn error(&self, message: impl Into<String>) -> Error {
        self.text.locate(self.word_offset).error(message)
    }
}
