//! An entity's children in their order, of which any can be taken out at once.

use std::sync::OnceLock;

use hecs::Entity;

const HOLE: Entity = Entity::DANGLING;

#[derive(Debug, Default)]
pub(super) struct Children {
    /// Each child knows its index here, and leaves a hole. The last is never one.
    slots: Vec<Entity>,
    /// Those before this are all holes.
    first: usize,
    count: usize,
    /// Without the holes between them. It is made only if someone asks while there are any.
    dense: OnceLock<Vec<Entity>>,
}

impl Children {
    pub fn as_slice(&self) -> &[Entity] {
        match &self.slots[self.first..] {
            slots if slots.len() == self.count => slots,
            _ => self.dense.get_or_init(|| self.iter().collect()),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Entity> {
        self.slots[self.first..].iter().copied().filter(|&child| child != HOLE)
    }

    pub fn len(&self) -> usize {
        self.count
    }

    /// Gives its index.
    pub fn push(&mut self, child: Entity) -> u32 {
        self.dense.take();
        self.slots.push(child);
        self.count += 1;
        self.slots.len() as u32 - 1
    }

    pub fn remove(&mut self, slot: u32) {
        self.dense.take();
        self.slots[slot as usize] = HOLE;
        self.count -= 1;
        while self.slots.pop_if(|last| *last == HOLE).is_some() {}
        self.first = self.first.min(self.slots.len());
        while self.slots.get(self.first) == Some(&HOLE) {
            self.first += 1;
        }
    }

    /// Whether it is time to give the children new indices. Holes at the start cost nothing until the list has to grow.
    pub fn is_sparse(&self) -> bool {
        let start = if self.slots.len() == self.slots.capacity() { 0 } else { self.first };
        self.slots.len() - start > 4 * self.count + 16
    }
}
