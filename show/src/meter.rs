//! Nodes that turn what is being heard into numbers and textures.

mod bands;
mod control;
mod level;
mod smoothing;
mod spectrum;
mod waveform;

use std::ops::Range;

use patchlight_audio::Tap;
use patchlight_graph::Input;
use patchlight_render::{LiveContext, LiveNode};

pub use self::bands::Bands;
pub use self::control::{Beat, Control};
pub use self::level::Level;
pub use self::spectrum::Spectrum;
pub use self::waveform::Waveform;
use crate::PatchNode;
use crate::patch_node::SIGNAL;

pub(crate) const INPUT: &str = "input";

/// What a meter listens to: a [`PatchNode`] as `"song"` or `"song.drums"`, or a [`Tap`] on any other sound.
///
/// ```
/// # use patchlight_audio::{Audio, Patch};
/// # use patchlight_render::Frame;
/// # use patchlight_show::Level;
/// # let ((audio, _engine), mut frame) = (Audio::detached(Patch::new(), 48_000)?, Frame::new());
/// frame.add(Level::new("loud", audio.tap_mix()));
/// # Ok::<(), patchlight_audio::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct MeterInput(Origin);

#[derive(Clone, Debug)]
enum Origin {
    Named(String),
    Tap(Tap),
    /// The loader of its file wires it.
    Keyed,
}

impl MeterInput {
    pub(crate) const KEYED: Self = Self(Origin::Keyed);
}

impl From<&str> for MeterInput {
    fn from(name: &str) -> Self {
        Self(Origin::Named(name.into()))
    }
}

impl From<Tap> for MeterInput {
    fn from(tap: Tap) -> Self {
        Self(Origin::Tap(tap))
    }
}

/// What all meters have.
#[derive(Clone, Debug)]
struct Meter {
    node: LiveNode,
    /// With none, it has an input that a patch feeds.
    tap: Option<Tap>,
}

impl Meter {
    fn new(name: &str, input: impl Into<MeterInput>) -> Self {
        let mut meter = Self { node: LiveNode::new(name), tap: None };
        match input.into().0 {
            Origin::Named(source) => meter.node.feed(INPUT, source),
            Origin::Tap(tap) => meter.tap = Some(tap),
            Origin::Keyed => {}
        }
        meter
    }

    fn inputs(&self) -> Vec<Input> {
        Vec::from_iter(self.tap.is_none().then(|| Input::new(INPUT, SIGNAL)))
    }

    /// There is none while its patch does not play, which reads as silence.
    fn tap<'a, 'cx: 'a>(&'a self, cx: &LiveContext<'cx>) -> Option<&'a Tap> {
        self.tap.as_ref().or_else(|| {
            let (patch, output) = cx.source::<PatchNode>(INPUT)?;
            patch.taps.get(output)?.as_ref()
        })
    }
}

/// How far a meter has listened, so that each sample counts in exactly one frame.
#[derive(Clone, Copy, Debug, Default)]
struct Playhead(u64);

impl Playhead {
    /// The most seconds that a short frame looks back, after a time in which its meter was not drawn.
    const CATCH_UP: f32 = 0.1;

    /// The samples that have been heard since the last call. `delta` is the frame's length in seconds.
    fn advance(&mut self, tap: &Tap, delta: f32) -> Range<u64> {
        let (end, reach) = (tap.position(), (Self::CATCH_UP.max(2.0 * delta) * tap.rate() as f32) as u64);
        // No ring holds more than this, and an absurd `delta` must not become an endless loop.
        let oldest = end.saturating_sub(reach.min(1 << 17));
        // A small step back is the jitter of a device's clock, and a large one is another sound.
        let start = if self.0 > end.saturating_add(reach) { oldest } else { self.0.max(oldest) };
        self.0 = start.max(end);
        start..self.0
    }
}

/// The parts of `Live` that are the same for every type with a field `meter`.
macro_rules! wired_as_meter {
    () => {
        fn node(&self) -> &patchlight_render::LiveNode {
            &self.meter.node
        }

        fn node_mut(&mut self) -> &mut patchlight_render::LiveNode {
            &mut self.meter.node
        }

        fn inputs(&self) -> Vec<patchlight_graph::Input> {
            self.meter.inputs()
        }
    };
}

use wired_as_meter;
