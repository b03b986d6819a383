//! A [`LaneNode`] with its type erased.

use std::marker::PhantomData;

use super::lane_loop::Work;
use super::{LaneNode, Memory, Operand, Spec};
use crate::lanes::{Isa, OnLanes};
use crate::replica::{Packer, Portable};
use crate::{Lanes, State};

/// One use of a kernel.
pub(crate) struct Call<'a> {
    /// The inputs, and then the output.
    pub operands: &'a [Operand],
    /// The index of the first word.
    pub state: usize,
    pub channel: usize,
}

pub(crate) trait Kernel: Send + Sync {
    fn describe(&self, rate: f32) -> Spec;
    fn words(&self) -> usize;
    /// Returns whether all that it wrote is finite.
    fn run(&self, memory: &mut Memory<'_>, call: &Call<'_>) -> bool;
    fn pack_node(&self, out: &mut Packer) -> Option<()>;
}

impl dyn Kernel {
    pub fn of<T: LaneNode<N>, const N: usize>(node: T) -> std::sync::Arc<Self> {
        std::sync::Arc::new(Wrapped(node, PhantomData::<[(); N]>))
    }

    pub fn pack_built_in<T: LaneNode<N> + Portable, const N: usize>(
        node: &T,
        out: &mut Packer,
    ) -> Option<()> {
        out.put_reader(|input| T::unpack(input).map(Self::of))?;
        node.pack(out)
    }
}

/// A node with all its loops compiled. It cannot be named outside the crate.
pub struct Compiled(pub(crate) std::sync::Arc<dyn Kernel>);

/// Compiles a built-in node's loops in this crate. Otherwise each crate that used the node would compile them again,
/// slowly, and at its own level of optimisation. It also lets the node go to a [replica](crate::replica).
macro_rules! precompiled {
    () => {
        #[inline(never)]
        fn compile(self) -> $crate::dsp::Compiled {
            $crate::dsp::Compiled(<dyn $crate::dsp::Kernel>::of(self))
        }

        fn pack_node(&self, out: &mut $crate::replica::Packer) -> Option<()> {
            <dyn $crate::dsp::Kernel>::pack_built_in(self, out)
        }
    };
}

pub(crate) use precompiled;

struct Wrapped<T, const N: usize>(T, PhantomData<[(); N]>);

impl<T: LaneNode<N>, const N: usize> Kernel for Wrapped<T, N> {
    fn describe(&self, rate: f32) -> Spec {
        Spec {
            inlets: (&const { T::INLETS }[..]).into(),
            outlets: &["out"],
            least_delay: 0,
            ..self.0.spec(rate)
        }
    }

    fn words(&self) -> usize {
        struct Count<T, const N: usize>(PhantomData<T>);
        impl<T: LaneNode<N>, const N: usize> OnLanes for Count<T, N> {
            type Output = usize;
            fn run<W: Lanes, Q: Lanes>(self) -> usize {
                T::State::<Q>::WORDS
            }
        }
        Isa::detect().run(Count::<T, N>(PhantomData))
    }

    fn run(&self, memory: &mut Memory<'_>, call: &Call<'_>) -> bool {
        memory.isa.run(Work { node: &self.0, memory, call })
    }

    fn pack_node(&self, out: &mut Packer) -> Option<()> {
        self.0.pack_node(out)
    }
}
