/// Musical time: which beat falls on which sample. Beat 0 is at sample 0, and the tempo starts at 120.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transport {
    rate: f64,
    tempo: f64,
    beats_per_bar: u32,
    /// A sample and its beat. Counting from here, and not sample by sample, leaves no error to build up.
    anchor: (u64, f64),
    /// A beat on which a bar starts.
    downbeat: f64,
    /// The sample from which the beat stands still.
    stop: u64,
}

/// Rounding must not push something that is on a beat to the next one.
const SLACK: f64 = 1e-9;

impl Transport {
    pub(crate) fn new(rate: u32) -> Self {
        Self {
            rate: rate.into(),
            tempo: 120.0,
            beats_per_bar: 4,
            anchor: (0, 0.0),
            downbeat: 0.0,
            stop: u64::MAX,
        }
    }

    pub(crate) fn rate(&self) -> f64 {
        self.rate
    }

    /// Beats a minute.
    pub fn tempo(&self) -> f64 {
        self.tempo
    }

    /// How many beats make a bar.
    pub fn beats_per_bar(&self) -> u32 {
        self.beats_per_bar
    }

    /// The beat at a sample, if the tempo stays as it is.
    pub fn beat_at(&self, frame: u64) -> f64 {
        self.anchor.1 + (frame.min(self.stop) as f64 - self.anchor.0 as f64) * self.tempo / (60.0 * self.rate)
    }

    /// The first sample at or after a beat, if the tempo stays as it is. `u64::MAX` if a pause comes first.
    pub fn frame_at(&self, beat: f64) -> u64 {
        let frames = (beat - self.anchor.1 - SLACK) * 60.0 * self.rate / self.tempo;
        let frame = self.anchor.0.saturating_add_signed(frames.ceil() as i64);
        if frame < self.stop { frame } else { u64::MAX }
    }

    /// The first multiple of `beats` from the start of a bar that has not passed at `frame`.
    pub(crate) fn next_multiple(&self, frame: u64, beats: f64) -> f64 {
        let passed = frame.min(self.stop).checked_sub(1).map_or(-1e-6, |before| self.beat_at(before) + SLACK);
        self.downbeat + (((passed - self.downbeat) / beats).floor() + 1.0) * beats
    }

    pub(crate) fn set_tempo(&mut self, frame: u64, tempo: f64) {
        self.anchor = (frame.min(self.stop), self.beat_at(frame));
        self.tempo = tempo;
    }

    /// The sample from which the beat stands still, if it is paused.
    pub(crate) fn stop(&self) -> Option<u64> {
        Some(self.stop).filter(|&stop| stop < u64::MAX)
    }

    pub(crate) fn pause(&mut self, frame: u64) {
        self.stop = self.stop.min(frame);
    }

    pub(crate) fn resume(&mut self, frame: u64) {
        (self.anchor, self.stop) = ((frame, self.beat_at(frame)), u64::MAX);
    }

    /// Bars are counted from beat 0 again.
    pub(crate) fn set_beat(&mut self, frame: u64, beat: f64) {
        (self.anchor, self.downbeat) = ((frame.min(self.stop), beat), 0.0);
    }

    /// The bar that is under way at `frame` is the first to have the new length.
    pub(crate) fn set_beats_per_bar(&mut self, frame: u64, beats: u32) {
        let bar = f64::from(self.beats_per_bar);
        self.downbeat += ((self.beat_at(frame) + SLACK - self.downbeat) / bar).floor() * bar;
        self.beats_per_bar = beats;
    }
}
