//! Hard sync. The master is a frequency and not a signal, so its resets are known ahead, and each can be spread
//! over the samples around it with no latency.

use super::blep::{Pace, REACH, step};
use crate::dsp::precompiled;
use crate::replica::portable;
use crate::{Feed, Inlet, LaneContext, LaneNode, Lanes, Mask, Patch, Phase, Signal, Spec};

/// The phases of the master, of the slave, and of the slave had it missed the last reset.
type Phases<L> = [Phase<L>; 3];

/// What follows from the two frequencies.
#[derive(Clone, Copy)]
pub struct Coupling<L: Lanes> {
    master: Pace<L>,
    slave: Pace<L>,
    /// The slave's turns in one of the master's.
    ratio: L,
}

impl<L: Lanes> Coupling<L> {
    #[inline(always)]
    fn new(freq: L, sync: L, rate: f32) -> Self {
        let (master, slave) = (Pace::new(sync.abs(), rate), Pace::new(freq.abs(), rate));
        Self { master, slave, ratio: master.scale / slave.scale }
    }

    /// Moves on by a sample. Returns the phases of master and slave at the earliest time that is within reach.
    #[inline(always)]
    fn advance(&self, [master, slave, missed]: &mut Phases<L>) -> [Phase<L>; 2] {
        let master_then = rewound(*master, self.master.step);
        let was_reset = until_wrap(master_then).lt(until_wrap(*master));
        let mut slave_then = rewound(either(was_reset, *missed, *slave), self.slave.step);
        // A fast master may have made more resets than are remembered, and leaves the slave no time to stray.
        let is_fast = self.master.scale.lt(2.0);
        if is_fast.any() {
            let since_reset = L::from(1.0) - until_wrap(master_then);
            slave_then = either(is_fast, Phase::from_turns(since_reset * self.ratio), slave_then);
        }

        let resets = master.advance(self.master.step).turns().lt(0.0) & !master.turns().lt(0.0);
        (*slave, *missed) = (*slave + self.slave.step, *missed + self.slave.step);
        if resets.any() {
            *missed = either(resets, *slave, *missed);
            *slave = either(resets, Phase::from_turns(master.turns() * self.ratio), *slave);
        }
        [master_then, slave_then]
    }

    /// A saw that is `offset` ahead of the slave: its value at the earliest time within reach, plus its slope
    /// since, plus a band-limited step for every edge within reach. Times are in reaches from now.
    #[inline(always)]
    fn saw(&self, [master, slave]: [Phase<L>; 2], offset: Phase<L>) -> L {
        let (period, left, fresh) = (self.slave.scale, until_wrap(slave + offset), until_wrap(offset));
        let slope = L::from(1.0) / period;
        let mut saw = (slope - left).mul_add(2.0, 1.0);
        let mut wrap = left.mul_add(period, -1.0);
        let mut reset = until_wrap(master).mul_add(self.master.scale, -1.0);
        loop {
            let edge = wrap.min(reset);
            let in_reach = edge.lt(1.0);
            if !in_reach.any() {
                return saw * self.master.gain * self.slave.gain;
            }
            let wraps = wrap.lt(reset);
            let half_height = wraps.select(-1.0, (wrap - edge).mul_add(slope, -fresh));
            saw = in_reach.select(half_height.mul_add(L::from(1.0) - step(edge), saw), saw);
            wrap = wraps.select(1.0, fresh).mul_add(period, edge);
            reset = wraps.select(reset, reset + self.master.scale);
        }
    }
}

/// The turns from a phase to the end of its cycle. It is most exact where that is near.
#[inline(always)]
fn until_wrap<L: Lanes>(phase: Phase<L>) -> L {
    L::from_int((phase.0 ^ u32::MAX.into()) >> 1) * (1.0 / 2_147_483_648.0)
}

#[inline(always)]
fn rewound<L: Lanes>(phase: Phase<L>, step: Phase<L>) -> Phase<L> {
    Phase(phase.0 - step.0 * (REACH as u32).into())
}

#[inline(always)]
fn either<L: Lanes>(mask: L::Mask, yes: Phase<L>, no: Phase<L>) -> Phase<L> {
    Phase(mask.select(L::from_bits(yes.0), L::from_bits(no.0)).to_bits())
}

const FREQ: Inlet = Inlet::control("freq", 440.0).in_units("Hz").timing();
const SYNC: Inlet = Inlet::control("sync", 110.0).in_units("Hz").timing();

/// `sync_saw`: a band-limited saw of `freq` Hz that starts again from -1 `sync` times a second.
///
/// `sync` is the pitch that is heard, and `freq` the colour. At a `sync` of 0 it runs free. Signs are ignored.
#[derive(Clone, Copy, Debug, Default)]
pub struct SyncSaw;

portable!(SyncSaw);

impl LaneNode<2> for SyncSaw {
    precompiled!();

    const INLETS: [Inlet; 2] = [FREQ, SYNC];
    type Coefficients<L: Lanes> = Coupling<L>;
    type State<L: Lanes> = Phases<L>;

    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("sync_saw").pauses_when_unheard()
    }

    #[inline(always)]
    fn prepare<L: Lanes>(&self, [freq, sync]: [L; 2], cx: &LaneContext<L>) -> Coupling<L> {
        Coupling::new(freq, sync, cx.rate())
    }

    #[inline(always)]
    fn tick<L: Lanes>(&self, _: [L; 2], coupling: &Coupling<L>, phases: &mut Phases<L>) -> L {
        coupling.saw(coupling.advance(phases), Phase(0.into()))
    }
}

/// `sync_square`: a band-limited [square](super::Square) of `freq` Hz that starts again `sync` times a second.
///
/// `sync` is the pitch that is heard, and `freq` the colour. At a `sync` of 0 it runs free. Signs are ignored.
#[derive(Clone, Copy, Debug, Default)]
pub struct SyncSquare;

portable!(SyncSquare);

impl LaneNode<3> for SyncSquare {
    precompiled!();

    const INLETS: [Inlet; 3] = [FREQ, SYNC, Inlet::control("width", 0.5).in_units("turns")];
    /// The coupling, the offset of the falling edge, and the mean of the free wave.
    type Coefficients<L: Lanes> = (Coupling<L>, Phase<L>, L);
    type State<L: Lanes> = Phases<L>;

    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("sync_square").pauses_when_unheard()
    }

    #[inline(always)]
    fn prepare<L: Lanes>(&self, [freq, sync, width]: [L; 3], cx: &LaneContext<L>) -> Self::Coefficients<L> {
        let width = width.clamp(0.0, 1.0);
        (Coupling::new(freq, sync, cx.rate()), Phase::from_turns(-width), width.mul_add(2.0, -1.0))
    }

    #[inline(always)]
    fn tick<L: Lanes>(
        &self,
        _: [L; 3],
        (coupling, fall, mean): &Self::Coefficients<L>,
        phases: &mut Phases<L>,
    ) -> L {
        let earliest = coupling.advance(phases);
        coupling.saw(earliest, *fall) - coupling.saw(earliest, Phase(0.into())) + *mean
    }
}

impl Patch {
    /// A saw of `freq` Hz, hard-synced to a master of `sync` Hz.
    pub fn sync_saw(&self, freq: impl Into<Feed>, sync: impl Into<Feed>) -> Signal<'_> {
        self.add(SyncSaw).also("freq", freq).also("sync", sync)
    }

    /// A square of `freq` Hz, hard-synced to a master of `sync` Hz. [`Signal::width`] makes it a pulse.
    pub fn sync_square(&self, freq: impl Into<Feed>, sync: impl Into<Feed>) -> Signal<'_> {
        self.add(SyncSquare).also("freq", freq).also("sync", sync)
    }
}
