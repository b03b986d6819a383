//! Copies a shape that a plan still shares, by bringing the one that it was itself copied from up to date.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::journal::Change;
use crate::shape::Shape;

/// The shape that a graph, or a clone of it, last moved away from.
///
/// By the next copy its plan is mostly gone. Making the changes since then once more takes time in proportion to the
/// edit, where a clone takes it in proportion to the graph.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spare(Arc<Mutex<Option<Arc<Shape>>>>);

/// How a shape differs from the one that it was copied from.
#[derive(Clone, Debug)]
pub(crate) struct Changes {
    /// Only to recognise it by. If that shape changes, [`Arc::make_mut`] moves it away from here.
    base: Weak<Shape>,
    list: Vec<Change<()>>,
}

impl Spare {
    /// The same as [`Arc::make_mut`].
    pub(super) fn make_mut<'a>(&self, shape: &'a mut Arc<Shape>) -> &'a mut Shape {
        if Arc::strong_count(shape) > 1 {
            let spare = self.0.lock().unwrap_or_else(PoisonError::into_inner).replace(shape.clone());
            let copy = spare.and_then(|spare| catch_up(spare, shape)).unwrap_or_else(|| Shape::clone(shape));
            let changes = Some(Changes { base: Arc::downgrade(shape), list: Vec::new() });
            *shape = Arc::new(Shape { changes, ..copy });
        }
        Arc::make_mut(shape)
    }
}

fn catch_up(spare: Arc<Shape>, shape: &Shape) -> Option<Shape> {
    let changes = shape.changes_since(&spare)?;
    let mut spare = Arc::into_inner(spare)?;
    for change in changes {
        change.clone().perform(&mut spare, &mut |_, _| None);
    }
    Some(spare)
}

impl Shape {
    fn changes_since(&self, old: &Self) -> Option<&[Change<()>]> {
        if std::ptr::eq(self, old) {
            return Some(&[]);
        }
        let changes = self.changes.as_ref().filter(|changes| std::ptr::eq(changes.base.as_ptr(), old))?;
        Some(&changes.list)
    }

    /// By node index: whether this shape is known to have the very node that `old` has there. Its edges may differ.
    pub(crate) fn nodes_kept_from(&self, old: &Self) -> Vec<bool> {
        let changes = self.changes_since(old);
        let mut kept = vec![changes.is_some(); self.bound()];
        for change in changes.unwrap_or_default() {
            if let Change::Remove(index) | Change::Swap(index, ..) | Change::Relabel(index, _) = *change
                && let Some(kept) = kept.get_mut(index as usize)
            {
                *kept = false;
            }
        }
        kept
    }

    /// Notes a change that is about to be made, until there are so many that a clone would be quicker.
    pub(super) fn note<N>(&mut self, change: &Change<N>) {
        self.changes.take_if(|changes| changes.list.len() > self.store.node_count() / 2);
        if let Some(changes) = &mut self.changes {
            changes.list.push(change.without_payload());
        }
    }
}
