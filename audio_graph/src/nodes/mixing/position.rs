use std::f32::consts::TAU;

use crate::dsp::precompiled;
use crate::replica::portable;
use crate::{Feed, Inlet, LaneContext, LaneMath, LaneNode, Lanes, Signal, Spec};

/// No distance is greater, so that its square is finite.
const HORIZON: f32 = 1e15;

/// `position`: `input` at `x`, `y`, `z`, as it is heard in stereo at `listener_x`, `listener_y`, `listener_z`.
///
/// The axes are the screen's, with y down. At a `heading` of 0 the listener faces up the screen, so that greater x
/// is on the right; it turns clockwise, in radians. `z` is height. The direction is [panned](super::Pan).
///
/// Beyond the distance `near` the gain is `(near / distance)` to the power `rolloff`, and over the last quarter of
/// the way to `far` it fades to nothing. Within `near` the sound moves to the centre, so that it can pass through
/// the listener.
#[derive(Clone, Copy, Debug, Default)]
pub struct Position;

portable!(Position);

impl LaneNode<11> for Position {
    precompiled!();

    const INLETS: [Inlet; 11] = [
        Inlet::sound("input"),
        Inlet::control("x", 0.0),
        Inlet::control("y", 0.0),
        Inlet::control("z", 0.0),
        Inlet::control("listener_x", 0.0),
        Inlet::control("listener_y", 0.0),
        Inlet::control("listener_z", 0.0),
        Inlet::control("heading", 0.0).in_units("radians"),
        Inlet::control("near", 100.0),
        Inlet::control("far", 1e9),
        Inlet::control("rolloff", 1.0),
    ];
    type Coefficients<L: Lanes> = L;
    type State<L: Lanes> = ();

    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("position").channels(2).tail(0.0)
    }

    #[inline(always)]
    fn prepare<L: Lanes>(&self, inputs: [L; 11], cx: &LaneContext<L>) -> L {
        let [_, x, y, z, listener_x, listener_y, listener_z, heading, near, far, rolloff] = inputs;
        let x = (x - listener_x).clamp(-HORIZON, HORIZON);
        let y = (y - listener_y).clamp(-HORIZON, HORIZON);
        let z = (z - listener_z).clamp(-HORIZON, HORIZON);
        let (distance, near) = (x.mul_add(x, y.mul_add(y, z * z)).sqrt(), near.clamp(1e-6, HORIZON));
        let reach = distance.max(near);

        let turns = heading * TAU.recip();
        let rightward = x.mul_add((turns + 0.25).sin_turns(), y * turns.sin_turns()) / reach;
        let side = if cx.channel() == 0 { -0.125 } else { 0.125 };
        let panned = rightward.clamp(-1.0, 1.0).mul_add(side, 0.125).sin_turns();

        let spread = ((near / reach).log2() * rolloff.clamp(0.0, 16.0)).max(-60.0).exp2();
        let fade = (distance / far.max(1e-6)).mul_add(-4.0, 4.0).clamp(0.0, 1.0);
        panned * spread * fade
    }

    #[inline(always)]
    fn tick<L: Lanes>(&self, [input, ..]: [L; 11], &gain: &L, _: &mut ()) -> L {
        input * gain
    }
}

impl Signal<'_> {
    /// Places the signal in the world, in pixels. For height and the law of distance, see [`Position`].
    #[must_use]
    pub fn position(self, x: impl Into<Feed>, y: impl Into<Feed>) -> Self {
        self.through(Position).also("x", x).also("y", y)
    }

    /// Says from where this [`Signal::position`] is heard. `heading` is in radians, clockwise from up the screen.
    pub fn listener(self, x: impl Into<Feed>, y: impl Into<Feed>, heading: impl Into<Feed>) -> Self {
        self.with("listener_x", x).with("listener_y", y).with("heading", heading)
    }
}
