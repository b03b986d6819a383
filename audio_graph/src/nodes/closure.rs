//! Nodes that are a closure.

use std::any::TypeId;
use std::fmt;

use crate::{Feed, Inlet, Inputs, Outputs, Patch, Setup, Signal, SliceNode, Spec};

/// A closure as it was given, and its clone for each channel.
#[derive(Clone)]
struct Clones<F> {
    original: F,
    running: Vec<F>,
}

impl<F: Clone + 'static> Clones<F> {
    fn new(original: F) -> Self {
        Self { original, running: Vec::new() }
    }

    /// Only a closure that captures nothing is known to be the same one in a rebuilt patch.
    fn spec(name: &'static str) -> Spec {
        let spec = Spec { is_prompt: true, ..Spec::new(name) };
        if size_of::<F>() == 0 { spec.settings(TypeId::of::<F>()) } else { spec }
    }

    fn setup(&mut self, setup: &Setup) {
        self.running = vec![self.original.clone(); setup.channels];
    }

    /// What has something to drop may own memory, which the audio thread can neither clone nor free.
    fn reset(&mut self) {
        if !std::mem::needs_drop::<F>() {
            self.running.fill(self.original.clone());
        }
    }

    /// The same holds here as for a reset.
    fn take_over(&mut self, old: &Self) {
        if !std::mem::needs_drop::<F>() {
            self.running.clone_from_slice(&old.running);
        }
    }
}

impl<F> fmt::Debug for Clones<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("closure")
    }
}

/// `map`: a closure, called with each sample of `input`. It runs on the audio thread, so it must not allocate, lock
/// or wait. Patch files can use one that is [added](crate::NodeTypes::with) to their types.
///
/// Each channel of each voice has a clone, with its own copy of what the closure captured by `move`. If that is
/// plain data, such as numbers and arrays, each note starts from the values that it was given. If any of it needs
/// dropping, such as a `Vec` or an `Arc`, the closure is never reset: a note goes on from its voice's last one.
///
/// A closure that is heard and also feeds a note's pitch or a `hold` has a second clone, which sees no glides, unless
/// nothing ahead of it can glide. Two clones that draw random numbers agree only if each owns its generator.
///
/// In a [rebuilt patch](crate::Audio::replace), a closure that captures anything is crossfaded to a fresh one.
///
/// ```
/// # use patchlight_audio::*;
/// let patch = Patch::new();
/// let mut total = 0.0;
/// patch.output(patch.signal(0.25).map(move |sample| {
///     total += sample;
///     total
/// }));
/// let (_, mut engine) = Audio::detached(patch, 48_000)?;
/// assert_eq!(engine.render(3), [0.25, 0.5, 0.75]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Map<F>(Clones<F>);

impl<F: FnMut(f32) -> f32 + Clone + Send + Sync + 'static> Map<F> {
    /// The node for a closure.
    pub fn new(closure: F) -> Self {
        Self(Clones::new(closure))
    }
}

impl<F: FnMut(f32) -> f32 + Clone + Send + Sync + 'static> SliceNode for Map<F> {
    fn spec(&self, _rate: f32) -> Spec {
        Clones::<F>::spec("map").inlets([Inlet::sound("input")])
    }

    fn setup(&mut self, setup: &Setup) {
        self.0.setup(setup);
    }

    fn memory(&self, setup: &Setup) -> usize {
        setup.channels * size_of::<F>()
    }

    fn reset(&mut self, _seed: u32) {
        self.0.reset();
    }

    fn take_over(&mut self, old: &Self) {
        self.0.take_over(&old.0);
    }

    fn process(&mut self, inputs: &Inputs<'_>, outputs: &mut Outputs<'_>) {
        for (channel, (closure, out)) in self.0.running.iter_mut().zip(outputs.iter_mut()).enumerate() {
            out.iter_mut().zip(inputs.get(0, channel)).for_each(|(out, &input)| *out = closure(input));
        }
    }
}

/// `map_with`: a closure, called with each sample of `input` and of `other`. All that is said of [`Map`] holds.
#[derive(Clone, Debug)]
pub struct MapWith<F>(Clones<F>);

impl<F: FnMut(f32, f32) -> f32 + Clone + Send + Sync + 'static> MapWith<F> {
    /// The node for a closure.
    pub fn new(closure: F) -> Self {
        Self(Clones::new(closure))
    }
}

impl<F: FnMut(f32, f32) -> f32 + Clone + Send + Sync + 'static> SliceNode for MapWith<F> {
    fn spec(&self, _rate: f32) -> Spec {
        Clones::<F>::spec("map_with").inlets([Inlet::sound("input"), Inlet::sound("other")])
    }

    fn setup(&mut self, setup: &Setup) {
        self.0.setup(setup);
    }

    fn memory(&self, setup: &Setup) -> usize {
        setup.channels * size_of::<F>()
    }

    fn reset(&mut self, _seed: u32) {
        self.0.reset();
    }

    fn take_over(&mut self, old: &Self) {
        self.0.take_over(&old.0);
    }

    fn process(&mut self, inputs: &Inputs<'_>, outputs: &mut Outputs<'_>) {
        for (channel, (closure, out)) in self.0.running.iter_mut().zip(outputs.iter_mut()).enumerate() {
            let pairs = inputs.get(0, channel).iter().zip(inputs.get(1, channel));
            out.iter_mut().zip(pairs).for_each(|(out, (&input, &other))| *out = closure(input, other));
        }
    }
}

/// `generate`: a closure, called for each sample with the seconds since the node or the note started. All that is
/// said of [`Map`] holds.
///
/// It works in `f64`, because after a few minutes an `f32` cannot tell one sample's time from the next.
#[derive(Clone, Debug)]
pub struct Generate<F> {
    clones: Clones<F>,
    rate: f64,
    frame: u64,
    /// In seconds.
    length: f64,
}

impl<F: FnMut(f64) -> f64 + Clone + Send + Sync + 'static> Generate<F> {
    /// The node for a closure.
    pub fn new(closure: F) -> Self {
        Self { clones: Clones::new(closure), rate: 1.0, frame: 0, length: 0.0 }
    }

    /// Says for how many seconds the closure has something to play. Nothing else can tell a rest in it from its end,
    /// so without this a voice or a played patch may end in the first long silence.
    #[must_use]
    pub fn lasting(self, seconds: f64) -> Self {
        Self { length: seconds, ..self }
    }
}

impl<F: FnMut(f64) -> f64 + Clone + Send + Sync + 'static> SliceNode for Generate<F> {
    fn spec(&self, _rate: f32) -> Spec {
        Clones::<F>::spec("generate").channels(1).length(self.length)
    }

    fn setup(&mut self, setup: &Setup) {
        self.clones.setup(setup);
        self.rate = setup.rate.into();
    }

    fn memory(&self, setup: &Setup) -> usize {
        setup.channels * size_of::<F>()
    }

    fn reset(&mut self, _seed: u32) {
        self.clones.reset();
        self.frame = 0;
    }

    fn process(&mut self, inputs: &Inputs<'_>, outputs: &mut Outputs<'_>) {
        for (closure, out) in self.clones.running.iter_mut().zip(outputs.iter_mut()) {
            for (out, frame) in out.iter_mut().zip(self.frame..) {
                *out = closure(frame as f64 / self.rate) as f32;
            }
        }
        self.frame += inputs.frames() as u64;
    }
}

impl Signal<'_> {
    /// Passes each sample of each channel through a closure: `signal.map(|x| x.abs())`. It may have state: see
    /// [`Map`].
    #[must_use]
    pub fn map(self, closure: impl FnMut(f32) -> f32 + Clone + Send + Sync + 'static) -> Self {
        self.through(Map::new(closure))
    }

    /// Passes each sample of this signal and of `other` through a closure: `a.map_with(b, f32::max)`.
    #[must_use]
    pub fn map_with(
        self,
        other: impl Into<Feed>,
        closure: impl FnMut(f32, f32) -> f32 + Clone + Send + Sync + 'static,
    ) -> Self {
        self.through(MapWith::new(closure)).also("other", other)
    }
}

impl Patch {
    /// A mono signal from a closure of the seconds since the patch or the note started:
    /// `patch.generate(|seconds| (-3.0 * seconds).exp())`. For one with rests, see [`Generate::lasting`].
    pub fn generate(&self, closure: impl FnMut(f64) -> f64 + Clone + Send + Sync + 'static) -> Signal<'_> {
        self.add(Generate::new(closure))
    }
}
