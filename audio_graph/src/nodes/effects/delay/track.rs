use super::Bounds;
use crate::nodes::effects::line::{Head, Line};
use crate::nodes::effects::memo::Memo;
use crate::{Outputs, Setup};

/// The longest delay in a voice, in seconds. Each voice has lines of its own.
const VOICE_LIMIT: f32 = 2.0;

/// One channel of a delay or an echo: a line, and a head that follows a time.
#[derive(Clone, Debug)]
pub struct Track {
    line: Line,
    head: Memo<(f32, usize), Head>,
    bounds: Bounds,
    rate: f32,
    overran: bool,
    reported: bool,
}

impl Track {
    /// One for each channel.
    pub fn all(bounds: Bounds, setup: &Setup) -> Vec<Self> {
        let (bounds, rate) = (allowed(bounds, setup), setup.rate);
        let line = Line::new(bounds.max, rate);
        vec![
            Self { line, head: Memo::default(), bounds, rate, overran: false, reported: false };
            setup.channels
        ]
    }

    /// The bytes of [all](Self::all) of them.
    pub fn memory(bounds: Bounds, setup: &Setup) -> usize {
        setup.channels * (size_of::<Self>() + Line::memory(allowed(bounds, setup).max, setup.rate))
    }

    /// Gives each track the sound that is in its old one, which has the same bounds.
    pub fn copy_all(tracks: &mut [Self], old: &[Self]) {
        for (track, old) in tracks.iter_mut().zip(old) {
            track.line.copy_from(&old.line);
        }
    }

    pub fn clear(&mut self) {
        self.line.clear();
    }

    #[inline]
    pub fn push(&mut self, sample: f32) {
        self.line.push(sample);
    }

    /// `nearest` and `ahead` are as in [`Head::new`] and [`Line::read`].
    #[inline]
    pub fn read(&mut self, time: f32, nearest: usize, ahead: usize) -> f32 {
        let head = self.head.get((time, nearest), |_| {
            // An oscillator that swings up to the bound passes it by its rounding.
            self.overran |= time > self.bounds.max * 1.0001;
            Head::at_time(time.max(self.bounds.min).min(self.bounds.max), self.rate, nearest)
        });
        self.line.read(head, ahead)
    }

    /// Tells the game, once, that a time was too long.
    pub fn report(tracks: &mut [Self], outputs: &mut Outputs<'_>) {
        if tracks.iter().any(|track| track.overran && !track.reported) {
            tracks.iter_mut().for_each(|track| track.reported = true);
            outputs.report("`time` is held at `max_time`, which in a voice is at most 2 seconds");
        }
    }
}

fn allowed(bounds: Bounds, setup: &Setup) -> Bounds {
    let limit = if setup.in_voice { VOICE_LIMIT } else { f32::MAX };
    Bounds::new(bounds.min.min(limit), bounds.max.min(limit))
}
