//! What makes the samples of a played sound: a deck, a machine of its own, or a whole engine.

use std::mem::swap;
use std::sync::Arc;

use super::Content;
use super::nested::Nested;
use crate::dsp::Moment;
use crate::handles::Key;
use crate::machine::{Dial, Machine, Samples, Surroundings};
use crate::program::{BLOCK, Carry, Program};
use crate::replica::{Packer, Portable, Unpacker};
use crate::sound::{Deck, LOUDEST, Pass};
use crate::{CHANNEL_LIMIT, Engine, Transport};

/// A patch below this counts as silent: 100 dB under full scale.
const SILENCE: f32 = 1e-5;

/// A patch ends after this many seconds of silence beyond its nodes' tails.
const PATIENCE: f32 = 0.1;

pub(crate) struct Source {
    /// The same for every playing of one sound.
    pub identity: usize,
    pub channels: usize,
    kind: Kind,
}

#[allow(clippy::large_enum_variant, reason = "it is in a box already")]
enum Kind {
    Recorded(Recorded),
    Synthesised(Synthesised),
    Nested(Nested),
}

struct Recorded {
    deck: Deck,
    speed: Dial,
    /// The frames that it has played, which is the time that `speed` goes by.
    frame: u64,
    last: [f32; CHANNEL_LIMIT],
    /// The frame at which a seek cut the sound off. It gives way to the new place over `seam` frames.
    echo: [f32; CHANNEL_LIMIT],
    seam: u64,
    seam_left: u64,
}

/// Its time starts with it, and stands still while it is paused.
struct Synthesised {
    machine: Machine,
    transport: Transport,
    frame: u64,
    quiet_since: u64,
    looping: bool,
    /// Those that it started with.
    params: Vec<(Key, f32)>,
    over: bool,
}

impl Source {
    pub fn recorded(deck: Deck, speed: f32) -> Self {
        let (identity, channels) = (Arc::as_ptr(&deck.reel.clip).addr(), deck.reel.clip.channels());
        let (speed, last, echo) = (Dial::at(speed), [0.0; CHANNEL_LIMIT], [0.0; CHANNEL_LIMIT]);
        Self {
            identity,
            channels,
            kind: Kind::Recorded(Recorded { deck, speed, frame: 0, last, echo, seam: 1, seam_left: 0 }),
        }
    }

    pub fn synthesised(program: &Arc<Program>, looping: bool, params: Vec<(Key, f32)>) -> Self {
        let (mut machine, transport) =
            (Machine::new(program, &Carry::default()), Transport::new(program.rate));
        for &(param, value) in &params {
            machine.turn_dials(param, &mut |dial| dial.glide(0, value, 0));
        }
        let patch =
            Synthesised { machine, transport, frame: 0, quiet_since: 0, looping, params, over: false };
        let (identity, channels) = (Arc::as_ptr(program).addr(), program.output.len());
        Self { identity, channels, kind: Kind::Synthesised(patch) }
    }

    pub fn nested(engine: Engine) -> Self {
        Self { identity: 0, channels: 2, kind: Kind::Nested(Nested::new(engine)) }
    }

    /// Such a one is not counted among the sounds, and takes only the orders that are for it alone.
    pub fn is_nested(&self) -> bool {
        matches!(self.kind, Kind::Nested(_))
    }

    pub fn engine_mut(&mut self) -> Option<&mut Engine> {
        if let Kind::Nested(nested) = &mut self.kind { Some(&mut nested.engine) } else { None }
    }

    /// Called in place of [`Source::play`] during a pause.
    pub fn wait(&mut self) {
        if let Kind::Nested(nested) = &mut self.kind {
            nested.wait();
        }
    }

    /// Writes one channel after another, a block apart. `speeds` is room to work in.
    pub fn play(&mut self, out: &mut [f32], speeds: &mut [f32], heard: bool, cx: &mut Surroundings<'_>) {
        let out = &mut out[..self.channels * BLOCK];
        match &mut self.kind {
            Kind::Recorded(clip) => clip.play(out, speeds, heard, cx),
            Kind::Synthesised(patch) => patch.play(out, speeds.len(), cx),
            Kind::Nested(nested) => nested.play(out, speeds, cx.moment),
        }
    }

    /// Gives a patch noise of its own.
    pub fn seed(&mut self, seed: u32) {
        if let Kind::Synthesised(patch) = &mut self.kind {
            patch.machine.seed(seed);
        }
    }

    pub fn set_speed(&mut self, value: f32, frames: u64) {
        if let Kind::Recorded(Recorded { speed, frame, .. }) | Kind::Nested(Nested { speed, frame, .. }) =
            &mut self.kind
        {
            speed.glide(*frame, value, frames);
        }
    }

    pub fn set(&mut self, param: Key, value: f32, frames: u64) {
        if let Kind::Synthesised(Synthesised { machine, frame, .. }) = &mut self.kind {
            machine.turn_dials(param, &mut |dial| dial.glide(*frame, value, frames));
        }
    }

    pub fn set_looping(&mut self, looping: bool) {
        match &mut self.kind {
            Kind::Recorded(clip) => {
                clip.deck.reconsider();
                clip.deck.reel.looping = looping;
            }
            Kind::Synthesised(patch) => patch.looping = looping,
            Kind::Nested(_) => {}
        }
    }

    pub fn receive(&mut self, content: &mut Content, seam: u64) {
        let Kind::Recorded(clip) = &mut self.kind else { return };
        match content {
            // The queue may have moved on to another clip since the seek was sent.
            Content::Seek(deck) if Arc::ptr_eq(&deck.reel.clip, &clip.deck.reel.clip) => {
                deck.reel.looping = clip.deck.reel.looping;
                swap(&mut deck.reel.next, &mut clip.deck.reel.next);
                swap(deck, &mut clip.deck);
                deck.reel.close();
                (clip.echo, clip.seam, clip.seam_left) = (clip.last, seam, seam);
            }
            Content::Seek(_) => {}
            Content::ClearQueue(reels) => {
                *reels = clip.deck.reel.next.take();
                reels.iter().for_each(|reel| reel.close());
            }
            Content::Queue(reel) => {
                clip.deck.reconsider();
                let mut end = &mut clip.deck.reel.next;
                while let Some(queued) = end {
                    end = &mut queued.next;
                }
                *end = std::mem::replace(reel, clip.deck.spent.take());
            }
        }
    }

    pub fn is_over(&self) -> bool {
        match &self.kind {
            Kind::Recorded(clip) => clip.deck.is_over() && clip.seam_left == 0,
            Kind::Synthesised(patch) => patch.over,
            Kind::Nested(_) => false,
        }
    }

    /// Music and ambience, which would be missed for longer than an effect.
    pub fn is_lasting(&self) -> bool {
        match &self.kind {
            Kind::Recorded(clip) => clip.deck.reel.looping || clip.deck.reel.clip.origin.is_some(),
            Kind::Synthesised(patch) => patch.looping || patch.machine.program().length.is_infinite(),
            Kind::Nested(_) => true,
        }
    }

    /// How far it has come, in seconds, and the address of the clip that this is in.
    pub fn place(&self) -> (f64, usize) {
        match &self.kind {
            Kind::Recorded(clip) => (clip.deck.seconds(), Arc::as_ptr(&clip.deck.reel.clip).addr()),
            Kind::Synthesised(patch) => (patch.frame as f64 / patch.transport.rate(), 0),
            Kind::Nested(Nested { engine, .. }) => (engine.frame() as f64 / f64::from(engine.rate()), 0),
        }
    }

    /// How long it is sure to go on if nothing stops it, with a loop counted once.
    pub fn seconds_left(&self) -> f64 {
        match &self.kind {
            Kind::Recorded(Recorded { deck, speed, .. }) => {
                let left = deck.reel.onward().map(|reel| reel.clip.seconds()).sum::<f64>() - deck.seconds();
                left / f64::from(speed.value(u64::MAX))
            }
            Kind::Synthesised(patch) => {
                (patch.machine.program().length - patch.frame as f64) / patch.transport.rate()
            }
            Kind::Nested(_) => f64::INFINITY,
        }
    }

    /// Ends its streams' threads.
    pub fn close(&self) {
        if let Kind::Recorded(clip) = &self.kind {
            clip.deck.reel.close();
        }
    }
}

/// A gain or a patch's sample can be any number, and must not overflow the sum that it shares with other sounds.
pub(super) fn bounded(sample: f32) -> f32 {
    if sample.is_nan() { 0.0 } else { sample.clamp(-LOUDEST, LOUDEST) }
}

impl Recorded {
    fn play(&mut self, out: &mut [f32], speeds: &mut [f32], heard: bool, cx: &mut Surroundings<'_>) {
        let (now, real_time, frames) = (self.frame, cx.moment.real_time, speeds.len());
        self.frame += frames as u64;
        let speed = match self.speed.resting(now) {
            Some(speed) => Samples::Steady(speed),
            None => {
                self.speed.fill(now, speeds);
                Samples::Moving(speeds)
            }
        };
        self.deck.play(Pass { out, stride: BLOCK, frames: 0..frames, speed, heard, real_time });
        if let Some(trouble) = self.deck.take_trouble() {
            cx.reporter.report_sound(&self.deck.reel.clip.name, trouble);
        }
        for (channel, out) in out.chunks_exact_mut(BLOCK).enumerate() {
            for (sample, left) in out[..frames].iter_mut().zip((0..self.seam_left).rev()) {
                *sample += (self.echo[channel] - *sample) * (left as f32 / self.seam as f32);
            }
            self.last[channel] = out[frames - 1];
        }
        self.seam_left = self.seam_left.saturating_sub(frames as u64);
    }
}

impl Synthesised {
    fn play(&mut self, out: &mut [f32], frames: usize, cx: &mut Surroundings<'_>) {
        self.follow(cx.moment.transport.tempo());
        let mut done = 0;
        while done < frames && !self.over {
            let count = (frames - done).min(BLOCK - (self.frame % BLOCK as u64) as usize);
            let moment = Moment { frame: self.frame, transport: self.transport, ..cx.moment };
            self.machine.run(count, &mut Surroundings { moment, isa: cx.isa, reporter: cx.reporter });
            for (samples, out) in self.machine.output(self.frame, count).zip(out.chunks_exact_mut(BLOCK)) {
                let out = &mut out[done..][..count];
                samples.copy_to(out);
                out.iter_mut().for_each(|sample| *sample = bounded(*sample));
                if let Some(last) = out.iter().rposition(|sample| sample.abs() > SILENCE) {
                    self.quiet_since = self.quiet_since.max(self.frame + last as u64 + 1);
                }
            }
            (self.frame, done) = (self.frame + count as u64, done + count);

            if !self.looping && self.frame.is_multiple_of(BLOCK as u64) {
                let silence = self.frame - self.machine.silent_since(self.quiet_since, self.frame);
                let program = self.machine.program();
                self.over = self.frame as f64 >= program.length
                    && silence > program.tail.saturating_add(program.frames(PATIENCE));
            }
        }
        out.chunks_exact_mut(BLOCK).for_each(|channel| channel[done..frames].fill(0.0));
    }

    fn follow(&mut self, tempo: f64) {
        if self.transport.tempo() != tempo {
            self.transport.set_tempo(self.frame, tempo);
            let glide = self.machine.program().frames(crate::GLIDE.as_secs_f32()).min(self.frame);
            let (now, seconds) = (self.frame, (60.0 / tempo) as f32);
            self.machine.turn_dials(Key::TEMPO, &mut |dial| dial.glide(now, seconds, glide));
        }
    }
}

impl Portable for Source {
    fn pack(&self, out: &mut Packer) -> Option<()> {
        match &self.kind {
            Kind::Recorded(Recorded { deck, speed, .. }) => {
                out.put(&0_u8)?;
                deck.pack(out)?;
                out.put(&speed.value(0))
            }
            Kind::Synthesised(Synthesised { machine, looping, params, .. }) => {
                out.put(&1_u8)?;
                machine.program().pack(out)?;
                out.put(&(looping, params))
            }
            Kind::Nested(nested) => {
                out.put(&2_u8)?;
                nested.engine.program().pack(out)
            }
        }
    }

    fn unpack(input: &mut Unpacker) -> Option<Self> {
        Some(match input.take::<u8>()? {
            0 => Self::recorded(Deck::unpack(input)?, input.take()?),
            1 => Self::synthesised(&Arc::unpack(input)?, input.take()?, input.take()?),
            _ => Self::nested(Engine::new(&Arc::unpack(input)?).0),
        })
    }
}
