//! Random numbers that differ for each node, note, channel and seed, and are the same in every run.

use std::hash::{Hash, Hasher};

use patchlight_graph::NodeId;

use crate::node_types::InletHelp;
use crate::replica::portable;
use crate::{Bits, Feed, Inlet, IntoNode, LaneContext, Lanes, Mask, NodeKeys, Patch, Phase, Signal, Spec};

/// Nodes with one seed give the same numbers. Below zero, the node has a stream of its own.
pub const SEED: Inlet = Inlet::control("seed", -1.0);
pub const SEED_HELP: InletHelp =
    ("seed", -1.0..=100.0, "nodes with one seed from 0 on are alike; at -1 each is its own");

/// 2³² over the golden ratio. It is odd, so its multiples reach every `u32`.
const GOLDEN: u32 = 0x9e37_79b9;

/// Which numbers a node gives when it has no stated seed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stream(u32);

impl Stream {
    /// The stream of a node in a file follows its name and the file's, wherever that lies.
    pub fn in_file(settings: &mut NodeKeys<'_>) -> Self {
        let file = settings.get("type").and_then(|value| value.location().path().file_name());
        let bytes = file.unwrap_or_default().as_encoded_bytes().iter().chain(settings.name().as_bytes());
        Self(bytes.fold(GOLDEN, |hash, &byte| (hash.rotate_left(13) ^ u32::from(byte)).wrapping_mul(GOLDEN)))
    }

    /// Adds a node whose stream follows its place: in its graph, and that of the graph in the patch.
    pub fn add<Kind, T: IntoNode<Kind>>(patch: &Patch, node: impl Fn(Self) -> T) -> Signal<'_> {
        let mut stream = Self::default();
        let added = patch.signal_from(|draft| {
            let id = draft.add_dsp(node(stream))?;
            stream.0 = (draft.outer.graph.len() as u32).wrapping_mul(GOLDEN).wrapping_add(place(id));
            Ok((id, 0))
        });
        added.replace(node(stream))
    }

    /// The stream is a detail and no setting, so that a node stays the same node when others are added before it.
    pub fn spec(self, name: &'static str) -> Spec {
        Spec::new(name).detail(format!("stream {:x}", self.0))
    }

    /// All that tells this node's numbers from any other's.
    #[inline(always)]
    pub fn key<L: Lanes>(self, seed: L, cx: &LaneContext<L>) -> L::Bits {
        let chosen = seed.lt(0.0).select(L::from_bits(self.0.into()), seed.abs()).to_bits();
        let channel = (cx.channel() as u32 + 1).wrapping_mul(GOLDEN);
        scramble(scramble(chosen, channel.into()), cx.seed())
    }
}

/// The next number of a key, evenly spread from -1 to 1. `count` is how far the node has come.
#[inline(always)]
pub fn draw<L: Lanes>(key: L::Bits, count: Phase<L>) -> L {
    Phase::<L>(scramble(count.0 * GOLDEN.into() + key, key)).turns() * 2.0
}

/// MurmurHash3's final mix, with a key in the middle so that no stream is another one shifted.
#[inline(always)]
fn scramble<B: Bits>(bits: B, key: B) -> B {
    let bits = (bits ^ (bits >> 16)) * 0x85eb_ca6b.into() + key;
    let bits = (bits ^ (bits >> 13)) * 0xc2b2_ae35.into();
    bits ^ (bits >> 16)
}

/// An id hashes its place in its graph first. The rest of it differs from run to run.
fn place(id: NodeId) -> u32 {
    struct First(Option<u32>);

    impl Hasher for First {
        fn write(&mut self, _: &[u8]) {}

        fn write_u32(&mut self, word: u32) {
            self.0.get_or_insert(word);
        }

        fn finish(&self) -> u64 {
            self.0.unwrap_or(0).into()
        }
    }

    let mut first = First(None);
    id.hash(&mut first);
    first.finish() as u32
}

impl Signal<'_> {
    /// Picks the numbers of this noise or `random`, by a seed from 0 on. Each note and channel still has its own.
    pub fn seed(self, seed: impl Into<Feed>) -> Self {
        self.with("seed", seed)
    }
}

portable!(Stream { 0 });
