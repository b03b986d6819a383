use std::f64::consts::PI;

use patchlight_audio::CHANNEL_LIMIT;
use patchlight_files::Files;
use patchlight_render::{Gives, Live, LiveContext, Result};

use super::smoothing::{Smoothing, smoothing_settings};
use super::{Meter, MeterInput, Playhead, wired_as_meter};

const MOST_BANDS: usize = 4;

/// The [level](crate::Level) in each of one to four ranges of frequency: an `f32` or a `vecNf`, lowest first.
///
/// Filters part the bands, with slopes of 24 dB an octave. Unlike a spectrum, they show a drum in its very frame.
#[derive(Clone, Debug)]
pub struct Bands {
    meter: Meter,
    smoothing: Smoothing,
    edges: Vec<f32>,
}

impl Bands {
    /// The edges of the four bands that it has at first, in Hz: bass, low and high middle, and treble.
    pub const EDGES: [f32; 5] = [20.0, 150.0, 800.0, 4_000.0, 20_000.0];

    /// A meter with no smoothing.
    pub fn new(name: &str, input: impl Into<MeterInput>) -> Self {
        Self { meter: Meter::new(name, input), smoothing: Smoothing::default(), edges: Self::EDGES.into() }
    }

    smoothing_settings!();

    /// Two to five rising frequencies in Hz, with a band between each and the next.
    #[must_use]
    pub fn edges(mut self, edges: &[f32]) -> Self {
        self.meter.node.revise();
        Self { edges: edges.into(), ..self }
    }
}

/// What the bands remember.
#[derive(Clone, Debug, Default)]
pub struct BandsState {
    playhead: Playhead,
    bands: [Band; MOST_BANDS],
}

#[derive(Clone, Copy, Debug, Default)]
struct Band {
    /// For each channel, two high-pass sections and then two low-pass ones.
    memories: [[[f64; 2]; 4]; CHANNEL_LIMIT],
    measured: f32,
    reading: f32,
}

impl Live for Bands {
    type State = BandsState;
    const TYPE: &str = "bands";

    wired_as_meter!();

    fn gives(&mut self, _: &Files) -> Result<Gives> {
        let (edges, node) = (&self.edges, &self.meter.node);
        let rises = edges.is_sorted_by(|low, high| 0.0 < *low && low < high);
        if !rises || !(2..=MOST_BANDS + 1).contains(&edges.len()) {
            return Err(
                node.error(format!("`edges` are 2 to 5 rising frequencies above 0 Hz, not {edges:?}"))
            );
        }
        self.smoothing.check(node).map(|()| Gives::Numbers(edges.len() as u8 - 1))
    }

    fn update(&self, BandsState { playhead, bands }: &mut BandsState, cx: &mut LiveContext<'_>) {
        let heard = self.meter.tap(cx).map(|tap| (tap, playhead.advance(tap, cx.delta())));
        for (band, &[low, high]) in bands.iter_mut().zip(self.edges.array_windows()) {
            match &heard {
                None => band.measured = 0.0,
                Some((_, span)) if span.is_empty() => {}
                Some((tap, span)) => {
                    let sections =
                        [Section::butterworth(low, tap.rate()), Section::butterworth(high, tap.rate())];
                    let channels = band.memories.iter_mut().take(tap.channels()).enumerate();
                    let peaks = channels
                        .map(|(channel, memory)| peak(&sections, memory, tap.samples(channel, span.clone())));
                    band.measured = peaks.fold(0.0, f32::max);
                }
            }
            self.smoothing.follow(&mut band.reading, band.measured, cx.delta());
        }
        cx.set_numbers(&bands.each_ref().map(|band| band.reading));
    }
}

/// The peak of what passes the high-pass sections and then the low-pass ones.
fn peak(
    [lows, highs]: &[[Section; 2]; 2],
    memories: &mut [[f64; 2]; 4],
    samples: impl Iterator<Item = f32>,
) -> f32 {
    let [first, second, third, fourth] = memories;
    let filtered = samples.map(|sample| {
        let above = lows[1].run(second, lows[0].run(first, sample.into()).high).high;
        highs[1].run(fourth, highs[0].run(third, above).low).low
    });
    let peak = filtered.fold(0.0, |peak: f64, sample| sample.abs().max(peak));
    // A ring that has died away would go on into denormals, which are slow, and keep the band's readers awake.
    if peak < 1e-6 || memories.as_flattened().iter().any(|memory| !memory.is_finite()) {
        *memories = Default::default();
        return 0.0;
    }
    peak as f32
}

/// A state-variable filter of 12 dB an octave.
struct Section {
    gain: f64,
    damping: f64,
    scale: f64,
}

struct Split {
    low: f64,
    high: f64,
}

impl Section {
    /// The two that make a flat filter of 24 dB an octave.
    fn butterworth(cutoff: f32, rate: u32) -> [Self; 2] {
        let gain = (PI * (f64::from(cutoff) / f64::from(rate)).min(0.499)).tan();
        [PI / 8.0, 3.0 * PI / 8.0].map(|angle| {
            let damping = 2.0 * angle.cos();
            Self { gain, damping, scale: 1.0 / (1.0 + gain * (gain + damping)) }
        })
    }

    fn run(&self, [first, second]: &mut [f64; 2], input: f64) -> Split {
        let high = (input - (self.gain + self.damping) * *first - *second) * self.scale;
        let band = self.gain * high + *first;
        let low = self.gain * band + *second;
        *first = self.gain * high + band;
        *second = self.gain * band + low;
        Split { low, high }
    }
}
