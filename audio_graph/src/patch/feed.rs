use super::draft::Source;
use crate::handles::Key;
use crate::{Beats, Bus, Db, Feedback, Note, Param, Poly, Semitones, Signal};

/// Anything that can feed an inlet: a number, a [`Signal`], a [`Param`], a [`Poly`], a [`Bus`], a [`Note`], [`Db`],
/// [`Semitones`] or [`Beats`].
#[derive(Clone, Copy, Debug)]
pub struct Feed(pub(super) Origin);

#[derive(Clone, Copy, Debug)]
pub(super) enum Origin {
    Number(f32),
    Beats(f32),
    Output(Source),
    Handle(Key),
}

impl Feed {
    /// The number, if this is a plain one. A node can use it to size itself.
    pub fn as_number(self) -> Option<f32> {
        if let Origin::Number(number) = self.0 { Some(number) } else { None }
    }
}

macro_rules! feeds {
    ($($from:ty: |$value:ident| $origin:expr;)*) => {$(
        impl From<$from> for Feed {
            fn from($value: $from) -> Self {
                Self($origin)
            }
        }
    )*};
}

feeds! {
    f32: |number| Origin::Number(number);
    f64: |number| Origin::Number(number as f32);
    i32: |number| Origin::Number(number as f32);
    Note: |note| Origin::Number(note.hz());
    Db: |level| Origin::Number(level.gain());
    Semitones: |interval| Origin::Number(interval.ratio());
    Beats: |beats| Origin::Beats(beats.0);
    Signal<'_>: |signal| Origin::Output(signal.source);
    Feedback<'_>: |feedback| Origin::Output(feedback.source);
    Param: |param| Origin::Handle(param.0);
    Poly: |poly| Origin::Handle(poly.0);
    Bus: |bus| Origin::Handle(bus.0);
}
