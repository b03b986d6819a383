use super::stream::{SEED, SEED_HELP, Stream, draw};
use crate::dsp::precompiled;
use crate::replica::portable;
use crate::{
    CHANNEL_LIMIT, Inlet, Key, KeyKind, LaneContext, LaneNode, Lanes, Listing, NodeKeys, NodeTypes, Patch,
    Phase, Signal, Spec,
};

/// `noise`: white noise, evenly spread from -1 to 1.
///
/// It differs for each note, channel and `seed`, and is the same in every run. While `seed` is below zero, as it is
/// by default, it also differs for each node.
#[derive(Clone, Copy, Debug)]
pub struct Noise {
    stream: Stream,
    channels: usize,
}

impl Noise {
    fn spec_named(&self, name: &'static str) -> Spec {
        self.stream.spec(name).at_least_channels(self.channels).settings(self.channels).pauses_when_unheard()
    }

    fn read(settings: &mut NodeKeys<'_>) -> patchlight_files::Result<Self> {
        let channels = settings.value("channels")?.number()?;
        Ok(Self { stream: Stream::in_file(settings), channels: channels as usize })
    }
}

portable!(Noise { stream, channels });

impl LaneNode<1> for Noise {
    precompiled!();

    const INLETS: [Inlet; 1] = [SEED];
    type Coefficients<L: Lanes> = L::Bits;
    type State<L: Lanes> = Phase<L>;

    fn spec(&self, _rate: f32) -> Spec {
        self.spec_named("noise")
    }

    #[inline(always)]
    fn prepare<L: Lanes>(&self, [seed]: [L; 1], cx: &LaneContext<L>) -> L::Bits {
        self.stream.key(seed, cx)
    }

    #[inline(always)]
    fn tick<L: Lanes>(&self, _: [L; 1], &key: &L::Bits, count: &mut Phase<L>) -> L {
        draw(key, count.advance(Phase(1.into())))
    }
}

/// `pink`: noise with the same power in every octave, at an RMS level of 0.2. It is seeded as [`Noise`] is.
///
/// The slope holds from 1/9,600 of the sample rate, which is 5 Hz at 48 kHz, to 0.45 of it.
#[derive(Clone, Copy, Debug)]
pub struct Pink(Noise);

/// The leak and the gain of each of the integrators whose sum falls 3 dB an octave. With [`TAPS`], they are a
/// least-squares fit that is within 0.11 dB.
const POLES: [(f32, f32); 6] = [
    (0.387_366, 0.055_115_5),
    (0.119_339, 0.028_215_9),
    (0.033_577_7, 0.014_814),
    (0.009_161_67, 0.007_811_23),
    (0.002_433_02, 0.004_320_72),
    (0.000_487_133, 0.003_807_12),
];

/// The weights of this white sample and of the one before.
const TAPS: [f32; 2] = [0.065_7, 0.016_2];

portable!(Pink { 0 });

impl LaneNode<1> for Pink {
    precompiled!();

    const INLETS: [Inlet; 1] = [SEED];
    type Coefficients<L: Lanes> = L::Bits;
    /// The count, the last white sample, and the integrators.
    type State<L: Lanes> = (Phase<L>, L, [L; 6]);

    fn spec(&self, _rate: f32) -> Spec {
        self.0.spec_named("pink")
    }

    #[inline(always)]
    fn prepare<L: Lanes>(&self, seed: [L; 1], cx: &LaneContext<L>) -> L::Bits {
        self.0.prepare(seed, cx)
    }

    #[inline(always)]
    fn tick<L: Lanes>(&self, seed: [L; 1], key: &L::Bits, (count, last, levels): &mut Self::State<L>) -> L {
        let white = self.0.tick(seed, key, count);
        let mut pink = white.mul_add(TAPS[0], std::mem::replace(last, white) * TAPS[1]);
        for index in 0..POLES.len() {
            let (leak, gain) = POLES[index];
            levels[index] = levels[index].mul_add(1.0 - leak, white * gain);
            pink += levels[index];
        }
        pink
    }
}

pub(super) fn register(types: &mut NodeTypes) {
    let channels = KeyKind::Whole(1..=CHANNEL_LIMIT as i64);
    let channels = Key::new("channels", channels, "how many, each with noise of its own").default(1);
    let example = Noise { stream: Stream::default(), channels: 1 };
    let white = Listing::of(example, "white noise between -1 and 1");
    types.add(white.explain(&[SEED_HELP]).key(channels.clone()), Noise::read);
    let pink = Listing::of(Pink(example), "noise with the same power in every octave");
    types.add(pink.explain(&[SEED_HELP]).key(channels), |settings| Noise::read(settings).map(Pink));
}

impl Patch {
    /// White noise. Each call makes another, unless they are given one [seed](Signal::seed).
    pub fn noise(&self) -> Signal<'_> {
        self.wide_noise(1)
    }

    /// Pink noise. Each call makes another, unless they are given one [seed](Signal::seed).
    pub fn pink(&self) -> Signal<'_> {
        self.wide_pink(1)
    }

    /// White noise that differs in each of 1 to 8 channels.
    pub fn wide_noise(&self, channels: usize) -> Signal<'_> {
        Stream::add(self, |stream| Noise { stream, channels })
    }

    /// Pink noise that differs in each of 1 to 8 channels.
    pub fn wide_pink(&self, channels: usize) -> Signal<'_> {
        Stream::add(self, |stream| Pink(Noise { stream, channels }))
    }
}
