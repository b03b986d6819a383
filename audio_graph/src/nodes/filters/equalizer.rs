//! The Audio EQ Cookbook's peak and shelves, on the state-variable filter.

use std::f32::consts::FRAC_1_SQRT_2;

use super::svf::{Svf, held_q, tangent};
use crate::dsp::precompiled;
use crate::{Feed, Inlet, LaneContext, LaneNode, Lanes, Signal, Spec};

/// A filter, and the weights of its input, its band-pass and its low-pass in the output.
type Mix<L> = (Svf<L>, [L; 3]);

/// In these three, `root` is the square root of the gain: the Cookbook's A.
#[inline(always)]
fn peak<L: Lanes>(tangent: (L, L), q: L, root: L) -> Mix<L> {
    (
        Svf::from_tangent(tangent, q * root),
        [L::from(1.0), root.mul_add(root, -1.0) / (q * root), L::from(0.0)],
    )
}

#[inline(always)]
fn lowshelf<L: Lanes>((sin, cos): (L, L), q: L, root: L) -> Mix<L> {
    (
        Svf::from_tangent((sin, cos * root.sqrt()), q),
        [L::from(1.0), (root - 1.0) / q, root.mul_add(root, -1.0)],
    )
}

#[inline(always)]
fn highshelf<L: Lanes>((sin, cos): (L, L), q: L, root: L) -> Mix<L> {
    let gain = root * root;
    (Svf::from_tangent((sin * root.sqrt(), cos), q), [gain, (root - gain) / q, L::from(1.0) - gain])
}

macro_rules! band {
    ($(#[$doc:meta])* $node:ident, $(#[$method_doc:meta])* $name:ident) => {
        $(#[$doc])*
        ///
        /// `gain` is linear, and held within ±60 dB. In code it can be a [`Db`](crate::Db).
        #[derive(Clone, Copy, Debug, Default)]
        pub struct $node;

        $crate::replica::portable!($node);

        impl LaneNode<4> for $node {
            precompiled!();

            const INLETS: [Inlet; 4] = [
                Inlet::sound("input"),
                Inlet::control("cutoff", 1000.0).in_units("Hz"),
                Inlet::control("q", FRAC_1_SQRT_2),
                Inlet::control("gain", 1.0).in_units("linear"),
            ];
            type Coefficients<L: Lanes> = Mix<L>;
            type State<L: Lanes> = [L; 2];

            fn spec(&self, _rate: f32) -> Spec {
                Spec::new(stringify!($name)).tail(0.01)
            }

            #[inline(always)]
            fn prepare<L: Lanes>(&self, [_, cutoff, q, gain]: [L; 4], cx: &LaneContext<L>) -> Mix<L> {
                $name(tangent(cutoff, cx.rate()), held_q(q), gain.clamp(1e-3, 1e3).sqrt())
            }

            #[inline(always)]
            fn tick<L: Lanes>(&self, [input, ..]: [L; 4], (svf, weights): &Mix<L>, state: &mut [L; 2]) -> L {
                let (band, low) = svf.tick(input, state);
                low.mul_add(weights[2], band.mul_add(weights[1], input * weights[0]))
            }
        }

        impl Signal<'_> {
            $(#[$method_doc])*
            #[must_use]
            pub fn $name(self, cutoff: impl Into<Feed>, q: impl Into<Feed>, gain: impl Into<Feed>) -> Self {
                self.through($node).also("cutoff", cutoff).also("q", q).also("gain", gain)
            }
        }
    };
}

band! {
    /// `peak`: multiplies a band around `cutoff` by `gain`. A higher `q` narrows it.
    Peak,
    /// Lifts or lowers a band around `cutoff` Hz: `peak(3000.0, 1.0, Db(6.0))`.
    peak
}

band! {
    /// `lowshelf`: multiplies what is below `cutoff` by `gain`. A `q` above 0.707 overshoots.
    Lowshelf,
    /// Lifts or lowers the lows below `cutoff` Hz: `lowshelf(200.0, 0.707, Db(6.0))`.
    lowshelf
}

band! {
    /// `highshelf`: multiplies what is above `cutoff` by `gain`. A `q` above 0.707 overshoots.
    Highshelf,
    /// Lifts or lowers the highs above `cutoff` Hz: `highshelf(5000.0, 0.707, Db(-6.0))`.
    highshelf
}
