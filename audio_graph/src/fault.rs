use std::any::Any;
use std::fmt;
use std::sync::Arc;

use crate::program::Program;

/// Something that went wrong on the audio thread. The rest of the patch plays on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The name of the node, as `lead/filter` inside a voice. An unnamed node shows its type in brackets, and a
    /// file that was played its path.
    pub node: String,
    /// What happened.
    pub cause: Cause,
}

/// The kinds of [`Fault`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The node gave NaN or infinity. That was replaced by silence, and its state was cleared.
    NotFinite,
    /// The node panicked with this message, and is silent until the next edit.
    Panicked(String),
    /// The node [reported](crate::Outputs::report) this.
    Reported(&'static str),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cause {
            Cause::NotFinite => write!(f, "`{}` gave NaN or infinity, and was silenced", self.node),
            Cause::Panicked(message) => write!(f, "`{}` panicked, and was silenced: {message}", self.node),
            Cause::Reported(trouble) => write!(f, "`{}`: {trouble}", self.node),
        }
    }
}

/// A fault as the audio thread can say it, with no text put together.
pub(crate) struct RawFault {
    origin: Origin,
    cause: Result<Cause, Box<dyn Any + Send>>,
}

enum Origin {
    Step(Arc<Program>, u32),
    Sound(Arc<str>),
}

/// The audio thread's end of the queue of faults. Those that do not fit are dropped.
pub(crate) struct Reporter(pub rtrb::Producer<RawFault>);

impl Reporter {
    pub fn report(&mut self, program: &Arc<Program>, step: u32, cause: Result<Cause, Box<dyn Any + Send>>) {
        self.push(RawFault { origin: Origin::Step(program.clone(), step), cause });
    }

    pub fn report_sound(&mut self, name: &Arc<str>, trouble: &'static str) {
        self.push(RawFault { origin: Origin::Sound(name.clone()), cause: Ok(Cause::Reported(trouble)) });
    }

    fn push(&mut self, fault: RawFault) {
        if let Err(rtrb::PushError::Full(fault)) = self.0.push(fault) {
            // A panic's payload must not be freed here.
            std::mem::forget(fault.cause);
        }
    }
}

impl From<RawFault> for Fault {
    fn from(RawFault { origin, cause }: RawFault) -> Self {
        let cause = cause.unwrap_or_else(|payload| {
            let text = payload
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(payload.downcast_ref::<&str>().copied());
            Cause::Panicked(text.unwrap_or("(no message)").into())
        });
        let node = match origin {
            Origin::Step(program, step) => program.describe(step),
            Origin::Sound(name) => name.to_string(),
        };
        Self { node, cause }
    }
}
