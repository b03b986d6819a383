//! From a line to its event.

use std::str::FromStr;
use std::time::Duration;

use glam::Vec2;
use patchlight_files::suggestion;

use super::{Millis, Words};
use crate::layout::Layout;
use crate::{Button, Error, Event, PadAxis, PadId, Result, TouchPhase};

const VERBS: [&str; 16] = [
    "down", "up", "repeat", "layout", "axis", "plug", "unplug", "pointer", "leave", "motion", "wheel",
    "touch", "text", "compose", "blur", "mark",
];

impl Words<'_> {
    pub(super) fn event(&mut self, earliest: Duration) -> Result<Event> {
        let time = self.time(earliest)?;
        let verb = self.word();
        let event = match &*verb.to_ascii_lowercase() {
            "down" => self.down(time)?,
            "up" => {
                let button = self.button()?;
                Event::pad_up(time, if button.is_on_pad() { self.pad()? } else { PadId(0) }, button)
            }
            "repeat" => Event::repeat(time, self.button()?),
            "layout" => self.layout(time)?,
            "axis" => {
                let (axis, value) = (self.choice("axis", &PadAxis::NAMES)?, self.decimal()?);
                if !(axis.least()..=1.0).contains(&value) {
                    return Err(Error::new(format!(
                        "this axis goes from {} to 1, not to {value}",
                        axis.least()
                    )));
                }
                Event::pad_axis(time, self.pad()?, axis, value)
            }
            "plug" => Event::pad_connected(
                time,
                self.pad()?,
                if self.is_empty() { String::new() } else { self.quoted()? },
            ),
            "unplug" => Event::pad_disconnected(time, self.pad()?),
            "pointer" => Event::pointer(time, self.vector()?),
            "leave" => Event::pointer_left(time),
            "motion" => Event::motion(time, self.vector()?),
            "wheel" => Event::wheel(time, self.vector()?),
            "touch" => {
                let id = self.number("the number of a finger")?;
                Event::touch(time, id, self.choice("phase", &TouchPhase::NAMES)?, self.vector()?)
            }
            "text" => Event::text(time, self.quoted()?),
            "compose" => self.compose(time)?,
            "blur" => Event::blur(time),
            "mark" => Event::mark(time, self.quoted()?),
            "" => {
                return Err(Error::new(
                    "expected `down BUTTON`, `up BUTTON`, `blur` or another event after the time",
                ));
            }
            _ => return Err(Error::new(format!("unknown event `{verb}`{}", suggestion(verb, VERBS)))),
        };
        match self.word() {
            "" => Ok(event),
            extra => Err(Error::new(format!("unexpected `{extra}`; write one event a line"))),
        }
    }

    fn time(&mut self, earliest: Duration) -> Result<Duration> {
        let word = self.word();
        match Millis::parse(word) {
            Some(Millis(time)) if time >= earliest => Ok(time),
            Some(_) => Err(Error::new(format!(
                "time {word} comes after time {}; list the events in the order that they happen",
                Millis(earliest)
            ))),
            None => Err(Error::new(format!(
                "expected a time in milliseconds, such as 120 or 16.5, found `{word}`"
            ))),
        }
    }

    fn down(&mut self, time: Duration) -> Result<Event> {
        let button = self.button()?;
        match self.peek() {
            _ if button.is_on_pad() => Ok(Event::pad_down(time, self.pad()?, button)),
            Some('"') => Ok(Event::down(time, button).labeled(self.label(button)?)),
            _ => Ok(Event::down(time, button)),
        }
    }

    fn layout(&mut self, time: Duration) -> Result<Event> {
        let mut labels = Vec::new();
        while !self.is_empty() {
            let key = self.button()?;
            labels.push((key, self.label(key)?));
        }
        Ok(Event::layout(time, labels))
    }

    fn compose(&mut self, time: Duration) -> Result<Event> {
        let text = self.quoted()?;
        let mut place =
            |default| if self.is_empty() { Ok(default) } else { self.number("an offset in bytes") };
        let start = place(text.len())?;
        let end = place(start)?;
        match text.get(start..end) {
            Some(_) => Ok(Event::compose(time, text, start..end)),
            None => Err(Error::new(format!(
                "the bytes from {start} to {end} are not whole characters of the text"
            ))),
        }
    }

    fn button(&mut self) -> Result<Button> {
        match self.word() {
            "" => Err(Error::new("expected the name of a button")),
            name if name.contains('+') && name.parse::<Button>().is_err() => {
                Err(Error::new(format!("`{name}` is not one button; give each button a line of its own")))
            }
            name => name.parse(),
        }
    }

    fn label(&mut self, key: Button) -> Result<char> {
        let label = self.quoted()?.parse().ok().filter(|&label| Layout::can_label(key, label));
        label.ok_or_else(|| Error::new("a label is one visible character, on a key that types one"))
    }

    /// Pad 0, unless a number comes next.
    fn pad(&mut self) -> Result<PadId> {
        let numbered = self.peek().is_some_and(|letter| letter.is_ascii_digit());
        Ok(PadId(if numbered { self.number("the number of a pad")? } else { 0 }))
    }

    fn vector(&mut self) -> Result<Vec2> {
        Ok(Vec2::new(self.decimal()?, self.decimal()?))
    }

    fn decimal(&mut self) -> Result<f32> {
        let value: f32 = self.number("a number, such as 12 or -0.5")?;
        if value.is_finite() { Ok(value) } else { Err(Error::new("a number must be finite")) }
    }

    fn number<T: FromStr>(&mut self, wanted: &str) -> Result<T> {
        match self.word() {
            "" => Err(Error::new(format!("expected {wanted}"))),
            word => word.parse().map_err(|_| Error::new(format!("expected {wanted}, found `{word}`"))),
        }
    }

    fn choice<T: Copy>(&mut self, what: &str, options: &[(&str, T)]) -> Result<T> {
        let word = self.word();
        let chosen = options.iter().find(|option| option.0.eq_ignore_ascii_case(word)).map(|option| option.1);
        let hint = || suggestion(word, options.iter().map(|option| option.0));
        chosen.ok_or_else(|| Error::new(format!("unknown {what} `{word}`{}", hint())))
    }
}
