mod into_chord;
mod spelling;
mod step;

use std::time::Duration;

pub use into_chord::IntoChord;
pub(crate) use step::Step;

use crate::Button;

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
    pub(crate) trigger: Trigger,
    pub(crate) repeat: Option<Repeat>,
}

/// When a chord that is complete presses its action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trigger {
    AtOnce,
    Hold(Duration),
    Tap(Duration),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Repeat {
    pub(crate) delay: Duration,
    pub(crate) interval: Duration,
}

impl Chord {
    pub(crate) const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(1);
    const STEP_LIMIT: usize = 1000;
    pub(crate) const SHORTEST_REPEAT: Duration = Duration::from_millis(1);

    pub(crate) fn of(steps: Vec<Step>) -> Self {
        Self { steps, time_limit: Self::DEFAULT_TIME_LIMIT, trigger: Trigger::AtOnce, repeat: None }
    }

    /// Sets the longest time from one step to the next, inclusive. It is one second by default.
    #[must_use]
    pub fn within(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// Presses the action only once the chord has been down this long. It takes the place of a tap.
    #[must_use]
    pub fn hold(self, time: Duration) -> Self {
        Self { trigger: Trigger::Hold(time), ..self }
    }

    /// Presses and releases the action as the chord is let go, if it was down for less than this.
    ///
    /// It takes the place of a hold and of a repeat. Of a tap and a hold with the same time, exactly one fires.
    #[must_use]
    pub fn tap(self, time: Duration) -> Self {
        Self { trigger: Trigger::Tap(time), repeat: None, ..self }
    }

    /// Repeats the action `delay` after its press, and then at each `interval`, for as long as the chord is down.
    ///
    /// Both are at least a millisecond. It takes the place of a tap.
    #[must_use]
    pub fn repeat(self, delay: Duration, interval: Duration) -> Self {
        let [delay, interval] = [delay, interval].map(|time| time.max(Self::SHORTEST_REPEAT));
        let trigger = if let Trigger::Tap(_) = self.trigger { Trigger::AtOnce } else { self.trigger };
        Self { trigger, repeat: Some(Repeat { delay, interval }), ..self }
    }

    /// The longest time from one step to the next.
    pub fn time_limit(&self) -> Duration {
        self.time_limit
    }

    /// The buttons of all the steps, in the order that they were written.
    pub fn buttons(&self) -> impl Iterator<Item = Button> {
        self.steps.iter().flat_map(Step::buttons).copied()
    }

    pub(crate) fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub(crate) fn last_step(&self) -> &Step {
        &self.steps[self.steps.len() - 1]
    }

    /// The buttons of `other`, with the times of this one.
    pub(crate) fn moved_to(&self, other: &Self) -> Self {
        Self { steps: other.steps.clone(), ..*self }
    }
}

impl From<Button> for Chord {
    fn from(button: Button) -> Self {
        Self::of(vec![Step(vec![button])])
    }
}
