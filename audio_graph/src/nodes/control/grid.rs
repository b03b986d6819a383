//! Equal steps of musical time. A place on the grid follows from the transport alone, so it never drifts.

use crate::node_types::InletHelp;
use crate::replica::portable;
use crate::{Beats, Error, Inlet, Inputs, Key, KeyKind, NodeKeys, Result};

const SHORTEST: f32 = 1.0 / 128.0;
const LONGEST: f32 = 4096.0;

/// In beats. As in the transport, rounding must not push what is on a sample to the next one.
const SLACK: f64 = 1e-9;

/// The share of a step for which its gate is high.
pub(super) const LENGTH: Inlet = Inlet::signal("length", 0.5).in_units("steps").timing();
/// How late every second step is.
pub(super) const SWING: Inlet = Inlet::signal("swing", 0.0).in_units("steps").timing();

pub(super) const STEP_HELP: &[InletHelp] = &[
    ("length", 0.0..=1.0, "how long the gate stays high"),
    ("swing", 0.0..=0.9, "how late every second step is, up to 0.9"),
];

/// The length of a step, from beat 0 on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    beats: f64,
}

impl Grid {
    pub const BEAT: Self = Self { beats: 1.0 };

    /// A number that is all but a simple fraction stands for it. An `f32`'s own third would be 40 samples off
    /// in eight hours.
    pub fn new(Beats(beats): Beats) -> Result<Self> {
        if !(SHORTEST..=LONGEST).contains(&beats) {
            return Err(Error::Invalid(format!("`beats` is from 1/128 to {LONGEST}, not {beats}")));
        }
        let beats = f64::from(beats);
        let mut fractions = (1..=128).map(f64::from).map(|parts| (beats * parts).round() / parts);
        let fraction = fractions.find(|fraction| (fraction - beats).abs() < 5e-6 + 1e-7 * beats);
        Ok(Self { beats: fraction.unwrap_or(beats) })
    }

    /// The key `beats`: a number, or a fraction such as `"1/3"`.
    pub fn key(help: &'static str, default: f32) -> Key {
        let kind = KeyKind::Number(SHORTEST..=LONGEST).or(KeyKind::Text);
        Key::new("beats", kind, help).default(default).usual(0.125..=4.0)
    }

    pub fn read(settings: &mut NodeKeys<'_>) -> patchlight_files::Result<Self> {
        let value = settings.value("beats")?;
        let fraction = || {
            let (above, below) = value.text().ok()?.split_once('/')?;
            Some(above.trim().parse::<f64>().ok()? / below.trim().parse::<f64>().ok()?)
        };
        let beats = value.number().ok().or_else(fraction);
        let beats = beats.ok_or_else(|| value.expected("a number, or a fraction such as \"1/3\""))?;
        Self::new(Beats(beats as f32)).map_err(|error| value.error(error.to_string()))
    }

    pub fn beats(self) -> f64 {
        self.beats
    }

    /// How many steps have passed at a frame of the block.
    pub fn position(self, inputs: &Inputs<'_>, frame: usize) -> f64 {
        (inputs.transport().beat_at(inputs.start() + frame as u64) + SLACK) / self.beats
    }
}

/// Turns a grid into gates.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pulse {
    /// The pair of steps that is under way, and its swing. A swing that moved within it could play a step twice.
    pair: Option<(u64, f64)>,
    /// The step whose gate has run its length, and where it did. A length that grows must not open it again.
    closed: Option<(u64, f64)>,
}

/// Where one sample is on the grid.
pub(super) struct Tick {
    pub step: u64,
    pub is_first_sample: bool,
    pub is_high: bool,
    /// Whether a gate that lasts the whole step would be high.
    pub can_be_high: bool,
}

impl Pulse {
    /// A gate is high for at least the first sample of its step, and low for at least the last, and in a pause.
    pub fn tick(&mut self, grid: Grid, inputs: &Inputs<'_>, frame: usize, length: f32, swing: f32) -> Tick {
        let (now, next) = (grid.position(inputs, frame), grid.position(inputs, frame + 1));
        let pair = (now / 2.0) as u64;
        self.pair.take_if(|known| known.0 != pair);
        let (_, swing) = *self.pair.get_or_insert((pair, f64::from(swing).clamp(0.0, 0.9)));
        let (first, second) = (2.0 * pair as f64, 2.0 * pair as f64 + 1.0 + swing);
        let (start, end) = if now < second { (first, second) } else { (second, first + 2.0) };
        // The slack is in `now`, so a step that starts right on a sample is a hair more than one old at the next.
        let is_first_sample = now - start < next - now;
        let step = 2 * pair + u64::from(now >= second);
        self.closed.take_if(|&mut (closed, at)| closed != step || now < at);
        let is_open = is_first_sample || now - start < f64::from(length) * (end - start);
        // A pause lowers the gate, but does not use it up.
        if !is_open && next > now {
            self.closed.get_or_insert((step, now));
        }
        let can_be_high = next < end && next > now;
        Tick { step, is_first_sample, is_high: can_be_high && self.closed.is_none(), can_be_high }
    }
}

portable!(Grid { beats });
portable!(Pulse { pair, closed });
