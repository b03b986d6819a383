//! What the graph's nodes carry, and the nodes that a frame gets without asking.

use patchlight_graph::{Class, Input, Node, NodeType, Output, PortType};

pub(super) use crate::renderable::composite::LAYERS;
use crate::renderable::{Entry, ONTO};
use crate::target::{Layout, PICTURE};

/// A node only points at its renderable. That stays in its frame, where it can change without a new plan.
#[derive(Clone, Debug)]
pub(crate) enum Payload {
    /// The index of a layer, and then of a member in each frame on the way down.
    Member(Vec<usize>),
    /// Fresh from the loader, and not in a frame yet.
    Unplaced(Entry),
    /// Draws what reaches its [`LAYERS`], each over the one before.
    Over,
    /// Nothing to see: what lies under the lowest layer, or what stands in for an input during a check.
    Blank,
    /// A root that keeps what it reads.
    Export,
}

impl Payload {
    pub fn member(address: &[usize], index: usize) -> Self {
        Self::Member([address, &[index]].concat())
    }
}

fn layers() -> Input {
    Input::new(LAYERS, PICTURE).many()
}

/// Stacks its layers on a new target of the frame's size.
pub(super) fn over() -> Node<Payload> {
    over_as(Layout::FRAME.class())
}

pub(super) fn over_as(class: Class) -> Node<Payload> {
    let target = Output::new("out", PICTURE).class(class);
    Node::new(&NodeType::new("over", [layers()], [target]), Payload::Over)
}

/// Stacks its layers on the target that reaches its input [`ONTO`].
pub(super) fn over_onto() -> Node<Payload> {
    let target = Output::new("out", PICTURE).continues(ONTO).widened_by([ONTO]);
    Node::new(&NodeType::new("over", [Input::new(ONTO, PICTURE), layers()], [target]), Payload::Over)
}

pub(super) fn blank(port_type: PortType) -> Node<Payload> {
    let output = Output::new("out", port_type).class(Layout::FRAME.class()).external();
    Node::new(&NodeType::new("blank", [], [output]), Payload::Blank)
}

/// An empty target.
pub(super) fn cleared(port_type: PortType, class: Class) -> Node<Payload> {
    Node::new(&NodeType::new("clear", [], [Output::new("out", port_type).class(class)]), Payload::Over)
}

pub(super) fn export() -> Node<Payload> {
    Node::new(&NodeType::new("export", [Input::new("input", PortType::ANY)], []), Payload::Export)
}
