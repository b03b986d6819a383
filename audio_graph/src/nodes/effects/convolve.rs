mod stage;

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use realfft::RealFftPlanner;

use self::stage::{STEP, Stage, Stretch, lead};
use super::fir::Recent;
use super::level::{blend, flush};
use crate::dsp::built_in;
use crate::node_types::loaded;
use crate::replica::{Packer, Portable, Unpacker};
use crate::{
    Error, Inlet, Inputs, Key, KeyKind, NodeTypes, Outputs, Result, Setup, Signal, SliceNode, Sound, Spec,
};

/// The sizes of the stages' parts. Each stage ends where the next one's lead does.
const SIZES: [usize; 3] = [STEP, 512, 2048];
/// The longest response, in seconds.
const LIMIT: f32 = 20.0;
/// In frames at the engine's rate. Each voice needs twice as much memory as the response takes.
const FRAME_LIMIT: usize = 1 << 22;
const VOICE_FRAME_LIMIT: usize = 1 << 16;
const INLETS: [Inlet; 2] = [Inlet::sound("input"), Inlet::signal("mix", 1.0)];

/// `convolve`: `input` as it sounds through the room or the speaker that has this impulse response, with no
/// latency. `mix` goes from only the input at 0 to only the result at 1.
///
/// The response is converted to the engine's rate, and keeps its gain. The output has at least its channels, and
/// takes them by turns if it has more. Beyond 4,194,304 frames, or 65,536 in a voice, the response is cut off, and
/// that is reported as a [fault](crate::Audio::take_faults).
///
/// ```
/// # use patchlight_audio::*;
/// let response = Sound::from_samples(&[0.5, 0.0, 0.25], 1, 48_000)?;
/// let patch = Patch::new();
/// patch.output(patch.signal(1.0).convolve(&response));
/// let (_, mut engine) = Audio::detached(patch, 48_000)?;
/// assert_eq!(engine.render(4), [0.5, 0.5, 0.75, 0.75]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Convolve {
    response: Sound,
    normalize: bool,
    /// What the last clone to be prepared worked out, for the next.
    latest: Arc<Mutex<Option<Prepared>>>,
    channels: Vec<Channel>,
    trouble: Option<&'static str>,
}

struct Prepared {
    /// The rate, and the most frames.
    purpose: (f32, usize),
    /// For each channel of the response: its first step, which is filtered directly, and the rest.
    channels: Vec<([f32; STEP], Vec<Arc<Stretch>>)>,
    trouble: Option<&'static str>,
}

#[derive(Clone)]
struct Channel {
    head: [f32; STEP],
    recent: Recent<STEP>,
    stages: Vec<Stage>,
}

impl Convolve {
    /// Refuses a patch, and a response of more than 20 seconds.
    pub fn new(response: &Sound) -> Result<Self> {
        match response.duration().map(|duration| duration.as_secs_f32()) {
            None => Err(Error::Invalid("an impulse response is a sound file or samples, not a patch".into())),
            Some(seconds) if seconds > LIMIT => Err(Error::Invalid(format!(
                "an impulse response lasts at most {LIMIT} seconds, not {seconds}"
            ))),
            Some(_) => {
                let (normalize, latest, channels, trouble) = Default::default();
                Ok(Self { response: response.clone(), normalize, latest, channels, trouble })
            }
        }
    }

    /// Scales the response so that white noise comes out as loud as it goes in. Most recorded rooms need it.
    #[must_use]
    pub fn normalized(self) -> Self {
        Self { normalize: true, latest: Arc::default(), ..self }
    }

    fn work_out(&self, purpose @ (rate, most): (f32, usize)) -> Prepared {
        let (mut response, trouble) = match self.response.samples_at(rate as u32) {
            Ok(response) if response.iter().all(|channel| channel.len() <= most) => (response, None),
            Ok(response) => (response, Some("the impulse response is too long, and its end is cut off")),
            Err(_) => (vec![Vec::new()], Some("the impulse response cannot be read")),
        };
        // More samples of the same height would add up to more.
        let mut gain = f64::from(self.response.rate()) / f64::from(rate);
        let energy: f64 = response.iter().flatten().map(|&sample| f64::from(sample).powi(2)).sum();
        if self.normalize && energy > 0.0 {
            gain = (gain * response.len() as f64 / energy).sqrt();
        }
        let mut planner = RealFftPlanner::new();
        let channels = response.iter_mut().map(|samples| {
            samples.truncate(most);
            samples.iter_mut().for_each(|sample| *sample = flush((f64::from(*sample) * gain) as f32));
            let stretches = stretches(samples.len())
                .map(|(size, stretch)| Arc::new(Stretch::new(&samples[stretch], size, &mut planner)));
            (std::array::from_fn(|at| samples.get(at).copied().unwrap_or(0.0)), stretches.collect())
        });
        Prepared { purpose, channels: channels.collect(), trouble }
    }
}

fn frame_limit(setup: &Setup) -> usize {
    if setup.in_voice { VOICE_FRAME_LIMIT } else { FRAME_LIMIT }
}

/// For each stage that a response of this many frames reaches: the size of its parts, and its frames.
fn stretches(frames: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
    let ends = SIZES[1..].iter().map(|&next| lead(next)).chain([usize::MAX]);
    let all = SIZES.into_iter().zip(ends).map(move |(size, end)| (size, lead(size)..end.min(frames)));
    all.filter(|(_, stretch)| !stretch.is_empty())
}

impl SliceNode for Convolve {
    built_in!();

    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("convolve")
            .inlets(INLETS)
            .at_least_channels(self.response.channels())
            .tail(self.response.duration().unwrap_or_default().as_secs_f32())
            .settings((&self.response, self.normalize))
    }

    fn setup(&mut self, setup: &Setup) {
        let purpose = (setup.rate, frame_limit(setup));
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        latest.take_if(|prepared| prepared.purpose != purpose);
        let prepared = latest.get_or_insert_with(|| self.work_out(purpose));
        let channels =
            prepared.channels.iter().cycle().take(setup.channels).map(|(head, stretches)| Channel {
                head: *head,
                recent: Recent::default(),
                stages: stretches.iter().cloned().map(Stage::new).collect(),
            });
        (self.channels, self.trouble) = (channels.collect(), prepared.trouble);
    }

    fn memory(&self, setup: &Setup) -> usize {
        let seconds = self.response.duration().unwrap_or_default().as_secs_f64();
        let frames = ((seconds * f64::from(setup.rate)).ceil() as usize).min(frame_limit(setup));
        let stages: usize = stretches(frames).map(|(size, stretch)| Stage::memory(stretch.len(), size)).sum();
        // The response's spectra are about as large as the stages. Voices share them, and so count none.
        let spectra = if setup.in_voice { 0 } else { self.response.channels() * stages };
        setup.channels * (size_of::<Channel>() + stages) + spectra
    }

    fn reset(&mut self, _seed: u32) {
        for channel in &mut self.channels {
            channel.recent = Recent::default();
            channel.stages.iter_mut().for_each(Stage::clear);
        }
    }

    fn process(&mut self, inputs: &Inputs<'_>, outputs: &mut Outputs<'_>) {
        for (index, (channel, out)) in self.channels.iter_mut().zip(outputs.iter_mut()).enumerate() {
            for ((out, &dry), &mix) in out.iter_mut().zip(inputs.get(0, index)).zip(inputs.get(1, index)) {
                channel.recent.push(dry);
                let head = channel.recent.weigh(&channel.head);
                let wet = channel.stages.iter_mut().fold(head, |wet, stage| wet + stage.tick(flush(dry)));
                *out = blend(dry, wet, mix);
            }
        }
        if let Some(trouble) = self.trouble.take() {
            outputs.report(trouble);
        }
    }
}

impl fmt::Debug for Convolve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Convolve").field(&self.response).finish()
    }
}

pub(super) fn register(types: &mut NodeTypes) {
    let normalize = "whether to scale it so that noise keeps its level";
    let description = Spec::new("convolve")
        .inlets(INLETS)
        .describe("the input through an impulse response")
        .explain(&[super::MIX])
        .key(Key::new("path", KeyKind::Path, "the response: a sound file of up to 20 s").required())
        .key(Key::new("normalize", KeyKind::Flag, normalize).default(false));
    types.add(description, |settings| {
        let path = settings.require("path")?;
        let node =
            loaded::sound(settings.files(), &path.path()?).and_then(|response| Convolve::new(&response));
        let node = node.map_err(|error| path.error(error.to_string()))?;
        let normalize = settings.value("normalize")?.flag()?;
        Ok(if normalize { node.normalized() } else { node })
    });
}

impl Signal<'_> {
    /// Convolves the signal with an impulse response of up to 20 seconds: see [`Convolve`].
    #[must_use]
    pub fn convolve(self, response: &Sound) -> Self {
        self.patch().attempt(|_| Convolve::new(response)).map_or(self, |node| self.through(node))
    }
}

impl Portable for Convolve {
    fn pack(&self, out: &mut Packer) -> Option<()> {
        self.response.pack(out)?;
        out.put(&self.normalize)
    }

    fn unpack(input: &mut Unpacker) -> Option<Self> {
        let plain = Self::new(&Sound::unpack(input)?).ok()?;
        Some(Self { normalize: input.take()?, ..plain })
    }
}
