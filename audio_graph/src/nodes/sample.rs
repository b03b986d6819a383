use std::ops::Range;
use std::sync::Arc;

use crate::dsp::{StreamedSound, built_in};
use crate::machine::Samples;
use crate::node_types::loaded;
use crate::replica::{Packer, Portable, Unpacker};
use crate::sound::{DECLICK, Deck, Pass, Reel};
use crate::{
    CHANNEL_LIMIT, Error, Inlet, Inputs, Key, KeyKind, NodeTypes, Outputs, Patch, Setup, Signal, SliceNode,
    Sound, Spec,
};

const INLETS: [Inlet; 3] = [
    Inlet::signal("speed", 1.0).timing(),
    Inlet::signal("pause", 0.0).timing(),
    Inlet::signal("trigger", 0.0).timing(),
];

/// `sample`: a [`Sound`] from the start of the patch or of the voice's note, with its own channels.
///
/// `speed` is up to 16, and changes the pitch too. While `speed` is 0 or less, or `pause` is above zero, it is silent
/// and keeps its place. It is also silent at a speed under 0.001. It starts again when `trigger` rises above zero.
/// None of these pops. At speed 1 and the engine's rate, the samples are unchanged.
///
/// Inside a voice, a streamed sound is loaded whole, and the voices share it. It counts towards the patch's
/// [memory limit](Patch::MEMORY_LIMIT).
pub struct Sample {
    sound: Sound,
    looping: bool,
    waits: bool,
    deck: Option<Deck>,
    trouble: Option<&'static str>,
    /// The length of a fade, in frames.
    fade: usize,
    motion: Motion,
}

#[derive(Default)]
struct Motion {
    started: bool,
    triggered: bool,
    /// From 0 when paused to `fade`. It is unknown before the first frame.
    level: Option<usize>,
    last: [f32; CHANNEL_LIMIT],
    /// The frame at which a trigger cut the sound off, which fades out under the new start for `echo_left` frames.
    echo: [f32; CHANNEL_LIMIT],
    echo_left: usize,
}

impl Sample {
    /// Plays the sound once. It must not be a patch.
    pub fn new(sound: &Sound) -> Self {
        let (sound, motion) = (sound.clone(), Motion::default());
        Self { sound, looping: false, waits: false, deck: None, trouble: None, fade: 1, motion }
    }

    /// Plays it again and again, with no gap. If its file has loop points, only the part between them repeats.
    #[must_use]
    pub fn looping(self) -> Self {
        Self { looping: true, ..self }
    }

    /// Stays silent until the first trigger.
    #[must_use]
    pub fn waiting(self) -> Self {
        Self { waits: true, ..self }
    }

    /// Plays frames in which neither `pause` nor `trigger` changes.
    fn run(&mut self, inputs: &Inputs<'_>, outputs: &mut Outputs<'_>, frames: Range<usize>, paused: bool) {
        let (motion, fade) = (&mut self.motion, self.fade);
        let level = motion.level.unwrap_or(if paused { 0 } else { fade });
        let moving = match &mut self.deck {
            Some(deck) if motion.started => {
                let moving = if paused { level.min(frames.len()) } else { frames.len() };
                deck.play(Pass {
                    out: outputs.samples,
                    stride: inputs.frames(),
                    frames: frames.start..frames.start + moving,
                    speed: inputs.steady(0).map_or(Samples::Moving(inputs.get(0, 0)), Samples::Steady),
                    heard: inputs.is_heard(),
                    real_time: inputs.is_real_time(),
                });
                self.trouble = self.trouble.or(deck.take_trouble());
                moving
            }
            _ => 0,
        };
        let level_after =
            |frames: usize| if paused { level.saturating_sub(frames) } else { fade.min(level + frames) };
        for (channel, out) in outputs.iter_mut().enumerate() {
            let out = &mut out[frames.clone()];
            out[moving..].fill(0.0);
            for (frame, sample) in out.iter_mut().take(if paused { level } else { fade - level }).enumerate()
            {
                *sample *= level_after(frame + 1) as f32 / fade as f32;
            }
            for (sample, left) in out.iter_mut().zip((0..motion.echo_left).rev()) {
                *sample += motion.echo[channel] * (left as f32 / fade as f32);
            }
            motion.last[channel] = out[out.len() - 1];
        }
        motion.level = Some(level_after(frames.len()));
        motion.echo_left = motion.echo_left.saturating_sub(frames.len());
    }
}

/// A clone has not started to play.
impl Clone for Sample {
    fn clone(&self) -> Self {
        Self { looping: self.looping, waits: self.waits, ..Self::new(&self.sound) }
    }
}

impl SliceNode for Sample {
    built_in!();

    fn spec(&self, _rate: f32) -> Spec {
        let (name, seconds) = self.sound.clip().map_or(("", 0.0), |clip| (&clip.name, clip.seconds()));
        let stream = self.sound.clip().ok().filter(|clip| clip.origin.is_some()).map(|clip| StreamedSound {
            address: Arc::as_ptr(clip).addr(),
            bytes: (clip.frames as usize).saturating_mul(clip.channels() * size_of::<f32>()),
        });
        Spec { stream, ..Spec::new("sample") }
            .inlets(INLETS.map(Inlet::apart))
            .channels(self.sound.channels())
            .settings((&self.sound, self.looping, self.waits))
            .detail(name)
            .length(match (self.waits, self.looping) {
                (true, _) => 0.0,
                (_, true) => f64::INFINITY,
                _ => seconds,
            })
    }

    fn setup(&mut self, setup: &Setup) {
        let clip = self.sound.clip().ok();
        let clip = if setup.in_voice { clip.and_then(|clip| clip.in_memory()) } else { clip.cloned() };
        self.trouble =
            clip.as_ref().map_or(Some("its sound cannot be loaded, and is silent"), |clip| clip.flaw);
        self.deck = clip.map(|clip| Deck::new(Reel::new(&clip, self.looping, 0), setup.rate as u32));
        self.fade = (DECLICK * setup.rate).ceil() as usize;
    }

    fn memory(&self, setup: &Setup) -> usize {
        let Ok(clip) = self.sound.clip() else { return 0 };
        Deck::memory(clip, setup.rate as u32, clip.origin.is_some() && !setup.in_voice)
    }

    fn reset(&mut self, _seed: u32) {
        self.deck.iter_mut().for_each(Deck::rewind);
        self.motion = Motion { started: !self.waits, ..Motion::default() };
    }

    fn process(&mut self, inputs: &Inputs<'_>, outputs: &mut Outputs<'_>) {
        let (pause, trigger) = (inputs.get(1, 0), inputs.get(2, 0));
        let switches = |frame: usize| (pause[frame] > 0.0, trigger[frame] > 0.0);
        let are_steady = inputs.steady(1).and(inputs.steady(2)).is_some();
        let mut start = 0;
        while start < inputs.frames() {
            let (paused, triggered) = switches(start);
            let mut rest = if are_steady { 0..0 } else { start..inputs.frames() };
            let end = rest.find(|&frame| switches(frame) != (paused, triggered)).unwrap_or(inputs.frames());
            let motion = &mut self.motion;
            if !std::mem::replace(&mut motion.triggered, triggered) && triggered {
                (motion.started, motion.echo, motion.echo_left) = (true, motion.last, self.fade);
                self.deck.iter_mut().for_each(Deck::rewind);
            }
            self.run(inputs, outputs, start..end, paused);
            start = end;
        }
        if let Some(trouble) = self.trouble.take() {
            outputs.report(trouble);
        }
    }

    fn has_sound_to_come(&self) -> Option<bool> {
        /// 60 dB under full scale, which is above the noise in a recorded rest.
        const QUIET: f32 = 1e-3;
        let Motion { started, level, last, .. } = self.motion;
        let is_running =
            started && level != Some(0) && self.deck.as_ref().is_some_and(|deck| !deck.is_over());
        // A loop always has more. If it is loud and yet not heard, something after it has ended the sound.
        Some(is_running && (!self.looping || last.iter().all(|sample| sample.abs() < QUIET)))
    }
}

impl std::fmt::Debug for Sample {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Sample")
            .field("sound", &self.sound)
            .field("looping", &self.looping)
            .finish_non_exhaustive()
    }
}

impl Patch {
    /// A sound file, played once. Feed `speed`, `pause` or `trigger` with [`Signal::with`].
    pub fn sample(&self, sound: &Sound) -> Signal<'_> {
        self.attempt(|_| sound.clip().map(drop));
        self.add(Sample::new(sound))
    }

    /// A sound file, played again and again with no gap. If it has loop points, only the part between them repeats.
    pub fn looped(&self, sound: &Sound) -> Signal<'_> {
        self.attempt(|_| sound.clip().map(drop));
        self.add(Sample::new(sound).looping())
    }
}

pub(super) fn register_sample(types: &mut NodeTypes) {
    let flag = |name, help| Key::new(name, KeyKind::Flag, help).default(false);
    let description = Spec::new("sample")
        .inlets(INLETS)
        .describe("a sound file, with its own channels")
        .explain(&[
            ("speed", 0.0..=4.0, "a multiple of its own, up to 16"),
            ("pause", 0.0..=1.0, "holds it while above zero"),
            ("trigger", 0.0..=1.0, "starts it again when it rises"),
        ])
        .key(Key::new("path", KeyKind::Path, "a WAV, AIFF, FLAC, Ogg Vorbis or MP3 file").required())
        .key(flag("loop", "whether it repeats, between its loop points if it has any"))
        .key(flag("stream", "whether it is decoded as it plays, and not all at first"))
        .key(flag("wait", "whether it is silent until the first trigger"));
    types.add(description, |settings| {
        let mut flag = |key| settings.value(key)?.flag();
        let (looping, streams, waits) = (flag("loop")?, flag("stream")?, flag("wait")?);
        let (value, files) = (settings.require("path")?, settings.files());
        let path = value.path()?;
        let stream = || {
            let sound = Sound::stream(files, &path)?;
            let head = sound.clip()?.samples.iter().map(|channel| size_of_val(&channel[..])).sum();
            Ok((sound, head))
        };
        let sound = match streams {
            true => loaded::shared((files.identify(&path), "streamed"), stream),
            false => loaded::sound(files, &path),
        };
        let sound = sound.map_err(|error: Error| value.error(error.to_string()))?;
        Ok(Sample { looping, waits, ..Sample::new(&sound) })
    });
}

impl Portable for Sample {
    fn pack(&self, out: &mut Packer) -> Option<()> {
        self.sound.pack(out)?;
        out.put(&(self.looping, self.waits))
    }

    fn unpack(input: &mut Unpacker) -> Option<Self> {
        let plain = Self::new(&Sound::unpack(input)?);
        Some(Self { looping: input.take()?, waits: input.take()?, ..plain })
    }
}
