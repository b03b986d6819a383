use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::replica::by_serde;
use crate::{Error, Key, KeyKind, NodeKeys, Note, Result};

const STEP_LIMIT: usize = 4096;

/// What a [`Sequencer`](super::Sequencer) plays: 1 to 4,096 steps, with spaces between them.
///
/// A step is a note such as `C#4`, a rest `.`, or a tie `_` that holds the step before. Bar lines `|` are ignored.
/// A mistake comes back when the patch is started.
///
/// ```
/// # use patchlight_audio::nodes::Steps;
/// let fanfare = Steps::new("C4 . C4 E4 | G4 _ _ _").velocities(&[1.0, 0.6]).once();
/// ```
#[derive(Clone, Debug)]
pub struct Steps {
    text: String,
    velocities: Vec<f32>,
    loops: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(super) enum Step {
    Note { pitch: f32, velocity: f32 },
    Rest,
    Tie,
}

/// Steps that have been checked. There is at least one.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(super) struct Tune {
    pub steps: Arc<[Step]>,
    pub loops: bool,
}

impl Steps {
    /// Steps that loop, at a velocity of 1.
    pub fn new(text: &str) -> Self {
        Self { text: text.into(), velocities: vec![1.0], loops: true }
    }

    /// Gives each step a velocity from 0 to 1, rests and ties included. A short list repeats.
    #[must_use]
    pub fn velocities(self, velocities: &[f32]) -> Self {
        Self { velocities: velocities.into(), ..self }
    }

    /// Plays the steps once.
    #[must_use]
    pub fn once(self) -> Self {
        Self { loops: false, ..self }
    }

    pub(super) fn check(&self) -> Result<Tune> {
        check_velocities(&self.velocities)?;
        let words = self.text.split(|c: char| c.is_whitespace() || c == '|').filter(|word| !word.is_empty());
        let count = words.clone().count();
        if !(1..=STEP_LIMIT).contains(&count) {
            return Err(Error::Invalid(format!("a sequencer has 1 to {STEP_LIMIT} steps, not {count}")));
        }
        let steps =
            words.zip(self.velocities.iter().cycle()).zip(1..).map(
                |((word, &velocity), number)| match word {
                    "." => Ok(Step::Rest),
                    "_" if number == 1 => {
                        Err(Error::Invalid("step 1 is a tie `_`, with nothing to hold".into()))
                    }
                    "_" => Ok(Step::Tie),
                    _ => match word.parse::<Note>() {
                        Ok(note) => Ok(Step::Note { pitch: note.hz(), velocity }),
                        Err(error) => Err(Error::Invalid(format!(
                            "step {number}: {error}; a rest is `.` and a tie `_`"
                        ))),
                    },
                },
            );
        Ok(Tune { steps: steps.collect::<Result<_>>()?, loops: self.loops })
    }
}

impl From<&str> for Steps {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

fn check_velocities(velocities: &[f32]) -> Result<()> {
    match velocities.iter().find(|velocity| !(0.0..=1.0).contains(*velocity)) {
        Some(wrong) => Err(Error::Invalid(format!("a velocity is from 0 to 1, not {wrong}"))),
        None if velocities.is_empty() => Err(Error::Invalid("`velocities` needs at least one number".into())),
        None => Ok(()),
    }
}

impl Tune {
    pub fn keys() -> [Key; 3] {
        let steps = "1 to 4,096 notes, rests and ties, such as \"C4 . E4 _\", in one text or several";
        let velocities = KeyKind::list(KeyKind::Number(0.0..=1.0), 1..=usize::MAX);
        [
            Key::new("steps", KeyKind::list(KeyKind::Text, 1..=usize::MAX), steps).required(),
            Key::new("velocities", velocities, "one for each step; a short list repeats").default(1),
            Key::new("loop", KeyKind::Flag, "whether it starts again after the last step").default(true),
        ]
    }

    pub fn read(settings: &mut NodeKeys<'_>) -> patchlight_files::Result<Self> {
        let text = settings.require("steps")?;
        let lines =
            text.items().iter().map(|line| line.text()).collect::<patchlight_files::Result<Vec<_>>>()?;
        let mut steps = Steps::new(&lines.join(" "));
        steps.loops = settings.value("loop")?.flag()?;
        let velocities = settings.value("velocities")?.items().iter().map(|item| Ok(item.number()? as f32));
        steps.velocities = velocities.collect::<patchlight_files::Result<_>>()?;
        steps.check().map_err(|error| text.error(error.to_string()))
    }

    /// The step with this number, from 0. After the end there are only rests.
    pub fn step(&self, number: u64) -> Step {
        let count = self.steps.len() as u64;
        if self.loops || number < count { self.steps[(number % count) as usize] } else { Step::Rest }
    }
}

impl Hash for Tune {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.loops.hash(hasher);
        for step in self.steps.iter() {
            std::mem::discriminant(step).hash(hasher);
            if let Step::Note { pitch, velocity } = step {
                (pitch.to_bits(), velocity.to_bits()).hash(hasher);
            }
        }
    }
}

by_serde!(Tune);
