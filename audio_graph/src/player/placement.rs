//! Where a sound is, and how loud that makes it on each side.

use std::f32::consts::SQRT_2;

use crate::lanes::{Isa, OnLanes};
use crate::nodes::{Pan, Position};
use crate::{LaneContext, LaneNode, Lanes};

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Listener {
    pub at: [f32; 3],
    pub heading: f32,
}

#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Placement {
    pub pan: f32,
    /// If it has one, the pan does not count.
    pub at: Option<[f32; 3]>,
    pub near: f32,
    pub far: f32,
    pub rolloff: f32,
}

impl Default for Placement {
    fn default() -> Self {
        let [.., near, far, rolloff] = Position::INLETS.map(|inlet| inlet.default.unwrap_or(0.0));
        Self { pan: 0.0, at: None, near, far, rolloff }
    }
}

impl Placement {
    /// The gains of the left, the right, and all other channels.
    ///
    /// They follow the `pan` and `position` nodes, but 3 dB up, so that a sound in the centre plays unchanged.
    pub fn sides(&self, listener: &Listener) -> [f32; 3] {
        if self.at.is_none() && self.pan == 0.0 {
            return [1.0; 3];
        }
        let [left, right] = Isa::detect().run(Gains(self, listener));
        [left * SQRT_2, right * SQRT_2, left.hypot(right)]
    }
}

struct Gains<'a>(&'a Placement, &'a Listener);

impl OnLanes for Gains<'_> {
    type Output = [f32; 2];

    #[inline(always)]
    fn run<W: Lanes, Q: Lanes>(self) -> [f32; 2] {
        let Self(&Placement { pan, at, near, far, rolloff }, &Listener { at: [ex, ey, ez], heading }) = self;
        [0, 1].map(|channel| {
            let cx = LaneContext::<Q> { rate: 0.0, channel, seed: 0.into() };
            let gain = match at {
                Some([x, y, z]) => Position
                    .prepare([0.0, x, y, z, ex, ey, ez, heading, near, far, rolloff].map(Q::from), &cx),
                None => Pan.prepare([0.0, pan].map(Q::from), &cx),
            };
            gain.first()
        })
    }
}
