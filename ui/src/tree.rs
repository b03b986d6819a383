//! The elements as they are kept from frame to frame.

mod node;
mod spec;
mod text;

use std::ops::{Index, IndexMut};

use foldhash::HashMap;
use taffy::TaffyTree;

pub(crate) use self::node::{Node, Picture};
pub(crate) use self::spec::{Behaviour, Flow, Geometry, Lettering, Position, Spec};
use crate::Role;

/// The place of a node. It is given to another once the node is gone.
pub(crate) type Slot = usize;

/// The screen, which holds all the others.
pub(crate) const ROOT: Slot = 0;

/// Takes what is declared outside a frame, and is never shown.
pub(crate) const NOWHERE: Slot = 1;

pub(crate) struct Tree {
    nodes: Vec<Node>,
    vacant: Vec<Slot>,
    by_id: HashMap<u64, Slot>,
    pub taffy: TaffyTree<Slot>,
    /// Counts the frames in which it was declared.
    pub frame: u64,
    /// It is being declared.
    pub is_open: bool,
    /// The element whose caret or text has changed in this frame.
    pub moved_caret: Option<Slot>,
    /// Those that this frame has asked to scroll.
    pub scrolled: Vec<Slot>,
    /// What this frame has declared, parents first, and what the last one did.
    pub declared: Vec<Slot>,
    earlier: Vec<Slot>,
    /// The order of drawing: floating elements come after all that they float over.
    pub order: Vec<Slot>,
}

impl Tree {
    pub fn new() -> Self {
        let (nodes, vacant, by_id, declared, earlier, order) = Default::default();
        let mut tree = Self {
            nodes,
            vacant,
            by_id,
            taffy: TaffyTree::new(),
            frame: 0,
            is_open: false,
            moved_caret: None,
            scrolled: Vec::new(),
            declared,
            earlier,
            order,
        };
        tree.taffy.disable_rounding();
        for slot in [ROOT, NOWHERE] {
            tree.add(slot as u64, Role::Group, "");
        }
        tree
    }

    pub fn len(&self) -> usize {
        self.by_id.len() - 2
    }

    pub fn find(&self, id: u64) -> Option<Slot> {
        self.by_id.get(&id).copied()
    }

    pub fn add(&mut self, id: u64, role: Role, label: &str) -> Slot {
        let slot = self.vacant.pop().unwrap_or(self.nodes.len());
        let layout =
            self.taffy.new_leaf_with_context(Default::default(), slot).expect("adding a leaf cannot fail");
        let node = Node::new(id, role, label, layout, self.frame);
        match self.nodes.get_mut(slot) {
            Some(place) => *place = node,
            None => self.nodes.push(node),
        }
        self.by_id.insert(id, slot);
        slot
    }

    pub fn is_gone(&self, slot: Slot) -> bool {
        self[slot].seen != self.frame
    }

    /// Those that the last frame declared, and this one has not.
    pub fn gone(&self) -> impl Iterator<Item = Slot> + '_ {
        self.earlier.iter().copied().filter(|&slot| self.is_gone(slot))
    }

    /// Starts to declare it anew.
    pub fn open(&mut self) {
        (self.frame, self.is_open) = (self.frame + 1, true);
        std::mem::swap(&mut self.declared, &mut self.earlier);
        self.declared.clear();
        self.declared.push(ROOT);
        self.nodes[ROOT].renew(self.frame);
    }

    /// Takes it to be declared as it was.
    pub fn reopen(&mut self) {
        if self.declared.is_empty() {
            return self.open();
        }
        for &slot in &self.declared {
            let node = &mut self.nodes[slot];
            node.earlier = node.spec;
            node.earlier_children.clone_from(&node.children);
        }
    }

    pub fn forget_scroll_wishes(&mut self) {
        self.scrolled.drain(..).for_each(|slot| self.nodes[slot].wanted_scroll = None);
    }

    /// Drops the nodes that this frame has not declared, with all their state. Returns whether there were any.
    pub fn close(&mut self) -> bool {
        let before = self.vacant.len();
        self.is_open = false;
        for slot in self.earlier.drain(..) {
            let node = &mut self.nodes[slot];
            if node.seen != self.frame {
                self.by_id.remove(&node.id);
                self.taffy.remove(node.layout).ok();
                *node = Node::new(0, Role::Group, "", node.layout, 0);
                self.vacant.push(slot);
            }
        }
        self.vacant.len() > before
    }

    /// The node and those above it, up to the root.
    pub fn lineage(&self, slot: Slot) -> impl Iterator<Item = Slot> + '_ {
        std::iter::successors(Some(slot), |&slot| (slot != ROOT).then(|| self[slot].parent))
    }

    /// The same, up to the first that floats: those that it lies in.
    pub fn holders(&self, slot: Slot) -> impl Iterator<Item = Slot> + '_ {
        std::iter::successors(Some(slot), |&slot| {
            (slot != ROOT && !self[slot].floats()).then(|| self[slot].parent)
        })
    }

    /// The node and all in it, in the order of drawing.
    pub fn within(&self, slot: Slot) -> &[Slot] {
        &self.order[self[slot].span.clone()]
    }

    /// The labels on the way down to a node, for messages.
    pub fn path(&self, slot: Slot) -> String {
        let labels = self.lineage(slot).map(|slot| &self[slot].label).filter(|label| !label.is_empty());
        match labels.map(|label| format!("`{label}`")).reduce(|inner, outer| format!("{outer} > {inner}")) {
            Some(path) => format!("in {path}"),
            None => "in a box with no label".into(),
        }
    }

    pub fn split(&mut self) -> (&mut [Node], &mut TaffyTree<Slot>) {
        (&mut self.nodes, &mut self.taffy)
    }
}

impl Index<Slot> for Tree {
    type Output = Node;

    fn index(&self, slot: Slot) -> &Node {
        &self.nodes[slot]
    }
}

impl IndexMut<Slot> for Tree {
    fn index_mut(&mut self, slot: Slot) -> &mut Node {
        &mut self.nodes[slot]
    }
}
