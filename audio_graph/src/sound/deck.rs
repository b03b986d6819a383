//! Plays reels at any speed.
//!
//! Frames pass through a window in the order in which they are heard, and the resampler reads only that. So it
//! sees no seam where a clip loops or the next one starts.

use std::ops::Range;

use super::kernels::{KERNELS, Kernel, STEP_LIMIT};
use super::stream::Stream;
use super::{Clip, Reel, SpeedGate};
use crate::lanes::{GROUP, Isa, OnLanes};
use crate::machine::Samples;
use crate::replica::{Packer, Portable, Unpacker};
use crate::{Lanes, Sound};

/// Places and steps have 32 bits of fraction. Whole numbers add up alike however the blocks are cut.
const FRAME: u64 = 1 << 32;

/// The window takes this many frames at a time.
const GULP: usize = 128;

pub(crate) struct Deck {
    pub reel: Box<Reel>,
    /// Reels that are over, for another thread to free.
    pub spent: Option<Box<Reel>>,
    /// One channel after another, each of `capacity` frames.
    window: Vec<f32>,
    capacity: usize,
    filled: usize,
    /// In the window.
    place: u64,
    /// The frames kept behind the place: enough for the widest kernel that the deck can come to use.
    history: usize,
    /// The step at speed 1.
    ratio: f64,
    rate: u32,
    kernels: &'static [Kernel],
    isa: Isa,
    /// How often the reel has gone back to the start of its loop.
    rounds: u64,
    /// The frame from which it went back first. That is the end of the loop, unless it was already past that.
    first_turn: u64,
    gate: SpeedGate,
    stalled: bool,
    trouble: Option<&'static str>,
}

/// Some frames for a deck to play.
pub(crate) struct Pass<'a> {
    /// One channel after another, `stride` apart.
    pub out: &'a mut [f32],
    pub stride: usize,
    /// Positions in each channel, and in `speed`.
    pub frames: Range<usize>,
    pub speed: Samples<'a>,
    /// If not, the deck only keeps its place, and writes zeros.
    pub heard: bool,
    pub real_time: bool,
}

impl Deck {
    /// All the reels of a deck have the same rate and channels.
    pub fn new(reel: Box<Reel>, rate: u32) -> Self {
        let (ratio, history, capacity) = Self::dimensions(&reel.clip, rate);
        Self {
            window: vec![0.0; capacity * reel.clip.channels()],
            reel,
            spent: None,
            capacity,
            filled: history,
            place: history as u64 * FRAME,
            history,
            ratio,
            rate,
            kernels: &KERNELS,
            isa: Isa::detect(),
            rounds: 0,
            first_turn: 0,
            gate: SpeedGate::new(rate),
            stalled: false,
            trouble: None,
        }
    }

    /// The bytes of a deck for a clip, which it either streams or has in memory.
    pub fn memory(clip: &Clip, rate: u32, streams: bool) -> usize {
        let (_, _, capacity) = Self::dimensions(clip, rate);
        let channel = capacity * size_of::<f32>() + if streams { Stream::MEMORY } else { 0 };
        clip.channels() * channel + size_of::<Reel>()
    }

    /// The step at speed 1, the history, and the window's capacity.
    fn dimensions(clip: &Clip, rate: u32) -> (f64, usize, usize) {
        let ratio = f64::from(clip.rate) / f64::from(rate);
        let history = Kernel::for_step(&KERNELS, ratio * f64::from(Sound::SPEED_LIMIT)).reach;
        (ratio, history, 3 * history + 4 * GULP)
    }

    pub fn rewind(&mut self) {
        self.window.chunks_exact_mut(self.capacity).for_each(|channel| channel[..self.history].fill(0.0));
        (self.filled, self.place, self.reel.cursor) = (self.history, self.history as u64 * FRAME, 0);
        self.rounds = 0;
        self.gate.reset();
    }

    /// Forgets what was read ahead beyond an end of the reel or its loop that has not been heard yet, since what follows
    /// may now be something else. An order for the very sample of the end is in time, and may be a few frames late by rounding.
    pub fn reconsider(&mut self) {
        const SLACK: i64 = 4;
        let Range { start, end: loop_end } = self.reel.clip.looped;
        for end in [self.reel.clip.frames, loop_end] {
            if self.reel.cursor > end && self.frame() <= end as i64 + SLACK {
                self.filled -= (self.reel.cursor - end) as usize;
                self.reel.cursor = end;
            }
        }
        while self.rounds > 0 && self.frame() <= start as i64 + SLACK {
            self.filled -= (self.reel.cursor - start) as usize;
            self.rounds -= 1;
            self.reel.cursor = if self.rounds == 0 { self.first_turn } else { loop_end };
        }
    }

    pub fn play(&mut self, pass: Pass<'_>) {
        if self.is_over() {
            return pass
                .out
                .chunks_mut(pass.stride)
                .for_each(|channel| channel[pass.frames.clone()].fill(0.0));
        }
        self.isa.run(Work(self, Pass { out: &mut *pass.out, frames: pass.frames.clone(), ..pass }));
        self.gate.apply(pass.out, pass.stride, pass.frames, pass.speed);
    }

    /// What has newly gone wrong with a stream.
    pub fn take_trouble(&mut self) -> Option<&'static str> {
        self.trouble.take()
    }

    /// Whether the last of the sound has left the widest kernel.
    pub fn is_over(&self) -> bool {
        self.is_last() && self.frame() >= (self.reel.clip.frames + self.history as u64) as i64
    }

    /// The place in the clip that is playing.
    pub fn seconds(&self) -> f64 {
        let (clip, mut frame) = (&self.reel.clip, self.frame());
        let (start, length) = (clip.looped.start as i64, (clip.looped.end - clip.looped.start) as i64);
        if self.rounds > 0 && frame < start {
            let since_first_turn = frame - start + (self.rounds - 1) as i64 * length;
            frame = match since_first_turn {
                0.. => start + since_first_turn % length,
                _ => self.first_turn as i64 + since_first_turn,
            };
        }
        frame.clamp(0, clip.frames as i64) as f64 / f64::from(clip.rate)
    }

    /// It lies before the start of the reel, or of its loop, while the window still has the reel or the round before.
    fn frame(&self) -> i64 {
        self.reel.cursor as i64 - self.filled as i64 + (self.place / FRAME) as i64
    }

    fn is_last(&self) -> bool {
        !self.reel.looping && self.reel.next.is_none()
    }

    /// The step and the kernel for a speed.
    fn gear(&self, speed: f32) -> (u64, &'static Kernel) {
        let speed = if speed > 0.0 { speed.min(Sound::SPEED_LIMIT) } else { 0.0 };
        let step = (self.ratio * f64::from(speed)).min(STEP_LIMIT);
        ((step * FRAME as f64 + 0.5) as u64, Kernel::for_step(self.kernels, step))
    }

    /// Reads on until the window has `reach` frames after the place.
    #[inline(never)]
    fn refill(&mut self, reach: usize, real_time: bool) {
        while (self.place / FRAME) as usize + reach >= self.filled {
            if self.filled + GULP > self.capacity {
                let stale = (self.place / FRAME) as usize - self.history;
                for channel in self.window.chunks_exact_mut(self.capacity) {
                    channel.copy_within(stale..self.filled, 0);
                }
                (self.filled, self.place) = (self.filled - stale, self.place - stale as u64 * FRAME);
            }
            if self.reel.cursor >= self.reel.end() {
                self.change_reel();
            }
            let frames = self.reel.run_length().min(GULP);
            let channels =
                self.window.chunks_exact_mut(self.capacity).map(|channel| &mut channel[self.filled..]);
            let outcome = self.reel.read(channels, frames, real_time);
            if !std::mem::replace(&mut self.stalled, outcome.is_err()) {
                self.trouble = self.trouble.or(outcome.err());
            }
            self.filled += frames;
        }
    }

    /// A loop gives way to a reel that is queued.
    fn change_reel(&mut self) {
        if let Some(next) = self.reel.next.take() {
            let mut over = std::mem::replace(&mut self.reel, next);
            over.close();
            over.next = self.spent.take();
            (self.spent, self.rounds) = (Some(over), 0);
            self.trouble = self.trouble.or(self.reel.clip.flaw);
        } else if self.reel.looping {
            if self.rounds == 0 || self.reel.cursor != self.reel.clip.looped.end {
                self.first_turn = self.reel.cursor;
                self.rounds = 0;
            }
            self.reel.cursor = self.reel.clip.looped.start;
            self.rounds += 1;
        }
    }
}

struct Work<'d, 'p>(&'d mut Deck, Pass<'p>);

impl OnLanes for Work<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<W: Lanes, Q: Lanes>(self) {
        let Self(deck, Pass { out, stride, frames, speed, heard, real_time }) = self;
        let (channels, capacity) = (deck.reel.clip.channels(), deck.capacity);
        let mut frame = frames.start;
        while frame < frames.end {
            let (step, kernel) = deck.gear(speed.get(frame));
            if (deck.place / FRAME) as usize + kernel.reach >= deck.filled {
                deck.refill(kernel.reach, real_time);
            }
            // A run goes on while the speed stays, and the window has the frames for it.
            let room = (deck.filled - kernel.reach) as u64 * FRAME - deck.place;
            let mut count = match speed {
                Samples::Steady(_) => frames.end - frame,
                Samples::Moving(speeds) => {
                    let same = speeds[frame + 1..frames.end].iter().take(GULP);
                    1 + same.take_while(|&&next| next == speeds[frame]).count()
                }
            };
            if (count as u64 - 1).saturating_mul(step) >= room {
                count = room.div_ceil(step) as usize;
            }

            let mut channel = 0;
            while channel < channels {
                let (window, out) =
                    (&deck.window[channel * capacity..], &mut out[channel * stride + frame..]);
                if !heard {
                    out[..count].fill(0.0);
                } else if step == FRAME && deck.place.is_multiple_of(FRAME) {
                    out[..count].copy_from_slice(&window[(deck.place / FRAME) as usize..][..count]);
                } else if channel + 1 < channels {
                    let (left, right) = out.split_at_mut(stride);
                    let outs = [&mut left[..count], &mut right[..count]];
                    resample::<W, 2>(kernel, [window, &window[capacity..]], deck.place, step, outs);
                    channel += 1;
                } else {
                    resample::<W, 1>(kernel, [window], deck.place, step, [&mut out[..count]]);
                }
                channel += 1;
            }
            deck.place += count as u64 * step;
            frame += count;
        }
    }
}

/// Channels go in pairs, which share the work of blending two rows of the kernel.
#[inline(always)]
fn resample<W: Lanes, const N: usize>(
    kernel: &Kernel,
    windows: [&[f32]; N],
    mut place: u64,
    step: u64,
    outs: [&mut [f32]; N],
) {
    for frame in 0..outs[0].len() {
        let (before, after, blend) = kernel.rows(place as u32);
        let (mut sums, mut spans) = ([W::from(0.0); N], [&[][..]; N]);
        for channel in 0..N {
            let from_first = &windows[channel][(place / FRAME) as usize + 1 - kernel.reach..];
            spans[channel] = &from_first.as_chunks::<GROUP>().0[..before.len()];
        }
        for part in 0..before.len() {
            let low = W::load(&before[part].0);
            let taps = (W::load(&after[part].0) - low).mul_add(blend, low);
            for channel in 0..N {
                sums[channel] = W::load(&spans[channel][part]).mul_add(taps, sums[channel]);
            }
        }
        for channel in 0..N {
            outs[channel][frame] = sums[channel].sum();
        }
        place += step;
    }
}

impl Portable for Deck {
    fn pack(&self, out: &mut Packer) -> Option<()> {
        self.reel.pack(out)?;
        out.put(&self.rate)
    }

    fn unpack(input: &mut Unpacker) -> Option<Self> {
        Some(Self::new(Box::unpack(input)?, input.take()?))
    }
}
