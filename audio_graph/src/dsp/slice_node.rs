use std::any::Any;

use super::{Inputs, Outputs, Spec};
use crate::program::BLOCK;
use crate::replica::{Packer, Portable};

/// A node that is an ordinary object, working on slices of samples. Each voice gets a clone.
///
/// Only [`SliceNode::setup`] runs off the audio thread; the other methods must not allocate, lock or wait. The
/// result must not depend on where the blocks are cut.
///
/// ```
/// use patchlight_audio::*;
///
/// /// Plays each four samples backwards.
/// #[derive(Clone, Default)]
/// struct Stutter { memory: [f32; 8], at: usize }
///
/// impl SliceNode for Stutter {
///     fn spec(&self, _rate: f32) -> Spec {
///         Spec::new("stutter").inlets([Inlet::sound("input")]).channels(1).settings(())
///     }
///     fn reset(&mut self, _seed: u32) {
///         *self = Self::default();
///     }
///     fn process(&mut self, inputs: &Inputs<'_>, outputs: &mut Outputs<'_>) {
///         for (&sample, out) in inputs.get(0, 0).iter().zip(outputs.get(0, 0)) {
///             (self.memory[self.at], *out) = (sample, self.memory[7 - self.at]);
///             self.at = (self.at + 1) % 8;
///         }
///     }
/// }
///
/// let patch = Patch::new();
/// patch.output(patch.impulse().through(Stutter::default()));
/// let (_, mut engine) = Audio::detached(patch, 48_000)?;
/// assert_eq!(engine.render(8), [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
/// # Ok::<(), Error>(())
/// ```
pub trait SliceNode: Clone + Send + Sync + 'static {
    /// Describes the node, for an engine with this sample rate.
    fn spec(&self, rate: f32) -> Spec;

    /// Makes a fresh clone ready to run. This is the place to allocate.
    fn setup(&mut self, _setup: &Setup) {}

    /// About how many bytes a clone allocates, its setup included. A patch that would take more than
    /// [its limit](crate::Patch::MEMORY_LIMIT) is then refused, in place of running out of memory.
    fn memory(&self, _setup: &Setup) -> usize {
        0
    }

    /// Forgets all that it has heard: before the first sample, when a voice starts a note, and after a fault.
    ///
    /// The seed differs for each note, and is the same in every run.
    fn reset(&mut self, seed: u32);

    /// Fills every channel of every outlet for one block.
    fn process(&mut self, inputs: &Inputs<'_>, outputs: &mut Outputs<'_>);

    /// Takes the first inlet of the block just processed, when that [came late](Inputs::is_late).
    ///
    /// Only a node that declares a [least delay](Spec::least_delay) needs this.
    fn absorb(&mut self, _inputs: &Inputs<'_>) {}

    /// Whether it has more to play, for a node that knows this better than a fixed [length](Spec::length) can say.
    ///
    /// A voice or a played patch that is silent asks, and does not end during a rest of up to a minute.
    fn has_sound_to_come(&self) -> Option<bool> {
        None
    }

    /// Goes on from where `old` is, after an edit that changed the revision in its spec or made a second instance of
    /// it. This is on the audio thread, so a node that owns memory cannot be cloned, and by default starts afresh.
    #[doc(hidden)]
    fn take_over(&mut self, old: &Self) {
        if !std::mem::needs_drop::<Self>() {
            self.clone_from(old);
        }
    }

    #[doc(hidden)]
    fn pack_node(&self, out: &mut Packer) -> Option<()> {
        out.obstacle = std::any::type_name::<Self>();
        None
    }
}

/// Where a [`SliceNode`] is about to run.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Setup {
    /// Samples a second.
    pub rate: f32,
    /// How many channels each outlet has.
    pub channels: usize,
    /// The most frames that one block can have.
    pub max_frames: usize,
    /// Whether the node is part of a voice.
    pub in_voice: bool,
}

impl Setup {
    pub(crate) fn new(rate: u32, channels: usize, in_voice: bool) -> Self {
        Self { rate: rate as f32, channels, max_frames: BLOCK, in_voice }
    }
}

/// A slice node as a patch holds it.
pub(crate) trait Prototype: Send + Sync {
    fn describe(&self, rate: f32) -> Spec;
    /// The bytes of one object.
    fn footprint(&self, setup: &Setup) -> usize;
    fn instantiate(&self, setup: &Setup) -> Box<dyn Object>;
    fn pack_prototype(&self, out: &mut Packer) -> Option<()>;
}

impl dyn Prototype {
    pub fn pack_built_in<T: SliceNode + Portable>(node: &T, out: &mut Packer) -> Option<()> {
        out.put_reader(|input| {
            T::unpack(input).map(|node| std::sync::Arc::new(node) as std::sync::Arc<Self>)
        })?;
        node.pack(out)
    }
}

/// Lets a built-in node go to a [replica](crate::replica).
macro_rules! built_in {
    () => {
        fn pack_node(&self, out: &mut $crate::replica::Packer) -> Option<()> {
            <dyn $crate::dsp::Prototype>::pack_built_in(self, out)
        }
    };
}

pub(crate) use built_in;

/// A slice node at work.
pub(crate) trait Object: Any + Send {
    fn reset(&mut self, seed: u32);
    fn process(&mut self, inputs: &Inputs<'_>, outputs: &mut Outputs<'_>);
    fn absorb(&mut self, inputs: &Inputs<'_>);
    fn has_sound_to_come(&self) -> Option<bool>;
    fn take_over(&mut self, old: &dyn Object);
}

impl<T: SliceNode> Prototype for T {
    fn describe(&self, rate: f32) -> Spec {
        self.spec(rate)
    }

    fn footprint(&self, setup: &Setup) -> usize {
        self.memory(setup).saturating_add(size_of::<T>())
    }

    fn instantiate(&self, setup: &Setup) -> Box<dyn Object> {
        let mut node = self.clone();
        node.setup(setup);
        node.reset(0);
        Box::new(Running(node))
    }

    fn pack_prototype(&self, out: &mut Packer) -> Option<()> {
        self.pack_node(out)
    }
}

struct Running<T>(T);

impl<T: SliceNode> Object for Running<T> {
    fn reset(&mut self, seed: u32) {
        self.0.reset(seed);
    }

    fn process(&mut self, inputs: &Inputs<'_>, outputs: &mut Outputs<'_>) {
        self.0.process(inputs, outputs);
    }

    fn absorb(&mut self, inputs: &Inputs<'_>) {
        self.0.absorb(inputs);
    }

    fn has_sound_to_come(&self) -> Option<bool> {
        self.0.has_sound_to_come()
    }

    fn take_over(&mut self, old: &dyn Object) {
        if let Some(old) = (old as &dyn Any).downcast_ref::<Self>() {
            self.0.take_over(&old.0);
        }
    }
}
