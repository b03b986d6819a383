mod bank;
mod room;

use std::f64::consts::TAU;

use self::room::{CROSSING, Room, Walls};
use super::damper::Damper;
use super::level::blend;
use super::line::{Head, Line};
use super::memo::Memo;
use crate::dsp::built_in;
use crate::replica::portable;
use crate::{Feed, Inlet, Inputs, Key, KeyKind, Listing, NodeTypes, Outputs, Setup, Signal, SliceNode, Spec};

const SMALLEST: f32 = 0.2;
const LARGEST: f32 = 2.0;
/// In seconds.
const PRE_DELAY_LIMIT: f32 = 0.25;
/// What is below this many Hz stays out of the room, which would turn an offset into rumble.
const RUMBLE: f64 = 20.0;

/// `reverb`: a stereo room. `mix` goes from only the input at 0 to only the room at 1, as on a bus.
///
/// The room answers after `pre_delay` seconds (up to 0.25), and falls by 60 dB in `decay` seconds (0.1 to 100).
/// Highs fall sooner: at `damping` Hz, up to twice as fast. A longer decay is no louder.
#[derive(Clone, Debug)]
pub struct Reverb {
    size: f32,
    rate: f32,
    entrances: [Entrance; 2],
    room: Room,
    head: Memo<f32, Head>,
    absorption: Memo<[f32; 2], (Walls, Damper)>,
}

/// One side's way into the room.
#[derive(Clone, Debug, Default)]
struct Entrance {
    line: Line,
    rumble: f32,
    dulled: f32,
}

impl Reverb {
    /// A room of another size, from 0.2 (a chamber) to 2 (a cave). The default, 1, is a hall.
    pub fn sized(size: f32) -> Self {
        let size = if size > SMALLEST { size.min(LARGEST) } else { SMALLEST };
        let (entrances, room, head, absorption) = Default::default();
        Self { size, rate: 0.0, entrances, room, head, absorption }
    }
}

impl Default for Reverb {
    fn default() -> Self {
        Self::sized(1.0)
    }
}

portable!(Reverb { size }..Self::default());

impl SliceNode for Reverb {
    built_in!();

    fn spec(&self, _rate: f32) -> Spec {
        let inlets = [
            Inlet::sound("input"),
            Inlet::signal("mix", 0.3),
            Inlet::signal("decay", 2.0).in_units("s"),
            Inlet::signal("damping", 5000.0).in_units("Hz"),
            Inlet::signal("pre_delay", 0.01).in_units("s"),
        ];
        let tail = PRE_DELAY_LIMIT + CROSSING * self.size;
        Spec::new("reverb").inlets(inlets).channels(2).tail(tail).settings(self.size.to_bits())
    }

    fn setup(&mut self, setup: &Setup) {
        (self.rate, self.room) = (setup.rate, Room::new(self.size, setup.rate));
        self.entrances.iter_mut().for_each(|entrance| entrance.line = Line::new(PRE_DELAY_LIMIT, setup.rate));
    }

    fn memory(&self, setup: &Setup) -> usize {
        Room::memory(self.size, setup.rate) + self.entrances.len() * Line::memory(PRE_DELAY_LIMIT, setup.rate)
    }

    fn reset(&mut self, _seed: u32) {
        self.room.clear();
        for entrance in &mut self.entrances {
            entrance.line.clear();
            (entrance.rumble, entrance.dulled) = (0.0, 0.0);
        }
    }

    fn process(&mut self, inputs: &Inputs<'_>, outputs: &mut Outputs<'_>) {
        let [input, mix] = [0, 1].map(|inlet| [inputs.get(inlet, 0), inputs.get(inlet, 1)]);
        let [decay, damping, pre_delay] = [2, 3, 4].map(|inlet| inputs.get(inlet, 0));
        let (rate, outputs) = (self.rate, outputs.split::<2>());
        let lowpass = |hz: f64| Damper::new(Damper::bend(TAU * hz / f64::from(rate)).recip());
        let rumble = lowpass(RUMBLE);
        for frame in 0..inputs.frames() {
            let head = self
                .head
                .get(pre_delay[frame], |time| Head::at_time(time.clamp(0.0, PRE_DELAY_LIMIT), rate, 0));
            let controls = [decay[frame].clamp(0.1, 100.0), damping[frame].max(100.0)];
            let (walls, dull) = self.absorption.get(controls, |[decay, damping]| {
                (self.room.walls(decay, damping), lowpass(2.0 * f64::from(damping)))
            });
            let entering = [0, 1].map(|side| {
                let (entrance, dry) = (&mut self.entrances[side], input[side][frame]);
                entrance.line.push(dry - rumble.tick(dry, &mut entrance.rumble));
                dull.tick(entrance.line.read(head, 0), &mut entrance.dulled)
            });
            for (side, wet) in self.room.tick(entering, walls).into_iter().enumerate() {
                outputs[side][frame] = blend(input[side][frame], wet, mix[side][frame]);
            }
        }
    }
}

pub(super) fn register(types: &mut NodeTypes) {
    let size =
        Key::new("size", KeyKind::Number(SMALLEST..=LARGEST), "from a chamber, by a hall at 1, to a cave");
    let description = Listing::of(Reverb::default(), "a stereo room")
        .explain(&[
            super::MIX,
            ("decay", 0.1..=10.0, "in which it falls by 60 dB, from 0.1 to 100"),
            ("damping", 500.0..=16_000.0, "where it falls up to twice as fast"),
            ("pre_delay", 0.0..=PRE_DELAY_LIMIT, "the pause before the room answers, up to 0.25"),
        ])
        .key(size.default(1));
    types.add(description, |settings| Ok(Reverb::sized(settings.value("size")?.number()? as f32)));
}

impl Signal<'_> {
    /// Puts the signal in a hall. `mix` is the hall's share, from 0 to 1. For its other inlets, see [`Reverb`].
    #[must_use]
    pub fn reverb(self, mix: impl Into<Feed>) -> Self {
        self.through(Reverb::default()).also("mix", mix)
    }
}
