//! A plan, spelled out as operations on buffers. It is built off the audio thread, and never changes.

mod blueprint;
mod builder;
mod carry;
mod detours;
mod dial_keys;
mod fading;
mod gather;
mod latches;
mod lineage;
mod memory;
mod sleepers;
mod targets;
mod wait;

use std::ops::Range;
use std::sync::Arc;

use patchlight_graph::Plan;

pub(crate) use self::blueprint::Blueprint;
pub(crate) use self::carry::{Carry, Retarget};
pub(crate) use self::detours::Detours;
pub(crate) use self::fading::Fading;
pub(crate) use self::lineage::Lineage;
pub(crate) use self::memory::in_units;
use crate::Voicing;
use crate::dsp::{Kernel, Operand, Prototype};
use crate::handles::Key;
use crate::lanes::GROUP;

/// Frames in a block outside voices. Blocks lie on a grid of the absolute sample count, and whatever is decided by
/// the block is decided on that grid, so the size of the device's callback cannot be heard.
pub(crate) const BLOCK: usize = 512;

/// The most frames that a group of voices runs at once, so that its buffers of 8 KiB each stay in cache.
pub(crate) const VOICE_BLOCK: usize = 128;

/// The dials that rise and fall while an edit is faded in.
pub(crate) const FADE_IN: usize = 0;
pub(crate) const FADE_OUT: usize = 1;

/// Numbers in a buffer. That of a voice also has room for a whole block of a single voice.
fn buffer_size(in_voice: bool) -> usize {
    if in_voice { BLOCK.max(VOICE_BLOCK * GROUP) } else { BLOCK }
}

pub(crate) struct Program {
    pub blueprint: Arc<Blueprint>,
    pub rate: u32,
    /// For a voice: the instrument's name and a slash.
    pub scope: Option<String>,
    pub tasks: Vec<Task>,
    /// The plan that holds while the detours run.
    pub overlay: Option<Arc<Plan>>,
    /// A task, and the one that runs in its place while an edit fades. Both rise.
    pub detours: Vec<(u32, u32)>,
    pub ops: Vec<Op>,
    /// Of the operations that take whole signals.
    pub ports: Vec<Ports>,
    pub kernels: Vec<Arc<dyn Kernel>>,
    /// Every operand, so that the others can hold ranges.
    pub operands: Vec<Operand>,
    /// By step.
    pub steps: Vec<StepLayout>,
    pub wires: usize,
    /// The size of the arena, in numbers.
    pub arena: usize,
    /// Words of state, for one voice.
    pub words: usize,
    /// Wires that hold one number for good.
    pub constants: Vec<(u32, f32)>,
    pub dials: Vec<DialPlan>,
    /// The dials that commands can name, sorted.
    pub dial_keys: Vec<(Key, u32)>,
    /// The dial of each [`StepLayout::mute`].
    pub mutes: Vec<u32>,
    pub objects: Vec<ObjectPlan>,
    pub polys: Vec<PolyPlan>,
    /// The name and the step of each bus.
    pub buses: Vec<(Key, u32)>,
    pub sleepers: Vec<Sleeper>,
    /// Each channel of each history, and the word that keeps its last sample between runs.
    pub histories: Vec<(u32, u32)>,
    pub output: Range<u32>,
    /// The operands of each tap, by its number.
    pub taps: Vec<(usize, Range<u32>)>,
    /// Inside a voice: the operands of each note node.
    pub notes: Vec<Range<u32>>,
    /// The most frames that it can be silent with sound still inside.
    pub tail: u64,
    /// The frame until which some node has something to play.
    pub length: f64,
}

/// The operations of one step, or of one whole loop.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(crate) struct Task {
    pub ops: Range<u32>,
    pub steps: Range<u32>,
    /// The most frames in one pass.
    pub stride: u32,
    pub sleeper: Option<u32>,
    /// Its outputs are a function of its inputs and dials, or it knows that it is silent.
    pub calm: bool,
    pub pauses_when_unheard: bool,
    /// Outside any voice, it does nothing but multiply each channel where it lies: one operation for each.
    pub scales_in_place: bool,
}

#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct Op {
    /// Whom to blame.
    pub step: u32,
    /// Inputs, then outputs.
    pub operands: Range<u32>,
    pub kind: OpKind,
}

#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) enum OpKind {
    Lanes {
        kernel: u32,
        state: u32,
        channel: u8,
    },
    /// The output already has its input's buffer, and only has to be as steady.
    Alias,
    Dial(u32),
    /// The same dial for those that latch it: a glide of up to so many frames is over at once.
    DialTarget {
        dial: u32,
        jumps_within: u32,
    },
    Process {
        object: u32,
        ports: u32,
        late: bool,
    },
    Absorb {
        object: u32,
        ports: u32,
    },
    Poly {
        poly: u32,
        ports: u32,
    },
    /// Copies this input of the instrument into every voice.
    Import(u32),
    /// Adds the sounds that the game plays on this bus.
    Pour(u32),
}

/// How an operation's operands divide into inlets and outputs.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(crate) struct Ports {
    /// Ranges within the operation's operands: one operand for each channel.
    pub inlets: Vec<Range<usize>>,
    pub first_output: usize,
    pub channels: usize,
}

/// Where the things that a step owns are.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct StepLayout {
    pub task: u32,
    pub channels: u8,
    /// Its operands: every channel of every output.
    pub outputs: Range<u32>,
    /// The first word of its state, and the words in each channel.
    pub state: (u32, u32),
    /// Its dial, object or instrument.
    pub part: Option<u32>,
    /// The objects that hold back its early inputs.
    pub waits: Range<u32>,
    /// An input and its dial. While that rests at zero, the other inputs cannot be heard.
    pub mute: Option<(u16, u32)>,
    /// It must run on true inputs even while it cannot be heard.
    pub insists: bool,
    /// The second instance of a step that is both heard and latched, which runs in the same task.
    pub twin: Option<Box<StepLayout>>,
}

pub(crate) struct DialPlan {
    pub value: f32,
    pub operand: u32,
    /// The frames of the usual glide if the dial must jump instead, since a note would keep a value on the way.
    pub jumps_within: u32,
}

pub(crate) struct ObjectPlan {
    pub prototype: Arc<dyn Prototype>,
    pub channels: usize,
    /// For one that holds back an input: by how much.
    pub wait: u64,
}

pub(crate) struct PolyPlan {
    pub key: Key,
    pub step: u32,
    pub voicing: Voicing,
    pub voice: Arc<Program>,
}

/// What to watch to know when a task has fallen silent, and when it must wake.
pub(crate) struct Sleeper {
    pub inputs: Range<u32>,
    pub outputs: Range<u32>,
    pub tail: u64,
}

impl Program {
    pub fn operands(&self, range: &Range<u32>) -> &[Operand] {
        &self.operands[range.start as usize..range.end as usize]
    }

    /// All that a step writes, its twin included.
    pub fn outputs_of(&self, step: usize) -> impl Iterator<Item = &Operand> {
        let layout = &self.steps[step];
        let targets = layout.twin.as_ref().map_or(&[][..], |twin| self.operands(&twin.outputs));
        self.operands(&layout.outputs).iter().chain(targets)
    }

    pub fn in_voice(&self) -> bool {
        self.scope.is_some()
    }

    /// Whether its first task runs the dials of a fade.
    pub fn fades(&self) -> bool {
        self.tasks.first().is_some_and(|task| task.steps.is_empty())
    }

    /// Numbers in each word of state.
    pub fn stride(&self) -> usize {
        if self.in_voice() { GROUP } else { 1 }
    }

    pub fn frames(&self, seconds: f32) -> u64 {
        (f64::from(seconds) * f64::from(self.rate) + 0.5) as u64
    }

    /// The name of a step's node, for a message.
    pub fn describe(&self, step: u32) -> String {
        let (node, scope) =
            (self.blueprint.plan.step(step as usize).node(), self.scope.as_deref().unwrap_or(""));
        node.name()
            .map_or_else(|| format!("{scope}({})", node.node_type().name()), |name| format!("{scope}{name}"))
    }
}
