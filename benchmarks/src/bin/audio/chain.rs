//! A row of 1,000 gains, each a live parameter: running it, and adding to it while it runs.

use std::hint::black_box;
use std::num::NonZeroU32;
use std::time::Duration;

use audioadapter_buffers::direct::InterleavedSlice;
use firewheel::backend::BackendProcessInfo;
use firewheel::channel_config::{ChannelCount, NonZeroChannelCount};
use firewheel::node::StreamStatus;
use firewheel::nodes::volume::{VolumeNode, VolumeNodeConfig};
use firewheel::{ActivateInfo, FirewheelConfig, FirewheelContext, Volume};
use fundsp::prelude32::{self as dsp, AudioUnit, BufferArray, BufferRef, MAX_BUFFER_SIZE, Net, U1};
use patchlight_audio::{
    Audio, Db, Engine, Inlet, LaneContext, LaneNode, Lanes, Param, Patch, Result, Signal, Spec,
};
use patchlight_benchmarks::race;

use crate::{CALLBACK, RATE};

const LENGTH: usize = 1000;

/// Edits in one turn, so that neither side mostly pays for tidying the heap after the other.
const EDITS: usize = 6;

/// Its period is half a callback, so that every callback has the same samples.
const PITCH: f32 = 2.0 * RATE as f32 / CALLBACK as f32;

/// None is unity, which a peer could skip.
fn level(index: usize) -> Db {
    Db(if index.is_multiple_of(2) { 0.5 } else { -0.499 })
}

/// Which node multiplies.
#[derive(Clone, Copy)]
pub enum Gains {
    /// The engine runs a row of these in one pass.
    BuiltIn,
    /// It knows nothing of these, so they show what each node costs.
    Custom,
}

impl Gains {
    fn apply(self, signal: Signal<'_>, by: Param) -> Signal<'_> {
        match self {
            Self::BuiltIn => signal * by,
            Self::Custom => signal.through(Times).with("by", by),
        }
    }
}

struct Times;

impl LaneNode<2> for Times {
    const INLETS: [Inlet; 2] = [Inlet::sound("input"), Inlet::signal("by", 1.0)];
    type Coefficients<L: Lanes> = ();
    type State<L: Lanes> = ();

    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("times")
    }

    #[inline(always)]
    fn prepare<L: Lanes>(&self, _: [L; 2], _: &LaneContext<L>) {}

    #[inline(always)]
    fn tick<L: Lanes>(&self, [input, by]: [L; 2], _: &(), _: &mut ()) -> L {
        input * by
    }
}

fn ours(gains: Gains) -> Result<(Audio, Engine)> {
    let patch = Patch::new();
    let end = (0..LENGTH).fold(patch.sine(PITCH), |signal, index| {
        let by = patch.param(&format!("gain{index}"), level(index).gain());
        gains.apply(signal, by)
    });
    patch.output(end.named("end0"));
    Audio::detached(patch, RATE)
}

fn assert_same_level(ours: &[f32], theirs: &[f32]) {
    let [ours, theirs] = [ours, theirs].map(|sound| sound.iter().map(|sample| sample * sample).sum::<f32>());
    assert!(ours > 1.0 && (ours / theirs - 1.0).abs() < 0.01, "their powers are {ours} and {theirs}");
}

/// Firewheel gets the sine as its input, ready made, and works on whole callbacks.
pub fn run(gains: Gains) -> Result<f64> {
    let mono = ChannelCount::MONO;
    let mut context = FirewheelContext::new(FirewheelConfig {
        num_graph_inputs: mono,
        num_graph_outputs: mono,
        ..Default::default()
    });
    let mut last = context.graph_in_node_id();
    for index in 0..LENGTH {
        let node = VolumeNode { volume: Volume::Decibels(level(index).0), ..Default::default() };
        let node = context
            .add_node(node, Some(VolumeNodeConfig { channels: NonZeroChannelCount::MONO }))
            .expect("a node");
        context.connect(last, node, &[(0, 0)], false).expect("an edge");
        last = node;
    }
    context.connect(last, context.graph_out_node_id(), &[(0, 0)], false).expect("an edge");
    let info = ActivateInfo {
        sample_rate: NonZeroU32::new(RATE).expect("a rate"),
        max_block_frames: NonZeroU32::new(CALLBACK as u32).expect("a size"),
        num_stream_in_channels: 1,
        num_stream_out_channels: 1,
        input_to_output_latency_seconds: 0.0,
    };
    let mut processor = context.activate(info).expect("a processor");
    context.update().expect("a schedule");

    let sine: Vec<f32> =
        (0..CALLBACK).map(|at| (std::f32::consts::TAU * PITCH * at as f32 / RATE as f32).sin()).collect();
    let mut peer = |sound: &mut [f32]| {
        let info = BackendProcessInfo {
            frames: CALLBACK,
            process_timestamp: None,
            duration_since_stream_start: Duration::ZERO,
            input_stream_status: StreamStatus::empty(),
            output_stream_status: StreamStatus::empty(),
            dropped_frames: 0,
            process_to_playback_delay: None,
        };
        let input = InterleavedSlice::new(&sine, 1, CALLBACK).expect("a callback");
        processor.process(
            &input,
            &mut InterleavedSlice::new_mut(sound, 1, CALLBACK).expect("a callback"),
            info,
        );
    };

    let ((_audio, mut engine), [mut our_sound, mut their_sound]) = (ours(gains)?, [[0.0; CALLBACK]; 2]);
    for _ in 0..20 {
        engine.fill(&mut our_sound);
        peer(&mut their_sound);
    }
    assert_same_level(&our_sound, &their_sound);
    let [ours, theirs] = race(
        101,
        [&mut || (0..16).for_each(|_| engine.fill(black_box(&mut our_sound))), &mut || {
            (0..16).for_each(|_| peer(black_box(&mut their_sound)))
        }],
    );
    eprintln!("chain: {:.1} µs a callback, Firewheel {:.1} µs", ours * 1e6 / 16.0, theirs * 1e6 / 16.0);
    Ok(theirs / ours)
}

/// Each edit adds one more custom node at the end, commits, and runs one callback. FunDSP does not crossfade.
pub fn edit() -> Result<f64> {
    let gain = |index| Box::new(dsp::pass() * dsp::var(&dsp::shared(level(index).gain())));
    let mut net = Net::new(0, 1);
    net.chain(Box::new(dsp::sine_hz(PITCH)));
    (0..LENGTH).for_each(|index| _ = net.chain(gain(index)));
    net.set_sample_rate(RATE.into());
    let (mut backend, mut block) = (net.backend(), BufferArray::<U1>::new());
    let mut peer = |sound: &mut [f32]| {
        for part in sound.chunks_mut(MAX_BUFFER_SIZE) {
            backend.process(part.len(), &BufferRef::empty(), &mut block.buffer_mut());
            part.copy_from_slice(block.channel_f32(0));
        }
    };

    let ((mut audio, mut engine), [mut our_sound, mut their_sound]) =
        (ours(Gains::Custom)?, [[0.0; CALLBACK]; 2]);
    let (mut our_count, mut their_count) = (0, 0);
    let mut our_edit = |sound: &mut [f32]| {
        let (end, next) = (format!("end{our_count}"), format!("end{}", our_count + 1));
        let add = |patch: &Patch| {
            let gain = patch.param(&format!("added{our_count}"), level(our_count).gain());
            patch.output(Gains::Custom.apply(patch.node(&end), gain).named(&next));
            Ok(())
        };
        audio.edit(add).expect("the edit is sound");
        engine.fill(sound);
        our_count += 1;
    };
    let mut their_edit = |sound: &mut [f32]| {
        net.chain(gain(their_count));
        net.commit();
        peer(sound);
        their_count += 1;
    };
    let [ours, theirs] = race(
        20,
        [&mut || (0..EDITS).for_each(|_| our_edit(black_box(&mut our_sound))), &mut || {
            (0..EDITS).for_each(|_| their_edit(black_box(&mut their_sound)))
        }],
    );
    engine.fill(&mut our_sound);
    assert_same_level(&our_sound, &their_sound);
    eprintln!("edit: {:.0} µs, FunDSP {:.0} µs", ours * 1e6 / EDITS as f64, theirs * 1e6 / EDITS as f64);
    Ok(theirs / ours)
}
