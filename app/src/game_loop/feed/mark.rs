use std::time::Duration;

use crate::app::TICK_RATES;
use crate::input::Event;
use crate::window::Shape;
use crate::{Error, Result};

/// What a trace says about the game's surroundings, as the text of a `mark`.
#[derive(Debug)]
pub(crate) enum Mark {
    /// The tick rate. A recording starts with it.
    Rate(u32),
    Window(Shape),
    /// The text of the player's bindings file.
    Bindings(String),
    /// The player has closed the window.
    Quit,
    /// The next tick opens the scene that was loading.
    Loaded,
    /// Nothing has happened, and the game still runs.
    Alive,
    End,
}

impl Mark {
    /// Marks of other names are somebody else's.
    pub fn of(event: &Event) -> Result<Option<Self>> {
        let Some(text) = event.as_mark() else { return Ok(None) };
        let (name, rest) = text.trim().split_once(' ').unwrap_or((text.trim(), ""));
        let wrong = |form| Error::Invalid(format!("in the trace, `{event}` does not have the form `{form}`"));
        Ok(Some(match name.to_ascii_lowercase().as_str() {
            "ticks" => {
                let rate = rest.trim().parse().ok().filter(|rate| TICK_RATES.contains(rate));
                Self::Rate(rate.ok_or_else(|| wrong("ticks RATE, from 1 to 10000"))?)
            }
            "window" => Self::Window(Shape::parse(rest).ok_or_else(|| wrong(Shape::FORM))?),
            "bindings" => Self::Bindings(rest.into()),
            "quit" => Self::Quit,
            "loaded" => Self::Loaded,
            "alive" => Self::Alive,
            "end" => Self::End,
            _ => return Ok(None),
        }))
    }

    pub fn at(&self, time: Duration) -> Event {
        let text = match self {
            Self::Rate(rate) => format!("ticks {rate}"),
            Self::Window(shape) => format!("window {shape}"),
            Self::Bindings(text) => format!("bindings {text}"),
            Self::Quit => "quit".into(),
            Self::Loaded => "loaded".into(),
            Self::Alive => "alive".into(),
            Self::End => "end".into(),
        };
        Event::mark(time, text.as_str())
    }
}
