//! Values that change only when a trigger rises above zero.

use crate::dsp::precompiled;
use crate::nodes::sources::stream::{SEED, SEED_HELP, Stream, draw};
use crate::replica::portable;
use crate::{
    Feed, Inlet, LaneContext, LaneNode, Lanes, Listing, Mask, NodeTypes, Patch, Phase, Signal, Spec,
};

const TRIGGER: Inlet = Inlet::signal("trigger", 0.0).latched().timing();

/// Whether to take a new value: at the first sample, and where the trigger rises.
///
/// `last` is 0 at first, and then 1 after a low trigger and 2 after a high one.
#[inline(always)]
fn fires<L: Lanes>(trigger: L, last: &mut L) -> L::Mask {
    let now = trigger.gt(0.0).select(2.0, 1.0);
    std::mem::replace(last, now).lt(now)
}

/// `hold`: takes its input at the start and whenever `trigger` rises above zero, and holds it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hold;

portable!(Hold);

impl LaneNode<2> for Hold {
    precompiled!();

    const INLETS: [Inlet; 2] = [Inlet::sound("input").latched(), TRIGGER];
    type Coefficients<L: Lanes> = ();
    /// The trigger, and the value.
    type State<L: Lanes> = [L; 2];

    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("hold")
    }

    #[inline(always)]
    fn prepare<L: Lanes>(&self, _: [L; 2], _: &LaneContext<L>) {}

    #[inline(always)]
    fn tick<L: Lanes>(&self, [input, trigger]: [L; 2], _: &(), [last, value]: &mut [L; 2]) -> L {
        *value = fires(trigger, last).select(input, *value);
        *value
    }
}

/// `random`: a number from -1 to 1, drawn at the start and whenever `trigger` rises above zero.
///
/// It is seeded as [`Noise`](crate::nodes::Noise) is, so with no trigger it gives each note a number of its own.
#[derive(Clone, Copy, Debug)]
pub struct Random(Stream);

portable!(Random { 0 });

impl LaneNode<2> for Random {
    precompiled!();

    const INLETS: [Inlet; 2] = [TRIGGER, SEED];
    type Coefficients<L: Lanes> = L::Bits;
    /// The trigger, the value, and how many have been drawn.
    type State<L: Lanes> = (L, L, Phase<L>);

    fn spec(&self, _rate: f32) -> Spec {
        self.0.spec("random").settings(())
    }

    #[inline(always)]
    fn prepare<L: Lanes>(&self, [_, seed]: [L; 2], cx: &LaneContext<L>) -> L::Bits {
        self.0.key(seed, cx)
    }

    #[inline(always)]
    fn tick<L: Lanes>(
        &self,
        [trigger, _]: [L; 2],
        &key: &L::Bits,
        (last, value, count): &mut Self::State<L>,
    ) -> L {
        let fires = fires(trigger, last);
        if fires.any() {
            let one = fires.select(1.0, 0.0).to_int();
            *value = fires.select(draw(key, count.advance(Phase(one))), *value);
        }
        *value
    }
}

pub(super) fn register(types: &mut NodeTypes) {
    let trigger = [("trigger", 0.0..=1.0, "renews the output when it rises above zero"), SEED_HELP];
    types.add_plain(
        Hold,
        "takes its input at the start and whenever `trigger` rises, and holds it",
        &trigger,
    );
    let summary = "a number from -1 to 1, new at the start and whenever `trigger` rises";
    let description = Listing::of(Random(Stream::default()), summary).explain(&trigger);
    types.add(description, |settings| Ok(Random(Stream::in_file(settings))));
}

impl Signal<'_> {
    /// Samples this signal at the start and whenever `trigger` rises above zero, and holds it.
    #[must_use]
    pub fn hold(self, trigger: impl Into<Feed>) -> Self {
        self.through(Hold).also("trigger", trigger)
    }
}

impl Patch {
    /// A number from -1 to 1 that is new whenever `trigger` rises above zero. It can take a [seed](Signal::seed).
    pub fn random(&self, trigger: impl Into<Feed>) -> Signal<'_> {
        Stream::add(self, Random).also("trigger", trigger)
    }
}
