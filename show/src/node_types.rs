//! The node types for frame files.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::PathBuf;

use patchlight_audio::Patch;
use patchlight_files::{Error, Files, Result, Value};
use patchlight_graph::{Description, Key, KeyKind, NODE_LIMIT, NodeKeys};
use patchlight_render::NodeTypes;

use crate::meter::INPUT;
use crate::patch_node::param_input;
use crate::{Bands, Beat, Control, Level, MeterInput, PatchNode, Spectrum, Waveform, refused};

type Keys<'k, 'a> = &'k mut NodeKeys<'a>;

/// The most outputs and set parameters that the patches of one frame file have. Each may keep half a megabyte of sound.
const OUTPUT_LIMIT: usize = 512;

const SECONDS: KeyKind = KeyKind::Number(0.0..=60.0);
const HERTZ: KeyKind = KeyKind::Number(1.0..=384_000.0);

/// `patch`, `level`, `bands`, `control`, `beat`, `spectrum` and `waveform`, for
/// [`Frame::load_with`](patchlight_render::Frame::load_with).
///
/// ```
/// # use patchlight_render::*;
/// let song = "kind = 'audio'\noutput = 'tone'\nnodes.tone.type = 'sine'";
/// let piece = "
///     kind = 'render'
///     output = 'bars'
///     nodes.song = { type = 'patch', path = 'song.toml' }
///     nodes.bars = { type = 'spectrum', input = 'song', release = 0.2 }";
/// let files = Files::embedded([("song.toml", song), ("piece.toml", piece)]);
/// let frame = Frame::load_with(&files, "piece.toml", &patchlight_show::node_types())?;
/// # Ok::<(), Error>(())
/// ```
pub fn node_types() -> NodeTypes {
    node_types_with(patchlight_audio::NodeTypes::new())
}

/// The same, for patch files that use node types of your own.
pub fn node_types_with(audio: patchlight_audio::NodeTypes) -> NodeTypes {
    NodeTypes::new()
        .with_state(describe_patch(), move |keys, read| patch(keys, read, &audio))
        .with(describe_level(), level)
        .with(describe_bands(), bands)
        .with(meter("control", "a number: a signal, such as an LFO, as it is now"), |keys| {
            Ok(Control::new(keys.name(), input(keys)?))
        })
        .with(meter("beat", "a number: the beat that is being heard, from 0"), |keys| {
            Ok(Beat::new(keys.name(), input(keys)?))
        })
        .with(describe_spectrum(), spectrum)
        .with(describe_waveform(), waveform)
}

fn describe_patch() -> Description {
    let value = KeyKind::NUMBER.or(KeyKind::Reference);
    Description::new("patch", "plays an audio graph, whose outputs meters can read")
        .key(Key::new("path", KeyKind::Path, "an audio graph file").required())
        .key(Key::new(
            "params",
            KeyKind::map(value),
            "sets that file's [params], each to a number or to a parameter",
        ))
        .outputs(&[])
        .without_shared_keys()
}

/// The patches of the frame file that is being loaded. A few lines can name one file thousands of times.
#[derive(Default)]
struct ReadPatches {
    /// By [`Files::identify`], each with its count of nodes.
    known: HashMap<PathBuf, (Patch, usize)>,
    nodes: usize,
    outputs: usize,
}

impl ReadPatches {
    /// `params` is how many parameters the node sets.
    fn get(
        &mut self,
        files: &Files,
        key: &Value,
        params: usize,
        types: &patchlight_audio::NodeTypes,
    ) -> Result<Patch> {
        let path = key.path()?;
        let (patch, nodes) = match self.known.entry(files.identify(&path)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let patch = Patch::load_with(files, path, types).and_then(|patch| Ok((patch.plan()?, patch)));
                let (plan, patch) =
                    patch.map_err(|error| Error::from(refused(error)).or_at(key.location()))?;
                new.insert((patch, plan.len() + plan.culled().count()))
            }
        };
        self.nodes += *nodes;
        self.outputs += patch.outputs().len() + params;
        if self.nodes > NODE_LIMIT || self.outputs > OUTPUT_LIMIT {
            let limits = format!("{NODE_LIMIT} nodes and {OUTPUT_LIMIT} outputs and set parameters");
            return Err(key.error(format!("here the frame's patches grow past the limit of {limits} in all")));
        }
        Ok(patch.clone())
    }
}

fn patch(
    keys: Keys<'_, '_>,
    read: &mut ReadPatches,
    types: &patchlight_audio::NodeTypes,
) -> Result<PatchNode> {
    let patch = read.get(keys.files(), keys.require("path")?, keys.section("params")?.len(), types)?;
    let (trial, mut node) = (patch.clone(), PatchNode::from_patch(keys.name(), patch));
    for param in keys.section("params")? {
        trial.set_param(&param.key, 0.0).map_err(|error| param.location.error(error.to_string()))?;
        if param.value.is_text() {
            keys.wire(&param_input(&param.key), &param.value);
            node = node.with_follower(&param.key);
        } else {
            node = node.param(&param.key, param.value.number()? as f32);
        }
    }
    Ok(node)
}

fn meter(name: &str, summary: &'static str) -> Description {
    let input = Key::new(INPUT, KeyKind::Reference, "a `patch` node, or one of its outputs as `node.output`");
    Description::new(name, summary).key(input.required()).without_shared_keys()
}

fn smoothed(meter: Description) -> Description {
    let time = |name, help| Key::new(name, SECONDS, help).unit("s").usual(0.0..=1.0).default(0);
    meter.keys([time("attack", "the time for 63% of a rise"), time("release", "the time for 63% of a fall")])
}

fn input(keys: Keys<'_, '_>) -> Result<MeterInput> {
    let source = keys.require(INPUT)?;
    keys.wire(INPUT, source);
    Ok(MeterInput::KEYED)
}

fn number(keys: Keys<'_, '_>, key: &'static str) -> Result<f32> {
    Ok(keys.value(key)?.number()? as f32)
}

fn numbers(value: &Value) -> Result<Vec<f32>> {
    value.items().iter().map(|item| Ok(item.number()? as f32)).collect()
}

fn describe_level() -> Description {
    let range = Key::new(
        "range",
        KeyKind::list(KeyKind::NUMBER, 2..=2),
        "what it gives for silence and for full scale",
    );
    smoothed(meter("level", "a number: the peak of what is heard during this frame"))
        .key(
            Key::new("rms", KeyKind::Flag, "the root of the mean square, in place of the peak")
                .default(false),
        )
        .key(range.otherwise("[0, 1]"))
}

fn level(keys: Keys<'_, '_>) -> Result<Level> {
    let level = Level::new(keys.name(), input(keys)?).rms(keys.value("rms")?.flag()?);
    let level = level.attack(number(keys, "attack")?).release(number(keys, "release")?);
    Ok(match keys.get("range").map(numbers).transpose()?.as_deref() {
        Some(&[silent, full]) => level.range(silent, full),
        _ => level,
    })
}

fn describe_bands() -> Description {
    let edges =
        Key::new("edges", KeyKind::list(HERTZ, 2..=5), "rising, with a band between each and the next");
    smoothed(meter("bands", "1 to 4 numbers: the level in each range of frequency"))
        .key(edges.unit("Hz").otherwise("[20, 150, 800, 4000, 20000]"))
}

fn bands(keys: Keys<'_, '_>) -> Result<Bands> {
    let bands = Bands::new(keys.name(), input(keys)?)
        .attack(number(keys, "attack")?)
        .release(number(keys, "release")?);
    Ok(bands.edges(keys.get("edges").map(numbers).transpose()?.as_deref().unwrap_or(&Bands::EDGES)))
}

fn describe_spectrum() -> Description {
    smoothed(meter(
        "spectrum",
        "a texture, one pixel high: the spectrum from 0 to 1, with octaves evenly spaced",
    ))
    .keys([
        Key::new("bins", KeyKind::Whole(1..=Spectrum::BIN_LIMIT.into()), "its width")
            .unit("pixels")
            .default(i64::from(Spectrum::BINS)),
        Key::new("low", HERTZ, "the frequency at its left edge")
            .unit("Hz")
            .usual(20.0..=500.0)
            .default(Spectrum::LOW),
        Key::new("high", HERTZ, "that at its right edge")
            .unit("Hz")
            .usual(1000.0..=20_000.0)
            .default(Spectrum::HIGH),
        Key::new("floor", KeyKind::Number(-200.0..=-1.0), "the level that is 0; full scale is 1")
            .unit("dB")
            .default(Spectrum::FLOOR),
    ])
}

fn spectrum(keys: Keys<'_, '_>) -> Result<Spectrum> {
    Ok(Spectrum::new(keys.name(), input(keys)?)
        .attack(number(keys, "attack")?)
        .release(number(keys, "release")?)
        .bins(number(keys, "bins")? as u32)
        .low(number(keys, "low")?)
        .high(number(keys, "high")?)
        .floor(number(keys, "floor")?))
}

fn describe_waveform() -> Description {
    let length = KeyKind::Whole(1..=Waveform::LENGTH_LIMIT.into());
    meter("waveform", "a texture, one pixel high: the last samples, as left, right and their mean").keys([
        Key::new("length", length, "its width").unit("samples").default(i64::from(Waveform::LENGTH)),
        Key::new(
            "steady",
            KeyKind::Flag,
            "starts where the sound rises through 0, so that a tone stands still",
        )
        .default(false),
    ])
}

fn waveform(keys: Keys<'_, '_>) -> Result<Waveform> {
    let waveform = Waveform::new(keys.name(), input(keys)?);
    Ok(waveform.length(number(keys, "length")? as u32).steady(keys.value("steady")?.flag()?))
}
