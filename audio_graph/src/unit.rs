//! What the nodes of a patch's graph carry.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use foldhash::HashMap;
use patchlight_graph::{Class, Edit, Input, Node, NodeId, NodeType, Output, PortType};

use crate::dsp::{Channels, Kernel, Prototype, fingerprint};
use crate::replica::{Packer, Portable, Unpacker};
use crate::{Inlet, LaneNode, Result, SliceNode, Spec, Voicing};

/// The only type of port. A value's class is its number of channels.
pub(crate) const SIGNAL: PortType = PortType::new("a signal");

/// The inlets that every instrument has, before those for the signals that its voices take from outside.
pub(crate) const POLY_INLETS: [Inlet; 3] = [
    Inlet::signal("gate", 0.0).latched().timing(),
    Inlet::signal("pitch", 440.0).in_units("Hz").latched(),
    Inlet::signal("velocity", 1.0).latched(),
];

/// The place of `gate` among those.
pub(crate) const POLY_GATE: usize = 0;

/// The place of `gate` among the outlets of a note.
pub(crate) const NOTE_GATE: usize = 1;

#[derive(Clone)]
pub(crate) enum Unit {
    Dsp(Arc<Dsp>),
    Number(f32),
    Param(f32),
    /// Seconds a beat.
    BeatLength,
    Poly(Arc<Instrument>),
    Bus,
    /// Inside a voice: the pitch, gate and velocity.
    Note,
    /// Inside a voice: the instrument's input of the same name as this node.
    Import,
}

pub(crate) struct Dsp {
    pub code: Code,
    pub spec: Spec,
    /// The sample rate that the spec is for.
    pub rate: u32,
    /// Two nodes of one type can swap state only if this is equal.
    variant: u64,
}

#[derive(Clone)]
pub(crate) enum Code {
    Lanes { kernel: Arc<dyn Kernel>, words: usize },
    Slices(Arc<dyn Prototype>),
}

#[derive(Clone)]
pub(crate) struct Instrument {
    pub voicing: Voicing,
    pub voice: Sheet,
}

/// The nodes of a patch or of a voice, and the one at which its sound ends up.
#[derive(Clone)]
pub(crate) struct Sheet {
    pub graph: Edit<Unit>,
    pub output: NodeId,
}

/// A [`LaneNode`] or a [`SliceNode`]. The parameter only tells the two apart, and is always inferred.
pub trait IntoNode<Kind>: sealed::IntoCode<Kind> {}

impl<Kind, T: sealed::IntoCode<Kind>> IntoNode<Kind> for T {}

pub(crate) mod sealed {
    pub struct Erased(pub(crate) super::Code, pub(crate) bool);

    pub trait IntoCode<Kind> {
        /// The node, and whether it has any fields.
        fn erase(self) -> Erased;
    }
}

impl<T: LaneNode<N>, const N: usize> sealed::IntoCode<[(); N]> for T {
    fn erase(self) -> sealed::Erased {
        let kernel = self.compile().0;
        sealed::Erased(Code::Lanes { words: kernel.words(), kernel }, size_of::<T>() > 0)
    }
}

impl<T: SliceNode> sealed::IntoCode<()> for T {
    fn erase(self) -> sealed::Erased {
        sealed::Erased(Code::Slices(Arc::new(self)), size_of::<T>() > 0)
    }
}

impl Dsp {
    pub fn new<Kind, T: IntoNode<Kind>>(node: T, rate: u32) -> Self {
        /// Tells apart the nodes that do not say what their settings are.
        static UNIQUE: AtomicU64 = AtomicU64::new(1);
        let sealed::Erased(code, has_fields) = node.erase();
        let spec = code.describe(rate);
        let settings = match spec.settings {
            None if has_fields => UNIQUE.fetch_add(1, Ordering::Relaxed),
            settings => settings.unwrap_or(0),
        };
        let variant = fingerprint((std::any::type_name::<T>(), settings));
        Self { code, spec, rate, variant }
    }

    /// The same node for an engine with another sample rate.
    pub fn at_rate(&self, rate: u32) -> Self {
        Self { code: self.code.clone(), spec: self.code.describe(rate), rate, variant: self.variant }
    }

    pub fn is_like(&self, other: &Self) -> bool {
        (self.variant, self.rate) == (other.variant, other.rate) && self.spec == other.spec
    }

    pub fn node_type(&self) -> NodeType {
        let spec = &self.spec;
        let delays = [spec.least_delay].into_iter().chain(std::iter::repeat(0));
        let inputs = spec.inlets.iter().zip(delays).map(|(inlet, delay)| input(inlet).least_delay(delay));
        let outputs = spec.outlets.iter().map(|name| {
            let output = match spec.channels {
                Channels::Exactly(channels) => output(name, channels),
                Channels::AtLeast(channels) => output(name, channels)
                    .widened_by(spec.inlets.iter().filter(|i| !i.apart).map(Inlet::name)),
            };
            match spec.inlets.first() {
                Some(first) if *name == spec.outlets[0] => output.continues(first.name),
                _ => output,
            }
        });
        NodeType::new(spec.name, inputs, outputs).latency(spec.latency).variant(self.variant)
    }

    pub fn into_node(self) -> Node<Unit> {
        let (node_type, detail) = (self.node_type(), self.spec.detail.clone());
        Node::new(&node_type, Unit::Dsp(Arc::new(self))).detail(detail)
    }
}

impl Unit {
    /// Whether this is the node `old` with other contents, such as a sequencer with other steps.
    pub fn revises(&self, old: &Self) -> bool {
        matches!((self, old), (Self::Dsp(new), Self::Dsp(old)) if new.spec.revision != old.spec.revision)
    }

    /// Its declared inlets. Those by which an instrument's voices take signals from outside come after them.
    pub fn inlets(&self) -> &[Inlet] {
        match self {
            Self::Dsp(dsp) => &dsp.spec.inlets,
            Self::Poly(_) => &POLY_INLETS,
            _ => &[],
        }
    }
}

impl Code {
    fn describe(&self, rate: u32) -> Spec {
        match self {
            Self::Lanes { kernel, .. } => kernel.describe(rate as f32),
            Self::Slices(prototype) => prototype.describe(rate as f32),
        }
    }
}

/// Describes every node for this rate, since latencies and least delays are counted in samples.
pub(crate) fn retime(graph: &mut Edit<Unit>, rate: u32) -> Result<()> {
    let mut retimed = HashMap::default();
    for id in graph.nodes().map(|node| node.id()).collect::<Vec<_>>() {
        if let Some(Unit::Dsp(dsp)) = graph.payload(id)
            && dsp.rate != rate
        {
            // The old node is kept beside the new, so that its address is not used again meanwhile.
            let (_, node) = retimed
                .entry(Arc::as_ptr(dsp))
                .or_insert_with(|| (dsp.clone(), dsp.at_rate(rate).into_node()));
            retype(graph, id, node.clone())?;
        }
    }
    Ok(())
}

pub(crate) fn retype(graph: &mut Edit<Unit>, id: NodeId, node: Node<Unit>) -> Result<()> {
    let old = graph.node(id)?;
    let node = old.location().into_iter().fold(node.detail(old.detail()), Node::at);
    Ok(graph.replace(id, node)?)
}

fn input(inlet: &Inlet) -> Input {
    let input = Input::new(inlet.name, SIGNAL).many();
    if inlet.default.is_some() { input.optional() } else { input }
}

fn output(name: &str, channels: usize) -> Output {
    Output::new(name, SIGNAL).class(Class(channels as u64))
}

/// The node types that are not made from a [`Spec`].
pub(crate) mod types {
    use std::sync::LazyLock;

    use super::*;

    fn source(name: &str) -> NodeType {
        NodeType::new(name, [], [output("out", 1)])
    }

    pub static NUMBER: LazyLock<NodeType> = LazyLock::new(|| source("number"));
    pub static PARAM: LazyLock<NodeType> = LazyLock::new(|| source("param"));
    pub static BEAT_LENGTH: LazyLock<NodeType> = LazyLock::new(|| source("beat_length"));

    pub static NOTE: LazyLock<NodeType> = LazyLock::new(|| {
        let outputs = ["pitch", "gate", "velocity"].map(|name| output(name, 1).external());
        NodeType::new("note", [], outputs).always_active()
    });

    pub static BUS: LazyLock<NodeType> = LazyLock::new(|| {
        let out = output("out", 2).widened_by(["input"]).continues("input");
        NodeType::new("bus", [input(&Inlet::sound("input").optional())], [out]).always_active()
    });

    pub fn import(channels: usize) -> NodeType {
        NodeType::new("import", [], [output("out", channels)]).always_active()
    }

    pub fn poly<'a>(
        voicing: Voicing,
        imports: impl Iterator<Item = &'a str>,
        channels: usize,
        lag: u32,
    ) -> NodeType {
        let inputs = POLY_INLETS.iter().map(input).chain(imports.map(|name| Input::new(name, SIGNAL).many()));
        NodeType::new("poly", inputs, [output("out", channels)]).latency(lag).variant(voicing.code())
    }
}

impl fmt::Debug for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Unit")
    }
}

impl Portable for Dsp {
    fn pack(&self, out: &mut Packer) -> Option<()> {
        self.code.pack(out)?;
        out.put(&(self.rate, self.variant))
    }

    fn unpack(input: &mut Unpacker) -> Option<Self> {
        let (code, (rate, variant)) = (Code::unpack(input)?, input.take()?);
        Some(Self { spec: code.describe(rate), code, rate, variant })
    }
}
