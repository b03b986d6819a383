mod mipmap;

use std::fmt;
use std::hash::{DefaultHasher, Hasher};
use std::sync::Arc;

use patchlight_files::Value;

use self::mipmap::Mipmap;
use crate::dsp::built_in;
use crate::node_types::loaded;
use crate::replica::{Packer, Portable, Unpacker};
use crate::{
    CHANNEL_LIMIT, Error, Feed, Inlet, Inputs, Key, KeyKind, NodeKeys, NodeTypes, Outputs, Patch, Result,
    Setup, Signal, SliceNode, Spec,
};

const CYCLE_LIMIT: usize = 256;
const LENGTH_LIMIT: usize = 2048;
const SAMPLE_LIMIT: f32 = 1e6;

const INLETS: [Inlet; 3] = [
    Inlet::signal("freq", 440.0).in_units("Hz").timing(),
    Inlet::signal("phase", 0.0).in_units("turns"),
    Inlet::signal("position", 0.0),
];

/// `wavetable`: plays your own cycles at `freq` Hz, band-limited. `position` morphs from the first at 0 to the last
/// at 1, and `phase` is added to the phase, in turns.
///
/// The tables take about 140 bytes for each sample. Clones and voices share them.
///
/// ```
/// # use patchlight_audio::*;
/// let table = nodes::Wavetable::new(&[[0.0, 1.0, 0.0, -1.0], [1.0, 1.0, -1.0, -1.0]])?;
/// let patch = Patch::new();
/// patch.output(patch.wavetable(&table, 220.0, patch.hit(0.0, 2.0)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Wavetable {
    mipmap: Arc<Mipmap>,
    fingerprint: u64,
    rate: f32,
    phases: [u32; CHANNEL_LIMIT],
}

impl Wavetable {
    /// Takes 1 to 256 cycles of one length, from 2 to 2,048 samples. Each is the smoothest wave through its samples.
    pub fn new(cycles: &[impl AsRef<[f32]>]) -> Result<Self> {
        let cycles: Vec<&[f32]> = cycles.iter().map(AsRef::as_ref).collect();
        check(&cycles).map_err(Error::Invalid)?;
        let mut hasher = DefaultHasher::new();
        cycles.iter().copied().flatten().for_each(|sample| hasher.write_u32(sample.to_bits()));
        let mipmap = Arc::new(Mipmap::new(&cycles).map_err(|error| Error::Invalid(error.to_string()))?);
        Ok(Self { mipmap, fingerprint: hasher.finish(), rate: 1.0, phases: [0; CHANNEL_LIMIT] })
    }

    fn read(settings: &mut NodeKeys<'_>) -> patchlight_files::Result<Self> {
        let value = settings.require("cycles")?;
        let is_nested = value.items().iter().any(Value::is_list);
        let lists = if is_nested { value.items() } else { std::slice::from_ref(value) };
        let numbers = |list: &Value| list.items().iter().map(|item| Ok(item.number()? as f32)).collect();
        let cycles = lists.iter().map(numbers).collect::<patchlight_files::Result<Vec<Vec<f32>>>>()?;
        let bits: Vec<&[u32]> = cycles.iter().map(|cycle| bytemuck::cast_slice(cycle)).collect();
        let make = || {
            let table = Self::new(&cycles)?;
            let bytes = table.mipmap.memory();
            Ok((table, bytes))
        };
        loaded::shared(bits, make).map_err(|error| value.error(error.to_string()))
    }
}

fn check(cycles: &[&[f32]]) -> Result<(), String> {
    if !(1..=CYCLE_LIMIT).contains(&cycles.len()) {
        return Err(format!("a wavetable has 1 to {CYCLE_LIMIT} cycles, not {}", cycles.len()));
    }
    let length = cycles[0].len();
    if !(2..=LENGTH_LIMIT).contains(&length) {
        return Err(format!("a wavetable's cycle has 2 to {LENGTH_LIMIT} samples, not {length}"));
    }
    if let Some(other) = cycles.iter().map(|cycle| cycle.len()).find(|&other| other != length) {
        return Err(format!("a wavetable's cycles have one length, not {length} and {other} samples"));
    }
    match cycles.iter().copied().flatten().find(|sample| !(0.0..=SAMPLE_LIMIT).contains(&sample.abs())) {
        Some(sample) => Err(format!("a wavetable's samples are within ±{SAMPLE_LIMIT}, not {sample}")),
        None => Ok(()),
    }
}

/// Turns as a phase of 2³² steps.
fn steps(turns: f32) -> u32 {
    (turns * 4_294_967_296.0) as i64 as u32
}

impl SliceNode for Wavetable {
    built_in!();

    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("wavetable").inlets(INLETS).settings((self.fingerprint, self.mipmap.cycles()))
    }

    fn setup(&mut self, setup: &Setup) {
        self.rate = setup.rate;
    }

    fn reset(&mut self, _seed: u32) {
        self.phases.fill(0);
    }

    fn take_over(&mut self, old: &Self) {
        self.phases = old.phases;
    }

    fn process(&mut self, inputs: &Inputs<'_>, outputs: &mut Outputs<'_>) {
        if !inputs.is_heard() {
            return outputs.iter_mut().for_each(|channel| channel.fill(0.0));
        }
        let pace = |freq: f32| {
            let cycles = (freq / self.rate).clamp(-0.5, 0.5);
            (freq, steps(cycles), self.mipmap.detail(cycles.abs()))
        };
        for (channel, (out, phase)) in outputs.iter_mut().zip(&mut self.phases).enumerate() {
            let [freqs, offsets, positions] = [0, 1, 2].map(|inlet| inputs.get(inlet, channel));
            let (mut known, mut step, mut detail) = pace(freqs[0]);
            for (((out, &freq), &offset), &position) in out.iter_mut().zip(freqs).zip(offsets).zip(positions)
            {
                if freq != known {
                    (known, step, detail) = pace(freq);
                }
                *out = self.mipmap.read(detail, position, phase.wrapping_add(steps(offset)));
                *phase = phase.wrapping_add(step);
            }
        }
    }
}

impl fmt::Debug for Wavetable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Wavetable").field("cycles", &self.mipmap.cycles()).finish_non_exhaustive()
    }
}

pub(super) fn register(types: &mut NodeTypes) {
    let cycle = KeyKind::list(KeyKind::NUMBER, 2..=LENGTH_LIMIT);
    let cycles = cycle.clone().or(KeyKind::list(cycle, 1..=CYCLE_LIMIT));
    let description = Spec::new("wavetable")
        .inlets(INLETS)
        .describe("your own cycles, band-limited")
        .explain(super::OSCILLATOR)
        .explain(&[("position", 0.0..=1.0, "morphs from the first cycle at 0 to the last at 1")])
        .key(Key::new("cycles", cycles, "the samples of one cycle, or of several of one length").required());
    types.add(description, Wavetable::read);
}

impl Patch {
    /// Plays a wavetable at `freq` Hz. `position` morphs from its first cycle at 0 to its last at 1.
    pub fn wavetable(
        &self,
        table: &Wavetable,
        freq: impl Into<Feed>,
        position: impl Into<Feed>,
    ) -> Signal<'_> {
        self.add(table.clone()).also("freq", freq).also("position", position)
    }
}

impl Portable for Wavetable {
    fn pack(&self, out: &mut Packer) -> Option<()> {
        self.mipmap.pack(out)?;
        out.put(&self.fingerprint)
    }

    fn unpack(input: &mut Unpacker) -> Option<Self> {
        Some(Self {
            mipmap: Arc::unpack(input)?,
            fingerprint: input.take()?,
            rate: 1.0,
            phases: [0; CHANNEL_LIMIT],
        })
    }
}
