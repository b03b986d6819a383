//! What scripts may use, and what each thing that they do counts for.

use std::time::Duration;

/// What scripts may use. One that goes beyond is stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScriptLimits {
    /// Lua instructions from a callback's start or its waking to its end or its next wait. The default is 5 million.
    pub instructions: u64,
    /// The steps of one script in one tick, for all its entities together. The default is 100 million, and it counts as
    /// no less than twice `instructions`.
    ///
    /// An instruction is a step, and what Lua's libraries and the world do for the script counts by its size. Once the
    /// steps are used up, only callbacks of under 1/2000 of them go on, until they have used as many again.
    pub steps: u64,
    /// The time for one callback. The default is 5 seconds.
    ///
    /// It is the last resort against what cannot be counted, such as a loop that compares very long strings.
    pub time: Duration,
    /// Bytes for the variables of all scripts of the world together, and as many for the entities, fields, events and
    /// sounds that they have made. The default is 128 MiB.
    pub memory: usize,
}

impl Default for ScriptLimits {
    fn default() -> Self {
        Self { instructions: 5_000_000, steps: 100_000_000, time: Duration::from_secs(5), memory: 128 << 20 }
    }
}

impl ScriptLimits {
    pub(super) fn most_steps(&self) -> u64 {
        self.steps.max(self.instructions.saturating_mul(2))
    }

    /// Whether a script that holds `own` of all scripts' `total` bytes is to blame for their lack of memory.
    ///
    /// At the limit, that is the one that holds most. What it leaves behind must not stop the others, so they can go on to
    /// twice the limit, and one that holds little is never stopped.
    pub(super) fn is_to_blame(&self, own: usize, total: usize, largest: impl FnOnce() -> usize) -> bool {
        total > self.memory && own > self.memory / 64 && (total / 2 > self.memory || own >= largest())
    }
}

/// The limit that a script has reached.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Limit {
    Instructions,
    Steps,
    Time,
    /// The memory inside Lua.
    Variables,
    /// The memory outside Lua.
    Holdings,
    Events,
    Sounds,
}

/// For one script in one tick. The world takes twice as many events, so a flood leaves room for others.
pub(super) const MOST_EVENTS: usize = 50_000;
pub(super) const MOST_SOUNDS: usize = 10_000;

impl Limit {
    pub fn describe(self, limits: &ScriptLimits) -> String {
        let memory = || format!("the scripts have used up their {} KiB of memory", limits.memory >> 10);
        match self {
            Self::Instructions => format!(
                "the script ran {} instructions without waiting; is this loop endless?",
                limits.instructions
            ),
            Self::Steps => format!(
                "the script has used up its {} steps for this tick, which its entities share",
                limits.most_steps()
            ),
            Self::Time => {
                format!("the script ran for {:?} without waiting; is this loop endless?", limits.time)
            }
            Self::Variables => memory(),
            Self::Holdings => format!("{} for entities, fields, events and sounds", memory()),
            Self::Events => format!("a script sends {MOST_EVENTS} events in a tick at most"),
            Self::Sounds => format!("a script plays {MOST_SOUNDS} sounds in a tick at most"),
        }
    }
}

/// What things cost in steps, each of which takes about as long as a plain Lua instruction.
pub(super) mod steps {
    pub const CALLBACK: u64 = 100;
    pub const HOST_CALL: u64 = 400;
    /// One that takes the quick way, and `pairs`.
    pub const QUICK_CALL: u64 = 50;
    /// The instructions that any call of the world counts for.
    pub const CALL_INSTRUCTIONS: u64 = 50;
    pub const ENTITY: u64 = 1000;
    /// One value that crosses from Lua.
    pub const VALUE: u64 = 50;
    /// An error that a script catches, whose list of calls has to be written.
    pub const ERROR: u64 = 2000;
    pub const LOG_LINE: u64 = 5000;
    /// One byte of a pattern, held against one of the text.
    pub const PATTERN: u64 = 2;

    /// The bytes of a string that are copied in one step.
    pub const TEXT_BYTES: u64 = 16;

    /// Making a string.
    pub fn of_text(bytes: usize) -> u64 {
        bytes as u64 / TEXT_BYTES
    }

    /// Making or reading a [`Value`](crate::Value) of this size.
    pub fn of_data(bytes: usize) -> u64 {
        bytes as u64 / 8
    }
}
