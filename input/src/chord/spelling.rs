use std::fmt;
use std::str::FromStr;

use super::Step;
use crate::{Axis, Button, Chord, Error, Result};

impl FromStr for Chord {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.trim().is_empty() {
            return Err(Error::new("the chord is empty; name a button, as in `Space` or `Ctrl+S`"));
        }
        let mut steps: Vec<Step> = Vec::new();
        // Splitting at `+` first lets spaces stand around it: each piece's first word joins the open step.
        for piece in text.split('+') {
            if piece.trim().is_empty() {
                let hint = "the keys that type it are `Equals`, `NumpadPlus` and `Key:Plus`";
                return Err(Error::new(format!("a `+` in `{text}` needs a button on each side; {hint}")));
            }
            for (index, name) in piece.split_whitespace().enumerate() {
                let button = name.parse().map_err(|error| match name.parse::<Axis>() {
                    Ok(_) => Error::new(format!(
                        "`{name}` is an axis, not a button; bind it with `bind_axis`, or under `[axes]`"
                    )),
                    Err(_) => error,
                })?;
                let is_full = steps.len() == Self::STEP_LIMIT;
                match steps.last_mut().filter(|_| index == 0) {
                    Some(step) if step.involves(button) => {
                        let hint = "to press it twice, part the steps with a space";
                        return Err(Error::new(format!("`{text}` has `{name}` twice in one step; {hint}")));
                    }
                    Some(step) => step.0.push(button),
                    None if is_full => {
                        return Err(Error::new(format!("a sequence has {} steps at most", Self::STEP_LIMIT)));
                    }
                    None => steps.push(Step(vec![button])),
                }
            }
        }
        Ok(Self::of(steps))
    }
}

impl Chord {
    pub(crate) fn spell(&self, name: impl Fn(Button) -> String, between_steps: &str) -> String {
        let spell = |step: &Step| step.0.iter().map(|&button| name(button)).collect::<Vec<_>>().join("+");
        self.steps.iter().map(spell).collect::<Vec<_>>().join(between_steps)
    }
}

/// Writes the steps in the form that [`FromStr`] reads. The times are left out.
impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.spell(|button| button.to_string(), " "))
    }
}
