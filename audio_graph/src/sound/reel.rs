//! One playing of a clip, and those that are queued after it.

use std::sync::Arc;

use super::Clip;
use super::stream::{PAGE, Stream};

pub(crate) struct Reel {
    pub clip: Arc<Clip>,
    pub looping: bool,
    /// The frame that is read next. It goes on counting past the end.
    pub cursor: u64,
    /// A list, so that the audio thread can add to it without allocating.
    pub next: Option<Box<Reel>>,
    stream: Option<Stream>,
}

impl Reel {
    /// Returns when the first frames are there to be read.
    pub fn new(clip: &Arc<Clip>, looping: bool, cursor: u64) -> Box<Self> {
        let stream = clip.origin.is_some().then(|| Stream::start(clip, cursor));
        if let Some(stream) = &stream {
            for frame in [cursor, cursor + PAGE as u64] {
                if frame < clip.frames && clip.held(frame).is_none() {
                    stream.wait_for(frame);
                }
            }
        }
        Box::new(Self { clip: clip.clone(), looping, cursor, next: None, stream })
    }

    /// The frame at which it loops, gives way to the next reel, or ends. One that is past its loop plays to the end.
    pub(super) fn end(&self) -> u64 {
        let loop_end = self.clip.looped.end;
        if self.looping && self.cursor <= loop_end { loop_end } else { self.clip.frames }
    }

    /// How many frames the next read can take.
    pub(super) fn run_length(&self) -> usize {
        let to_page_end = PAGE as u64 - self.cursor % PAGE as u64;
        self.end().checked_sub(self.cursor + 1).map_or(PAGE as u64, |left| to_page_end.min(left + 1)) as usize
    }

    /// Fills the start of each channel. Frames that are past the end, or not decoded in time, are silent.
    pub(super) fn read<'a>(
        &mut self,
        channels: impl Iterator<Item = &'a mut [f32]>,
        frames: usize,
        real_time: bool,
    ) -> Result<(), &'static str> {
        let (start, mut outcome) = (self.cursor, Ok(()));
        self.cursor += frames as u64;
        self.stream.iter().for_each(|stream| stream.want(start));
        if let Some(held) = self.clip.held(start) {
            for (out, held) in channels.zip(held) {
                out[..frames].copy_from_slice(&held[..frames]);
            }
            return Ok(());
        }
        for (channel, out) in channels.enumerate() {
            let out = &mut out[..frames];
            match &self.stream {
                Some(stream) if start < self.clip.frames => {
                    if !real_time {
                        stream.wait_for(start);
                    }
                    outcome = outcome.and(stream.read(channel, start, out).inspect_err(|_| out.fill(0.0)));
                }
                _ => out.fill(0.0),
            }
        }
        outcome
    }

    /// This reel and those after it.
    pub fn onward(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |reel| reel.next.as_deref())
    }

    /// Ends the threads of this reel and those after it.
    pub fn close(&self) {
        self.onward().filter_map(|reel| reel.stream.as_ref()).for_each(Stream::close);
    }
}

/// One by one, since a long queue would overflow the stack.
impl Drop for Reel {
    fn drop(&mut self) {
        while let Some(mut next) = self.next.take() {
            self.next = next.next.take();
        }
    }
}
