use super::{Compiled, Inlet, Kernel, Spec};
use crate::replica::Packer;
use crate::{Lanes, State};

/// A node with `N` inlets that is written once, for one channel of one voice, and run on many voices at a time.
///
/// This is the quick kind. It has a few numbers of state and one outlet; for buffers, write a
/// [`SliceNode`](crate::SliceNode). Mark both methods `#[inline(always)]`, or they miss the processor's wide
/// instructions and run several times slower.
///
/// ```
/// use patchlight_audio::*;
///
/// /// Lets a signal change by no more than `speed` a second.
/// struct Slew;
///
/// impl LaneNode<2> for Slew {
///     const INLETS: [Inlet; 2] = [Inlet::sound("input"), Inlet::control("speed", 1.0)];
///     type Coefficients<L: Lanes> = L;
///     type State<L: Lanes> = L;
///
///     fn spec(&self, _rate: f32) -> Spec {
///         Spec::new("slew")
///     }
///     #[inline(always)]
///     fn prepare<L: Lanes>(&self, [_, speed]: [L; 2], cx: &LaneContext<L>) -> L {
///         speed / cx.rate()
///     }
///     #[inline(always)]
///     fn tick<L: Lanes>(&self, [input, _]: [L; 2], &most: &L, level: &mut L) -> L {
///         *level = input.clamp(*level - most, *level + most);
///         *level
///     }
/// }
///
/// let patch = Patch::new();
/// patch.output(patch.signal(1.0).through(Slew).with("speed", 12_000.0));
/// let (_, mut engine) = Audio::detached(patch, 48_000)?;
/// assert_eq!(engine.render(5), [0.25, 0.5, 0.75, 1.0, 1.0]);
/// # Ok::<(), Error>(())
/// ```
pub trait LaneNode<const N: usize>: Send + Sync + 'static {
    /// The inlets, in the order in which the methods get their values.
    const INLETS: [Inlet; N];

    /// Whatever is worth working out once while the controls stand still.
    type Coefficients<L: Lanes>;

    /// What is remembered from one sample to the next.
    type State<L: Lanes>: State<L>;

    /// Describes the node, for an engine with this sample rate.
    fn spec(&self, rate: f32) -> Spec;

    /// Works out the coefficients. Only the [control](Inlet::control) inlets have their values here; the others
    /// are zero.
    fn prepare<L: Lanes>(&self, inputs: [L; N], cx: &LaneContext<L>) -> Self::Coefficients<L>;

    /// Makes one sample.
    fn tick<L: Lanes>(
        &self,
        inputs: [L; N],
        coefficients: &Self::Coefficients<L>,
        state: &mut Self::State<L>,
    ) -> L;

    #[doc(hidden)]
    fn compile(self) -> Compiled
    where
        Self: Sized,
    {
        Compiled(<dyn Kernel>::of(self))
    }

    #[doc(hidden)]
    fn pack_node(&self, out: &mut Packer) -> Option<()> {
        out.obstacle = std::any::type_name::<Self>();
        None
    }
}

/// Where a [`LaneNode`] is running.
#[derive(Clone, Copy)]
pub struct LaneContext<L: Lanes> {
    pub(crate) rate: f32,
    pub(crate) channel: usize,
    pub(crate) seed: L::Bits,
}

impl<L: Lanes> LaneContext<L> {
    /// Samples a second.
    #[inline(always)]
    pub fn rate(&self) -> f32 {
        self.rate
    }

    /// Which channel of the node this is, from 0.
    #[inline(always)]
    pub fn channel(&self) -> usize {
        self.channel
    }

    /// A number that differs for each note that a voice plays, and is the same in every run. Zero outside voices.
    #[inline(always)]
    pub fn seed(&self) -> L::Bits {
        self.seed
    }
}
