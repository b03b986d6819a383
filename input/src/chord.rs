use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use crate::{Button, Error, Result};

/// What an action is bound to: one or more steps, each of which is a set of buttons that are down at once.
///
/// `+` joins the buttons of a step, and spaces part the steps. A chord of several steps is a *sequence*.
///
/// ```
/// # use std::time::Duration;
/// # use patchlight_input::Chord;
/// let save: Chord = "Ctrl+S".parse()?;
/// let comment: Chord = "Ctrl+K Ctrl+C".parse()?;
/// let dash = "D D".parse::<Chord>()?.within(Duration::from_millis(200));
/// # Ok::<(), patchlight_input::Error>(())
/// ```
///
/// 1. A one-step chord is pressed when its last button goes down, in any order, and released when any goes up.
/// 2. When one press completes two one-step chords and one contains the other, only the longer fires.
///    Other held buttons block nothing, and a release presses nothing.
/// 3. An action is held while any of its bindings is: one press, one release.
/// 4. Each step of a sequence must come [`within`](Chord::within) a time of the step before. The sequence is
///    pressed at its last step, released when a button of that step goes up, and then starts from nothing.
/// 5. A wrong or late press falls back to the longest start of the sequence that the latest presses still
///    match. Pressing a button that belongs to the awaited step is not wrong. Sequences suppress nothing.
/// 6. A press of a button that is already down is ignored. Losing focus releases all and resets sequences.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chord {
    /// Never empty.
    steps: Vec<Step>,
    time_limit: Duration,
}

/// Buttons that are down at once: at least one, no two of which overlap, in the order that they were written.
#[derive(Clone, Debug, Eq)]
pub(crate) struct Step(Vec<Button>);

impl Chord {
    const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(1);

    /// Sets the longest time from one step to the next, inclusive. It is one second by default.
    #[must_use]
    pub fn within(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// The longest time from one step to the next.
    pub fn time_limit(&self) -> Duration {
        self.time_limit
    }

    pub(crate) fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub(crate) fn last_step(&self) -> &Step {
        &self.steps[self.steps.len() - 1]
    }
}

impl Step {
    pub(crate) fn buttons(&self) -> &[Button] {
        &self.0
    }

    /// Whether `button` is one of the step's, or a side of one, or the either-side form of one.
    pub(crate) fn involves(&self, button: Button) -> bool {
        self.0.iter().any(|own| own.overlaps(button))
    }

    /// Whether this step has all the buttons of `other`, and more.
    pub(crate) fn extends(&self, other: &Self) -> bool {
        self.0.len() > other.0.len() && other.0.iter().all(|&button| self.involves(button))
    }
}

/// The order of the buttons is only for display.
impl PartialEq for Step {
    fn eq(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && self.0.iter().all(|button| other.0.contains(button))
    }
}

impl From<Button> for Chord {
    fn from(button: Button) -> Self {
        Self { steps: vec![Step(vec![button])], time_limit: Self::DEFAULT_TIME_LIMIT }
    }
}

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
                let hint = "the keys that type it are `Equals` and `NumpadPlus`";
                return Err(Error::new(format!("a `+` in `{text}` needs a button on each side; {hint}")));
            }
            for (index, name) in piece.split_whitespace().enumerate() {
                let button = name.parse()?;
                match steps.last_mut().filter(|_| index == 0) {
                    Some(step) if step.involves(button) => {
                        let hint = "to press it twice, part the steps with a space";
                        return Err(Error::new(format!("`{text}` has `{name}` twice in one step; {hint}")));
                    }
                    Some(step) => step.0.push(button),
                    None => steps.push(Step(vec![button])),
                }
            }
        }
        Ok(Self { steps, time_limit: Self::DEFAULT_TIME_LIMIT })
    }
}

/// Writes the steps in the form that [`FromStr`] reads. The time limit is left out.
impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spell = |step: &Step| step.0.iter().map(Button::to_string).collect::<Vec<_>>().join("+");
        f.pad(&self.steps.iter().map(spell).collect::<Vec<_>>().join(" "))
    }
}

/// A [`Chord`], the text of one, or a single [`Button`].
pub trait IntoChord {
    /// The chord, or what is wrong with its text.
    fn into_chord(self) -> Result<Chord>;
}

impl IntoChord for Chord {
    fn into_chord(self) -> Result<Chord> {
        Ok(self)
    }
}

impl IntoChord for Button {
    fn into_chord(self) -> Result<Chord> {
        Ok(self.into())
    }
}

impl IntoChord for &str {
    fn into_chord(self) -> Result<Chord> {
        self.parse()
    }
}

impl IntoChord for String {
    fn into_chord(self) -> Result<Chord> {
        self.parse()
    }
}

impl<T: IntoChord + Clone> IntoChord for &T {
    fn into_chord(self) -> Result<Chord> {
        self.clone().into_chord()
    }
}
